"""Where the people whom a query names stand under their other names."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from desktop.index.people.latin import parts
from desktop.index.people.store import PeopleStore
from desktop.index.records import Book, Person
from desktop.index.store.database import Database
from desktop.index.text.terms import index_terms, units

_KEPT_BOOKS = 50


class Naming:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._store = PeopleStore(db)
        self._known: dict[object, list[tuple[str, str, Person]]] = {}

    def others(self, query: str, book: Book) -> tuple[dict[str, list[int]], list[str]]:
        """For each term of a name, a passage's id for each mention by another; and those names."""
        asked = f" {' '.join(units(query))} "
        passages: dict[str, list[int]] = defaultdict(list)
        found: list[str] = []
        for key, name, person in self._names(book):
            if key not in asked:
                continue
            # The longest come first, so "Mrs. Harrow" is not also read as "Harrow".
            asked = asked.replace(key, " | ")
            terms = _terms(name)
            if names := [other for other in person.names if not terms & _terms(other)]:
                found += names
                ids = self._passages(book.id, names).tolist()
                for term in terms:
                    passages[term] += ids
        return passages, found

    def _names(self, book: Book) -> list[tuple[str, str, Person]]:
        if not self._store.has(book):
            return []
        state = (book.id, book.revision, *self._store.choices(book.id))
        if (names := self._known.get(state)) is None:
            everyone = self._store.people(book)
            names = [(f" {' '.join(units(n))} ", n, p) for p in everyone for n in p.names if n[1:]]
            names.sort(key=lambda each: -len(each[0]))
            self._known = {**dict([*self._known.items()][-_KEPT_BOOKS:]), state: names}
        return names

    def _passages(self, book_id: int, names: list[str]) -> NDArray[np.int64]:
        rows = self._db.rows(
            "SELECT id, start FROM passages WHERE book_id = ? ORDER BY id", [book_id]
        )
        ids, starts = np.array(rows, np.int64).T
        mentions = [mention.start for mention in self._store.mentions(book_id, names)]
        holding: NDArray[np.int64] = ids[starts.searchsorted(mentions, "right") - 1]
        return holding


def _terms(name: str) -> set[str]:
    return {term for term in index_terms(" ".join(parts(name)[1])) if len(term) > 1}
