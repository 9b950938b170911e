"""The window's side of getting, choosing and measuring models. It all runs on one lane."""

from collections.abc import Callable
from pathlib import Path

from desktop.app.library.library import Library
from desktop.app.models.choice import EMBEDDER_KEY, model_store, use_model
from desktop.app.models.server_choice import key_for, saved_server
from desktop.app.models.speed import Measure, Speed
from desktop.app.system.processes import Pipe
from desktop.app.window.answering import Answering
from desktop.app.window.background import Lane, Worker
from desktop.app.window.chores import Chores
from desktop.app.window.notices import (
    ModelEntry,
    ModelProgress,
    ModelsChanged,
    ModelUnavailable,
    Notice,
    ServerUnavailable,
)
from desktop.app.window.workers import Failure, fetch_models, reported, try_server
from desktop.errors import ShuwenError
from desktop.inference.catalog import ROLES, Driver, Role, load_catalog
from desktop.inference.memory import fits, total_memory
from desktop.inference.server.config import Server
from desktop.inference.store import InstalledModel, Progress


class ModelManager:
    def __init__(
        self,
        library: Library,
        lane: Lane,
        notify: Callable[[Notice], None],
        answering: Answering,
        chores: Chores,
        on_changed: Callable[[], None],
        measure: Measure,
    ) -> None:
        self._library = library
        self._lane = lane
        self._notify = notify
        self._answering = answering
        self._chores = chores
        self._on_changed = on_changed
        self._measure = measure
        self._store = model_store()
        self._fetcher: Worker | None = None
        self._connector: Worker | None = None
        self._server: Server | None = None
        self._in_use: list[InstalledModel | Server | None] = []
        self._speeds: dict[str, Speed] = {}
        self.measuring = ""

    def announce(self) -> None:
        store, memory = self._store, total_memory()
        installed = {model.spec.name: model for model in store.installed()}
        server = self._server = saved_server()
        in_use = [
            server if role == "chat" and server and server.on else store.active(role)
            for role in ROLES
        ]
        before, self._in_use = self._in_use, in_use
        if any(isinstance(model, Server) and model not in in_use for model in before):
            self._answering.stop()  # No more text goes to a server that is no longer shown.
        if self._in_use != before:
            self._answering.models_changed()
        best = [store.candidates(role, memory)[0].name for role in ROLES]
        specs = {spec.name: spec for spec in load_catalog() if spec.tier != "test"}
        specs |= {name: model.spec for name, model in installed.items()}
        entries = tuple(
            ModelEntry(
                spec,
                installed=name in installed,
                active=name in installed and installed[name] in self._in_use,
                recommended=name in best,
                fits=fits(spec, memory),
                owned=name in installed and store.owns(installed[name]),
                speed=self._speeds.get(name),
            )
            for name, spec in specs.items()
        )
        self._notify(
            ModelsChanged(
                entries,
                memory,
                fetching=bool(self._fetcher),
                measuring=self.measuring,
                library_embedder=self._library.db.meta(EMBEDDER_KEY),
                faults=tuple(store.faults()),
                server=server,
                has_key=bool(server and key_for(server)),
                connecting=bool(self._connector),
            )
        )

    def follow_server(self) -> None:
        """A command may have turned it on or off, which the window has to show at once."""
        if saved_server() != self._server:
            self.announce()

    def use_server(self, server: Server, key: str | None) -> None:
        def failed(failure: Failure) -> None:
            self._notify(ServerUnavailable(failure.message))

        self._end_connecting()
        self._connector = Worker(self._lane, failed, self._connected, try_server, server, key)
        self.announce()

    def leave_server(self, leave: Callable[[], None]) -> None:
        self._end_connecting()
        leave()
        self.announce()

    def fetch(self, name: str | None) -> None:
        self._fetcher = self._fetcher or Worker(
            self._lane, self._received, self.end_fetch, fetch_models, name
        )
        self.announce()

    def end_fetch(self, crashed: bool = False) -> None:
        self._end_fetching()
        if crashed:
            self._notify(ModelUnavailable("The download's process ended unexpectedly."))
        self._changed()

    def add(self, path: Path, role: Role) -> None:
        self.use(self._store.add(path, role).spec.name, None)

    def use(self, name: str, driver: Driver | None) -> None:
        use_model(self._store, name, driver)
        self._changed()

    def delete(self, name: str) -> None:
        self._answering.close()  # Windows cannot delete a file that is in use.
        try:
            self._store.delete(name)
        finally:
            self._changed()

    def measure(self, name: str) -> None:
        model = next((m for m in self._store.installed() if m.spec.name == name), None)
        if model is None:
            raise ShuwenError(f"No model called {name} is installed.")
        self._chores.start(
            _measure, self._measure, model, on_result=lambda s: self._speeds.update({name: s})
        )
        self.measuring = name
        self.announce()

    def close(self) -> None:
        self._end_fetching()
        self._end_connecting()

    def _connected(self, crashed: bool) -> None:
        self._connector = None
        if crashed:
            self._notify(ServerUnavailable("Its process ended unexpectedly."))
        self.announce()

    def _end_connecting(self) -> None:
        if self._connector:
            self._connector.dismiss()
        self._connector = None

    def _end_fetching(self) -> None:
        if self._fetcher:
            self._fetcher.dismiss()
        self._fetcher = None

    def _received(self, message: Progress | Failure | str) -> None:
        if isinstance(message, Progress):
            self._notify(ModelProgress(message))
        else:
            self._notify(ModelUnavailable(message if isinstance(message, str) else message.message))

    def _changed(self) -> None:
        self.announce()
        self._on_changed()


def _measure(pipe: Pipe, measure: Measure, model: InstalledModel) -> None:
    with reported(pipe.send):
        pipe.send(measure(model))
