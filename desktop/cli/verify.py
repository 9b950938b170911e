"""The verify command."""

from dataclasses import asdict, dataclass
from pathlib import Path

import click

from desktop.app import ShuwenError
from desktop.cli.shared import command, json_option, open_shuwen, say, say_json
from desktop.formats.core.encoding import decode


@dataclass(frozen=True)
class _ClaimLine:
    passage: str
    claim: str
    question: str | None = None


@command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@json_option
def verify(file: Path, as_json: bool) -> None:
    """Check each line's claim against its passage, as an answer's sentences are checked."""
    from pydantic import TypeAdapter, ValidationError

    adapter, lines = TypeAdapter(_ClaimLine), []
    for number, text in enumerate(decode(file.read_bytes()).text.split("\n"), 1):
        try:
            lines += [adapter.validate_json(text)] if text.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            said = " ".join([*map(str, fault["loc"]), fault["msg"]])
            raise ShuwenError("about_line", path=file, line=number, fault=said) from error
    shuwen = open_shuwen()
    for line in lines:
        verified = shuwen.verify(line.claim, line.passage, line.question or "")
        if as_json:
            say_json(asdict(verified))
        else:
            say(f"Marked, because {verified.why}" if verified.marked else "Not marked")
