"""The one API under the window and the command line.

The names in `__all__` are public, as docs/api.md describes them. The modules below are not.
"""

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop.app.api import (
        Added,
        Answer,
        Book,
        Citation,
        Draft,
        Finished,
        Hit,
        RoundUpdated,
        Shuwen,
        ShuwenError,
    )

__all__ = [
    "Added",
    "Answer",
    "Book",
    "Citation",
    "Draft",
    "Finished",
    "Hit",
    "RoundUpdated",
    "Shuwen",
    "ShuwenError",
]

# Under pythonw, which the Windows shortcut starts, the window and its workers have no streams,
# and libraries that report progress take them for granted.
for _stream in ("stdout", "stderr"):
    if getattr(sys, _stream) is None:
        setattr(sys, _stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115


def __getattr__(name: str) -> object:
    """Imports on first use, since the window's start passes through this module."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("desktop.app.api"), name)
