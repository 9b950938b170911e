"""What every reader produces, and how it refuses."""

from dataclasses import dataclass
from typing import Literal

from desktop.errors import ShuwenError

Cause = Literal[
    "empty", "corrupt", "unsupported", "unreadable", "password", "drm", "limit", "killed"
]
ColumnType = Literal["text", "integer", "real", "date"]
Value = str | int | float | None

CUT_SHORT_WARNING = "The file is cut short, so its end may be missing."


class FormatError(ShuwenError):
    """A file cannot be read. The message leaves out the file's name: the caller shows it."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(cause, message)
        self.cause = cause
        self.message = message

    def __str__(self) -> str:
        return self.message


def cut_short() -> FormatError:
    return FormatError("corrupt", "The file is damaged or cut short. Download or copy it again.")


def kindle_drm() -> FormatError:
    return FormatError("drm", "This Kindle book is protected by DRM, so it cannot be read.")


def office_password() -> FormatError:
    return FormatError(
        "password",
        "This document is protected by a password. Open it and save a copy without one.",
    )


@dataclass(frozen=True)
class Section:
    """A heading. Its section runs from `start`, where the heading stands, to the next one."""

    start: int
    level: int
    title: str


@dataclass(frozen=True)
class Page:
    """A page of the file, numbered from 1, whose text begins at `start`."""

    start: int
    number: int


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType


@dataclass(frozen=True)
class Table:
    """Typed rows that fit SQLite. An empty cell is None, and a date is ISO text.

    Column names are not empty and are unique ignoring case. Integers fit 64 bits.
    """

    name: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Value, ...], ...]


@dataclass(frozen=True)
class Document:
    """A book as clean text. Offsets count characters of `text`, and ascend.

    A blank line separates paragraphs. A single line break is one that the author meant, as in
    verse, a list or the rows of a table. The text has no NUL, lone surrogate or carriage return.
    """

    text: str
    title: str
    author: str = ""
    language: str = ""
    sections: tuple[Section, ...] = ()
    pages: tuple[Page, ...] = ()
    cover: bytes | None = None
    warnings: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
