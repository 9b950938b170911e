"""Locks between the processes that share a library. The system frees them when a process dies."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from desktop.errors import ShuwenError
from desktop.index.store.pending import JobKind

WORKING = "working.lock"
_POLL_SECONDS = 0.2


def lease(library: Path, kind: JobKind) -> AbstractContextManager[bool]:
    """The right to do this kind of job. Gives whether it was got, without waiting."""
    return _attempt(library / f"{kind}.lock", 0)


def work_off(
    library: Path,
    kind: JobKind,
    pending: Callable[[], object],
    work: Callable[[], None],
    waiting: Callable[[], None],
) -> None:
    """Return when no job is pending, whether this process did them or another."""
    while pending():
        with lease(library, kind) as held:
            if held:
                work()
        if not held:
            waiting()
            time.sleep(_POLL_SECONDS)


def adding(library: Path) -> AbstractContextManager[bool]:
    """Held from copying a file in until its book is listed, so that a purge cannot take it."""
    return _attempt(library / "adding.lock", -1)


def answering(library: Path) -> AbstractContextManager[None]:
    """Asks background jobs to leave the cores to this process, where the disk allows it."""
    return _if_writable(library / "answering.lock", 0)


def backing_up(library: Path) -> AbstractContextManager[None]:
    """Keeps a purge from taking the files of books that the backup lists."""
    return _if_writable(library / "backup.lock", -1)


@contextmanager
def no_backup(library: Path) -> Iterator[None]:
    with _attempt(library / "backup.lock", 0) as free:
        if not free:
            raise ShuwenError("backup_under_way")
        yield


def working_in(folder: Path) -> AbstractContextManager[bool]:
    return _attempt(folder / WORKING, 0)


def wait_for_answers(library: Path) -> None:
    while True:
        with _attempt(library / "answering.lock", 0) as free:
            if free:
                return
        time.sleep(_POLL_SECONDS)


@contextmanager
def exclusive(library: Path) -> Iterator[None]:
    """No other process adds, reads or embeds meanwhile."""
    with lease(library, "read") as reading, lease(library, "embed") as embedding:
        if not (reading and embedding):
            raise ShuwenError("indexing_elsewhere")
        with adding(library):
            yield


@contextmanager
def _if_writable(path: Path, seconds: float) -> Iterator[None]:
    """On a disk that cannot be written, no other process changes the library either."""
    with ExitStack() as stack:
        with suppress(ShuwenError):
            stack.enter_context(_attempt(path, seconds))
        yield


@contextmanager
def _attempt(path: Path, seconds: float) -> Iterator[bool]:
    from filelock import FileLock, Timeout  # Slow to import, and not needed to open the window.

    with ExitStack() as stack:
        held = True
        try:
            stack.enter_context(FileLock(path, timeout=seconds))
        except Timeout:
            held = False
        except OSError as error:
            raise ShuwenError("folder_unwritable", cause=error) from error
        yield held
