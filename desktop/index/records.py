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


@dataclass(frozen=True)
class Passage:
    id: int
    book: Book
    start: int
    end: int
    section: str
    page: int | None
    text: str
