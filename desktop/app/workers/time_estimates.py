"""How long a book's job will still take."""

from collections import deque
from collections.abc import Iterable

from desktop.index.records import Book

_SAMPLES = 30
_LONGEST_GAP = 90
"""After a gap of more seconds the job had been waiting, and its earlier pace says nothing."""
_SHORTEST_SPAN = 2


class TimeEstimator:
    def __init__(self) -> None:
        self._seen: dict[tuple[int, str], deque[tuple[float, float]]] = {}

    def seconds_left(self, books: Iterable[Book], now: float) -> dict[int, float]:
        running = [book for book in books if 0 < book.progress < 1 and not book.paused]
        keys = [(book.id, book.status) for book in running]
        self._seen = {key: self._seen.get(key) or deque(maxlen=_SAMPLES) for key in keys}
        left = {}
        for book, samples in zip(running, self._seen.values(), strict=True):
            if samples and (now - samples[-1][0] > _LONGEST_GAP or book.progress < samples[-1][1]):
                samples.clear()
            if not samples or book.progress > samples[-1][1]:
                samples.append((now, book.progress))
            (start, begun), (end, done) = samples[0], samples[-1]
            if end - start >= _SHORTEST_SPAN:
                left[book.id] = (1 - done) * (end - start) / (done - begun)
        return left
