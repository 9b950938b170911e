"""The search and ask commands."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

import click

from desktop.agent.events import Finished, RoundUpdated
from desktop.agent.options import AskOptions, Flow, checked_question, searchable
from desktop.agent.trace import Answer
from desktop.app.models.engine import Engine
from desktop.app.reading.hits import hits_of
from desktop.cli.printing import print_answer, print_hits, print_round
from desktop.cli.shared import json_option, open_engine, progress_line, say, say_json
from desktop.errors import ShuwenError
from desktop.index.results import Mode
from desktop.inference.catalog import DRIVERS, Driver
from desktop.language import question_language

_lines_file = click.Path(exists=True, dir_okay=False, path_type=Path)
_book_option = click.option(
    "--book", "books", multiple=True, help="Only this book. May be repeated."
)
mode_option = click.option("--mode", type=click.Choice(get_args(Mode)), default="hybrid")
driver_option = click.option(
    "--driver", type=click.Choice(DRIVERS), help="Default: the model's own."
)
budget_option = click.option("--budget", type=click.IntRange(min=1), help="The most tool calls.")


@click.command()
@click.argument("query", required=False)
@click.option("--queries", type=_lines_file, help="A file with one query a line.")
@mode_option
@click.option("--top", type=click.IntRange(1, 10_000), default=5, help="How many hits.")
@_book_option
@json_option
def search(
    query: str | None,
    queries: Path | None,
    mode: Mode,
    top: int,
    books: tuple[str, ...],
    as_json: bool,
) -> None:
    """Find passages. No chat model is loaded."""
    lines = _lines(query, queries, "QUERY or --queries")
    engine = open_engine()
    scope = _scope(engine, books)
    if not engine.library.books():
        say("The library is empty. Add a book first.", err=True)

    def one(line: str) -> None:
        result = engine.search(line, mode, top, scope)
        if as_json:
            say_json({"query": line, "ms": result.ms, "hits": [*map(asdict, hits_of(result))]})
        else:
            print_hits(result.hits)

    _each(lines, one, "query", as_json)


@click.command()
@click.argument("question", required=False)
@click.option("--questions", type=_lines_file, help="A file with one question a line.")
@click.option("--conversation", is_flag=True, help="Take those lines as one conversation.")
@click.option("--flow", type=click.Choice(get_args(Flow)), default="agent")
@driver_option
@budget_option
@_book_option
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
    whole_book: bool,
    trace: bool,
    as_json: bool,
) -> None:
    """Answer a question from the books, with citations."""
    lines = _lines(question, questions, "QUESTION or --questions")
    engine = open_engine()
    options = replace(ask_options(engine, flow, driver, budget), books=_scope(engine, books))
    options = replace(options, whole_book=whole_book)
    searchable(engine.library.books(), options.books)

    history: list[Answer] = []

    def one(line: str) -> None:
        if as_json:
            warm(engine, line, options)
            say_json(asdict(answer := engine.answer(line, options, history)))
        else:
            answer = converse(engine, line, options, history, rounds=trace, in_full=trace)
        if conversation:
            history.append(answer)

    _each(lines, one, "question", as_json)


def ask_options(
    engine: Engine, flow: Flow, driver: Driver | None, budget: int | None
) -> AskOptions:
    usual = engine.settings.ask_options
    return replace(usual, flow=flow, driver=driver, budget=budget or usual.budget)


def warm(engine: Engine, question: str, options: AskOptions) -> None:
    language = question_language(checked_question(question))
    with progress_line() as show:
        show("Loading the models")
        for _ in engine.agent().warm(language, options):
            show("Reading the fixed prompts, which is done only once")


def converse(
    engine: Engine,
    question: str,
    options: AskOptions,
    history: Sequence[Answer] = (),
    *,
    rounds: bool,
    in_full: bool,
) -> Answer:
    """Print an answer, and before it each round as it ends."""
    warm(engine, question, options)
    for event in engine.ask(question, options, history):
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
    data = file.read_bytes()
    try:
        # Windows PowerShell writes UTF-16.
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError:
        raise ShuwenError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    return [line.strip() for line in text.split("\n") if line.strip()]


def _scope(engine: Engine, books: tuple[str, ...]) -> tuple[int, ...] | None:
    return tuple(engine.library.find(book).id for book in books) or None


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
