"""Bytes to text."""

import codecs
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from desktop.formats import limits
from desktop.formats.document import FormatError
from desktop.phrases import Phrase

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
# Files are labelled with the old standard and written in its superset.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso8859-1": "cp1252",
}
_EAST_ASIAN = ("gb18030", "cp950", "big5hkscs", "cp932", "euc_jp", "cp949")
_ALPHABETIC = ["cp1252", "cp1250", "cp1251", "koi8_r", "cp1253", "mac_roman", "cp850"]
_SAMPLE_BYTES = 32_768
_NATURAL = 0.45
"""Chinese prose scores 0.6 to 0.8 in `_east_asian_score`; a wrong decoding, under 0.4."""
_MOST_DAMAGE = 0.05

_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_ALPHABETS = re.compile("[\t\n\r -~\xa0-\u06ff\u2010-\u2027]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_WIDE_RUN = re.compile("[^\x00-\x7f]{2,}")
_LONE_IN_A_CELL = re.compile(rb'(?<=[\d,;"\t\r\n])[\xa1-\xfe]{2}(?=[\d,;"\t\r\n])')
# What Western text in the wrong code page shows: symbols or capitals inside a word, or long runs.
_ODD_IN_WESTERN = re.compile(
    "[a-z][À-ÞŠŽŒŸ]|[a-zA-Z][‚ƒ„†‡ˆ‰‹•˜›¡-¬¯-³µ¶¸-¿×÷][a-zA-Z]|[À-ÿ]{4}|\ufffd"
)


@dataclass(frozen=True)
class Decoded:
    text: str
    warnings: tuple[str, ...] = ()


def read_bytes(path: Path) -> bytes:
    limits.check_size(path.stat().st_size, limits.TEXT_BYTES)
    return path.read_bytes()


def decode(data: bytes, override: str | None = None, declared: str | None = None) -> Decoded:
    """`override` is the user's choice and is obeyed. `declared` is the file's, and may be wrong."""
    encoding = _chosen(override) if override else _detect(data, declared)
    try:
        text, damaged = data.decode(encoding), 0
    except UnicodeError:
        text = data.decode(encoding, "replace")
        damaged = text.count("\ufffd")
    # Interrupted downloads and old disks pad files with NULs.
    text = _COLOUR_CODE.sub("", text.strip("\0").removeprefix("\ufeff"))
    if len(_CONTROL.findall(text, 0, _SAMPLE_BYTES)) > 2 + min(len(text), _SAMPLE_BYTES) // 50:
        if override:
            raise _not_in(override)
        raise FormatError("unsupported", "not_text")
    if damaged > 2 + _MOST_DAMAGE * len(text):
        raise _not_in(encoding)
    warning = Phrase("characters_invalid", count=damaged, encoding=encoding)
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), (warning,) if damaged else ())


def _not_in(encoding: str) -> FormatError:
    return FormatError("corrupt", "encoding_wrong", encoding=encoding)


def _codec(label: str) -> str | None:
    try:
        b"a".decode(label, "replace")  # Refuses codecs that are not for text, such as "hex".
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)


def _chosen(label: str) -> str:
    if codec := _codec(label):
        return codec
    raise FormatError("unsupported", "encoding_unknown", label=label)


