"""The marks with which an answer names its evidence: [S1] for a passage, [D1] for a result."""

import re
from collections.abc import Mapping

from desktop.language import text_language

MARK = re.compile(r"\[([SD]\d+)\]")
"""This is the one form in which a mark is stored."""

_ID = r"[SD]\d{1,6}"
_WRITTEN = re.compile(
    rf"([ \t]*)[\[【(（]\s*({_ID}(?:\s*(?:[,，、;&–-]|and)\s*[SD]?\d{{1,6}})*)\s*[\]】)）]"
)
_LISTED = re.compile(r"([–-]?)\s*([SD]?)(\d+)")
_ENDING = re.compile(r"[.!。！]?(?:[ \t]*\|)?\Z")
_LONGEST_RANGE = 20


def without_marks(text: str) -> str:
    return _WRITTEN.sub("", text)


def with_mark(sentence: str, *ids: str) -> str:
    """Put the mark before the full stop, and inside a table's last cell."""
    mark = (" " if text_language(sentence) == "en" else "") + "".join(f"[{id_}]" for id_ in ids)
    return _ENDING.sub(lambda end: mark + end[0], sentence, count=1)


def has_marks(text: str) -> bool:
    return bool(_WRITTEN.search(text))


def ids_in(text: str) -> list[str]:
    return [id_ for written in _WRITTEN.finditer(text) for id_ in _ids(written[2])]


def normalised(text: str, ids: Mapping[str, str]) -> str:
    """Each mark stays where it is, under the id that it maps to. One with none is taken out."""

    def rewrite(written: re.Match[str]) -> str:
        kept = dict.fromkeys(ids[id_] for id_ in _ids(written[2]) if id_ in ids)
        return (written[1] if kept else "") + "".join(f"[{id_}]" for id_ in kept)

    return _WRITTEN.sub(rewrite, text)


def _ids(listed: str) -> list[str]:
    """Read "S1, S2", "S1, 2" or "S1-S3"."""
    ids: list[str] = []
    for dash, letter, number in _LISTED.findall(listed):
        last = int(number)
        first = max(int(ids[-1][1:]) + 1, last - _LONGEST_RANGE) if dash else last
        letter = letter or ids[-1][0]
        ids += [f"{letter}{each}" for each in range(min(first, last), last + 1)]
    return ids
