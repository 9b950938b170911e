"""Where the user is in each book, and the places that they have bookmarked."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime

from desktop.index.book.anchors import Anchor, Change
from desktop.index.records import Bookmark, ReadSoFar
from desktop.index.store.database import Database

_QUOTE = 60
"""So many characters find a place again in a changed text."""


class Places:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read_so_far(self) -> dict[int, ReadSoFar]:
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
            "SELECT start, words, lost FROM bookmarks WHERE book_id = ? ORDER BY start, rowid",
            [book_id],
        )
        return [Bookmark(start, words, bool(lost)) for start, words, lost in rows]

    def add_bookmark(self, book_id: int, bookmark: Bookmark) -> None:
        with self._db.writing():
            self.remove_bookmark(book_id, bookmark)
            self._db.change(
                "INSERT INTO bookmarks (book_id, start, words, lost) VALUES (?, ?, ?, ?)",
                [book_id, bookmark.start, bookmark.words, bookmark.lost],
            )

    def remove_bookmark(self, book_id: int, bookmark: Bookmark) -> None:
        self._db.change(
            "DELETE FROM bookmarks WHERE (book_id, start, words) = (?, ?, ?)",
            [book_id, bookmark.start, bookmark.words],
        )

    def follow(self, book_id: int, change: Change) -> bool:
        """Keep the place, the limit and the bookmarks at their words. Return whether the place is.

        One whose words are gone falls back to earlier ones, and returns if they do.
        """
        with self._db.writing():
            for row, start, stored in self._db.rows(
                "SELECT rowid, start, trail FROM bookmarks WHERE book_id = ?", [book_id]
            ):
                start, is_exact, trail = _followed(change, start, stored, looks_ahead=True)
                self._db.change(
                    "UPDATE bookmarks SET start = ?, lost = ?, trail = ? WHERE rowid = ?",
                    [start, not is_exact, trail, row],
                )
            position, seen, position_trail, seen_trail = self._db.rows(
                "SELECT position, max(position, seen), position_trail, seen_trail "
                "FROM books WHERE id = ?",
                [book_id],
            )[0]
            position, has_position, position_trail = _followed(
                change, position, position_trail, looks_ahead=True
            )
            seen, has_seen, seen_trail = _followed(change, seen, seen_trail, looks_ahead=False)
            self._db.change(
                "UPDATE books SET position = ?, seen = ?, position_trail = ?, seen_trail = ? "
                "WHERE id = ?",
                [position, seen, position_trail, seen_trail, book_id],
            )
        return has_position and has_seen


def _followed(change: Change, offset: int, stored: str, looks_ahead: bool) -> tuple[int, bool, str]:
    """Return the offset in the new text, whether that is exact, and the trail to store.

    A trail has the words at an offset, and then those at ever greater distances before it. The
    first that is found gives the offset. A limit does not look ahead, at unread words.
    """
    if not (stored or (offset and change.old)):
        return min(offset, len(change.new)), True, ""
    trail: Sequence[Anchor] = (
        [*map(Anchor.from_fields, json.loads(stored))]
        if stored
        else _trail(change.old, min(offset, len(change.old)), looks_ahead)
    )
    trail = [*map(change.follow, trail)]
    rung = next((at for at, anchor in enumerate(trail) if anchor.quote and not anchor.lost), None)
    offset = 0 if rung is None else trail[rung].end if rung else trail[0].start
    is_exact = rung == (0 if trail[0].quote else 1)
    return offset, is_exact, f"[{','.join(anchor.as_json() for anchor in trail)}]"


def _trail(text: str, offset: int, looks_ahead: bool) -> list[Anchor]:
    trail = [Anchor.at(text, offset, min(len(text), offset + _QUOTE)) if looks_ahead else Anchor()]
    back = 0
    while back < offset:
        trail.append(Anchor.at(text, max(0, offset - back - _QUOTE), offset - back))
        back = 2 * back or 2 * _QUOTE
    return trail
