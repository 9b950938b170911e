"""What the service tells the window."""

from dataclasses import dataclass
from pathlib import Path

from desktop.agent.events import Draft, RoundUpdated
from desktop.agent.trace import Answer
from desktop.index.records import Book
from desktop.inference.catalog import ModelSpec
from desktop.inference.store import Progress


@dataclass(frozen=True)
class BooksChanged:
    books: tuple[Book, ...]


@dataclass(frozen=True)
class FoldersChanged:
    folders: tuple[Path, ...]


@dataclass(frozen=True)
class Problem:
    text: str


@dataclass(frozen=True)
class AlreadyThere:
    files: tuple[str, ...]


@dataclass(frozen=True)
class AnswerGrew:
    ticket: int
    event: RoundUpdated | Draft


@dataclass(frozen=True)
class AnswerEnded:
    ticket: int
    conversation: int | None
    answer: Answer | None
    error: str = ""


@dataclass(frozen=True)
class ModelsChanged:
    chat: ModelSpec | None
    missing: tuple[ModelSpec, ...]
    """The recommended model of each role that has none."""
    fetching: bool


@dataclass(frozen=True)
class ModelProgress:
    progress: Progress


@dataclass(frozen=True)
class ModelUnavailable:
    cause: str


Notice = (
    BooksChanged
    | FoldersChanged
    | Problem
    | AlreadyThere
    | AnswerGrew
    | AnswerEnded
    | ModelsChanged
    | ModelProgress
    | ModelUnavailable
)
