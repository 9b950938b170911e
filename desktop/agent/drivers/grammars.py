"""GBNF grammars that hold a small model's decisions to a form."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from desktop.index.terms import UNIT

Shape = Literal["single", "chain", "separate"]

_LINE = r"line ::= [^\n<# ] [^\n<#]{1,240}"


def literal(text: str) -> str:
    escaped = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08X}" for c in text)
    return f'"{"".join(escaped)}"'


def queries(most: int = 3) -> str:
    """A reason, then up to so many numbered lines."""
    lines = ""
    for number in range(most, 1, -1):
        lines = f'("\\n{number}. " line {lines})?'
    return f'root ::= " "? line "\\n1. " line {lines}\n{_LINE}'


def plan(openings: Mapping[Shape, str]) -> str:
    """A reason with one of these openings, and steps of the shape that the opening announces.

    Left free, a small model adds steps that repeat the question, and seldom refers to a finding.
    """
    choices = (f"{literal(opening)} line {shape}" for shape, opening in openings.items())
    return "\n".join(
        [
            f"root ::= {' | '.join(choices)}",
            "single ::= first",
            "chain ::= first second third?",
            r'separate ::= first "\n2. " line more?',
            r'first ::= "\n1. " line',
            r'second ::= "\n2. " words ("#1" words)? [?？]',
            r'third ::= "\n3. " words "#2" words [?？]',
            r'more ::= "\n3. " words ("#1" words)? [?？] last?',
            r'last ::= "\n4. " words ("#2" words)? [?？]',
            r"words ::= [^\n<#?？]{0,160}",
            _LINE,
        ]
    )


def next_move(sources: Sequence[str]) -> str:
    """A reason, then another search, a read around one of the sources, or giving up."""
    moves = ['"search: " line', '"stop"']
    moves += [f'"read: " {literal(source)} (" before" | " after")' for source in sources]
    return f'root ::= " "? line "\\n" ({" | ".join(moves)})\n{_LINE}'


def span_of(texts: Sequence[str], otherwise: str) -> str:
    """Any run of whole words (in Chinese, characters) of one of the texts, or `otherwise`."""
    rules, starts = [], [literal(otherwise)]
    for number, text in enumerate(texts):
        units = list(UNIT.finditer(text))
        for at, unit in enumerate(units):
            rule = f"w{number}-{at} ::= {literal(unit[0])}"
            if at + 1 < len(units):
                gap = re.sub(r"\s+", " ", text[unit.end() : units[at + 1].start()])
                rule += f" ({literal(gap)} w{number}-{at + 1})?"
            rules.append(rule)
            starts.append(f"w{number}-{at}")
    return "\n".join([f'root ::= " "? ({" | ".join(starts)}) [.。]?', *rules])
