"""A library folder: its books and conversations. No model is loaded here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from desktop import paths
from desktop.agent.trace import Answer, Citation
from desktop.app import intake
from desktop.errors import ShuwenError
from desktop.index.catalog import Catalog, Origin
from desktop.index.content import Content
from desktop.index.conversations import Conversation, Conversations
from desktop.index.database import Database
from desktop.index.records import Book


@dataclass(frozen=True)
class Added:
    """What became of one file. Without an error, it is in the library or queued for reading."""

    path: Path
    book_id: int | None = None
    already_there: bool = False
    error: str | None = None


@dataclass(frozen=True)
class Excerpt:
    """Some of a book's text, and where a cited span lies from its beginning: maybe outside."""

    text: str
    start: int
    end: int
    in_library: bool
    more_before: bool = False
    more_after: bool = False


class Library:
    def __init__(self, folder: Path | None = None) -> None:
        """Open a library, and create it if it is absent."""
        self.folder = (folder or paths.library_folder()).expanduser().resolve()
        self.db = Database(self.folder)
        self.catalog = Catalog(self.db)
        self.content = Content(self.db)
        self._conversations = Conversations(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def add(self, given: Iterable[Path], encoding: str | None = None) -> Iterator[Added]:
        """Copy files and folders in and queue them. An `Indexer` does the reading."""
        for path in (path.expanduser().absolute() for path in given):
            files = (
                list(intake.book_files(path.resolve(), self.folder)) if path.is_dir() else [path]
            )
            if not files:
                yield Added(path, error="The folder holds no file that Shuwen reads.")
            for file in files:
                yield self._add_file(file.parent.resolve() / file.name, encoding)

    def books(self) -> list[Book]:
        return self.catalog.books()

    def find(self, book: str) -> Book:
        return self.catalog.find(book)

    def text(self, book: Book) -> str:
        if not book.revision:
            raise ShuwenError(
                f"{book.file} has no text: {book.error or 'it has not been read yet.'}"
            )
        return self.content.text(book.id)

    def remove(self, book_id: int) -> None:
        self.catalog.remove(book_id)

    def restore(self, book_id: int) -> None:
        self.catalog.restore(book_id)

    def retry(self, book_id: int) -> None:
        self.catalog.queue(book_id, "read")

    def excerpt(self, citation: Citation, size: int, shift: int = 0) -> Excerpt:
        """`size` characters around a citation, or `shift` characters further on.

        If the book is gone or no longer has the quote, the quote alone is the excerpt.
        """
        quote = citation.quote
        book = self.catalog.by_id([citation.book_id]).get(citation.book_id)
        start = citation.start if book else -1
        if book and book.revision != citation.revision:
            start = self.content.text(book.id).find(quote)
        if book is None or start < 0:
            return Excerpt(quote, 0, len(quote), in_library=False)
        first = max(0, start - size // 2 + shift)
        text = self.content.text(book.id, first, first + size + 1)
        start -= first
        return Excerpt(text[:size], start, start + len(quote), True, first > 0, len(text) > size)

    def conversations(self) -> list[Conversation]:
        return self._conversations.latest_first()

    def turns(self, conversation: int) -> list[Answer]:
        return [_answers().validate_json(turn) for turn in self._conversations.turns(conversation)]

    def save_turn(self, conversation: int | None, answer: Answer) -> int:
        """Add an answer to a conversation, or to a new one. Returns the conversation's id."""
        with self.db.writing():
            conversation = conversation or self._conversations.start(answer.question)
            self._conversations.append(conversation, _answers().dump_json(answer).decode())
        return conversation

    def _add_file(self, path: Path, encoding: str | None) -> Added:
        try:
            sha256 = intake.digest(path)
            stored = self.catalog.stored_copy(sha256)
            if stored is None or not (self.folder / stored).is_file():
                stored = intake.copy_in(path, sha256, self.folder)
            return Added(path, *self.catalog.admit(Origin(path, sha256, stored, encoding)))
        except ShuwenError as error:
            return Added(path, error=str(error))
        except OSError as error:
            return Added(path, error=f"It cannot be copied in: {error.strerror or error}.")


@cache
def _answers() -> TypeAdapter[Answer]:
    return TypeAdapter(Answer)
