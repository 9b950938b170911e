"""A book as the reader opens it: its whole text, and the span to show."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from desktop import formats
from desktop.agent.trace import Place
from desktop.app.library.library import Library
from desktop.errors import ShuwenError
from desktop.formats.document import Mark, Page, SectionStart
from desktop.index.book.anchors import Change
from desktop.index.records import Book
from desktop.index.text.sentences import Span
from desktop.language import CJK, text_language

_SAMPLE = 2000
_WORD, _LONGEST_WORD = re.compile(f"[^\\W_{CJK}]+"), 30


@dataclass(frozen=True)
class Spot:
    """A span of a book's present text."""

    book_id: int
    start: int
    end: int


@dataclass(frozen=True)
class Reading:
    title: str
    text: str
    span: Span
    """What to highlight. An empty one only says where to open."""
    book: Book | None = None
    sections: tuple[SectionStart, ...] = ()
    pages: tuple[Page, ...] = ()
    pdf: Path | None = None
    kind: Literal["book", "guide", "quote", "data"] = "book"
    """A "quote" has lost its place in the library. "data" is the result of a table query."""
    marks: tuple[Mark, ...] = ()
    left_at: int = 0
    """The user's place in it."""

    @property
    def is_chinese(self) -> bool:
        if self.book and self.book.language:
            return self.book.language.startswith("zh")
        return text_language(self.text[:_SAMPLE]) == "zh"

    def chapter_at(self, offset: int) -> str:
        at = self.section_at(offset)
        return self.sections[at].title if at >= 0 else ""

    def whole_words(self, start: int, end: int) -> Span:
        """With the rest of a word that it cuts. Chinese has no spaces to tell one by."""
        words = _WORD.finditer(self.text, max(0, start - _LONGEST_WORD), end + _LONGEST_WORD)
        cut = [word.span() for word in words if word.start() < end and word.end() > start]
        return (min(start, cut[0][0]), max(end, cut[-1][1])) if cut else (start, end)

    def trimmed(self, start: int, end: int) -> Span | None:
        """Without the white space at its ends. None if it has nothing else."""
        words = self.text[start:end]
        start += len(words) - len(words.lstrip())
        return (start, start + len(words.strip())) if words.strip() else None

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
        marks = tuple(library.content.marks(book_id))
    file = library.folder / origin.stored if origin.stored else origin.source
    pdf = file if pages and file.suffix.lower() == ".pdf" else None
    span = span or (left_at, left_at)
    return Reading(
        book.title, text, span, book, tuple(sections), tuple(pages), pdf, "book", marks, left_at
    )


def open_place(library: Library, place: Place, quote: str) -> Reading:
    """If the book is gone or no longer has the quote, the quote alone is opened."""
    is_data = place.start == place.end
    book = None if is_data else library.catalog.by_id([place.book_id]).get(place.book_id)
    span = (place.start, place.start + len(quote)) if book else None
    if book and book.revision != place.revision:
        span = Change("", library.content.text(book.id)).closest(quote, place.start)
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
    title, text, sections = document.title, document.text, document.sections
    return Reading(title, text, (0, 0), sections=sections, kind="guide", marks=document.marks)


def keep_place(library: Library, book: Book, offset: int, seen: int) -> None:
    """Unless the book has been read anew, and the offsets are those of its old text."""
    with library.db.writing():
        now = library.catalog.by_id([book.id]).get(book.id)
        if now and now.revision == book.revision:
            library.catalog.keep_position(book.id, offset, seen)
