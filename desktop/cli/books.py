"""Commands that change and list the books."""

import sys
from collections.abc import Collection
from pathlib import Path

import click

from desktop.app.indexer import Indexer
from desktop.app.library import Library
from desktop.app.models import missing_embedder, model_store
from desktop.cli.shared import json_option, open_library, progress_line, say, say_json
from desktop.errors import ShuwenError
from desktop.index.records import Book


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--keyword-only", is_flag=True, help="Finish the text, and leave the vectors pending."
)
@click.option("--encoding", help="The encoding of text files, where the guess is wrong.")
@click.option("--password", help="The password of protected files. It is not stored.")
def add(
    paths: tuple[Path, ...], keyword_only: bool, encoding: str | None, password: str | None
) -> None:
    """Add files and folders, and return when they are indexed."""
    library = open_library()
    outcomes = list(library.add(paths, encoding))
    for added in outcomes:
        if added.error:
            say(f"{added.path}: {added.error}", err=True)
        elif added.already_there:
            say(f"Already there: {added.path.name}")
    queued = {added.book_id for added in outcomes if added.book_id and not added.already_there}
    run_indexer(library, vectors=False)
    for book in library.catalog.by_id(queued).values():
        if book.cause == "password":
            _unlock(library, book, password)
    if not keyword_only:
        run_indexer(library, vectors=True)
    if not _report(library, queued) or any(added.error for added in outcomes):
        sys.exit(1)


@click.command()
@click.option("--rebuild", is_flag=True, help="Make every vector again, with the active embedder.")
def index(rebuild: bool) -> None:
    """Finish whatever is pending."""
    library = open_library()
    if rebuild:
        if model_store().active("embed") is None:
            raise ShuwenError("No embedding model is installed. Run `shuwen models get`.")
        Indexer(library, model_store()).forget_vectors()
    unread = {book.id for book in library.books() if book.status in ("queued", "reading")}
    finished = run_indexer(library, vectors=True)
    if not _report(library, unread) or not finished:
        sys.exit(1)


@click.command()
@json_option
def books(as_json: bool) -> None:
    """List the books."""
    listed = open_library().books()
    if as_json:
        fields = ("id", "title", "author", "file", "status", "error", "language", "warnings")
        say_json([{field: getattr(book, field) for field in fields} for book in listed])
        return
    for book in listed:
        say(
            f"{book.id:>4}  {book.status:<10}  {_named(book)}"
            + (f": {book.error}" if book.error else "")
        )
    if not listed:
        say("The library is empty. Add books with `shuwen add PATH`.", err=True)


@click.command()
@click.argument("book")
def text(book: str) -> None:
    """Print a book's extracted text. BOOK is an id, a file name or a title."""
    library = open_library()
    # Exactly the stored text, since offsets count in it.
    sys.stdout.write(library.text(library.find(book)))
    if sys.stdout.isatty():
        say()


@click.command()
@click.argument("book")
def remove(book: str) -> None:
    """Remove a book from the library. Its original file is left alone."""
    library = open_library()
    found = library.find(book)
    library.remove(found.id)
    say(f"Removed {_named(found)}")


def run_indexer(library: Library, vectors: bool) -> bool:
    """Returns False if vectors were wanted and there is no model to make them."""
    with progress_line() as show:

        def on_change() -> None:
            busy = [book for book in library.books() if book.status not in ("ready", "failed")]
            if book := max(busy, key=lambda b: (b.status == "reading", b.progress), default=None):
                verb = "Embedding" if book.status == "searchable" else "Reading"
                show(f"{verb} {book.file}: {book.progress:.0%} ({len(busy)} to go)")

        Indexer(library, model_store(), on_change if sys.stderr.isatty() else lambda: None).run(
            vectors
        )
    if vectors and any(book.status == "searchable" for book in library.books()):
        say(f"Books are searchable by keyword only. {missing_embedder(library)}", err=True)
        return False
    return True


def _unlock(library: Library, book: Book, password: str | None) -> None:
    if password is None and sys.stdin.isatty():
        password = click.prompt(f"Password for {book.file}", "", hide_input=True, err=True)
    if password:
        Indexer(library, model_store()).unlock(book.id, password)


def _report(library: Library, ids: Collection[int]) -> bool:
    """Say what became of these books. Returns whether all went well."""
    listed = library.catalog.by_id(ids).values()
    for book in listed:
        for message in [book.error] if book.error else book.warnings:
            say(f"{book.file}: {message}", err=True)
        if not book.error:
            say(f"Added {_named(book)}")
    return not any(book.error for book in listed)


def _named(book: Book) -> str:
    return f"{book.title}{f', by {book.author}' if book.author else ''} ({book.file})"
