"""Jobs that need the model worker out of the way: for its memory, its files or its lease."""

from collections.abc import Callable
from typing import Any

from desktop.app.workers.answering import BUSY, Answering
from desktop.app.workers.background import TaskQueue, Worker
from desktop.app.workers.notices import Notice, Problem
from desktop.app.workers.tasks import Failure
from desktop.errors import ShuwenError
from desktop.phrases import Phrase


class Maintenance:
    """Runs one at a time, each in a process. All its methods run on one queue."""

    def __init__(
        self,
        queue: TaskQueue,
        notify: Callable[[Notice], None],
        answering: Answering,
        on_ended: Callable[[], None],
    ) -> None:
        self._queue = queue
        self._notify = notify
        self._answering = answering
        self._on_ended = on_ended
        self._worker: Worker | None = None

    @property
    def running(self) -> bool:
        return self._worker is not None

    def start(
        self,
        target: Callable[..., None],
        *arguments: object,
        on_result: Callable[[Any], None] = lambda _result: None,
    ) -> None:
        def received(message: object) -> None:
            if isinstance(message, Failure):
                self._notify(Problem(message.message))
            else:
                on_result(message)

        if self.running or self._answering.busy:
            raise ShuwenError(BUSY)
        self._answering.close()
        self._worker = Worker(self._queue, received, self.end, target, *arguments)

    def end(self, crashed: bool = False) -> None:
        self.close()
        if crashed:
            self._notify(Problem(Phrase("worker_crashed")))
        self._on_ended()

    def close(self) -> None:
        if self._worker:
            self._worker.dismiss()
        self._worker = None
