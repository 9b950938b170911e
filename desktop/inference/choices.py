"""The user's choices of models, kept in the models folder."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from desktop.errors import ShuwenError
from desktop.inference.catalog import DRIVERS, ROLES, Driver, Role
from desktop.parsing import parse_json

_FILE = "choices.json"


@dataclass(frozen=True)
class Choices:
    active: Mapping[Role, str] = field(default_factory=dict)
    drivers: Mapping[str, Driver] = field(default_factory=dict)
    added: Mapping[str, Role] = field(default_factory=dict)
    """These models stay where the user keeps them, and are listed by path."""
    thresholds: Mapping[str, float | None] = field(default_factory=dict)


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


def update_choices(folder: Path, change: Callable[[Choices], Choices]) -> None:
    # It imports asyncio, which listing the models should not wait for.
    from filelock import FileLock

    draft = folder / f".{_FILE}.new"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f".{_FILE}.lock"):
            draft.write_text(json.dumps(asdict(change(read_choices(folder))), indent=2), "utf-8")
            draft.replace(folder / _FILE)
    except OSError as error:
        raise ShuwenError("choice_not_saved", folder=folder, cause=error.strerror) from error
