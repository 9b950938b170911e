"""Commands for the models, which all libraries share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import click

from desktop.app.models.choice import EMBEDDER_KEY, model_store, needed_roles, use_model
from desktop.app.models.server_choice import server_in_use
from desktop.app.window.jobs import Check
from desktop.cli.indexing import index
from desktop.cli.server import server, server_text
from desktop.cli.shared import json_option, open_engine, open_library, progress_line, say, say_json
from desktop.errors import ShuwenError
from desktop.inference.catalog import DRIVERS, ROLES, Driver, Role, load_catalog
from desktop.inference.store import InstalledModel, Progress


@click.group()
def models() -> None:
    """List, download and choose models."""


models.add_command(server)


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """List the installed models, and those that can be downloaded."""
    store = model_store()
    installed = {model.spec.name: model.spec for model in store.installed()}
    active = {model.spec.name for role in needed_roles() if (model := store.active(role))}
    states = dict.fromkeys(installed, "installed") | dict.fromkeys(active, "active")
    specs = {spec.name: spec for spec in load_catalog()} | installed
    rows = [
        {
            "name": spec.name,
            "role": spec.role,
            "state": states.get(name, "available"),
            "size": spec.size,
            "licence": spec.licence,
            "languages": spec.languages,
            "driver": spec.driver if spec.role == "chat" else None,
        }
        for name, spec in specs.items()
    ]
    if chosen := server_in_use():
        say(server_text(chosen), err=True)
    if as_json:
        say_json(rows)
        return
    for row, spec in zip(rows, specs.values(), strict=True):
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
            fetched = [model_store().get(name, on_progress, lambda: False)]
    for model in fetched:
        say(f"{model.spec.role}: {model.spec.name}")


@models.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--role", type=click.Choice(ROLES), help="Default: told from the files.")
def add(path: Path, role: Role | None) -> None:
    """Add a GGUF file or a sentence-transformers folder that you already have."""
    store = model_store()
    model = store.add(path, role)
    say(f"Added {model.spec.name} as a {model.spec.role} model.")
    if store.active(model.spec.role) != model:
        say(f"Choose it with `shuwen models use {model.spec.name}`.", err=True)


@models.command()
@click.argument("name")
@click.option("--driver", type=click.Choice(DRIVERS), help="How the agent drives this chat model.")
def use(name: str, driver: Driver | None) -> None:
    """Make an installed model the active one of its role."""
    spec = use_model(model_store(), name, driver)
    say(f"The {spec.role} model is now {spec.name}.")
    if spec.role != "embed" or open_library().db.meta(EMBEDDER_KEY) in ("", spec.name):
        return
    question = "Make this library's vectors again with it now? That can take hours."
    if sys.stdin.isatty() and click.confirm(question, err=True):
        click.get_current_context().invoke(index, rebuild=True)
    else:
        say("The library keeps the embedder that it has until `shuwen index --rebuild`.", err=True)


@models.command()
@json_option
def check(as_json: bool) -> None:
    """Try the active chat model with both drivers on the bundled guide, and keep the better."""
    with progress_line() as show:
        show("Loading the models")
        for step in Check().steps(open_engine(), lambda: False):
            if step:
                state = step
                show(f"Answer {step.done} of {step.total}")
    if state.best:
        use_model(model_store(), state.model, state.best)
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
        raise ShuwenError(f"{state.model} got no answer right. Its driver was left as it is.")
    say(f"{state.model} now uses the {state.best} driver.")


def get_best_models() -> list[InstalledModel]:
    """One for each role. A role that fails does not keep the others from being fetched."""
    store, fetched, errors = model_store(), [], []
    with _progress() as on_progress:
        for role in needed_roles():
            try:
                fetched.append(
                    store.get_best(role, on_progress, lambda: False, lambda why: say(why, True))
                )
            except ShuwenError as error:
                errors.append(str(error))
    if errors:
        raise ShuwenError("\n".join(errors))
    return fetched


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
