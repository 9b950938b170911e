"""GBNF grammars that hold a small model's decisions to a form."""

import re
from collections.abc import Sequence

from desktop.language import CJK

_UNIT = re.compile(f"[{CJK}]|[^\\W_{CJK}]+")
_LINE = r"line ::= [^\n<# ] [^\n<]{1,160}"


def literal(text: str) -> str:
    escaped = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08X}" for c in text)
    return f'"{"".join(escaped)}"'


def numbered_lines(most: int, references: bool) -> str:
    """A reason, then 1 to `most` numbered lines. A line may refer to earlier ones as #1, #2."""
    rules = ['root ::= " "? line item1', _LINE]
    for number in range(1, most + 1):
        reference = f' | "#" [1-{number - 1}]' if references and number > 1 else ""
        rest = f" item{number + 1}?" if number < most else ""
        rules.append(f'item{number} ::= "\\n{number}. " ([^\\n<#]{reference}){{2,200}}{rest}')
    return "\n".join(rules)


def next_move(sources: Sequence[str]) -> str:
    """A reason, then another search, a read around one of the sources, or giving up."""
    moves = ['"search: " line', '"stop"']
    moves += [f'"read: " {literal(source)} (" before" | " after")' for source in sources]
    return f'root ::= " "? line "\\n" ({" | ".join(moves)})\n{_LINE}'


def span_of(texts: Sequence[str], otherwise: str) -> str:
    """Any run of whole words (in Chinese, characters) of one of the texts, or `otherwise`."""
    rules, starts = [], [literal(otherwise)]
    for number, text in enumerate(texts):
        units = list(_UNIT.finditer(text))
        for at, unit in enumerate(units):
            rule = f"w{number}-{at} ::= {literal(unit[0])}"
            if at + 1 < len(units):
                gap = re.sub(r"\s+", " ", text[unit.end() : units[at + 1].start()])
                rule += f" ({literal(gap)} w{number}-{at + 1})?"
            rules.append(rule)
            starts.append(f"w{number}-{at}")
    return "\n".join([f'root ::= " "? ({" | ".join(starts)}) [.。]?', *rules])
