"""What a model wrote of a book: a note for each scene, and summaries of chapters and the whole."""

import json
from collections import defaultdict
from dataclasses import astuple, dataclass, replace
from typing import Any, Literal

from desktop.index.content import Content
from desktop.index.database import Database
from desktop.index.records import Book

Kind = Literal["scene", "chapter", "book"]
KINDS: tuple[Kind, ...] = ("scene", "chapter", "book")
_MOST = 0.7
NOTE_REACH = 1
"""A note sums up its passage and so many on either side."""
_MOST_PARTIAL = 60
"""Kept for a book. Each new reading limit makes a few."""
_COLUMNS = 'kind, start, "end", statements, read, is_whole, model, seconds'


@dataclass(frozen=True)
class Statement:
    text: str
    start: int
    end: int
    """The span of the book that it came from."""
    is_sound: bool
    """Whether it passed the claim check."""


@dataclass(frozen=True)
class Digest:
    kind: Kind
    start: int
    end: int
    statements: tuple[Statement, ...]
    read: int
    """How many of the book's characters the model read for it."""
    is_whole: bool
    """False for one that ends at a reading limit, or is of a part of a chapter."""
    model: str
    seconds: float


class Digests:
    def __init__(self, db: Database, book: Book) -> None:
        self._db = db
        self._book = book

    def get(self, kind: Kind, start: int, end: int) -> Digest | None:
        found = self._select('kind = ? AND start = ? AND "end" = ?', kind, start, end)
        return found[0] if found else None

    def all(self, kind: Kind) -> list[Digest]:
        """The whole ones, in the book's order."""
        return self._select("kind = ? AND is_whole", kind)

    def retelling(self, start: int, end: int, coarsest: Kind) -> list[Digest]:
        """Those that tell a span once, in order: of that kind, and finer ones where it has none."""
        chosen: list[Digest] = []
        for kind in KINDS[KINDS.index(coarsest) :: -1]:
            within = self._select('kind = ? AND start >= ? AND "end" <= ?', kind, start, end)
            for digest in sorted(within, key=lambda each: each.start - each.end):
                if not any(
                    other.start < digest.end and digest.start < other.end for other in chosen
                ):
                    chosen.append(digest)
        return sorted(chosen, key=lambda digest: digest.start)

    def put(self, digest: Digest) -> None:
        """A whole one takes the place of those of its kind that it overlaps."""
        book, (kind, start, end, statements, *rest) = self._book, astuple(digest)
        with self._db.writing() as db:
            revision = self._db.value("SELECT revision FROM books WHERE id = ?", [book.id])
            if revision != book.revision:
                return  # The book was read again or purged meanwhile.
            if digest.is_whole:
                overlapping = 'book_id = ? AND kind = ? AND start < ? AND "end" > ?'
                db.execute(
                    f"DELETE FROM main.digests WHERE {overlapping}", [book.id, kind, end, start]
                )
            written = json.dumps(statements, ensure_ascii=False)
            db.execute(
                f"INSERT OR REPLACE INTO main.digests (book_id, revision, {_COLUMNS}) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [book.id, revision, kind, start, end, written, *rest],
            )
            db.execute(
                "DELETE FROM main.digests WHERE rowid IN (SELECT rowid FROM main.digests "
                "WHERE book_id = ? AND NOT is_whole ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                [book.id, _MOST_PARTIAL],
            )
            if kind == "scene" and digest.is_whole:
                self._index(digest)

    def forget(self) -> None:
        with self._db.writing() as db:
            for scene in self.all("scene"):
                self._index(replace(scene, statements=()))
            db.execute("DELETE FROM main.digests WHERE book_id = ?", [self._book.id])

    def follow_text(self) -> None:
        """After the book was read again. They stay only if its text is the same."""
        self._db.change(
            "DELETE FROM main.digests WHERE book_id = ? AND revision != ?",
            [self._book.id, self._book.revision],
        )
        for scene in self.all("scene"):
            self._index(scene)

    def _index(self, scene: Digest) -> None:
        """A statement's words join the heading of its passage and its neighbours, in the index.

        So a search in plain, modern words finds a passage that says the thing in others.
        """
        from desktop.index.terms import index_terms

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

    def _select(self, condition: str, *values: object) -> list[Digest]:
        rows = self._db.rows(
            f"SELECT {_COLUMNS} FROM digests WHERE book_id = ? AND revision = ? AND {condition} "
            "ORDER BY start",
            [self._book.id, self._book.revision, *values],
        )
        return [_digest(*row) for row in rows]


def _digest(kind: Kind, start: int, end: int, written: str, *rest: Any) -> Digest:
    statements = tuple(Statement(*fields) for fields in json.loads(written))
    read, is_whole, model, seconds = rest
    return Digest(kind, start, end, statements, read, bool(is_whole), model, seconds)


def studied_books(db: Database) -> set[int]:
    """Those of which most of the text, or of what a reading limit leaves of it, has notes."""
    rows = db.rows(
        """SELECT book_id FROM digests WHERE kind = 'scene' AND is_whole GROUP BY book_id
        HAVING sum("end" - start) > ? * (
            SELECT max("end") - min(start) FROM passages WHERE book_id = digests.book_id
        )""",
        [_MOST],
    )
    return {row[0] for row in rows}
