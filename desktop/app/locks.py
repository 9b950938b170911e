"""Locks between the processes that share a library. The system frees them when a process dies."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from desktop.errors import ShuwenError

_POLL_SECONDS = 0.2


@contextmanager
def indexing_lease(library: Path) -> Iterator[bool]:
    """Whether this process got the lease. It does not wait."""
    with _attempt(library / "indexing.lock", 0) as held:
        yield held


@contextmanager
def answering(library: Path) -> Iterator[None]:
    """Asks indexers to leave the cores to this process."""
    with _attempt(library / "answering.lock", _POLL_SECONDS):
        yield


def wait_for_answers(library: Path) -> None:
    while True:
        with _attempt(library / "answering.lock", 0) as free:
            if free:
                return
        time.sleep(_POLL_SECONDS)


@contextmanager
def _attempt(path: Path, seconds: float) -> Iterator[bool]:
    with ExitStack() as stack:
        held = True
        try:
            stack.enter_context(FileLock(path, timeout=seconds))
        except Timeout:
            held = False
        except OSError as error:
            raise ShuwenError(f"The library's folder cannot be written: {error}") from error
        yield held
