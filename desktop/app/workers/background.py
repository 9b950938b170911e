"""The one way in which the window's process does work without waiting for it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from desktop.app.system.processes import Child
from desktop.app.workers.notices import Notice, Problem
from desktop.app.workers.tasks import reported

_Owner = TypeVar("_Owner")
_Arguments = ParamSpec("_Arguments")


class TaskQueue:
    """A thread that runs tasks in order. State that only one queue touches needs no lock."""

    def __init__(self, notify: Callable[[Notice], None]) -> None:
        self._notify = notify
        self._pool = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self.closed = False

    def run(self, task: Callable[..., object], *arguments: object) -> None:
        with self._lock:
            if not self.closed:
                self._pool.submit(self._guarded, task, *arguments)

    def close(self) -> None:
        """Finish the tasks that are waiting, and take no more."""
        with self._lock:
            self.closed = True
        self._pool.shutdown()

    def _guarded(self, task: Callable[..., object], *arguments: object) -> None:
        with reported(lambda failure: self._notify(Problem(failure.message))):
            task(*arguments)


def queued(
    method: Callable[Concatenate[_Owner, _Arguments], None],
) -> Callable[Concatenate[_Owner, _Arguments], None]:
    """Have a method return at once, and run on its object's `_queue`."""

    def submit(self: _Owner, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
        vars(self)["_queue"].run(partial(method, self, *args, **kwargs))

    return submit


class Worker:
    """A child process whose messages, and whose end, arrive as tasks of a queue."""

    def __init__(
        self,
        queue: TaskQueue,
        on_message: Callable[[Any], None],
        on_exit: Callable[[bool], None],
        target: Callable[..., None],
        *arguments: object,
    ) -> None:
        """`on_exit` learns whether it crashed. After `dismiss` nothing more arrives."""
        self._queue = queue
        self._child = Child(target, *arguments)
        self._dismissed = False
        self._listener = threading.Thread(target=self._listen, args=(on_message, on_exit))
        self._listener.start()

    def send(self, message: object) -> None:
        try:
            self._child.pipe.send(message)
        except OSError:
            self._child.kill()  # It has died, which the listener reports.

    def dismiss(self) -> None:
        self._dismissed = True
        self._child.kill()
        self._listener.join()

    def _listen(self, on_message: Callable[[Any], None], on_exit: Callable[[bool], None]) -> None:
        try:
            while True:
                self._queue.run(self._deliver, on_message, self._child.pipe.recv())
        except (EOFError, OSError):
            self._queue.run(self._deliver, on_exit, not self._child.finished_well())

    def _deliver(self, handler: Callable[[Any], None], message: object) -> None:
        if not self._dismissed:
            handler(message)
