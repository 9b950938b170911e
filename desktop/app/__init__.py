"""The one API under the window and the command line.

The names in `__all__` are public, as docs/api.md describes them. The modules below are not.
"""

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


def __getattr__(name: str) -> object:
    """Imports on first use, since the window's start passes through this module."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("desktop.app.api"), name)
