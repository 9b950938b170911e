"""Decodes the bytes of an RTF file, whose code page changes with the font."""

import codecs
import re

WESTERN = "cp1252"
SYMBOL = "symbol"

_CHARSETS = {
    0: 1252, 77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254,
    163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850,
}  # fmt: skip
_SYMBOL_CHARSET = 2
_CODECS = {936: "gb18030", 54936: "gb18030", 10000: "mac_roman", 65001: "utf-8"}
_HIGH_PAIR = re.compile(rb"[\x80-\xff]{2}")
# In Symbol and Wingdings these are the bullets of lists.
_BULLETS = str.maketrans(dict.fromkeys("·§¨Øü", "•"))


def for_code_page(number: int) -> str | None:
    try:
        return _CODECS.get(number) or codecs.lookup(f"cp{number}").name
    except LookupError:
        return None


def for_charset(number: int) -> str | None:
    return SYMBOL if number == _SYMBOL_CHARSET else for_code_page(_CHARSETS.get(number, -1))


def decode(data: bytes, font: str | None, document: str) -> str:
    if font == SYMBOL:
        return data.decode("latin-1").translate(_BULLETS)
    # Many writers leave a Western font on text that is in the document's own code page.
    if font == WESTERN and _HIGH_PAIR.search(data):
        try:
            return data.decode(document)
        except UnicodeError:
            pass
    return data.decode(font or document, "replace")
