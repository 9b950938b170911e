"""The conditions of a data query, given as text or as values."""

import re
from collections.abc import Iterator
from typing import cast

from pydantic import BaseModel, ConfigDict

from desktop.agent.tools.base import ToolMistake
from desktop.index.tables.queries import Condition, Operator
from desktop.index.tables.sources import TableSource

_OPERATOR = r"""["'`]?\s*(!=|<>|<=|>=|==?|<|>|(?<=\s)contains\s)(?![<>=!])"""
_SPELLINGS = {"==": "=", "<>": "!="}
_VALUE = re.compile(r"""\s*(?:'(.*?)'|"(.*?)"|([^|]*?))\s*(?:\||\Z)""", re.DOTALL)


class Where(BaseModel):
    """With several values, "=" and "contains" hold for any of them, and "!=" for all."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    column: str
    op: Operator
    value: str | list[str]


def conditions_in(source: TableSource, given: str | Where) -> Iterator[Condition]:
    """Text may join several conditions with "and"."""
    if not isinstance(given, str):
        values = [given.value] if isinstance(given.value, str) else given.value
        if not values:
            raise ToolMistake(f'The condition on "{given.column}" has no value.')
        yield Condition(given.column, given.op, tuple(values))
        return
    # A column's name may itself hold an operator, so the real names are tried, longest first.
    names = sorted((column.name for column in source.columns), key=len, reverse=True)
    opening = rf"""\s*["'`]?({"|".join(map(re.escape, names))}){_OPERATOR}"""
    joint = re.compile(rf"(?:\s(and|or)\s|(&&|\|\||,))(?={opening})", re.IGNORECASE)
    rest = given
    while rest:
        if not (test := re.match(opening, rest, re.IGNORECASE)):
            known = ", ".join(column.name for column in source.columns)[:600]
            raise ToolMistake(
                f'"{given}" is not a column, an operator and a value. The columns: {known}.'
            )
        then = joint.search(rest, test.end())
        text = rest[test.end() : then.start() if then else None]
        if then and (then[1] or then[2]).lower() in ("or", "||"):
            raise ToolMistake('Conditions cannot be joined by "or". For either value, write a | b.')
        op = test[2].strip().lower()
        name = (
            test[1] if test[1] in names else next(n for n in names if n.lower() == test[1].lower())
        )
        yield Condition(name, cast(Operator, _SPELLINGS.get(op, op)), _values(text, given))
        rest = rest[then.end() :] if then else ""


def _values(text: str, given: str) -> tuple[str, ...]:
    values: list[str] = []
    for match in _VALUE.finditer(text):
        if match[3] and re.search(
            r"\s(?:and|or)\s.*(?:[<>=]|\scontains\s)", match[3], re.IGNORECASE
        ):
            raise ToolMistake(f'The second part of "{given}" does not begin with a column.')
        if match[0] or not values:
            values.append(match[1] or match[2] or match[3] or "")
    return tuple(values)


def condition_text(condition: Condition) -> str:
    return f"{condition.column} {condition.op} {' | '.join(condition.values)}"
