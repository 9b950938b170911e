"""The agent's tools for another program's model: they only read, and keep nothing between calls."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from desktop.agent.options import AskOptions
from desktop.agent.prompts import prompts_for
from desktop.agent.toolbox import Toolbox
from desktop.agent.tools.base import Delivery, Found
from desktop.agent.trace import Call
from desktop.app.library.library import BookName, Library, with_text
from desktop.app.reading.finding import Match, find
from desktop.errors import ShuwenError
from desktop.formats.document import Column
from desktop.index.book.sampling import chapters
from desktop.index.records import Book
from desktop.index.search.searcher import Searcher
from desktop.index.tables.sources import table_sources
from desktop.sequences import result_of

LONGEST_TEXT = 20_000
"""In characters, for one call. Clients cut or refuse results that are much longer."""
_SAMPLED_WEIGHT = 8000
_MOST_CHAPTERS = 200


@dataclass(frozen=True)
class ListedTable:
    name: str
    book_id: int | None
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Excerpt:
    section: str
    page: int | None
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Heading:
    title: str
    start: int
    end: int


@dataclass(frozen=True)
class Outline:
    book_id: int
    chapter_count: int
    chapters: list[Heading]
    passages: list[Excerpt]


@dataclass(frozen=True)
class SectionPage:
    book_id: int
    passages: list[Excerpt]
    next_start: int | None
    """None at the end."""


@dataclass(frozen=True)
class PassageMatch(Match):
    passage: str


@dataclass(frozen=True)
class PassageMatches:
    count: int
    matches: list[PassageMatch]


class Tools:
    def __init__(self, library: Library) -> None:
        self._library = library

    @contextmanager
    def limited(self, book: BookName, up_to: int | None) -> Iterator["Tools"]:
        with self._library.limited(None if book == "" else book, up_to) as library:
            yield Tools(library)

    def tables(self) -> list[ListedTable]:
        return [
            ListedTable(source.name, source.book.id if source.book else None, source.columns)
            for source in table_sources(self._library.db, self._library.books())
        ]

    def context(self, book: BookName, start: int, end: int, before: int, after: int) -> Excerpt:
        """The span and the text around it, cut at `LONGEST_TEXT`."""
        if end < start:
            raise ShuwenError("end_before_start", end=end, start=start)
        content = self._library.content
        with self._library.db.snapshot():
            found = self._with_text(book)
            content.verify(found, anew=False)
            first = max(0, start - before)
            text = content.text(found.id, first, min(end + after, first + LONGEST_TEXT))
            if not content.text(found.id, start, start + 1):
                raise ShuwenError("start_past_end", start=start, title=found.title)
            passage, page = content.passage_at(found.id, start), content.page_at(found.id, first)
            return Excerpt(passage.section if passage else "", page, first, first + len(text), text)

    def find(self, words: str, book: BookName, top: int) -> PassageMatches:
        """The count is of all the places, and the first `top` are listed."""
        library = self._library
        with library.db.snapshot():
            found = find(library, words, [self._with_text(book).id] if book else None, top)
            near = [library.content.passage_at(m.book_id, m.start) for m in found.matches]
        matches = [
            PassageMatch(**vars(match), passage=passage.text if passage else "")
            for match, passage in zip(found.matches, near, strict=True)
        ]
        return PassageMatches(found.count, matches)

    def section(self, book: BookName, section: str, start: int) -> SectionPage:
        with self._library.db.snapshot():
            found = self._with_text(book)
            arguments = {"book": found.id, "section": section, "start": start}
            page = self._call("read_section", arguments, LONGEST_TEXT)
        return SectionPage(found.id, _excerpts(page), page.next_start)

    def outline(self, book: BookName, chapter: str) -> Outline:
        """The book's chapters, and passages from all through it or through one chapter."""
        with self._library.db.snapshot():
            found = self._with_text(book)
            sample = self._call("outline", {"book": found.id, "chapter": chapter}, _SAMPLED_WEIGHT)
            listed = chapters(self._library.db, found.id)
            headings = []
            for each in listed[:_MOST_CHAPTERS]:
                first, last = each.passages[0], each.passages[-1]
                ends = self._library.content.passages([first, last])
                headings.append(Heading(each.title, ends[first].start, ends[last].end))
        return Outline(found.id, len(listed), headings, _excerpts(sample))

    def query(self, arguments: Mapping[str, object]) -> str:
        """Takes the arguments of the agent's `query_data`, and gives the rows as text."""
        return self._call("query_data", arguments, LONGEST_TEXT).evidence[0].text

    def _with_text(self, name: BookName) -> Book:
        return with_text(self._library.find(name))

    def _call(self, tool: str, arguments: Mapping[str, object], allowance: int) -> Found:
        toolbox = Toolbox(Searcher(self._library.db), None, AskOptions(), prompts_for("en"))
        result = result_of(
            toolbox.run(Call(tool, dict(arguments)), Delivery(allowance, fresh=True, gists=False))
        )
        if result.execution.refused:
            raise ShuwenError(result.execution.refused)
        return result.found


def _excerpts(found: Found) -> list[Excerpt]:
    return [Excerpt(e.section, e.page, e.start, e.end, e.text) for e in found.evidence if e.end]
