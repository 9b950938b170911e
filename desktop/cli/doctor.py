"""The doctor command."""

import sys

import click

from desktop.app.doctor import examine
from desktop.app.models import model_store
from desktop.cli.shared import open_library, say


@click.command()
def doctor() -> None:
    """Check the machine, the models and the library."""
    checks = list(examine(open_library(), model_store()))
    for check in checks:
        say(f"{check.verdict:<6} {check.subject}: {check.detail}")
    if any(check.verdict == "fault" for check in checks):
        sys.exit(1)
