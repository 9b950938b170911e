"""The install-shortcut command."""

from pathlib import Path

import click

from desktop.app.system import shortcut
from desktop.cli.shared import command, say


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
