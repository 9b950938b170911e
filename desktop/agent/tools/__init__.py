"""The tools. Each is a typed function in its own file, and is listed here."""

from desktop.agent.tools.base import Tool
from desktop.agent.tools.find_text import find_text
from desktop.agent.tools.outline import outline
from desktop.agent.tools.query_data import query_data
from desktop.agent.tools.read_context import read_context
from desktop.agent.tools.read_section import read_section
from desktop.agent.tools.scan_book import scan_book
from desktop.agent.tools.search_knowledge import search_knowledge

TOOLS = {
    function.__name__: Tool(function)
    for function in (
        search_knowledge, find_text, read_context, outline, read_section, query_data, scan_book,
    )
}  # fmt: skip
