"""What the layers under the window tell the user: codes with values. See resources/phrases."""

import json
import re
import string
import tomllib
from functools import cache, lru_cache
from typing import Annotated, Any, Self

from desktop.bundled import RESOURCES

_LONGEST_RECOGNISED = 1000


class Phrase(str):
    """A code with values. As a string it is their English, which programs and terminals get."""

    code: str
    values: dict[str, object]

    def __new__(cls, code: str, /, **values: object) -> Self:
        """A value may be another phrase, or an error that has one."""
        kept = {k: v if isinstance(v, int | float | str) else str(v) for k, v in values.items()}
        self = super().__new__(cls, wordings()[code]["en"].format(**kept))
        self.code, self.values = code, dict(kept)
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.code,), self.values


@cache
def wordings() -> dict[str, dict[str, str]]:
    """By code, and then by language."""
    files = sorted((RESOURCES / "phrases").glob("*.toml"))
    return tomllib.loads("\n".join(file.read_text("utf-8") for file in files))


def translated(text: str, language: str) -> str:
    """Text that is no phrase, such as a name or the system's own words, stays as it is."""
    if not isinstance(text, Phrase):
        return text
    values = {
        k: translated(v, language) if isinstance(v, str) else v for k, v in text.values.items()
    }
    return wordings()[text.code][language].format(**values)


def stored(text: object) -> object:
    """As JSON can hold it. Its English goes with it, for a release that lacks the code."""
    if not isinstance(text, Phrase):
        return text
    values = {name: stored(value) for name, value in text.values.items()}
    return {"code": text.code, "values": values, "text": str(text)}


def restored(kept: Any) -> str:
    if isinstance(kept, str):
        return _recognised(kept)
    values = {k: restored(v) if isinstance(v, dict) else v for k, v in kept["values"].items()}
    try:
        return Phrase(kept["code"], **values)
    except (LookupError, ValueError):
        return str(kept["text"])


def to_column(text: str) -> str:
    return json.dumps(stored(text), ensure_ascii=False)


def from_column(column: str) -> str:
    return restored(json.loads(column))


class _Storing:
    @staticmethod
    def __get_pydantic_core_schema__(_type: object, _handler: object) -> object:
        from pydantic_core import core_schema as schema

        dump = schema.plain_serializer_function_ser_schema(stored)
        return schema.no_info_plain_validator_function(restored, serialization=dump)


Worded = Annotated[str, _Storing]
"""A field of a stored record that may hold a phrase."""


@lru_cache(maxsize=4096)
def _recognised(text: str) -> str:
    """Format 1 stored only the English. What is not recognised is shown in English."""
    if 0 < len(text) <= _LONGEST_RECOGNISED:
        for code, pattern in _patterns():
            if match := pattern.fullmatch(text):
                return Phrase(code, **{k: _recognised(v) for k, v in match.groupdict().items()})
    return text


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    """Those with the most words first. One that formats a number cannot take it back as text."""
    found = []
    for code, wording in wordings().items():
        parts = list(string.Formatter().parse(wording["en"]))
        names = [name for _, name, _, _ in parts if name]
        words = "".join(literal for literal, *_ in parts)
        is_plain = len(set(names)) == len(names) and not any(spec for _, _, spec, _ in parts)
        if is_plain and any(map(str.isalpha, words)):
            pieces = (re.escape(text) + (f"(?P<{n}>.+?)" if n else "") for text, n, _, _ in parts)
            found.append((len(words), code, re.compile("".join(pieces))))
    return [(code, pattern) for _, code, pattern in sorted(found, reverse=True)]
