"""Commands for the models, which all libraries share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import click

from desktop.app import ShuwenError
from desktop.app.models.choice import Models
from desktop.app.models.server_choice import server_in_use
from desktop.cli.indexing import index
from desktop.cli.server import server, server_text
from desktop.cli.shared import (
    group,
    json_option,
    open_shuwen,
    progress_line,
    say,
    say_json,
)
from desktop.inference.catalog import DRIVERS, ROLES, Driver, Role
from desktop.inference.store import InstalledModel, Progress


@group()
def models() -> None:
    """List, download and choose models."""


models.add_command(server)


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """List the installed models, and those that can be downloaded."""
    entries = Models().entries()
    rows = [
        {
            "name": (spec := entry.spec).name,
            "role": spec.role,
            "state": "active" if entry.active else "installed" if entry.installed else "available",
            "size": spec.size,
            "licence": spec.licence,
            "languages": spec.languages,
            "driver": spec.driver if spec.role == "chat" else None,
        }
        for entry in entries
    ]
    if chosen := server_in_use():
        say(server_text(chosen), err=True)
    if as_json:
        say_json(rows)
        return
    for row, spec in zip(rows, (entry.spec for entry in entries), strict=True):
        say(
            f"{spec.role:<7}{row['state']:<10}{spec.name:<46}{spec.size / 1e9:>5.2f} GB  "
            f"{spec.licence:<11} {' '.join(spec.languages)}"
        )


@models.command()
@click.argument("name", required=False)
def get(name: str | None) -> None:
    """Download a model, or with no NAME the best reachable one for each role."""
    if name is None:
        fetched = get_best_models()
    else:
        with _progress() as on_progress:
            fetched = [Models().get(name, on_progress)]
    for model in fetched:
        say(f"{model.spec.role}: {model.spec.name}")


@models.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--role", type=click.Choice(ROLES), help="Default: told from the files.")
def add(path: Path, role: Role | None) -> None:
    """Add a GGUF file or a sentence-transformers folder that you already have."""
    model = Models().add(path, role)
    say(f"Added {model.spec.name} as a {model.spec.role} model.")
    if Models().store.active(model.spec.role) != model:
        say(f"Choose it with `shuwen models use {model.spec.name}`.", err=True)


@models.command()
@click.argument("name")
@click.option("--driver", type=click.Choice(DRIVERS), help="How the agent drives this chat model.")
def use(name: str, driver: Driver | None) -> None:
    """Make an installed model the active one of its role."""
    spec = Models().use(name, driver)
    say(f"The {spec.role} model is now {spec.name}.")
    if spec.role != "embed" or open_shuwen().catalog.embedder in ("", spec.name):
        return
    question = "Make this library's vectors again with it now? That can take hours."
    if sys.stdin.isatty() and click.confirm(question, err=True):
        click.get_current_context().invoke(index, rebuild=True)
    else:
        say("The library keeps the embedder that it has until `shuwen index --rebuild`.", err=True)


@models.command()
@json_option
def check(as_json: bool) -> None:
    """Try the active chat model on the bundled guide, and keep the driver and the threshold."""
    with progress_line() as show:
        show("Loading the models")
        for step in open_shuwen().evaluation.check_model():
            if step:
                state = step
                show(f"Answer {step.done} of {step.total}")
    if state.best:
        Models().use(state.model, state.best)
    if as_json:
        say_json(asdict(state) | {"driver": state.best})
        return
    for tally in state.tallies:
        say(
            f"{tally.driver:<9} {tally.right} of {tally.asked} right, evidence complete for "
            f"{tally.complete}, {tally.seconds:.0f} s"
        )
    if state.skipped:
        say(f"Skipped, since the model lacks the language: {', '.join(state.skipped)}")
    if not state.best:
        raise ShuwenError("no_answer_right", name=state.model)
    say(f"{state.model} now uses the {state.best} driver.")
    if state.threshold is None:
        say("It is taken at its word, and is not asked how sure it is.")
    else:
        say(f"An answer is shown as sure if its odds are above {state.threshold:g}.")


def get_best_models() -> list[InstalledModel]:
    with _progress() as on_progress:
        return Models().get_best(on_progress, lambda why: say(why, err=True))


@contextmanager
def _progress() -> Iterator[Callable[[Progress], None]]:
    begun = set()
    with progress_line() as show:

        def on_progress(progress: Progress) -> None:
            doing = f"{progress.stage.capitalize()} {progress.model}"
            if doing not in begun:
                begun.add(doing)
                say(doing, err=True)
            show(f"{doing}: {progress.done / max(progress.total, 1):.0%}")

        yield on_progress
