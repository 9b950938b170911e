"""The backup and restore commands."""

from pathlib import Path

import click

from desktop.app import ShuwenError
from desktop.app.library.backup import restore_backup
from desktop.app.system.settings import Settings
from desktop.cli.shared import command, open_shuwen, progress_line, say
from desktop.index.store.damage import latest_backup

_file = click.argument("file", required=False, type=click.Path(path_type=Path))


@command()
@_file
def backup(file: Path | None) -> None:
    """Save the library as one ZIP file, also while it is in use.

    FILE may be a folder. By default it is `backups` in the library's own.
    """
    with progress_line() as show:
        show("Backing up")
        saved = open_shuwen().backup(file)
    say(str(saved))


@command()
@_file
@click.pass_context
def restore(ctx: click.Context, file: Path | None) -> None:
    """Put a backup, by default the latest, in the library's place. What it replaces is kept."""
    folder = (ctx.find_root().obj or Settings.load().library_folder).expanduser()
    if (file := file or latest_backup(folder)) is None:
        raise ShuwenError("backup_needed")
    with progress_line() as show:
        show("Restoring")
        kept = restore_backup(folder, file)
    shuwen = open_shuwen()
    say(f"Restored {len(shuwen.books())} books from {file}")
    if kept:
        say(f"The library that it replaced is kept in {kept}")
    shuwen.indexing.reconcile()
    if any(book.status not in ("ready", "failed") for book in shuwen.books()):
        say("Some books are not fully indexed. Run `shuwen index`.", err=True)
