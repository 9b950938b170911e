"""The doctor command."""

import sys

import click

from desktop.cli.indexing import embed_pending
from desktop.cli.shared import command, open_shuwen, say


@command()
@click.option("--repair/--no-repair", default=True, help="Mend damaged text and vectors.")
def doctor(repair: bool) -> None:
    """Check the machine, the models and the library, and repair what can be."""
    shuwen = open_shuwen()
    verdicts = set()
    for check in shuwen.doctor(repair=repair):
        verdicts.add(check.verdict)
        say(f"{check.verdict:<7}{check.subject}: {check.detail}")
    if ("mended" in verdicts and not embed_pending(shuwen)) or "fault" in verdicts:
        sys.exit(1)
