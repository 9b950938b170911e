"""The one bridge from the service's threads to the GUI thread."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from desktop.app import model_worker
from desktop.app.library import Library
from desktop.app.service import Service

_Value = TypeVar("_Value")
_LOOK_MS = 2000
"""How often to look for what a command has changed in the library."""


class Bridge(QObject):
    _arrived = Signal(object)

    def __init__(
        self, library: Library, load_engine: model_worker.EngineLoader = model_worker.load_engine
    ) -> None:
        super().__init__()
        self._listeners: dict[type, list[Callable[[Any], None]]] = {}
        self._closed = False
        self._arrived.connect(self._run, Qt.ConnectionType.QueuedConnection)
        self.service = Service(library, self._post_notice, load_engine)
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self.service.refresh)

    def start(self) -> None:
        self.service.start()
        self._timer.start()

    def on(self, kind: type[_Value], listener: Callable[[_Value], None]) -> None:
        """Call `listener`, on the GUI thread, with each notice of this kind."""
        self._listeners.setdefault(kind, []).append(listener)

    def read(self, query: Callable[[Library], _Value], done: Callable[[_Value], None]) -> None:
        """Run `query` in the background, and then `done` on the GUI thread."""
        self.service.read(query, lambda value: self._arrived.emit(lambda: done(value)))

    def close(self) -> None:
        self._closed = True
        self._timer.stop()
        self.service.close()

    def _post_notice(self, notice: object) -> None:
        self._arrived.emit(lambda: self._dispatch(notice))

    def _dispatch(self, notice: object) -> None:
        for listener in self._listeners.get(type(notice), []):
            listener(notice)

    def _run(self, task: Callable[[], None]) -> None:
        if not self._closed:
            task()
