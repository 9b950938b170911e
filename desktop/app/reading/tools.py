"""The agent's tools for another program's model: they only read, and keep nothing between calls."""

from collections.abc import Mapping
from dataclasses import dataclass

from desktop.agent.options import AskOptions
from desktop.agent.prompts import prompts_for
from desktop.agent.toolbox import Toolbox
from desktop.agent.tools import TOOLS
from desktop.agent.tools.base import Delivery
from desktop.agent.trace import Call
from desktop.app.library.library import BookName, Library, with_text
from desktop.errors import ShuwenError
from desktop.formats.document import Column
from desktop.index.book.contents import contents
from desktop.index.records import Section
from desktop.index.search.searcher import Searcher
from desktop.index.tables.sources import table_sources
from desktop.sequences import result_of

LONGEST_TEXT = 20_000
"""A call returns so many characters at most, since clients cut or refuse much longer results."""
_MOST_CHAPTERS = 200


@dataclass(frozen=True)
class ListedTable:
    name: str
    book_id: int | None
    columns: tuple[Column, ...]


@dataclass(frozen=True)
class Excerpt:
    book_id: int
    section: str
    page: int | None
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class ToolResult:
    book_id: int | None
    passages: list[Excerpt]
    next_start: int | None
    chapter_count: int
    chapters: list[Section]
    text: str
    """This has whatever else the tool found, such as a count."""


class Tools:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.served = [tool for tool in TOOLS.values() if not tool.needs_model]

    def call(
        self, name: str, arguments: Mapping[str, object], up_to: int | None
    ) -> ToolResult | str:
        named = str(arguments.get("book", ""))
        book_id = with_text(self._library.find(named)).id if named else None
        with self._library.limited(book_id, up_to) as library, library.db.snapshot():
            toolbox = Toolbox(Searcher(library.db), None, AskOptions(), prompts_for("en"))
            delivery = Delivery(LONGEST_TEXT, fresh=True, gists=False)
            result = result_of(toolbox.run(Call(name, dict(arguments)), delivery))
        if result.execution.refused:
            raise ShuwenError(result.execution.refused)
        found = result.found
        text = "\n".join(item.text for item in found.evidence if not item.end)
        if TOOLS[name].gives_text:
            return text
        passages = [
            Excerpt(e.book_id, e.section, e.page, e.start, e.end, e.text)
            for e in found.evidence
            if e.end
        ]
        chapters = [*found.chapters[:_MOST_CHAPTERS]]
        return ToolResult(book_id, passages, found.next_start, len(found.chapters), chapters, text)

    def tables(self) -> list[ListedTable]:
        return [
            ListedTable(source.name, source.book.id if source.book else None, source.columns)
            for source in table_sources(self._library.db, self._library.books())
        ]

    def excerpt(
        self, book: BookName, start: int, end: int, before: int, after: int, up_to: int | None
    ) -> Excerpt:
        """Return the span and the text around it, cut at `LONGEST_TEXT`."""
        if end < start:
            raise ShuwenError("end_before_start", end=end, start=start)
        with self._library.limited(book, up_to) as library, library.db.snapshot():
            found, content = with_text(library.find(book)), library.content
            content.verify(found)
            first = max(0, start - before)
            text = content.text(found.id, first, min(end + after, first + LONGEST_TEXT))
            if not content.text(found.id, start, start + 1):
                raise ShuwenError("start_past_end", start=start, title=found.title)
            section, page = (
                contents(library.db, found).path_at(start),
                content.page_at(found.id, first),
            )
        return Excerpt(found.id, section, page, first, first + len(text), text)
