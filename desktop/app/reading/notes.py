"""Highlights, notes and saved answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from desktop.app.library.library import BookName, Library, with_text
from desktop.errors import ShuwenError
from desktop.index.notes import CONTEXT, Anchor, Marked
from desktop.index.records import Book

COLOURS = {
    "yellow": "#f2c200",
    "green": "#3fb860",
    "blue": "#3d9bf0",
    "pink": "#f2649b",
    "purple": "#9d6ff0",
    "orange": "#f58a2a",
}
"""By name. They are for drawing translucently under text, on a light page or a dark one."""
LONGEST_NOTE = 100_000
"""Characters, of a quote and of the user's text each."""


@dataclass(frozen=True)
class Note(Marked):
    pass


class Notes:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = library.notes

    def add(
        self, book: BookName, start: int, end: int, text: str = "", colour: str = "yellow"
    ) -> Note:
        """Highlight a span, with or without a note."""
        with self._library.db.writing():
            found = with_text(self._library.find(book))
            anchor = self._anchor(found, start, end)
            return self.get(self._store.add(found.id, anchor, _text(text), _colour(colour)))

    def get(self, note: int) -> Note:
        return _note(self._store.row(note))

    def change(self, note: int, *, text: str | None = None, colour: str | None = None) -> Note:
        with self._library.db.writing():
            old = self.get(note)
            self._store.change(
                note,
                old.text if text is None else _text(text),
                _colour(colour) if colour is not None and old.colour else old.colour,
            )
            return self.get(note)

    def remove(self, note: int) -> Note:
        """It can be restored until the next purge."""
        with self._library.db.writing():
            removed = self.get(note)
            self._store.remove(note)
        return removed

    def restore(self, note: int) -> Note:
        self._store.restore(note)
        return self.get(note)

    def list(self, book: BookName | None = None) -> list[Note]:
        """By book, and in each book's order."""
        book_id = None if book is None else self._library.find(book).id
        return [*map(_note, self._store.rows(book_id))]

    def _anchor(self, book: Book, start: int, end: int) -> Anchor:
        if end <= start:
            raise ShuwenError("span_empty", start=start, end=end)
        content = self._library.content
        if start < 0 or end > 2**62 or not content.text(book.id, end - 1, end):
            size = len(content.text(book.id))
            raise ShuwenError("span_not_in_book", start=start, end=end, title=book.title, size=size)
        if end - start > LONGEST_NOTE:
            raise ShuwenError("note_too_long", most=LONGEST_NOTE)
        spans = (start, end), (max(0, start - CONTEXT), start), (end, end + CONTEXT)
        return Anchor(start, *(content.text(book.id, *span) for span in spans))


def _note(row: Sequence[Any]) -> Note:
    return Note(*row[:-1])


def _text(text: str) -> str:
    if len(text) > LONGEST_NOTE:
        raise ShuwenError("note_too_long", most=LONGEST_NOTE)
    # A terminal in another encoding hands over lone surrogates, which SQLite cannot store.
    return text.encode(errors="replace").decode()


def _colour(name: str) -> str:
    if (colour := name.strip().lower()) not in COLOURS:
        raise ShuwenError("no_such_colour", name=name, known=", ".join(COLOURS))
    return colour
