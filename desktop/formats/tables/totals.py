"""Rows of totals, which a sum over the table would count twice."""

import math
import re
from collections.abc import Sequence

from desktop.formats.tables.cells import Cell, Row, kind
from desktop.formats.tables.numbers import DECIMAL_MARKS, DecimalMark, parse_amount

_TOTAL = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|[合总總共] ?[计計])( ?\(.*\))? ?[:：]?", re.I
)
_SUBTOTAL = re.compile(r"(sub-? ?total|小 ?[计計]) ?[:：]?", re.IGNORECASE)
_ROUNDING = 0.01


def find_totals(rows: Sequence[Row]) -> tuple[set[int], set[int]]:
    """Return the indexes of the totals, and of the rows that are called so but do not add up."""
    subtotals = {index for index, row in enumerate(rows) if _is_labelled(row, _SUBTOTAL)}
    labelled = {index for index, row in enumerate(rows) if _is_labelled(row, _TOTAL)}
    if not labelled:
        return subtotals, set()
    totals: set[int] = set()
    for mark in DECIMAL_MARKS:
        for column in zip(*rows, strict=True):
            values = [0 if n in subtotals else _value(cell, mark) for n, cell in enumerate(column)]
            totals |= _sums(values, labelled)
    return subtotals | totals, labelled - totals


def _is_labelled(row: Row, label: re.Pattern[str]) -> bool:
    first = next((cell for cell in row if cell != "" and isinstance(cell, str)), "")
    return bool(label.fullmatch(first)) and any(kind(cell) == "number" for cell in row)


def _sums(values: list[float], labelled: set[int]) -> set[int]:
    """Find rows that equal the sum of all the others, or of the rows since the last total."""
    whole = sum(value for index, value in enumerate(values) if index not in labelled)
    found, part = set(), 0.0
    for index, value in enumerate(values):
        if index not in labelled:
            part += value
            continue
        if value and any(math.isclose(value, s, rel_tol=_ROUNDING) for s in (whole, part)):
            found.add(index)
        part = 0
    return found


def _value(cell: Cell, mark: DecimalMark) -> float:
    if not isinstance(cell, str):
        return cell
    amount = parse_amount(cell, mark)
    return amount.value if amount else 0
