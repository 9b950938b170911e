"""The user's highlights and notes. They are stored apart from the book, and outlive it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from desktop.errors import ShuwenError
from desktop.index.database import Database

CONTEXT = 40
"""Characters kept on each side of a quote, to tell it from the same words elsewhere."""

_SELECT = """
    SELECT n.id, coalesce(b.title, n.title), iif(b.removed IS NULL, b.id, NULL),
        coalesce(b.author, n.author), coalesce(b.file, n.file), section, page, start, "end",
        quote, text, colour, created, saved
    FROM notes n LEFT JOIN books b ON b.id = book_id
    WHERE deleted IS NULL AND {} ORDER BY 2, book_id, 5, start, n.id
"""
_SECTION = """coalesce((SELECT title FROM sections s WHERE s.book_id = notes.book_id
    AND s.start <= notes.start ORDER BY s.start DESC, s.rowid DESC LIMIT 1), '')"""
_PAGE = """(SELECT number FROM pages p WHERE p.book_id = notes.book_id
    AND p.start <= notes.start ORDER BY p.start DESC, number DESC LIMIT 1)"""


@dataclass(frozen=True)
class Marked:
    """A span of a book, and what the user wrote about it."""

    id: int
    book: str
    book_id: int | None
    """None if the book has been removed or purged."""
    author: str
    file: str
    section: str
    page: int | None
    start: int
    end: int
    quote: str
    text: str
    colour: str
    """Empty for a saved answer, which stands where its first citation does."""
    created: str

    @property
    def lost(self) -> bool:
        """The book's text has changed, and no longer has the quote. The span is then empty."""
        return bool(self.quote) and self.start == self.end

    @property
    def is_highlight(self) -> bool:
        return bool(self.colour) and not self.lost


@dataclass(frozen=True)
class Anchor:
    """What finds a span again in a changed text."""

    start: int = 0
    quote: str = ""
    before: str = ""
    after: str = ""


class NoteStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, book_id: int | None, at: Anchor, text: str, colour: str, saved: str = "") -> int:
        """`saved` is the JSON of a saved answer."""
        span = at.start, at.start + len(at.quote)
        with self._db.writing():
            note = self._db.change(
                'INSERT INTO notes (book_id, start, "end", quote, before, after, text, colour, '
                "saved) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [book_id, *span, at.quote, at.before, at.after, text, colour, saved],
            )
            self._update(note, f"section = {_SECTION}, page = {_PAGE}")
        return note

    def rows(self, book_id: int | None = None) -> list[Any]:
        """The fields of `Marked`, and then `saved`. By book, and in each book's order."""
        if book_id is None:
            return self._db.rows(_SELECT.format("1"))
        return self._db.rows(_SELECT.format("book_id = ?"), [book_id])

    def row(self, note: int) -> Any:
        rows = self._db.rows(_SELECT.format("n.id = ?"), [str(note)])
        if not rows:
            raise ShuwenError("no_such_note", id=note)
        return rows[0]

    def change(self, note: int, text: str, colour: str) -> None:
        self._update(note, "text = ?, colour = ?", [text, colour])

    def remove(self, note: int) -> None:
        self._update(note, "deleted = CURRENT_TIMESTAMP")

    def restore(self, note: int) -> None:
        self._update(note, "deleted = NULL")

    def counts(self) -> dict[int, int]:
        """By the id of each book that has notes, removed or not."""
        return dict(
            self._db.rows(
                "SELECT book_id, count(*) FROM notes WHERE deleted IS NULL AND book_id GROUP BY 1"
            )
        )

    def stamp(self) -> tuple[int, ...]:
        """Differs after any change to a note."""
        return tuple(self._db.rows("SELECT count(*), max(id), sum(edits) FROM notes")[0])

    def _update(self, note: int, changes: str, values: Sequence[object] = ()) -> None:
        # As text, since SQLite cannot take an id that a user mistyped with twenty digits.
        self._db.change(
            f"UPDATE notes SET edits = edits + 1, {changes} WHERE id = ?", [*values, str(note)]
        )
