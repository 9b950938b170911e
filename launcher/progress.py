"""How far pip is with many downloads together. Its own bar knows only one file."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from launcher import say

EVERY_SECONDS = 10.0


@contextmanager
def watched_folder(expected: int) -> Iterator[str]:
    """A folder for pip's temporary files, where each download stays until all are installed."""
    ended, began = threading.Event(), time.monotonic()

    def watch(folder: Path) -> None:
        most = 0
        while not ended.wait(EVERY_SECONDS):
            if (done := _size(folder)) > most:
                say(progress_line(most := done, expected, time.monotonic() - began))

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        watcher = threading.Thread(target=watch, args=(Path(folder),))
        watcher.start()
        try:
            yield folder
        finally:
            ended.set()
            watcher.join()


def progress_line(done: int, expected: int, seconds: float) -> str:
    if done >= expected:
        return f"    {done / 1e6:.0f} MB downloaded, which is nearly all."
    minutes = round(seconds * (expected - done) / done / 60)
    left = f"about {minutes} minutes" if minutes > 1 else "a minute or less"
    return f"    {done / 1e6:.0f} of about {expected / 1e6:.0f} MB downloaded, {left} left."


def _size(folder: Path) -> int:
    with suppress(OSError):  # pip deletes a build's files while they are counted.
        return sum(path.stat().st_size for path in folder.glob("pip-unpack-*/*"))
    return 0
