"""What several commands need: the library, output and a progress line."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import click
from rich.console import Console
from rich.text import Text

from desktop.app.engine import Engine
from desktop.app.library import Library

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LINE_BREAKS = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}


def open_library() -> Library:
    context = click.get_current_context()
    return context.with_resource(Library(context.find_root().obj))


def open_engine() -> Engine:
    return click.get_current_context().with_resource(closing(Engine(open_library())))


def say(text: str = "", err: bool = False) -> None:
    """Print text. Control characters from a book or a model do not reach the terminal."""
    click.echo(_CONTROL.sub("\ufffd", text), err=err)


def say_json(value: object) -> None:
    # Some readers split lines at these characters too.
    click.echo(json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS))


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """One line on stderr that is rewritten as work goes on, where stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _text: None
        return
    with Console(stderr=True).status("") as status:
        yield lambda text: status.update(Text(_CONTROL.sub("", text)))
