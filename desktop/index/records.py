"""What the index hands to the layers above it."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["queued", "reading", "searchable", "ready", "failed"]
"""A "searchable" book is found by keyword and still lacks vectors. A "ready" one has both."""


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
    page: int | None
    text: str
