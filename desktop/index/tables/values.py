"""Reads the numbers and dates that a query compares. What is not understood is an error."""

import math
import re

from desktop.formats.document import Column, Value
from desktop.formats.tables.dates import parse_date
from desktop.formats.tables.numbers import parse_amount

_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_LEADING = re.compile(
    r"[^\w.−-]{0,3}([-−]?)[^\w.\s]?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d{1,3})?|\.\d+)"
)
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?: ?[-/.年] ?(?:(0?[1-9]|1[0-2]) ?月?)?)?")
_SCALES = ("万", "亿")


class BadPlan(Exception):
    """The plan does not fit the table, or takes too long. The message is for the model."""


def leading_number(cell: Value) -> float | None:
    """Read a cell of text such as "90 or so"."""
    if not isinstance(cell, str):
        return cell
    match = _LEADING.match(cell.strip())
    return float(match[2].replace(",", "")) * (-1 if match[1] else 1) if match else None


def number_in(value: str, column: Column) -> float:
    if re.fullmatch(r"-?[0-9]{1,18}", value):
        return int(value)  # A float cannot hold every 64-bit integer.
    if _PLAIN.fullmatch(value) and math.isfinite(float(value)):
        return float(value)
    amount = parse_amount(value, ".")
    if amount is None or (amount.unit.startswith(_SCALES) and amount.unit[0] not in column.name):
        raise BadPlan(f'"{value}" is not a number. Compare "{column.name}" with one like -1200.5.')
    return amount.value


def date_in(value: str, column: Column) -> str:
    """Return ISO form, which may end after the year or the month."""
    if match := _YEAR_OR_MONTH.fullmatch(value):
        return f"{match[1]}-{int(match[2]):02}" if match[2] else match[1]
    readings = {parse_date(value, "day first"), parse_date(value, "month first")}
    if len(dates := [date for date in readings if date]) != 1:
        fault = "could be two dates" if dates else "is not a date"
        raise BadPlan(f'"{value}" {fault}. Compare "{column.name}" with one like 2024-03-01.')
    return dates[0]
