"""How the fetching of a model reports its progress, is cancelled, and fails."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from desktop.errors import Cancelled, ShuwenError

Stage = Literal["downloading", "verifying", "converting"]

POLL_SECONDS = 0.1


class ModelUnavailable(ShuwenError):
    """A model could not be downloaded or converted. The message gives the cause."""


class HubUnreachable(ModelUnavailable):
    """No other model could be had from there either."""


@dataclass(frozen=True)
class Progress:
    """`done` of `total` bytes, counted anew in each stage."""

    model: str
    stage: Stage
    done: int
    total: int


class Reporter:
    """Passes progress on, at most a thousand times a stage, and raises once cancelled."""

    def __init__(
        self, model: str, on_progress: Callable[[Progress], None], cancelled: Callable[[], bool]
    ) -> None:
        self._model = model
        self._on_progress = on_progress
        self.cancelled = cancelled
        self._last: tuple[Stage, int] | None = None

    def check(self) -> None:
        if self.cancelled():
            raise Cancelled

    def report(self, stage: Stage, done: int, total: int) -> None:
        self.check()
        step = (stage, 1000 * done // max(total, 1))
        if step != self._last:
            self._last = step
            self._on_progress(Progress(self._model, stage, done, total))
