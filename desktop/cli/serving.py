"""The mcp command."""

from desktop.cli.shared import command, open_shuwen


@command()
def mcp() -> None:
    """Serve the library to an MCP client over stdio, read-only. No chat model is loaded."""
    from desktop.cli.mcp.server import serve

    serve(open_shuwen())
