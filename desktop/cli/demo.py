"""The demo command."""

import click

from desktop.app import Shuwen
from desktop.app.library.guide import guide_library
from desktop.cli.indexing import embed_pending
from desktop.cli.models import get_best_models
from desktop.cli.questions import asking, converse
from desktop.cli.shared import command, say

_QUESTION = "How many tool calls may the agent make before it has to answer?"


@command()
@click.argument("question", default=_QUESTION)
def demo(question: str) -> None:
    """Ask the bundled guide a question, in a scratch library. Missing models are fetched."""
    say(f"Models: {', '.join(model.spec.name for model in get_best_models())}", err=True)
    with guide_library(question) as folder, Shuwen(folder) as shuwen:
        embed_pending(shuwen)
        say(f"Question: {question}\n")
        converse(asking(shuwen, question), rounds=True, in_full=False)
