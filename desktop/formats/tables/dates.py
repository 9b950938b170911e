"""Dates as people and spreadsheets spell them."""

import datetime
import re
import unicodedata
from typing import Literal

Order = Literal["day first", "month first"]

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_NAMES.split(), start=1)
    for length in (3, 4, len(name))
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME = (
    r"(?:(?:t|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?P<fraction>\.\d{1,9})?)?"
    r" ?(?P<half>[ap]m)?(?P<zone>z|utc|[-+]\d\d:?\d\d)?)?"
)
_DAY, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_FORMS = [
    re.compile(_WEEKDAY + form + _TIME)
    for form in (
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        r"(?P<year>\d{4}) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]?",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<first>\d\d?)(?P<mark>[-/])(?P<then>\d\d?)(?P=mark)(?P<year>\d{4})",
        rf"{_DAY}\.?[- /]{_NAME},?[- /](?P<year>\d{{4}})",
        rf"{_NAME}[- ]{_DAY},?[- ](?P<year>\d{{4}})",
    )
]
_SHORT_YEAR = re.compile(r"(\d\d?/\d\d?/|\d\d\.\d\d\.|\d\d?[- ][A-Za-z]{3}[- ])\d\d( \d\d?:.*)?")
_LONGEST = 50


def parse_date(text: str, order: Order) -> str | None:
    """Return ISO form, with the time unless it is midnight. `order` is for 01/02/2024."""
    if len(text) > _LONGEST:
        return None
    text = unicodedata.normalize("NFKC", text).lower()
    if not (match := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)):
        return None
    parts = match.groupdict("")
    if "first" in parts:
        names = ("day", "month") if order == "day first" else ("month", "day")
        parts.update(zip(names, (parts["first"], parts["then"]), strict=True))
    try:
        month = _MONTHS.get(parts["month"]) or int(parts["month"])
        day = datetime.date(int(parts["year"]), month, int(parts["day"]))
        return day.isoformat() + _time(parts)
    except ValueError:
        return None


def any_date(text: str) -> str | None:
    return parse_date(text, "day first") or parse_date(text, "month first")


def lacks_century(text: str) -> bool:
    return _SHORT_YEAR.fullmatch(text) is not None


def _time(parts: dict[str, str]) -> str:
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "pm")
    fraction = parts["fraction"].rstrip("0").rstrip(".")
    clock = datetime.time(hour, minute, second).isoformat() + fraction
    zone = "Z" if parts["zone"].isalpha() else re.sub(r"(\d\d)(\d\d)", r"\1:\2", parts["zone"])
    return "" if clock == "00:00:00" and not zone else f"T{clock}{zone}"
