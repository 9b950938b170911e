"""Durations, as the trace reports them."""

from time import perf_counter


class Stopwatch:
    def __init__(self) -> None:
        self._start = perf_counter()

    def add(self, seconds: float) -> None:
        """Count time that was spent elsewhere."""
        self._start -= seconds

    @property
    def ms(self) -> float:
        return round((perf_counter() - self._start) * 1000, 1)
