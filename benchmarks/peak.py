"""The peak memory of this process and all its descendants."""

import threading
from contextlib import suppress
from typing import Self

import psutil


class PeakMemory:
    """`resident` sums each process's resident set, so it counts shared libraries several times."""

    def __init__(self, own: bool = True) -> None:
        self.resident = 0
        self._own = [psutil.Process()] if own else []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._sample)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._done.set()
        self._thread.join()

    def _sample(self) -> None:
        while not self._done.wait(0.25):
            with suppress(psutil.Error):
                processes = self._own + psutil.Process().children(recursive=True)
                self.resident = max(self.resident, sum(p.memory_info().rss for p in processes))
