"""Every place where some words stand, for a reader or a program."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from desktop.app.library.library import Library
from desktop.index.book.finding import occurrences

_CONTEXT = 120


@dataclass(frozen=True)
class Match:
    book: str
    book_id: int
    file: str
    section: str
    start: int
    end: int
    text: str
    before: str
    after: str
    """A line's worth of the text on either side."""


@dataclass(frozen=True)
class Tally:
    book: str
    book_id: int
    section: str
    count: int
    start: int
    """Of the first match in the section."""


@dataclass(frozen=True)
class Matches:
    count: int
    matches: list[Match]
    sections: list[Tally]
    """Like `count`, these are of all the places, however few are listed."""


def find(library: Library, words: str, books: Sequence[int] | None, top: int) -> Matches:
    content, matches, tallies = library.content, list[Match](), []
    with library.db.snapshot():
        chosen = [book for book in library.books() if books is None or book.id in books]
        for book, places in groupby(occurrences(library.db, chosen, words), lambda each: each[0]):
            sections = content.sections(book.id)
            starts = [section.start for section in sections]
            numbered = ((bisect_right(starts, span[0]), span) for _, span in places)
            for number, own in groupby(numbered, lambda each: each[0]):
                spans, title = (
                    [span for _, span in own],
                    sections[number - 1].title if number else "",
                )
                tallies.append(Tally(book.title, book.id, title, len(spans), spans[0][0]))
                for start, end in spans[: top - len(matches)]:
                    first = max(0, start - _CONTEXT)
                    text = content.text(book.id, first, end + _CONTEXT)
                    parts = text[start - first : end - first], text[: start - first]
                    place = (book.title, book.id, book.file, title, start, end)
                    matches.append(Match(*place, *parts, text[end - first :]))
    return Matches(sum(tally.count for tally in tallies), matches, tallies)
