"""A library folder: its books and conversations. No model is loaded here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from desktop import paths
from desktop.agent.trace import Answer, Citation
from desktop.app.intake import Added, Intake
from desktop.errors import ShuwenError
from desktop.formats.document import Table
from desktop.index.catalog import Catalog
from desktop.index.content import Content
from desktop.index.conversations import Conversation, Conversations
from desktop.index.database import Database
from desktop.index.records import Book
from desktop.index.tables import Tables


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
        self.intake = Intake(self.folder, self.catalog)
        self.content = Content(self.db)
        self._conversations = Conversations(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def add(self, given: Iterable[Path], encoding: str | None = None) -> Iterator[Added]:
        """Copy files and folders in and queue them. An `Importer` does the reading."""
        return self.intake.add(given, encoding)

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

    def tables(self, book: Book) -> list[Table]:
        return Tables(self.db).of(book.id)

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


@cache
def _answers() -> TypeAdapter[Answer]:
    return TypeAdapter(Answer)
