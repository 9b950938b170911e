"""What reading a book for names yields, and the words that guide it."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from desktop.bundled import RESOURCES

STRETCH = 4000
"""So many characters are about a scene."""


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    name: str
    sex: int = 0
    """1 if "he" is the next pronoun, and -1 if "she" is."""
    spoken: bool = False
    """It stands in quotation marks."""


@dataclass(frozen=True)
class AliasLink:
    """`alias` is another name of `name`. A reader knows that from the position `known` on."""

    alias: str
    name: str
    known: int


@dataclass(frozen=True)
class NameUsage:
    name: str
    count: int
    first: int
    sex: int
    spoken: int
    stretches: frozenset[int]


@cache
def words() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "people.toml").read_text("utf-8"))
