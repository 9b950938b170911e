"""The numbers in a text, however they are written, so that 三万 and 30,000 compare equal."""

import re
import unicodedata
from collections.abc import Collection
from itertools import permutations

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_DIGITS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **{word + "th": value for value, word in enumerate(_SMALL.split()) if value > 12},
    **{digit: value for value, digit in enumerate("零一二三四五六七八九")},
    **{"〇": 0, "两": 2, "兩": 2, "廿": 20},
}
_UNITS = {"十": 10, "dozen": 12, "百": 100, "hundred": 100, "千": 1000}
_GROUPS = {
    **{"thousand": 10**3, "million": 10**6, "billion": 10**9},
    **{"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8},
}
_WORDS = sorted([*_DIGITS, *_UNITS, *_GROUPS], key=len, reverse=True)
_TOKEN = re.compile(
    r"\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?|"
    + "|".join(rf"\b{word}s?\b" if word.isascii() else word for word in _WORDS)
)
_JOINER = re.compile(r"[ -]?(?:and[ -])?")


def numbers(text: str) -> set[float]:
    """The value of each run of number words."""
    return {_value(run) for run in _runs(text)}


def possible_numbers(text: str) -> set[float]:
    """Every number that the text can be read as stating: "two three" may be two numbers."""
    return {
        _value(run[start:end])
        for run in _runs(text)
        for start in range(len(run))
        for end in range(start + 1, min(len(run), start + 12) + 1)
    }


def follows_from(number: float, given: Collection[float]) -> bool:
    """Whether it is the sum, difference, product or quotient of two of these, as rounded."""
    digits = len(f"{number:.15g}".partition(".")[2])
    return any(
        round(result, digits) == number and (digits or result == number)
        for first, second in permutations(given, 2)
        for result in (first + second, first - second, first * second, second and first / second)
    )


def _runs(text: str) -> list[list[str]]:
    text = unicodedata.normalize("NFKC", text).lower()
    runs: list[list[str]] = []
    end = 0
    for match in _TOKEN.finditer(text):
        token = match[0].removesuffix("s")
        joined = runs and _JOINER.fullmatch(text, end, match.start())
        if (
            joined
            and not token[0].isdigit()
            and (not runs[-1][-1][0].isdigit() or token not in _DIGITS)
        ):
            runs[-1].append(token)
        else:
            runs.append([token])
        end = match.end()
    return runs


def _value(run: list[str]) -> float:
    if all(token in "〇零一二三四五六七八九" for token in run):
        return float("".join(str(_DIGITS[token]) for token in run))
    total = group = digits = 0.0
    for token in run:
        if token in _GROUPS:
            total, group, digits = total + ((group + digits) or 1) * _GROUPS[token], 0, 0
        elif token in _UNITS:
            group, digits = group + (digits or 1) * _UNITS[token], 0
        else:
            digits += _DIGITS[token] if token in _DIGITS else float(token.replace(",", ""))
    return total + group + digits
