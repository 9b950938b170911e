"""The window's workers that do one job and end, and how any worker reports failure."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from desktop.app.api import Shuwen
from desktop.app.models.choice import Models
from desktop.app.models.server_choice import look_for_servers, use_server
from desktop.app.system.processes import Pipe, lower_priority
from desktop.errors import ShuwenError
from desktop.inference.server.config import Server
from desktop.phrases import Phrase

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failure:
    message: str


def import_books(pipe: Pipe, folder: Path, unlock: tuple[int, str] | None) -> None:
    """Sends None after each change, and ends when nothing is queued."""
    lower_priority()
    with reported(pipe.send), Shuwen(folder) as shuwen:
        shuwen.indexing.on_change = lambda: pipe.send(None)
        if unlock:
            shuwen.indexing.unlock(*unlock)
        else:
            shuwen.indexing.read()


def fetch_models(pipe: Pipe, name: str | None) -> None:
    """Fetch one model, or the best for each role. Send Progress, and why one cannot be had."""
    with reported(pipe.send):
        if name:
            Models().get(name, pipe.send)
        else:
            Models().get_best(pipe.send, pipe.send)


def try_server(pipe: Pipe, server: Server, key: str | None) -> None:
    with reported(pipe.send):
        use_server(server, key)


def find_servers(pipe: Pipe, ports: tuple[int, ...]) -> None:
    pipe.send(tuple(look_for_servers(ports)))


def purge_removed(pipe: Pipe, folder: Path, erase_notes: bool) -> None:
    with reported(pipe.send), Shuwen(folder) as shuwen:
        shuwen.purge(erase_notes=erase_notes)


def forget_vectors(pipe: Pipe, folder: Path) -> None:
    with reported(pipe.send), Shuwen(folder) as shuwen:
        shuwen.indexing.forget_vectors()


@contextmanager
def reported(send: Callable[[Failure], None]) -> Iterator[None]:
    try:
        yield
    except ShuwenError as error:
        _log.info("The user was told of a failure", exc_info=True)
        send(Failure(str(error)))
    except Exception as error:
        _log.exception("Unexpected error")
        send(Failure(Phrase("unexpected", kind=type(error).__name__, cause=error)))
