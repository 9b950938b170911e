"""The doctor command."""

import sys

import click

from desktop.app.doctor import examine
from desktop.app.models.choice import model_store
from desktop.cli.indexing import embed_pending
from desktop.cli.shared import open_engine, say


@click.command()
@click.option("--repair/--no-repair", default=True, help="Mend damaged text and vectors.")
def doctor(repair: bool) -> None:
    """Check the machine, the models and the library, and repair what can be."""
    engine = open_engine()
    verdicts = set()
    for check in examine(engine.library, model_store(), repair):
        verdicts.add(check.verdict)
        say(f"{check.verdict:<7}{check.subject}: {check.detail}")
    if ("mended" in verdicts and not embed_pending(engine)) or "fault" in verdicts:
        sys.exit(1)
