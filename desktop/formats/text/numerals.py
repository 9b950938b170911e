"""The numbers in headings: digits, Chinese and Roman numerals, and English words."""

from contextlib import suppress
from functools import lru_cache

from desktop.formats.core.counting import spell

HAN = "[零〇○一二两兩三四五六七八九十廿卅百千壹贰貳叁參肆伍陆陸柒捌玖拾佰\\d]{1,8}"
ROMAN = "(?=[IVXLC])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
SPELLED = (
    "(?:(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)[- ]?)?"
    "(?:(?:thir|four|fif|six|seven|eigh|nine)teen(?:th)?|one|two|three|five|nine|twelve|first"
    "|second|third|fifth|eighth?|ninth|twelfth|last|(?:four|six|seven|ten|eleven)(?:th)?)"
    "|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)"
)
_ROMAN_VALUES = {spell(number, "upperRoman"): number for number in range(1, 400)}


@lru_cache(maxsize=1 << 14)
def value(numeral: str) -> int | None:
    """Return None for a numeral that has no value, such as "last"."""
    if numeral.isdecimal():
        return int(numeral)
    with suppress(ValueError):
        if not numeral.isascii():
            from cn2an import cn2an  # It takes a third of a second to import.

            return int(cn2an(numeral.replace("○", "零").replace("卅", "三十"), "smart"))
        from text_to_num import alpha2digit

        return _ROMAN_VALUES.get(numeral.upper()) or int(
            alpha2digit(numeral.lower(), "en", 0).rstrip("stndrh")
        )
    return None
