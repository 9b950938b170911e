"""The eval command."""

from dataclasses import asdict
from pathlib import Path
from typing import get_args

import click

from desktop.agent.options import Flow, searchable
from desktop.cli.questions import (
    ask_options,
    budget_option,
    driver_option,
    mode_option,
    warm,
)
from desktop.cli.shared import json_option, open_engine, progress_line, say, say_json
from desktop.evaluation.questions import read_questions
from desktop.evaluation.report import HITS, Outcome, measure_answer, measure_search, summarise
from desktop.evaluation.stages import compare_stages
from desktop.index.results import Mode
from desktop.inference.catalog import Driver

_FLOWS = ("search", *get_args(Flow))


@click.command("eval")
@click.argument("questions", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--flow",
    "flows",
    type=click.Choice(_FLOWS),
    multiple=True,
    default=_FLOWS,
    help="What to measure. May be repeated. Default: all three.",
)
@mode_option
@click.option("--stages", is_flag=True, help="Also search with each stage switched off in turn.")
@driver_option
@budget_option
@click.option("--type", "types", multiple=True, help="Only questions of this type.")
@click.option("--lang", help="Only questions in this language.")
@click.option("--limit", type=click.IntRange(min=1), help="Only the first so many.")
@json_option
def evaluate(
    questions: Path,
    flows: tuple[str, ...],
    mode: Mode,
    stages: bool,
    driver: Driver | None,
    budget: int | None,
    types: tuple[str, ...],
    lang: str | None,
    limit: int | None,
    as_json: bool,
) -> None:
    """Run a question set against the library, and report the scores by question type."""
    chosen = [
        question
        for question in read_questions(questions)
        if (not types or question.type in types) and lang in (None, question.lang)
    ][:limit]
    engine = open_engine()
    searchable(engine.library.books(), None)
    report: dict[str, object] = {}
    for flow in flows:
        options = ask_options(engine, "fixed" if flow == "fixed" else "agent", driver, budget)
        outcomes: list[Outcome] = []
        answers = []
        for question in chosen:
            if flow == "search":
                outcomes.append(
                    measure_search(question, engine.search(question.question, mode, HITS))
                )
                continue
            warm(engine, question.question, options)
            with progress_line() as show:
                show(f"{flow}: question {len(outcomes) + 1} of {len(chosen)}")
                answers.append(engine.answer(question.question, options))
            outcomes.append(measure_answer(question, answers[-1]))
        summary = summarise(outcomes)
        report[flow] = {"summary": summary, "answers": [*map(asdict, answers)]}
        if not as_json:
            _print_table(flow, summary)
    if stages:
        report["stages"] = compared = compare_stages(
            chosen, lambda query, without: engine.search(query, mode, HITS, None, without)
        )
        if not as_json:
            _print_table("without", compared)
    if as_json:
        say_json(report)


def _print_table(flow: str, summary: dict[str, dict[str, float]]) -> None:
    columns = list(dict.fromkeys(name for means in summary.values() for name in means))
    say(f"{flow:<14}" + "".join(f"  {name:>8}" for name in columns))
    for kind, means in summary.items():
        say(f"{kind:<14}" + "".join(f"  {means.get(n, '-'):>{max(8, len(n))}}" for n in columns))
    say()
