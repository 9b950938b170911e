"""The tools. Each is a typed function in its own file, and is listed here."""

from collections.abc import Iterable

from desktop.agent.tools.base import Tool
from desktop.agent.tools.find_text import find_text
from desktop.agent.tools.outline import outline
from desktop.agent.tools.query_data import query_data
from desktop.agent.tools.read_context import read_context
from desktop.agent.tools.read_section import read_section
from desktop.agent.tools.scan_book import scan_book
from desktop.agent.tools.search_knowledge import search_knowledge
from desktop.agent.tools.search_notes import search_notes
from desktop.index.records import Book
from desktop.index.store.database import Database
from desktop.index.work.notes import NoteStore

TOOLS = {
    function.__name__: Tool(function)
    for function in (
        search_knowledge, find_text, read_context, outline, read_section, query_data, scan_book,
        search_notes,
    )
}  # fmt: skip


def offered(db: Database, books: Iterable[Book]) -> dict[str, Tool]:
    """Every schema slows a small model, so there is none for notes unless the books have some."""
    has_notes = NoteStore(db).has_highlights(book.id for book in books)
    return {name: tool for name, tool in TOOLS.items() if has_notes or name != "search_notes"}
