"""The commands that bring books in and index them."""

import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from desktop.app.library.importer import Importer
from desktop.app.library.library import Library
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.library.watching import Watching
from desktop.app.models.choice import missing_embedder, model_store
from desktop.app.models.engine import Engine
from desktop.cli.printing import book_text
from desktop.cli.shared import open_engine, open_library, progress_line, say
from desktop.cli.terminal import printable
from desktop.errors import ShuwenError
from desktop.index.records import Book

_keyword_only = click.option(
    "--keyword-only", is_flag=True, help="Finish the text, and leave the vectors pending."
)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@_keyword_only
@click.option("--encoding", help="The encoding of text files, where the guess is wrong.")
@click.option("--password", help="The password of protected files. It is not stored.")
def add(
    paths: tuple[Path, ...], keyword_only: bool, encoding: str | None, password: str | None
) -> None:
    """Add files and folders, and return when they are indexed."""
    engine = open_engine()
    library = engine.library
    outcomes = list(library.add(paths, encoding))
    for added in outcomes:
        if added.error:
            say(f"{added.path}: {added.error}", err=True)
        elif added.already_there:
            say(f"Already there: {added.path.name}")
    queued = {added.book_id for added in outcomes if added.book_id and not added.already_there}
    read_pending(library)
    for book in library.catalog.by_id(queued).values():
        if book.cause == "password":
            _unlock(library, book, password)
    all_read = _report(library, queued)
    if not keyword_only:
        embed_pending(engine)
    if not all_read or any(added.error for added in outcomes):
        sys.exit(1)


@click.command()
@_keyword_only
@click.option("--rebuild", is_flag=True, help="Make every vector again, with the active embedder.")
@click.option(
    "--remove-missing",
    is_flag=True,
    help="Remove the books of deleted watched files, however many.",
)
def index(keyword_only: bool, rebuild: bool, remove_missing: bool) -> None:
    """Finish whatever is pending, and catch up with the watched folders."""
    engine = open_engine()
    library = engine.library
    if rebuild:
        if model_store().active("embed") is None:
            raise ShuwenError("No embedding model is installed. Run `shuwen models get`.")
        Vectorizer(library).forget()
    is_current = _sync(library, remove_missing)
    for book in library.books():
        if book.cause == "killed":
            library.retry(book.id)
    unread = {book.id for book in library.books() if book.status in ("queued", "reading")}
    read_pending(library)
    all_done = _report(library, unread) and is_current
    if not keyword_only:
        Vectorizer(library).reconcile()
        all_done &= embed_pending(engine)
    if not all_done:
        sys.exit(1)


@click.group()
def watch() -> None:
    """Folders whose books the library follows, while the window is open and at each `index`."""


@watch.command("add")
@click.argument("folder", type=click.Path(path_type=Path))
@_keyword_only
@click.pass_context
def add_watched(ctx: click.Context, folder: Path, keyword_only: bool) -> None:
    """Watch a folder, and index its books. They are not copied."""
    Watching(open_library()).watch(folder)
    ctx.invoke(index, keyword_only=keyword_only)


@watch.command("list")
def list_watched() -> None:
    """List the watched folders."""
    for folder in Watching(open_library()).folders():
        say(str(folder))


@watch.command("remove")
@click.argument("folder", type=click.Path(path_type=Path))
def remove_watched(folder: Path) -> None:
    """Stop watching a folder. Its books stay in the library."""
    Watching(open_library()).unwatch(folder)


def _sync(library: Library, remove_missing: bool) -> bool:
    """Returns False if a watched folder was left as it was."""
    synced = Watching(library).sync(remove_missing=remove_missing)
    for file in synced.removed:
        say(f"Removed {file}: its file is gone")
    for question in synced.questions:
        say(question, err=True)
    if not synced.questions:
        return True
    if sys.stdin.isatty() and click.confirm("Remove those books?", err=True):
        return _sync(library, remove_missing=True)
    say("To remove them, run `shuwen index --remove-missing`.", err=True)
    return False


def read_pending(library: Library) -> None:
    with _progress(library, "Reading", "reading") as on_change:
        Importer(library, on_change).run()


def embed_pending(engine: Engine) -> bool:
    """Returns False, with a message, if there is no model to make the vectors."""
    library = engine.library
    with _progress(library, "Embedding", "searchable") as on_change:
        Vectorizer(library, on_change).run(engine.embedder)
    if library.pending.next_job("embed") and engine.embedder() is None:
        say(f"Books are searchable by keyword only. {missing_embedder(library)}", err=True)
        return False
    return True


@contextmanager
def _progress(library: Library, verb: str, status: str) -> Iterator[Callable[[], None]]:
    with progress_line() as show:

        def on_change() -> None:
            books = library.books() if sys.stderr.isatty() else []
            waiting = [book for book in books if book.status in (status, "queued")]
            if waiting:
                book = waiting[0]
                show(f"{verb} {book.file}: {book.progress:.0%} ({len(waiting)} to go)")

        on_change()
        yield on_change


def _unlock(library: Library, book: Book, password: str | None) -> None:
    if password is None and sys.stdin.isatty():
        password = click.prompt(
            printable(f"Password for {book.file}"), "", hide_input=True, err=True
        )
    if password:
        Importer(library).unlock(book.id, password)


def _report(library: Library, ids: Collection[int]) -> bool:
    """Say what became of these books. Returns whether all went well."""
    listed = library.catalog.by_id(ids).values()
    for book in listed:
        for message in [book.error] if book.error else book.warnings:
            say(f"{book.file}: {message}", err=True)
        if not book.error:
            say(f"Added {book_text(book)}")
    return not any(book.error for book in listed)
