"""The window's side of getting models. All its methods run on one lane."""

from collections.abc import Callable
from pathlib import Path

from desktop.app.background import Lane, Worker
from desktop.app.models import model_store
from desktop.app.notices import ModelProgress, ModelsChanged, ModelUnavailable, Notice
from desktop.app.workers import Failure, fetch_models
from desktop.inference.catalog import ROLES
from desktop.inference.store import Progress


class Fetching:
    def __init__(
        self, lane: Lane, notify: Callable[[Notice], None], on_changed: Callable[[], None]
    ) -> None:
        self._lane = lane
        self._notify = notify
        self._on_changed = on_changed
        self._store = model_store()
        self._worker: Worker | None = None

    def announce(self) -> None:
        store = self._store
        active = {role: store.active(role) for role in ROLES}
        missing = tuple(store.candidates(role)[0] for role in ROLES if not active[role])
        chat = active["chat"].spec if active["chat"] else None
        self._notify(ModelsChanged(chat, missing, self._worker is not None))

    def start(self) -> None:
        self._worker = self._worker or Worker(self._lane, self._received, self.end, fetch_models)
        self.announce()

    def end(self, crashed: bool = False) -> None:
        self.close()
        if crashed:
            self._notify(ModelUnavailable("The download's process ended unexpectedly."))
        self._changed()

    def use_file(self, path: Path) -> None:
        self._store.use(self._store.add(path, "chat").spec.name)
        self._changed()

    def close(self) -> None:
        if self._worker:
            self._worker.dismiss()
        self._worker = None

    def _received(self, message: Progress | Failure | str) -> None:
        if isinstance(message, Progress):
            self._notify(ModelProgress(message))
        else:
            self._notify(ModelUnavailable(message if isinstance(message, str) else message.message))

    def _changed(self) -> None:
        self.announce()
        self._on_changed()
