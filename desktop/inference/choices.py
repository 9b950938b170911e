"""The user's choices of models, kept in the models folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from desktop.errors import ShuwenError
from desktop.inference.catalog import DRIVERS, ROLES, Driver, Role
from desktop.parsing import parse_json

_FILE = "choices.json"


@dataclass
class Choices:
    active: dict[Role, str] = field(default_factory=dict)
    drivers: dict[str, Driver] = field(default_factory=dict)
    added: dict[str, Role] = field(default_factory=dict)
    """These models stay where the user keeps them, and are listed by path."""
    thresholds: dict[str, float | None] = field(default_factory=dict)


def read_choices(folder: Path) -> Choices:
    """A missing or damaged file means that nothing was chosen, which leaves the models usable."""
    try:
        saved = parse_json((folder / _FILE).read_bytes())
        return Choices(
            active={role: str(name) for role, name in saved["active"].items()},
            drivers={name: d for name, d in saved["drivers"].items() if d in DRIVERS},
            added={path: role for path, role in saved["added"].items() if role in ROLES},
            thresholds={
                name: None if odds is None else float(odds)
                for name, odds in saved.get("thresholds", {}).items()
            },
        )
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return Choices()


@contextmanager
def editing_choices(folder: Path) -> Iterator[Choices]:
    # It imports asyncio, which listing the models should not wait for.
    from filelock import FileLock

    draft = folder / f".{_FILE}.new"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f".{_FILE}.lock"):
            yield (choices := read_choices(folder))
            draft.write_text(json.dumps(asdict(choices), indent=2), "utf-8")
            draft.replace(folder / _FILE)
    except OSError as error:
        raise ShuwenError("choice_not_saved", folder=folder, cause=error.strerror) from error
