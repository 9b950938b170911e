"""A book as the reader opens it: its whole text, and the span to show."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from desktop import formats
from desktop.agent.trace import Place
from desktop.app.library.library import Library
from desktop.errors import ShuwenError
from desktop.formats.document import Page, Section
from desktop.index.quotes import find_quote
from desktop.index.records import Book
from desktop.language import cjk_count

Span = tuple[int, int]

MOST_MATCHES = 2000
_STRETCH = 100_000
"""Characters searched at a time. A regular expression holds the interpreter while it runs."""


@dataclass(frozen=True)
class Reading:
    title: str
    text: str
    span: Span
    """What to highlight. An empty one only says where to open."""
    book: Book | None = None
    sections: tuple[Section, ...] = ()
    pages: tuple[Page, ...] = ()
    pdf: Path | None = None
    kind: Literal["book", "guide", "quote", "data"] = "book"
    """A "quote" has lost its place in the library. "data" is the result of a table query."""

    def section_at(self, offset: int) -> int:
        """Its index, or -1 before the first."""
        return bisect_right(self.sections, offset, key=lambda section: section.start) - 1

    def page_at(self, offset: int) -> int | None:
        at = bisect_right(self.pages, offset, key=lambda page: page.start)
        return self.pages[max(0, at - 1)].number if self.pages else None

    def page_span(self, number: int) -> Span:
        start, end = (
            next((page.start for page in self.pages if page.number >= least), len(self.text))
            for least in (number, number + 1)
        )
        return start, end


def open_book(library: Library, book_id: int, span: Span | None = None) -> Reading:
    """At `span`, or where it was left."""
    with library.db.snapshot():
        book = library.catalog.by_id([book_id]).get(book_id)
        if book is None:
            raise ShuwenError("book_gone")
        text = library.text(book)
        left_at = min(library.catalog.position(book_id), len(text))
        origin = library.catalog.origin(book_id)
        sections, pages = library.content.sections(book_id), library.content.pages(book_id)
    file = library.folder / origin.stored if origin.stored else origin.source
    pdf = file if pages and file.suffix.lower() == ".pdf" else None
    return Reading(
        book.title, text, span or (left_at, left_at), book, tuple(sections), tuple(pages), pdf
    )


def open_place(library: Library, place: Place, quote: str) -> Reading:
    """If the book is gone or no longer has the quote, the quote alone is opened."""
    is_data = place.start == place.end
    book = None if is_data else library.catalog.by_id([place.book_id]).get(place.book_id)
    span = (place.start, place.start + len(quote)) if book else None
    if book and book.revision != place.revision:
        span = find_quote(library.content.text(book.id), quote, place.start)
    if span is None:
        return Reading(place.book, quote, (0, 0), kind="data" if is_data else "quote")
    return open_book(library, place.book_id, span)


def open_passage(library: Library, passage_id: int) -> Reading:
    passage = library.content.passages([passage_id]).get(passage_id)
    if passage is None:
        raise ShuwenError("passage_gone")
    return open_book(library, passage.book.id, (passage.start, passage.end))


def open_guide(path: Path) -> Reading:
    """The user guide, which need not be in the library."""
    document = formats.read(path)
    return Reading(document.title, document.text, (0, 0), sections=document.sections, kind="guide")


def find_in_text(text: str, wanted: str) -> list[Span]:
    """The first matches, in any case and in simplified or traditional characters."""
    if not wanted.strip():
        return []
    pattern = re.compile("".join(map(_alternatives, wanted)), re.IGNORECASE)
    matches = (
        match.span()
        for at in range(0, len(text), _STRETCH)
        for match in pattern.finditer(text, at, at + _STRETCH + len(wanted) - 1)
    )
    return list(islice(matches, MOST_MATCHES))


def _alternatives(char: str) -> str:
    if cjk_count(char):
        return f"[{char}{''.join(converter.convert(char) for converter in _converters())}]"
    return {" ": r"\s", "'": "['‘’]", '"': '["“”]'}.get(char) or re.escape(char)


@cache
def _converters() -> list[Any]:
    import opencc

    return [opencc.OpenCC(name) for name in ("t2s", "s2t", "s2tw")]
