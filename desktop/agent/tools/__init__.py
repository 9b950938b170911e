"""The tools. Each is a typed function in its own file, and is listed here."""

from desktop.agent.tools.base import Tool
from desktop.agent.tools.read_context import read_context
from desktop.agent.tools.search_knowledge import search_knowledge

TOOLS = {tool.name: tool for tool in [Tool(search_knowledge), Tool(read_context)]}
