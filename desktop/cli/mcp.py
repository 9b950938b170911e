"""The mcp command."""

import click

from desktop.cli.shared import open_engine


@click.command()
def mcp() -> None:
    """Serve the library to an MCP client over stdio, read-only. No chat model is loaded."""
    from desktop.cli.mcp_server import serve  # The SDK takes a second, which --help need not.

    serve(open_engine())
