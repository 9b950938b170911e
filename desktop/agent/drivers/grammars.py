"""GBNF grammars that hold a small model's decisions to a form."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from desktop.index.terms import UNIT

Shape = Literal["single", "chain", "separate"]
SHAPES: tuple[Shape, ...] = get_args(Shape)

_LONGEST_LINE = 240


def literal(text: str) -> str:
    escaped = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08X}" for c in text)
    return f'"{"".join(escaped)}"'


def _line(longest: int = _LONGEST_LINE) -> str:
    return rf"line ::= [^\n<# ] [^\n<#]{{1,{longest}}}"


def queries(most: int = 3, longest: int = _LONGEST_LINE) -> str:
    """A reason, then up to so many numbered lines, of up to so many characters."""
    lines = ""
    for number in range(most, 1, -1):
        lines = f'("\\n{number}. " line {lines})?'
    return f'root ::= " "? line "\\n1. " line {lines}\n{_line(longest)}'


def plan(openings: Mapping[Shape, str], descriptions: Sequence[str] | None = None) -> str:
    """A reason with one of these openings, and steps of the shape that the opening announces.

    Left free, a small model adds steps that repeat the question, and seldom refers to a finding.
    With `descriptions`, the program makes what steps it can of the question's own words: a single
    fact needs none, and a chain only the one that finds what is described.
    """
    choices = (f"{literal(opening)} {shape}" for shape, opening in openings.items())
    shapes = ["single ::= line first", "chain ::= line first second third?"]
    if descriptions is not None:
        described = " | ".join(map(literal, descriptions or [""]))
        shapes = [r'single ::= [^\n<#.]{1,60} "."', f'chain ::= ({described}) "." first']
    return "\n".join(
        [
            f"root ::= {' | '.join(choices)}",
            *shapes,
            r'separate ::= line first "\n2. " line more?',
            r'first ::= "\n1. " line',
            r'second ::= "\n2. " words ("#1" words)? [?？]',
            r'third ::= "\n3. " words "#2" words [?？]',
            r'more ::= "\n3. " words ("#1" words)? [?？] last?',
            r'last ::= "\n4. " words ("#2" words)? [?？]',
            r"words ::= [^\n<#?？]{0,160}",
            _line(),
        ]
    )


def next_move(sources: Sequence[str]) -> str:
    """A reason, then another search, a read around one of the sources, or giving up."""
    moves = ['"search: " line', '"stop"']
    moves += [f'"read: " {literal(source)} (" before" | " after")' for source in sources]
    return f'root ::= " "? line "\\n" ({" | ".join(moves)})\n{_line()}'


def anything_but(refusal: str) -> str:
    """A reply that does not begin with the first two characters of this one."""
    first, second = refusal[0], refusal[1]
    return rf'root ::= ([^{first} \n] | "{first}" [^{second}]) .*'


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