def _detect(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if utf16 := _unmarked_utf16(data[:_SAMPLE_BYTES]):
        return utf16
    if data.isascii() and b"\x1b$B" in data:
        return "iso2022_jp"
    if _is_utf8(data):
        return "utf-8"
    sample = _legacy_sample(data)
    codec = _codec(declared) if declared else None
    trusted = codec if codec and not codec.startswith(("utf", "ascii")) else None
    scores = {name: _legacy_score(sample, name) for name in _EAST_ASIAN}
    best = max(scores, key=lambda name: (scores[name], name == trusted))
    return best if scores[best] >= _NATURAL else trusted or _alphabetic(sample)


def _unmarked_utf16(head: bytes) -> str | None:
    """Chinese has hardly any zero bytes in UTF-16, so only the decoded result can tell."""
    if _is_utf8(head) and not _CONTROL.search(head.rstrip(b"\0").decode("latin-1")):
        return None
    texts = {name: head.decode(name, "replace").rstrip("\0") for name in ("utf-16-le", "utf-16-be")}
    scores = {name: _utf16_score(text) for name, text in texts.items()}
    best = max(scores, key=lambda name: scores[name])
    return best if scores[best] >= _NATURAL else None


def _utf16_score(text: str) -> float:
    alphabetic = len(_ALPHABETS.findall(text)) / max(1, len(text))
    return alphabetic + (1 - alphabetic) * _east_asian_score(text)


def _is_utf8(data: bytes) -> bool:
    """Allows a few stray bytes: legacy text makes valid sequences less than half of the time."""
    text, _ = codecs.utf_8_decode(data, "replace", False)
    damaged = text.count("\ufffd") - data.count("\ufffd".encode())
    not_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return damaged * 4 <= not_ascii and (not_ascii > 0 or data.isascii())


def _legacy_sample(data: bytes) -> bytes:
    """Starts where the encodings begin to differ, past any preface in English."""
    first = _NOT_ASCII.search(data)
    start = max(0, first.start() - 200) if first else 0
    return data[start : start + _SAMPLE_BYTES]


def _legacy_score(sample: bytes, encoding: str) -> float:
    """In a table one character is often a whole word: 男, or the 年 and 月 of a date."""
    lone = b"".join(_LONE_IN_A_CELL.findall(sample)).decode(encoding, "replace")
    return _east_asian_score(sample.decode(encoding, "replace"), lone)


def _east_asian_score(text: str, lone_words: str = "") -> float:
    """From 0 to 1: how everyday the characters are. One alone among ASCII counts for nothing."""
    frequent, common = _character_classes()
    wide = "".join(_WIDE_RUN.findall(text)) + lone_words
    points = sum((character in frequent) + (character in common) for character in wide)
    return points / 2 / max(1, len(text) - len(text.encode("ascii", "ignore")))


@cache
def _character_classes() -> tuple[frozenset[str], frozenset[str]]:
    from charset_normalizer.constant import COMMON_CJK_CHARACTERS

    def rows(encoding: str, first: int, last: int) -> str:
        trails = [*range(0x40, 0x7F), *range(0xA1, 0xFF)]
        pairs = (bytes((lead, trail)) for lead in range(first, last + 1) for trail in trails)
        decoded = (pair.decode(encoding, "replace") for pair in pairs)
        return "".join(text for text in decoded if len(text) == 1)

    hiragana, katakana = rows("euc_jp", 0xA4, 0xA4), rows("euc_jp", 0xA5, 0xA5)
    frequent = frozenset(COMMON_CJK_CHARACTERS) | set(
        hiragana + "，。、：；！？“”「」《》（）…\u3000"
    )
    # Each national standard keeps its everyday characters together, in its first level.
    first_levels = (
        rows("gb2312", 0xB0, 0xD7) + rows("big5", 0xA4, 0xC6) + rows("euc_jp", 0xB0, 0xCF)
    )
    return frequent, frequent | set(first_levels + katakana + rows("euc_kr", 0xB0, 0xC8))


def _alphabetic(sample: bytes) -> str:
    """A detector picks among code pages at whim when few letters differ, so cp1252 goes first."""
    odd = len(_ODD_IN_WESTERN.findall(sample.decode("cp1252", "replace")))
    if odd * 20 <= len(_NOT_ASCII.findall(sample)):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_ALPHABETIC, preemptive_behaviour=False).best()
    if best:
        return best.encoding
    if len(_NOT_ASCII.findall(sample)) * 4 < len(sample):
        return "cp1252"
    raise FormatError("unsupported", "encoding_not_found")
