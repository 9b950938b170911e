"""The window's workers that read books and fetch models, and how any worker reports failure."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from desktop.app.library import Library
from desktop.app.models import model_store
from desktop.app.processes import Pipe, lower_priority
from desktop.errors import ShuwenError
from desktop.inference.catalog import ROLES

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failure:
    message: str


def import_books(pipe: Pipe, folder: Path, unlock: tuple[int, str] | None) -> None:
    """Sends None after each change, and ends when nothing is queued."""
    from desktop.app.importer import Importer

    lower_priority()
    with reported(pipe.send), Library(folder) as library:
        importer = Importer(library, on_change=lambda: pipe.send(None))
        if unlock:
            importer.unlock(*unlock)
        else:
            importer.run()


def fetch_models(pipe: Pipe) -> None:
    """Sends Progress, and as text why a model could not be had."""
    store = model_store()
    # The small ones first: they are worth having even if the user cancels the chat model.
    for role in sorted(ROLES, key=lambda role: role == "chat"):
        with reported(pipe.send):
            store.get_best(role, pipe.send, lambda: False, pipe.send)


@contextmanager
def reported(send: Callable[[Failure], None]) -> Iterator[None]:
    try:
        yield
    except ShuwenError as error:
        send(Failure(str(error)))
    except Exception as error:
        _log.exception("Unexpected error")
        send(Failure(f"Shuwen met an unexpected error: {type(error).__name__}: {error}"))
