"""The window's workers that do one job and end, and how any worker reports failure."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from desktop.app.library.library import Library
from desktop.app.models.choice import model_store, needed_roles
from desktop.app.models.server_choice import use_server
from desktop.app.system.processes import Pipe, lower_priority
from desktop.errors import ShuwenError
from desktop.inference.memory import total_memory
from desktop.inference.server.config import Server

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failure:
    message: str


def import_books(pipe: Pipe, folder: Path, unlock: tuple[int, str] | None) -> None:
    """Sends None after each change, and ends when nothing is queued."""
    from desktop.app.library.importer import Importer

    lower_priority()
    with reported(pipe.send), Library(folder) as library:
        importer = Importer(library, on_change=lambda: pipe.send(None))
        if unlock:
            importer.unlock(*unlock)
        else:
            importer.run()


def fetch_models(pipe: Pipe, name: str | None) -> None:
    """One model, or the best for each role. Sends Progress, and as text why one cannot be had."""
    store = model_store()
    if name:
        with reported(pipe.send):
            store.get(name, pipe.send, lambda: False)
        return
    # The small ones first: they are worth having even if the user cancels the chat model.
    for role in sorted(needed_roles(), key=lambda role: role == "chat"):
        with reported(pipe.send):
            store.get_best(role, pipe.send, lambda: False, pipe.send, total_memory())


def try_server(pipe: Pipe, server: Server, key: str | None) -> None:
    with reported(pipe.send):
        use_server(server, key)


def purge_removed(pipe: Pipe, folder: Path) -> None:
    from desktop.app.library.purge import purge

    with reported(pipe.send), Library(folder) as library:
        purge(library)


def forget_vectors(pipe: Pipe, folder: Path) -> None:
    from desktop.app.library.vectorizer import Vectorizer

    with reported(pipe.send), Library(folder) as library:
        Vectorizer(library).forget()


@contextmanager
def reported(send: Callable[[Failure], None]) -> Iterator[None]:
    try:
        yield
    except ShuwenError as error:
        _log.info("The user was told of a failure", exc_info=True)
        send(Failure(str(error)))
    except Exception as error:
        _log.exception("Unexpected error")
        send(Failure(f"Shuwen met an unexpected error: {type(error).__name__}: {error}"))
