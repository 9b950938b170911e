"""Commands for the library's own question set."""

from dataclasses import asdict, replace

import click

from desktop.app import ShuwenError
from desktop.app.evaluation.question_sets import MOST_DRAFTS
from desktop.cli.shared import (
    group,
    json_option,
    open_shuwen,
    progress_line,
    say,
    say_json,
)
from desktop.evaluation.questions import Question


@group()
def questions() -> None:
    """Build the question set that `eval` runs when it is given no file."""


@questions.command("list")
@json_option
def list_questions(as_json: bool) -> None:
    """List the questions and the drafts."""
    own = open_shuwen().questions.all()
    if as_json:
        say_json([*map(asdict, own)])
        return
    for question in own:
        _print(question)


@questions.command()
@click.argument("book")
@click.option("--count", type=click.IntRange(1, MOST_DRAFTS), default=5, show_default=True)
def draft(book: str, count: int) -> None:
    """Have the model draft questions about BOOK. They count only once accepted."""
    kept = 0
    with progress_line() as show:
        show("Loading the model")
        for step in filter(None, open_shuwen().evaluation.draft(book, count)):
            kept = step.kept
            show(f"{kept} of {count} drafted, from {step.tried} passages")
            if step.question:
                _print(step.question)
    if not kept:
        raise ShuwenError("no_draft_passed")
    say(f"{kept} drafted. Accept the good ones with `shuwen questions accept ID…`.", err=True)


@questions.command()
@click.argument("ids", nargs=-1, required=True)
def accept(ids: tuple[str, ...]) -> None:
    """Let these drafts count."""
    own = open_shuwen().questions
    for question in [*map(own.find, dict.fromkeys(ids))]:
        own.change(question, replace(question, accepted=True))


@questions.command()
@click.argument("ids", nargs=-1, required=True)
def remove(ids: tuple[str, ...]) -> None:
    """Take these questions or drafts out of the set."""
    own = open_shuwen().questions
    for question in [*map(own.find, dict.fromkeys(ids))]:
        own.change(question, None)


def _print(question: Question) -> None:
    labels = filter(None, [question.type, question.origin, "" if question.accepted else "draft"])
    say(f"{question.id}. {question.question} ({', '.join(labels)})")
    if question.answers:
        say(f"   {' / '.join(question.answers)}")
    for point in question.points:
        say(f"   “{' '.join(point.quotes or point.passages)}”")
