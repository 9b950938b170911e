"""GBNF grammars that hold a model's decisions to a form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from desktop.index.terms import UNIT

Shape = Literal["single", "chain", "separate", "tool", "talk"]

_MOST_MARKS = 4
_THOUGHT = r'([^<] | "<" [^/] | "</" [^t] | "</t" [^h])* "</think>" "\n"{0,2}'
_LINE = r"line ::= [^\n<# ] [^\n<#]{1,240}"


def literal(text: str) -> str:
    escaped = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08X}" for c in text)
    return f'"{"".join(escaped)}"'


def turn(
    call_rules: str,
    most_calls: int,
    answer: str = "",
    ids: Iterable[str] = (),
    only_after: str = "",
    thinking: bool = False,
) -> str:
    """A line of reason, or a model's own thinking; then calls, or else the `answer`, if any.

    With `only_after`, an answer needs a reason that opens so. The grammar ends with the last call,
    so no model can go on to invent the result.
    """
    calls = rf'call ("\n" call){{0,{most_calls - 1}}}' if most_calls > 1 else "call"
    lead = _THOUGHT if thinking else r'[^\n<{]{2,400} "\n" "\n"?'
    endings = [calls, r"[^<\n] .*" if thinking else answer] if answer else [calls]
    root = f"{lead} ({' | '.join(endings)})"
    if only_after and not thinking:
        root = f'{lead} {calls} | " "? {literal(only_after)} {root}'
    return f"root ::= {root}\n{call_rules}\n{_prose(ids)}"


def labelled(label: str) -> str:
    """An `answer` for a turn."""
    return rf"{literal(label)} [ \n]? [^ \n<{{\[] prose?"


def sourced(source_label: str, label: str, refusal: str, has_ids: bool) -> str:
    """Likewise, after a line with its sources or the refusal.

    That line makes it one choice. Left free, a weak model declines in words of its own.
    """
    answer = rf'mark (" "? mark){{0,{2 * _MOST_MARKS}}} "\n" {labelled(label)}'
    return f'{literal(source_label)} " "? ({" | ".join([literal(refusal), *[answer] * has_ids])})'


def answer(ids: Iterable[str]) -> str:
    return f"root ::= prose\n{_prose(ids)}"


def cases(ids: Iterable[str], most: int, refusal: str) -> str:
    """A list of short lines, each with its mark. Left free, a weak model's may never end."""
    more = ' ("\\n" case' * (most - 1) + ")?" * (most - 1)
    case = r'case ::= "- " [^\n\[。]{2,200} mark mark? [.。]?'
    return f"root ::= {literal(refusal)} | case{more}\n{case}\n{_prose(ids)}"


def _prose(ids: Iterable[str]) -> str:
    """Any text whose marks are real ids, a few at a time. A weak model may count on for ever."""
    rule = r'prose ::= ([^\[] | "[" [^SD] | "[" [SD] [^0-9]) prose?'
    if marks := " | ".join(literal(f"[{id_}]") for id_ in ids):
        rule += rf' | mark (" "? mark){{0,{_MOST_MARKS - 1}}} (" "* [^\[ ] prose?)?'
        rule += f"\nmark ::= {marks}"
    return rule


def unlike(texts: Iterable[str], char: str, more: str) -> str:
    """An opening that departs from each of the texts, or goes on after one with `more`.

    `char` is a class of characters that is left open, like `[^"`.
    """
    rests: dict[str, list[str]] = {}
    for text in texts:
        rests.setdefault(text[:1], []).append(text[1:])
    if "" in rests:
        return more
    other = char + "".join(f"\\U{ord(first):08X}" for first in rests) + "]"
    onward = (f"{literal(first)} {unlike(own, char, more)}" for first, own in rests.items())
    return f"({' | '.join([other, *onward])})"


def queries(most: int) -> str:
    """A reason, then up to so many numbered lines."""
    lines = ""
    for number in range(most, 1, -1):
        lines = f'("\\n{number}. " line {lines})?'
    return f'root ::= " "? line "\\n1. " line {lines}\n{_LINE}'


def numbered_lines(count: int) -> str:
    """In Chinese each is held to one sentence. An English full stop may not end one."""
    lines = (f'"{number}. " [^\\n。]+ "。"?' for number in range(1, count + 1))
    return "root ::= " + r' "\n" '.join(lines)


def plan(openings: Mapping[Shape, str]) -> str:
    """A reason with one of these openings, and steps of the shape that the opening announces.

    Left free, a small model adds steps that repeat the question, and seldom refers to a finding.
    """
    choices = (f"{literal(opening)} {shape}" for shape, opening in openings.items())
    return "\n".join(
        [
            f'root ::= " "? ({" | ".join(choices)})',
            "single ::= reason first",
            "chain ::= reason first second third?",
            r'separate ::= reason first "\n2. " line ("\n3. " line ("\n4. " line)?)?',
            "tool ::= reason",
            "talk ::= reason",
            r"reason ::= [^\n<#]{1,160}",
            r'first ::= "\n1. " line',
            r'second ::= "\n2. " words "#1" words',
            r'third ::= "\n3. " words "#2" words',
            r"words ::= [^\n<#]{0,160}",
            _LINE,
        ]
    )


def next_move(sources: Sequence[str]) -> str:
    """A reason, then another search, or a read beside one of the sources."""
    moves = ['"search: " line']
    moves += [f'"read: " {literal(source)} (" before" | " after")' for source in sources]
    return f'root ::= " "? line "\\n" ({" | ".join(moves)})\n{_LINE}'


def some_of(names: Sequence[str], otherwise: str) -> str:
    """Some of the names, in their order and with commas between them, or `otherwise`."""
    later = [f'(", " {literal(name)})?' for name in names]
    lists = (" ".join([literal(name), *later[at + 1 :]]) for at, name in enumerate(names))
    return f"root ::= {' | '.join([literal(otherwise), *lists])}"


def span_of(texts: Sequence[str], otherwise: str = "") -> str:
    """Any run of whole words (in Chinese, characters) of one of the texts, or `otherwise`."""
    rules, starts = [], [literal(otherwise)] if otherwise else []
    for number, text in enumerate(texts):
        units = list(UNIT.finditer(text))
        for at, unit in enumerate(units):
            rule = f"w{number}-{at} ::= {literal(unit[0])}"
            if at + 1 < len(units):
                gap = re.sub(r"\s+", " ", text[unit.end() : units[at + 1].start()])
                rule += f" ({literal(gap)} w{number}-{at + 1})?"
            rules.append(rule)
            starts.append(f"w{number}-{at}")
    starts = starts or [literal("")]
    return "\n".join([f'root ::= " "? ({" | ".join(starts)}) [.。]?', *rules])
