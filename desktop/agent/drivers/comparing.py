"""Settles "which is older, A or B?" from the two findings. A small model often errs."""

import re
from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass

from desktop.agent.numbers import numbers, without_numbers
from desktop.index.terms import content_words

_CHOICE = re.compile(
    r"(?P<asked>.*\b(?:who|which|what)\b[^,:]*)[,:] +(?P<a>.+?),? or +(?P<b>.+?)"
    r"(?:,? and (?:how|wh\w+|by) .*)?\?*",
    re.IGNORECASE,
)
_CHINESE_CHOICE = re.compile(
    r"(?P<a>[^，,]+?)[和与與跟](?P<b>[^，,]+?)[，,]?(?P<asked>(?:哪|[谁誰]).*)"
)
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_YEAR = re.compile(r"(?<![\d,.$£€])\b(1\d{3}|20\d{2})(?![\d]|[,.]\d)")
_EARLIER = (
    r"\b(first|earl\w+|older|oldest|elder|eldest|before|sooner)\b|[更较較最](早|老)|先|年[长長]"
)
_LATER = r"\b(last|late[rs]t?|recent\w*|young\w+|newe[rs]t?)\b|[更较較最](晚|新)|年[轻輕]"
_LARGER = (
    r"\b(more|most|(larg|bigg|great|high|long|tall|heavi|wid|deep|old|rich|dear)e(r|st))\b"
    r"|[更较較最][多大高长長重贵貴]"
)
_SMALLER = (
    r"\b(less|least|(few|small|low|short|light|young|cheap)e(r|st))\b|[更较較最][少小低短轻輕]"
)
_ASKS_IF_SAME = re.compile(r"(?:Are|Were|Is|Was|Do|Does|Did)\b(?!.*\b(?:not|or)\b).* the same\b")
_VAGUE = frozenset(content_words("about nearly almost some only age aged years old"))


@dataclass(frozen=True)
class Choice:
    asked: str
    sides: tuple[str, str]

    @classmethod
    def of(cls, question: str) -> "Choice | None":
        match = _CHOICE.fullmatch(question) or _CHINESE_CHOICE.fullmatch(question)
        return match and cls(match["asked"], (match["a"].strip(), match["b"].strip()))

    def side_of(self, step: str) -> int | None:
        """Which of the two a step asks about."""
        words = set(content_words(step))
        a, b = (set(content_words(side)) for side in self.sides)
        shares = [len(words & own) / max(1, len(own)) for own in (a - b or a, b - a or b)]
        return None if shares[0] == shares[1] else shares.index(max(shares))

    def winner(self, findings: Sequence[str]) -> int | None:
        """None unless both are dates, or amounts of one unit, and the question's way is clear."""
        dates = [*map(_days, findings)]
        if dates[0] and dates[1] and (way := self._way(_LATER, _EARLIER)):
            (a_from, a_to), (b_from, b_to) = dates[0], dates[1]
            order = (a_from > b_to) - (a_to < b_from)
        elif not any(dates) and (way := self._way(_LARGER, _SMALLER)):
            order = _by_amount(*findings)
        else:
            return None
        return None if not order else 0 if order == way else 1

    def _way(self, up: str, down: str) -> int:
        return bool(re.search(up, self.asked, re.I)) - bool(re.search(down, self.asked, re.I))


def are_alike(question: str, a: str, b: str) -> bool:
    """Whether "Are they from the same town?" found one name twice. Two names may mean one thing."""
    words = set(content_words(a))
    is_same = bool(words) and words == set(content_words(b)) and not a.islower()
    return is_same and bool(_ASKS_IF_SAME.match(question))


def _days(text: str) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """The first and last day that a date can mean."""
    years = _YEAR.findall(text)
    if len(years) != 1 or re.search(r"\bB\.?C|前", text):
        return None
    year, rest = int(years[0]), _YEAR.sub(" ", text).lower()
    months = [at for at, name in enumerate(MONTHS.split(), 1) if re.search(rf"\b{name}", rest)]
    if len(months) != 1:
        return (year, 1, 1), (year, 12, 31)
    days = [int(day) for day in re.findall(r"\d+", rest)] or [1, monthrange(year, months[0])[1]]
    return (year, months[0], min(days)), (year, months[0], max(days))


def _by_amount(a: str, b: str) -> int:
    units = [
        {*content_words(without_numbers(text)), *re.findall("[$£€¥%]", text)} - _VAGUE
        for text in (a, b)
    ]
    amounts = numbers(a), numbers(b)
    if any(len(own) != 1 for own in amounts) or (all(units) and units[0] != units[1]):
        return 0
    first, second = map(max, amounts)
    return (first > second) - (first < second)
