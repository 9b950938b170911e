"""The demo command."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from desktop.app.library.library import Library
from desktop.app.models.engine import Engine
from desktop.bundled import GUIDE
from desktop.cli.indexing import embed_pending, read_pending
from desktop.cli.models import get_best_models
from desktop.cli.questions import converse
from desktop.cli.shared import say
from desktop.errors import ShuwenError

_QUESTION = "How many tool calls may the agent make before it has to answer?"


@click.command()
@click.argument("question", default=_QUESTION)
def demo(question: str) -> None:
    """Ask the bundled guide a question, in a scratch library. Missing models are fetched."""
    say(f"Models: {', '.join(model.spec.name for model in get_best_models())}", err=True)
    with (
        TemporaryDirectory(prefix="shuwen-", ignore_cleanup_errors=True) as folder,
        Library(Path(folder)) as library,
        closing(Engine(library)) as engine,
    ):
        for added in library.add(GUIDE):
            if added.error:
                raise ShuwenError(f"{added.path}: {added.error}")
        read_pending(library)
        embed_pending(engine)
        say(f"Question: {question}\n")
        converse(engine, question, engine.settings.ask_options, rounds=True, in_full=False)
