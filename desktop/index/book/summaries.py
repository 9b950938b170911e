"""What a model wrote of a book: a note for each scene, and summaries of chapters and the whole.

A stored summary is "live", or a "draft" of a study that is being made again, or "unmatched" while
the book lacks the text that it is about.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, Literal

from desktop.errors import ShuwenError
from desktop.index.book.stored_text import Content
from desktop.index.records import Book
from desktop.index.store.database import Database

Kind = Literal["scene", "chapter", "book"]
KINDS: tuple[Kind, ...] = ("scene", "chapter", "book")
_MOST = 0.7
NOTE_REACH = 1
"""A note sums up its passage and so many on either side."""
_MOST_PARTIAL = 60
"""A book keeps so many. Each new reading limit makes a few."""
_COLUMNS = 'kind, start, "end", statements, read, is_whole, model, seconds, skipped'


@dataclass(frozen=True)
class Statement:
    text: str
    start: int
    end: int
    """The span of the book that it came from."""
    is_sound: bool
    """A sound statement has passed the check."""


@dataclass(frozen=True)
class StoredSummary:
    kind: Kind
    start: int
    end: int
    statements: tuple[Statement, ...]
    read: int
    is_whole: bool
    """One that ends at a reading limit, or is of a part of a chapter, is not whole."""
    model: str
    seconds: float
    skipped: int = 0
    """How many of the steps under it have failed, and are to be tried again."""

    @property
    def is_quick(self) -> bool:
        return self.read < self.end - self.start


class SummaryStore:
    def __init__(self, db: Database, book: Book, are_drafts: bool = False) -> None:
        self._db = db
        self._book = book
        self._state = "draft" if are_drafts else "live"

    def get(self, kind: Kind, start: int, end: int) -> StoredSummary | None:
        found = self._select('kind = ? AND start = ? AND "end" = ?', kind, start, end)
        return found[0] if found else None

    def all(self, kind: Kind) -> list[StoredSummary]:
        """Return the whole ones, in the book's order and with none that overlaps another."""
        return _apart([], self._select("kind = ? AND is_whole", kind))

    def full_scenes(self) -> list[StoredSummary]:
        """A quick scene stays beside these until they cover it."""
        return self._select("""kind = 'scene' AND is_whole AND read = "end" - start""")

    def retelling(self, start: int, end: int, coarsest: Kind) -> list[StoredSummary]:
        """Tell a span once, in order, with that kind and with finer ones where it has none."""
        chosen: list[StoredSummary] = []
        for kind in KINDS[KINDS.index(coarsest) :: -1]:
            within = self._select('kind = ? AND start >= ? AND "end" <= ?', kind, start, end)
            chosen = _apart(chosen, within)
        return chosen

    def put(self, summary: StoredSummary) -> None:
        """A whole one takes the place of those of its kind that it overlaps."""
        book, (kind, start, end, statements, *rest) = self._book, astuple(summary)
        with self._db.writing():
            self.require_book()
            for other in self._select('kind = ? AND start < ? AND "end" > ?', kind, end, start):
                if self._is_replaced(other, summary):
                    self._delete(
                        'kind = ? AND start = ? AND "end" = ?', kind, other.start, other.end
                    )
            written = json.dumps(statements, ensure_ascii=False)
            self._db.change(
                f"INSERT INTO main.summaries (book_id, revision, state, {_COLUMNS}) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [book.id, book.revision, self._state, kind, start, end, written, *rest],
            )
            self._delete(
                "rowid IN (SELECT rowid FROM main.summaries WHERE book_id = ? AND NOT is_whole "
                "ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                book.id,
                _MOST_PARTIAL,
            )
            if kind == "scene" and summary.is_whole and self._state == "live":
                self._index(summary)

    def require_book(self) -> None:
        """Raise if the book has been removed or changed since the study began."""
        revision = "SELECT revision FROM books WHERE id = ? AND removed IS NULL"
        if self._db.value(revision, [self._book.id]) != self._book.revision:
            raise ShuwenError("studied_book_changed", title=self._book.title)

    def keep_only_by(self, model: str) -> None:
        self._delete("model != ?", model)

    def publish(self) -> None:
        """Put these drafts in the place of the live study, in one step."""
        live = SummaryStore(self._db, self._book)
        with self._db.writing():
            live._delete("NOT is_whole")
            drafts = self._select("1")
            for summary in sorted(drafts, key=lambda summary: KINDS.index(summary.kind)):
                live.put(summary)
            self._delete("1")

    def drop_unmatched(self) -> None:
        """They are no longer needed once the whole of the present text has been studied."""
        self._db.change(
            "DELETE FROM main.summaries WHERE book_id = ? AND state = 'unmatched'", [self._book.id]
        )

    def index_scenes(self) -> None:
        for scene in self.all("scene"):
            self._index(scene)

    def _is_replaced(self, old: StoredSummary, new: StoredSummary) -> bool:
        if not new.is_whole:
            return (old.start, old.end) == (new.start, new.end)
        if old.kind != "scene" or not (old.is_whole and old.is_quick) or new.is_quick:
            return True
        full = *self.full_scenes(), new
        covered = sum(max(0, min(old.end, each.end) - max(old.start, each.start)) for each in full)
        return covered >= old.end - old.start

    def _delete(self, condition: str, *values: object) -> None:
        self._db.change(
            f"DELETE FROM main.summaries WHERE book_id = ? AND state = ? AND {condition}",
            [self._book.id, self._state, *values],
        )

    def _index(self, scene: StoredSummary) -> None:
        """A statement's words join the heading of its passage and its neighbours, in the index.

        So a search in plain, modern words finds a passage that says the thing in others.
        """
        from desktop.index.text.terms import index_terms

        content = Content(self._db)
        noted: dict[int, list[str]] = defaultdict(list)
        for statement in scene.statements:
            if passage := content.passage_at(self._book.id, statement.start):
                for id_ in range(passage.id - NOTE_REACH, passage.id + NOTE_REACH + 1):
                    noted[id_] += index_terms(statement.text)
        for id_, section in self._db.rows(
            "SELECT id, section FROM main.passages WHERE book_id = ? AND start >= ? AND start < ?",
            [self._book.id, scene.start, scene.end],
        ):
            terms = " ".join([*index_terms(section), *noted[id_]])
            self._db.change(
                "UPDATE main.terms SET heading = ?1 WHERE id = ?2 AND heading != ?1", [terms, id_]
            )

    def _select(self, condition: str, *values: object) -> list[StoredSummary]:
        rows = self._db.rows(
            f"SELECT {_COLUMNS} FROM summaries WHERE book_id = ? AND revision = ? AND state = ? "
            f"AND {condition} ORDER BY start",
            [self._book.id, self._book.revision, self._state, *values],
        )
        return [_digest(*row) for row in rows]


def _digest(kind: Kind, start: int, end: int, written: str, *rest: Any) -> StoredSummary:
    statements = tuple(Statement(*fields) for fields in json.loads(written))
    read, is_whole, model, seconds, skipped = rest
    return StoredSummary(
        kind, start, end, statements, read, bool(is_whole), model, seconds, skipped
    )


def _apart(chosen: Sequence[StoredSummary], others: Sequence[StoredSummary]) -> list[StoredSummary]:
    """Add those of the others that overlap none before them, the longest first. Keep the order."""
    kept = [*chosen]
    for summary in sorted(others, key=lambda each: each.start - each.end):
        at = bisect_left(kept, summary.end, key=lambda each: each.start)
        if not at or kept[at - 1].end <= summary.start:
            kept.insert(at, summary)
    return kept


def studied_books(db: Database) -> set[int]:
    """Return the books in which most of the text within the reading limit has notes."""
    rows = db.rows(
        """SELECT book_id FROM summaries WHERE kind = 'scene' AND is_whole AND state = 'live'
        GROUP BY book_id HAVING sum("end" - start) > ? * (
            SELECT max("end") - min(start) FROM passages WHERE book_id = summaries.book_id
        )""",
        [_MOST],
    )
    return {row[0] for row in rows}
