"""The places where some words stand, a few at a time and within the window's reading limit."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, islice

from desktop.app.library.library import Library
from desktop.app.reading.finding import Tally, find
from desktop.index.book.finding import occurrences, places_in
from desktop.index.records import Book
from desktop.index.store.collections import Scope

_CONTEXT = 100
_AT_A_TIME = 10_000_000
"""Characters of books. So many are found through the keyword index, and the count can be left."""


@dataclass(frozen=True)
class Occurrence:
    book_id: int
    start: int
    before: str
    text: str
    after: str


@dataclass(frozen=True)
class Counted:
    tallies: Sequence[Tally]
    left: Sequence[int] = ()
    """The books that have still to be counted."""
    is_limited: bool = False


def count_places(library: Library, words: str, scope: Scope, most: int) -> int:
    """It stops at `most`."""
    with _within(library, scope) as (seen, books):
        return sum(1 for _ in islice(occurrences(seen.db, books, words), most))


def tally_places(library: Library, words: str, scope: Scope) -> Counted:
    with _within(library, scope) as (seen, books):
        ids = [book.id for book in books]
        ends = [*accumulate(map(seen.content.length, ids), initial=0)]
        count = bisect_left(ends, _AT_A_TIME) if ends[-1] > 2 * _AT_A_TIME else len(ids)
        tallies = find(seen, words, ids[:count], 0).sections
        return Counted(tallies, ids[count:], seen.db.limit is not None)


def list_places(
    library: Library, words: str, scope: Scope, tally: Tally, most: int
) -> list[Occurrence]:
    """From the tally's first place on."""
    first = max(0, tally.start - _CONTEXT)
    with _within(library, Scope(books=(tally.book_id,), section=scope.section)) as (seen, _):
        text = seen.content.text(tally.book_id, first)
    spans = (span for span in places_in(text, words) if first + span[0] >= tally.start)
    return [
        Occurrence(
            tally.book_id,
            first + a,
            text[max(0, a - _CONTEXT) : a],
            text[a:b],
            text[b : b + _CONTEXT],
        )
        for a, b in islice(spans, most)
    ]


@contextmanager
def _within(library: Library, scope: Scope) -> Iterator[tuple[Library, list[Book]]]:
    ids, up_to = library.confined(scope)
    with library.limited(ids, up_to, scope.section) as seen, seen.db.snapshot():
        books = seen.books() if ids is None else seen.catalog.by_id(ids).values()
        yield seen, [book for book in books if book.revision]
