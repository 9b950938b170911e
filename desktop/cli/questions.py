"""The search and ask commands."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import click

from desktop.agent.events import Event, final_answer
from desktop.agent.options import Flow
from desktop.app import Answer, Finished, RoundUpdated, Shuwen, ShuwenError
from desktop.cli.printing import print_answer, print_hits, print_round
from desktop.cli.shared import (
    book_option,
    command,
    json_option,
    open_shuwen,
    progress_line,
    say,
    say_json,
    section_option,
    up_to_option,
)
from desktop.formats.core.encoding import decode
from desktop.index.results import Mode
from desktop.inference.catalog import DRIVERS, Driver
from desktop.phrases import Phrase

_lines_file = click.Path(exists=True, dir_okay=False, path_type=Path)
mode_option = click.option("--mode", type=click.Choice(get_args(Mode)), default="hybrid")
driver_option = click.option(
    "--driver", type=click.Choice(DRIVERS), help="Default: the model's own."
)
budget_option = click.option("--budget", type=click.IntRange(min=1), help="The most tool calls.")


@command()
@click.argument("query", required=False)
@click.option("--queries", type=_lines_file, help="A file with one query a line.")
@mode_option
@click.option("--top", type=click.IntRange(1, 10_000), default=5, help="How many hits.")
@book_option
@up_to_option
@section_option
@json_option
def search(
    query: str | None,
    queries: Path | None,
    mode: Mode,
    top: int,
    books: tuple[str, ...],
    up_to: int | None,
    section: int | None,
    as_json: bool,
) -> None:
    """Find passages. No chat model is loaded."""
    lines = _lines(query, queries, "QUERY or --queries")
    shuwen = open_shuwen()
    scope = shuwen.catalog.ids(books or None)
    if not shuwen.books():
        say(Phrase("library_empty"), err=True)

    def one(line: str) -> None:
        hits = shuwen.search(line, mode=mode, top=top, books=scope, up_to=up_to, section=section)
        if as_json:
            say_json({"query": line, "ms": hits.ms, "hits": [*map(asdict, hits)]})
        else:
            print_hits(hits)

    _each(lines, one, "query", as_json)


@command()
@click.argument("question", required=False)
@click.option("--questions", type=_lines_file, help="A file with one question a line.")
@click.option("--conversation", is_flag=True, help="Take those lines as one conversation.")
@click.option("--flow", type=click.Choice(get_args(Flow)), default="agent")
@driver_option
@budget_option
@book_option
@up_to_option
@section_option
@click.option("--whole-book", is_flag=True, help="Have the model read the whole book.")
@click.option("--trace", is_flag=True, help="Print all five parts of every round.")
@json_option
def ask(
    question: str | None,
    questions: Path | None,
    conversation: bool,
    flow: Flow,
    driver: Driver | None,
    budget: int | None,
    books: tuple[str, ...],
    up_to: int | None,
    section: int | None,
    whole_book: bool,
    trace: bool,
    as_json: bool,
) -> None:
    """Answer a question from the books, with citations."""
    lines = _lines(question, questions, "QUESTION or --questions")
    shuwen = open_shuwen()
    shuwen.catalog.searchable(scope := shuwen.catalog.ids(books or None))  # Not for each line.
    options = {"flow": flow, "driver": driver, "budget": budget, "whole_book": whole_book}
    history: list[Answer] = []

    def one(line: str) -> None:
        events = asking(
            shuwen, line, books=scope, up_to=up_to, section=section, history=history, **options
        )
        if as_json:
            say_json(asdict(answer := final_answer(events)))
        else:
            answer = converse(events, rounds=trace, in_full=trace)
        if conversation:
            history.append(answer)

    _each(lines, one, "question", as_json)


def asking(shuwen: Shuwen, question: str, **options: Any) -> Iterator[Event]:
    """`Shuwen.ask`, with a progress line until its first event."""
    with progress_line() as show:
        show("Loading the models")
        warming = partial(show, "Reading the fixed prompts, which is done only once")
        events = shuwen.ask(question, warming=warming, **options)
        return chain([next(events)], events)


def converse(events: Iterable[Event], *, rounds: bool, in_full: bool) -> Answer:
    """Print an answer, and before it each round as it ends."""
    for event in events:
        if isinstance(event, Finished):
            print_answer(answer := event.answer)
        elif isinstance(event, RoundUpdated) and event.round.outcome:
            print_round(event.round, in_full, err=not rounds)
    return answer


def _lines(single: str | None, file: Path | None, names: str) -> list[str]:
    if single is not None and file is None:
        return [single]
    if single is not None or file is None:
        raise click.UsageError(f"Give either {names}.")
    text = decode(file.read_bytes()).text
    return [line.strip() for line in text.split("\n") if line.strip()]


def _each(lines: list[str], one: Callable[[str], None], key: str, as_json: bool) -> None:
    """Among several lines, one that fails keeps its place in the output and stops no other."""
    if len(lines) == 1:
        one(lines[0])
        return
    failed = False
    for line in lines:
        if not as_json:
            say(f"\n> {line}")
        try:
            one(line)
        except ShuwenError as error:
            failed = True
            say(f"Error: {error}", err=True)
            if as_json:
                say_json({key: line, "error": str(error)})
    if failed:
        sys.exit(1)
