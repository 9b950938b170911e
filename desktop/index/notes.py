"""The user's highlights and notes. They are stored apart from the book, and outlive it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from desktop.errors import ShuwenError
from desktop.index.anchors import Anchor, Change
from desktop.index.database import Database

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
_REMOVED = "book_id IN (SELECT id FROM books WHERE removed IS NOT NULL)"
_GONE = f"({_REMOVED} OR book_id IS NULL AND sha256 != '')"
_HIGHLIGHTS = """colour != '' AND start < "end" AND book_id IN (SELECT value FROM json_each(?))"""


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


class NoteStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, book_id: int | None, at: Anchor, text: str, colour: str, saved: str = "") -> int:
        """`saved` is the JSON of a saved answer."""
        with self._db.writing():
            note = self._db.change(
                'INSERT INTO notes (start, "end", quote, before, after, text, colour, saved) '
                "VALUES (0, 0, '', '', '', ?, ?, ?)",
                [text, colour, saved],
            )
            self._place(note, book_id, at)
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

    def highlights(self, books: Iterable[int]) -> list[Marked]:
        rows = self._db.rows(_SELECT.format(_HIGHLIGHTS), [json.dumps([*books])])
        return [Marked(*row[:-1]) for row in rows]

    def has_highlights(self, books: Iterable[int]) -> bool:
        any_ = f"SELECT 1 FROM notes WHERE deleted IS NULL AND {_HIGHLIGHTS} LIMIT 1"
        return bool(self._db.value(any_, [json.dumps([*books])]))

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

    def follow(self, book_id: int, old: str, new: str) -> None:
        """The book has been given a new text, with its sections and pages.

        It also takes over the notes of a removed or purged book: all, if that had the same file,
        and those that are found in it, if that had a file of the same name.
        """
        rows = self._db.rows(
            """SELECT n.id, n.book_id IS ?1 OR n.sha256 = here.sha256, start, quote, before, after
            FROM notes n LEFT JOIN books b ON b.id = book_id JOIN books here ON here.id = ?1
            WHERE n.book_id = ?1 OR (b.removed IS NOT NULL OR book_id IS NULL)
                AND (n.sha256 = here.sha256 OR coalesce(b.file, n.file) = here.file)""",
            [book_id],
        )
        if not rows:
            return
        change = Change(old, new)
        for note, is_own, *fields in rows:
            was = Anchor(*fields)
            if not was.quote:  # A saved answer that cites no passage.
                now = was if is_own else None
            elif old == new and was == Anchor.at(new, was.start, was.start + len(was.quote)):
                now = was
            else:
                now = change.follow(was, needs_context=not is_own)
            if now:
                self._place(note, book_id, now)
            elif is_own:
                last = min(was.start, len(new))
                self._update(note, 'book_id = ?, start = ?, "end" = ?', [book_id, last, last])

    def release(self, erase: bool) -> None:
        """Before a purge. With `erase`, also the notes that an earlier one has kept."""
        self._db.change(f"DELETE FROM notes WHERE deleted IS NOT NULL OR ? AND {_GONE}", [erase])
        self._db.change(
            "UPDATE notes SET edits = edits + 1, (title, author, file, sha256) = "
            f"(SELECT title, author, file, sha256 FROM books b WHERE b.id = book_id) "
            f"WHERE {_REMOVED}"
        )

    def _place(self, note: int, book_id: int | None, at: Anchor) -> None:
        self._update(
            note,
            'book_id = ?, start = ?, "end" = ?, quote = ?, before = ?, after = ?',
            [book_id, at.start, at.start + len(at.quote), at.quote, at.before, at.after],
        )
        if at.quote:
            self._update(note, f"section = {_SECTION}, page = {_PAGE}")

    def _update(self, note: int, changes: str, values: Sequence[object] = ()) -> None:
        # As text, since SQLite cannot take an id that a user mistyped with twenty digits.
        self._db.change(
            f"UPDATE notes SET edits = edits + 1, {changes} WHERE id = ?", [*values, str(note)]
        )
