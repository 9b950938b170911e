"""The tools. A file here that defines a tool of its own name is offered to models and over MCP."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules

from desktop.agent.tools.base import Tool
from desktop.index.records import Book
from desktop.index.store.database import Database

_DEFINED = (
    getattr(import_module(f"{__name__}.{module.name}"), module.name, None)
    for module in iter_modules(__path__)
)
TOOLS = {tool.name: tool for tool in sorted(filter(None, _DEFINED), key=lambda tool: tool.order)}


def offered(db: Database, books: Iterable[Book]) -> dict[str, Tool]:
    ids = [book.id for book in books]
    return {name: tool for name, tool in TOOLS.items() if tool.is_useful(db, ids)}
