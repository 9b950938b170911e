"""The shape of the library in memory, so that a search can score all passages at once."""

import re
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop.index.book.stored_text import Content
from desktop.index.records import Book
from desktop.index.store.database import Database
from desktop.index.text.terms import units

Places = NDArray[np.intp]
"""Indexes into the arrays of a `Layout`."""
Scores = NDArray[np.float32]

_LONGEST_ENTRY = 8
_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]\s*$")


@dataclass(frozen=True)
class _Part:
    ids: range
    lengths: Scores
    """These are relative to the book's mean, so that Chinese and English passages compare."""
    section_sizes: list[int]
    titles: list[str]

    @cached_property
    def names(self) -> list[tuple[str, ...]]:
        return [tuple(units(_QUALIFIER.sub("", title))) for title in self.titles]


class Layout:
    """Each passage has a place. Places run through the books in the order of their passages."""

    def __init__(self, parts: dict[int, _Part]) -> None:
        self.book_ids = sorted(parts, key=lambda book: parts[book].ids.start)
        self._parts = [parts[book] for book in self.book_ids]
        self.book_sizes = np.array([len(part.ids) for part in self._parts], np.intp)
        self.ids = _joined((np.arange(p.ids.start, p.ids.stop) for p in self._parts), np.int64)
        self.lengths: Scores = _joined((part.lengths for part in self._parts), np.float32)
        self.section_sizes = _joined((part.section_sizes for part in self._parts), np.intp)
        self.section_starts = np.cumsum(self.section_sizes) - self.section_sizes
        self.book = np.repeat(np.arange(len(self._parts)), self.book_sizes)
        """This has each place's book, as an index into `book_ids`."""
        self.section = np.repeat(np.arange(len(self.section_sizes)), self.section_sizes)

    def __len__(self) -> int:
        return len(self.ids)

    def places(self, ids: NDArray[np.int64]) -> tuple[Places, NDArray[np.bool_]]:
        """Return the places of those passages that have one, and which of them do."""
        found = np.searchsorted(self.ids, ids).clip(max=len(self) - 1)
        known = self.ids[found] == ids
        return found[known], known

    def around(self, places: Places, shares: Mapping[int, float]) -> tuple[Places, Scores]:
        """Return a row of neighbours for each place, with their shares: 0 in another section."""
        steps = np.array([*shares, *(-step for step in shares)])
        wanted = places[:, None] + steps
        near = wanted.clip(0, len(self) - 1)
        counts = (near == wanted) & (self.section[near] == self.section[places][:, None])
        return near, counts * np.array([*shares.values()] * 2, np.float32)

    def is_entry(self, places: Places) -> NDArray[np.bool_]:
        """Whether its section is a few passages on one subject, as in a work of reference."""
        short: NDArray[np.bool_] = self.section_sizes[self.section[places]] <= _LONGEST_ENTRY
        return short

    def among(self, books: Collection[int]) -> NDArray[np.bool_]:
        return np.isin(self.book_ids, list(books))

    @cached_property
    def headings(self) -> dict[tuple[str, ...], list[int]]:
        """Return the sections by the words of their titles, less any closing "(qualifier)"."""
        sections = defaultdict(list)
        for section, name in enumerate(name for part in self._parts for name in part.names):
            sections[name].append(section)
        return dict(sections)


class Layouts:
    """Keeps a layout up to date, reading only the books that have changed."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.Lock()
        self._parts: dict[int, _Part] = {}
        self._layout = Layout({})
        self._state: object = None

    def current(self, books: Sequence[Book]) -> Layout:
        # A book whose text is replaced gets new passage ids, which moves the sequence.
        last = self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'passages'")
        state = (last, [book.id for book in books])
        with self._lock:
            if state != self._state:
                parts = {book.id: self._part(book.id) for book in books}
                self._parts = {book: part for book, part in parts.items() if part}
                self._layout, self._state = Layout(self._parts), state
            return self._layout

    def _part(self, book: int) -> _Part | None:
        ids = Content(self._db).passage_ids(book)
        if not ids:
            return None
        if book in self._parts and self._parts[book].ids == ids:
            return self._parts[book]
        rows = self._db.rows(
            'SELECT "end" - start, section FROM passages WHERE id >= ? AND id < ? ORDER BY id',
            [ids.start, ids.stop],
        )
        lengths = np.array([row[0] for row in rows], np.float32)
        sections = [(title, len([*run])) for title, run in groupby(row[1] for row in rows)]
        titles, sizes = zip(*sections, strict=True)
        return _Part(ids, lengths / lengths.mean(), list(sizes), list(titles))


def best(scores: Scores, count: int) -> Places:
    """Return the places of the highest scores above 0, best first."""
    # A sample gives a floor under the wanted scores, so that few have to be sorted.
    sample = np.sort(scores[:: max(1, len(scores) // (40 * count))])
    floor = sample[-count] if len(sample) >= count else 0
    places = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    return places[np.argsort(-scores[places], kind="stable")[:count]]


def _joined(pieces: Iterable[object], kind: type) -> NDArray[Any]:
    return np.concatenate([np.empty(0, kind), *(np.asarray(piece, kind) for piece in pieces)])
