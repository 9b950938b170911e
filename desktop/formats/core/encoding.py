"""Bytes to text."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

import chardet

from desktop.formats import limits
from desktop.formats.document import FormatError
from desktop.phrases import Phrase

# People name the old standard for a file that is written in its superset.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "iso8859-1": "cp1252",
}
_LEAST_CONFIDENCE = 0.01
"""Where no encoding fits, the detector still names a code page, at about 0.003."""
_MOST_DAMAGE = 0.05
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")


@dataclass(frozen=True)
class Decoded:
    text: str
    warnings: tuple[str, ...] = ()


def read_bytes(path: Path) -> bytes:
    limits.check_size(path.stat().st_size, limits.TEXT_BYTES)
    return path.read_bytes()


def decode(data: bytes, override: str | None = None) -> Decoded:
    """`override` is the user's choice of encoding. Lines end in line feeds alone."""
    encoding = _chosen(override) if override else _detected(data)
    try:
        text, damaged = data.decode(encoding), 0
    except UnicodeError:
        text = data.decode(encoding, "replace")
        damaged = text.count("\ufffd")
    if damaged > 2 + _MOST_DAMAGE * len(text):
        raise FormatError("corrupt", "encoding_wrong", encoding=encoding)
    text = _COLOUR_CODE.sub("", text.strip("\0").removeprefix("\ufeff"))
    warning = Phrase("characters_invalid", count=damaged, encoding=encoding)
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), (warning,) if damaged else ())


def _detected(data: bytes) -> str:
    # All of it: the first letter that is not ASCII may stand on the last page.
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, compat_names=False)
    if found["encoding"] is None or found["confidence"] < _LEAST_CONFIDENCE:
        raise FormatError("unsupported", "encoding_not_found")
    return found["encoding"]


def _chosen(label: str) -> str:
    try:
        b"a".decode(label, "replace")  # Refuses codecs that are not for text, such as "hex".
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        raise FormatError("unsupported", "encoding_unknown", label=label) from None
    return _SUPERSETS.get(name, name)
