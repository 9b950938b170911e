"""The commands about the installation as a whole: doctor, install-shortcut and mcp."""

import sys
from pathlib import Path

import click

from desktop.app.system import shortcut
from desktop.cli.indexing import embed_pending
from desktop.cli.shared import command, open_shuwen, say


@command()
@click.option("--repair/--no-repair", default=True, help="Mend damaged text and vectors.")
def doctor(repair: bool) -> None:
    """Check the machine, the models and the library, and repair what can be."""
    shuwen = open_shuwen()
    verdicts = set()
    for check in shuwen.doctor(repair=repair):
        verdicts.add(check.verdict)
        say(f"{check.verdict:<7}{check.subject}: {check.detail}")
    if ("mended" in verdicts and not embed_pending(shuwen)) or "fault" in verdicts:
        sys.exit(1)


@command()
@click.option("--remove", is_flag=True, help="Take the shortcut away.")
@click.pass_obj
def install_shortcut(library: Path | None, remove: bool) -> None:
    """Put Shuwen in the menu of applications, or the Start menu."""
    if not remove:
        say(f"Added {shortcut.install_shortcut(library)}")
    elif path := shortcut.remove_shortcut():
        say(f"Removed {path}")
    else:
        say("There is no shortcut to remove.", err=True)


@command()
def mcp() -> None:
    """Serve the library to an MCP client over stdio, read-only. No chat model is loaded."""
    from desktop.cli.mcp.server import serve

    serve(open_shuwen())
