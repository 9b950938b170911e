"""The MCP server. Its SDK takes a second to import, so it is apart from the commands."""
