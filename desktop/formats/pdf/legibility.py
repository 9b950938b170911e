"""Tells a text layer that decodes to nonsense from one that does not."""

import re

_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_LATIN_1 = re.compile("[\xa1-\xb6\xb8-\xff]")
_LETTERS = re.compile("[a-z]")
_VOWELS = re.compile("[aeiouy]")
_SAMPLE = 600
_ENOUGH = 20


def is_nonsense(text: str, unmapped: bool) -> bool:
    """Fonts with no Unicode map yield glyph numbers, which in old TeX files happen to be ASCII."""
    middle = max(0, (len(text) - _SAMPLE) // 2)
    sample = "".join(text[middle : middle + _SAMPLE].split())
    if len(_UNREADABLE.findall(sample)) > 0.3 * len(sample):
        return True
    if len(sample) < _ENOUGH:
        return False
    if len(_LATIN_1.findall(sample)) > 0.5 * len(sample):
        return True
    letters, vowels = (len(pattern.findall(sample.lower())) for pattern in (_LETTERS, _VOWELS))
    if not unmapped:
        return letters > 300 and vowels < 0.15 * letters
    if sum(map(str.isdecimal, sample)) > 0.4 * len(sample):
        return False
    # European languages have 33 to 50% vowels; a shifted alphabet has about 23%.
    return letters < 0.4 * len(sample) or vowels < 0.3 * letters
