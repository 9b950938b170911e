"""Finds a book's people in a process of its own, since it holds the interpreter for seconds."""

from collections.abc import Callable
from pathlib import Path

from desktop.app.api import Shuwen
from desktop.app.system.processes import Pipe, lower_priority
from desktop.app.workers.background import TaskQueue, Worker
from desktop.app.workers.notices import Notice, Problem
from desktop.app.workers.tasks import Failure, reported
from desktop.phrases import Phrase


class PeopleWorker:
    def __init__(self, shuwen: Shuwen, queue: TaskQueue, notify: Callable[[Notice], None]) -> None:
        self._shuwen = shuwen
        self._queue = queue
        self._notify = notify
        self._worker: Worker | None = None
        self._waiting: dict[int, list[Callable[[None], None]]] = {}

    def find(self, book_id: int, done: Callable[[None], None]) -> None:
        if self._shuwen.cast.is_found(book_id):
            done(None)
            return
        self._waiting.setdefault(book_id, []).append(done)
        self._go_on()

    def close(self) -> None:
        if self._worker:
            self._worker.dismiss()

    def _go_on(self) -> None:
        if self._waiting and not self._worker:
            arguments = (self._shuwen.library.folder, next(iter(self._waiting)))
            self._worker = Worker(self._queue, self._failed, self._ended, _find, *arguments)

    def _failed(self, failure: Failure) -> None:
        self._notify(Problem(failure.message))

    def _ended(self, crashed: bool) -> None:
        self._worker = None
        if crashed:
            self._notify(Problem(Phrase("people_crashed")))
        for done in self._waiting.pop(next(iter(self._waiting))):
            done(None)
        self._go_on()


def _find(pipe: Pipe, folder: Path, book_id: int) -> None:
    lower_priority()
    with reported(pipe.send), Shuwen(folder) as shuwen:
        shuwen.cast.find(book_id)
