"""Where the user is in each book, and the places that they have bookmarked."""

from dataclasses import dataclass
from datetime import UTC, datetime

from desktop.index.database import Database
from desktop.index.quotes import find_quote

_QUOTE = 60
"""Characters that find a place again in a changed text."""


@dataclass(frozen=True)
class Bookmark:
    start: int
    words: str
    """Those that begin there."""


@dataclass(frozen=True)
class ReadSoFar:
    share: float
    """Of the text, up to the last word that was in sight."""
    when: datetime | None
    """None for a place that was stored by format 1."""


class Places:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read_so_far(self) -> dict[int, ReadSoFar]:
        """By the id of each book that has been begun."""
        rows = self._db.rows(
            "SELECT id, 1.0 * max(position, seen) / length, last_read FROM books "
            "WHERE removed IS NULL AND length AND (position OR last_read IS NOT NULL)"
        )
        return {
            book: ReadSoFar(min(1, share), when and datetime.fromtimestamp(when, UTC))
            for book, share, when in rows
        }

    def bookmarks(self, book_id: int) -> list[Bookmark]:
        rows = self._db.rows(
            "SELECT start, words FROM bookmarks WHERE book_id = ? ORDER BY start", [book_id]
        )
        return [Bookmark(*row) for row in rows]

    def add_bookmark(self, book_id: int, bookmark: Bookmark) -> None:
        self._db.change(
            "INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?)",
            [book_id, bookmark.start, bookmark.words],
        )

    def remove_bookmark(self, book_id: int, bookmark: Bookmark) -> None:
        self._db.change(
            "DELETE FROM bookmarks WHERE book_id = ? AND start = ?", [book_id, bookmark.start]
        )

    def follow(self, book_id: int, old: str, new: str) -> None:
        """Keep the place and the bookmarks at their words when the book's text changes."""
        if not old or old == new:
            return
        with self._db.writing():
            position, seen = self._db.rows(
                "SELECT position, seen FROM books WHERE id = ?", [book_id]
            )[0]
            moved = _moved(position, old, new)
            self._db.change(
                "UPDATE books SET position = ?, seen = ? WHERE id = ?",
                [moved, min(len(new), moved + max(0, seen - position)), book_id],
            )
            bookmarks = self.bookmarks(book_id)
            self._db.change("DELETE FROM bookmarks WHERE book_id = ?", [book_id])
            for each in bookmarks:
                self.add_bookmark(book_id, Bookmark(_moved(each.start, old, new), each.words))


def _moved(offset: int, old: str, new: str) -> int:
    """To the nearest place with nearly the same words, or else to the same share of the text."""
    guess = min(offset, len(old)) * len(new) // len(old)
    span = find_quote(new, old[offset : offset + _QUOTE], guess) if offset else None
    return span[0] if span else guess
