"""What the index hands to the layers above it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Status = Literal["queued", "reading", "searchable", "ready", "failed"]
"""A "searchable" book is found by keyword and still lacks vectors. A "ready" one has both."""
SectionKind = Literal["front", "body", "back"]
PATH_JOINT = " · "


@dataclass(frozen=True)
class Book:
    id: int
    title: str
    author: str
    file: str
    status: Status
    error: str | None
    cause: str | None
    progress: float
    language: str
    warnings: tuple[str, ...]
    revision: str
    """Names the text that offsets count in. Empty until the book has been read."""
    tags: tuple[str, ...] = ()
    paused: bool = False
    """Its pending job is skipped until the user resumes it."""
    only_read: bool = False
    """The window keeps to what the user has read of it."""
    outdated: bool = False
    """An earlier version read it, and reading it again may give a better text."""
    first_passage: int | None = None
    """Passages get new ids whenever a book is read, so this names one reading of it."""
    newer_copy_of: int | None = None
    """The user has yet to say whether this book is to update the one with that id."""

    @property
    def awaits_rereading(self) -> bool:
        """It is outdated, and reading it again has been neither begun nor tried in vain."""
        tried = any(getattr(warning, "code", "") == "not_read_again" for warning in self.warnings)
        return self.outdated and self.status in ("searchable", "ready") and not tried


@dataclass(frozen=True)
class Passage:
    id: int
    book: Book
    start: int
    end: int
    section: str
    """This is the section's path."""
    page: int | None
    text: str
    heading: str = ""
    """This is the section's own title, with which the passage was indexed."""
    page_label: str = ""


@dataclass(frozen=True)
class Section:
    number: int
    title: str
    level: int
    start: int
    end: int
    path: str
    """This has the titles from the top down, and labels every place in the section."""
    kind: SectionKind = "body"


@dataclass(frozen=True)
class Match:
    book: str
    book_id: int
    file: str
    section: str
    start: int
    end: int
    text: str
    before: str
    after: str
    passage: str


@dataclass(frozen=True)
class Tally:
    """The count of a section's matches, and the start of the first."""

    book: str
    book_id: int
    section: str
    count: int
    start: int


@dataclass(frozen=True)
class Matches:
    """`count` and `sections` cover all the places, however few are listed in `matches`."""

    count: int
    matches: list[Match]
    sections: list[Tally]


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    books: frozenset[int]


@dataclass(frozen=True)
class Scope:
    """A collection, whatever it holds by then, or some books. With neither, the whole library."""

    collection: int | None = None
    books: tuple[int, ...] = ()
    section: int | None = None
    """This keeps a scope of one book to the section with that number."""


EVERYTHING = Scope()


@dataclass(frozen=True)
class Conversation:
    id: int
    title: str
    scope: Scope
    turn: int | None = None
    """The first that has the words which were searched for, counted from 0."""


@dataclass(frozen=True)
class Bookmark:
    start: int
    words: str
    lost: bool = False
    """The book no longer has those words, so it stands at the nearest earlier ones."""


@dataclass(frozen=True)
class ReadSoFar:
    share: float
    """This share of the text has been in sight."""
    when: datetime | None
    """A place that was stored by format 1 has no time."""


def place_label(*parts: str) -> str:
    """Join a book's title, a section's path and the like, leaving out blanks and repeats."""
    return PATH_JOINT.join(dict.fromkeys(filter(None, parts)))


@dataclass(frozen=True)
class Person:
    name: str
    aliases: tuple[str, ...]
    mentions: int
    first: int

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)
