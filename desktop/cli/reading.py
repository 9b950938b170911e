"""The commands that look into one book, or for exact words, with no model."""

from dataclasses import asdict

import click

from desktop.cli.shared import (
    book_option,
    command,
    json_option,
    open_shuwen,
    say,
    say_json,
    up_to_option,
)
from desktop.index.records import place_label


@command()
@click.argument("book")
@up_to_option
@json_option
def sections(book: str, up_to: int | None, as_json: bool) -> None:
    """List a book's contents. A book without headings is cut into parts."""
    entries = open_shuwen().sections(book, up_to=up_to)
    if as_json:
        say_json([*map(asdict, entries)])
        return
    for entry in entries:
        say(f"{entry.number:>4}  {entry.start:>9}  {'  ' * (entry.level - 1)}{entry.title}")


@command()
@click.argument("book")
@click.option("--like", metavar="HEADING", help="Make chapters of the lines that look like this.")
@click.option("--auto", is_flag=True, help="Forget that choice.")
@json_option
def chapters(book: str, like: str | None, auto: bool, as_json: bool) -> None:
    """List the series of lines that could be a book's chapters, or choose one."""
    shuwen = open_shuwen()
    if like or auto:
        shuwen.repairs.set_chapters(book, like or "")
        shuwen.indexing.read()
        say(f"Sections: {len(shuwen.sections(book))}", err=True)
    elif as_json:
        say_json([*map(asdict, shuwen.repairs.chapter_series(book))])
    else:
        for series in shuwen.repairs.chapter_series(book):
            say(f"{series.count:>5}  {' / '.join(series.preview[:3])}")


@command()
@click.argument("text")
@book_option
@click.option("--top", type=click.IntRange(min=0), default=1000, help="How many places to list.")
@up_to_option
@json_option
def find(text: str, books: tuple[str, ...], top: int, up_to: int | None, as_json: bool) -> None:
    """Count and list every place where the words stand."""
    found = open_shuwen().find(text, books=books or None, top=top, up_to=up_to)
    if as_json:
        say_json(asdict(found))
        return
    heading = None
    for match in found.matches:
        if heading != (heading := (match.book_id, match.section)):
            say(place_label(match.book, match.section))
        line = " ".join(f"{match.before[-40:]}[{match.text}]{match.after[:40]}".split())
        say(f"{match.start:>9}  {line}")
    listed = (
        f", of which {len(found.matches)} are listed" if len(found.matches) < found.count else ""
    )
    say(f"Places: {found.count}{listed}")
