"""The backup and restore commands."""

from pathlib import Path

import click

from desktop.app.library import backup as backups
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.system.settings import Settings
from desktop.cli.shared import open_library, progress_line, say
from desktop.errors import ShuwenError
from desktop.index.damage import latest_backup

_file = click.argument("file", required=False, type=click.Path(path_type=Path))


@click.command()
@_file
def backup(file: Path | None) -> None:
    """Save the library as one ZIP file, also while it is in use.

    FILE may be a folder. By default it is `backups` in the library's own.
    """
    with progress_line() as show:
        show("Backing up")
        saved = backups.back_up(open_library(), file)
    say(str(saved))


@click.command()
@_file
@click.pass_context
def restore(ctx: click.Context, file: Path | None) -> None:
    """Put a backup, by default the latest, in the library's place. What it replaces is kept."""
    folder = (ctx.find_root().obj or Settings.load().library_folder).expanduser()
    if (file := file or latest_backup(folder)) is None:
        raise ShuwenError("No backup of this library is known. Give its file.")
    with progress_line() as show:
        show("Restoring")
        kept = backups.restore(folder, file)
    library = open_library()
    say(f"Restored {len(library.books())} books from {file}")
    if kept:
        say(f"The library that it replaced is kept in {kept}")
    Vectorizer(library).reconcile()
    if library.pending.next_job("read") or library.pending.next_job("embed"):
        say("Some books are not fully indexed. Run `shuwen index`.", err=True)
