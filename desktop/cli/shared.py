"""What several commands need: the library, output and a progress line."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import click
from rich.console import Console
from rich.text import Text

from desktop.app.library.library import Library
from desktop.app.models.engine import Engine
from desktop.cli.terminal import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

_ESCAPED = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def open_library() -> Library:
    context = click.get_current_context()
    return context.with_resource(Library(context.find_root().obj))


def open_engine() -> Engine:
    return click.get_current_context().with_resource(closing(Engine(open_library())))


def say(text: str = "", err: bool = False) -> None:
    """Print text. Control characters from a book or a model do not reach the terminal."""
    click.echo(printable(text), err=err)


def say_json(value: object) -> None:
    # A terminal obeys some of these characters, and some readers split lines at others.
    click.echo(json.dumps(value, ensure_ascii=False).translate(_ESCAPED))


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """One line on stderr that is rewritten as work goes on, where stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _text: None
        return
    with Console(stderr=True).status("") as status:
        yield lambda text: status.update(Text(printable(text)))
