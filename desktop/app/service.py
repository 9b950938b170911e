"""The window's way into Shuwen. No method blocks: results come as notices, from other threads."""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from desktop.agent.options import Flow
from desktop.app import notices, workers
from desktop.app.answering import Answering
from desktop.app.background import Lane, Worker
from desktop.app.library import Library
from desktop.app.models import embedder_for, model_store
from desktop.app.notices import Notice, Problem
from desktop.app.settings import Settings
from desktop.index.records import Book
from desktop.inference.catalog import ROLES
from desktop.inference.store import Progress

_Result = TypeVar("_Result")
_REFRESH_SECONDS = 0.25


class Service:
    def __init__(
        self,
        library: Library,
        notify: Callable[[Notice], None],
        load_engine: workers.EngineLoader = workers.load_engine,
    ) -> None:
        self._library = library
        self._notify = notify
        self._store = model_store()
        self._lane = Lane(notify)
        self._copying = Lane(notify)
        self._answering = Answering(library, self._lane, notify, load_engine)
        self._tickets = itertools.count(1)
        self._books: tuple[Book, ...] | None = None
        self._refresh_waits = False
        self._indexer: Worker | None = None
        self._indexing_failed = False
        self._unlockers: list[Worker] = []
        self._fetcher: Worker | None = None

    def start(self) -> None:
        self.refresh()
        self._lane.run(self._announce_models)

    def refresh(self) -> None:
        """Notice what other processes changed, and take up pending work."""
        if not self._refresh_waits:
            self._refresh_waits = True
            self._lane.run(self._refresh)

    def read(self, query: Callable[[Library], _Result], done: Callable[[_Result], None]) -> None:
        self._lane.run(lambda: done(query(self._library)))

    def add(self, paths: Sequence[Path]) -> None:
        self._copying.run(self._add, paths)

    def remove(self, book_id: int) -> None:
        self._change(self._library.remove, book_id)

    def restore(self, book_id: int) -> None:
        self._change(self._library.restore, book_id)

    def retry(self, book_id: int, password: str | None = None) -> None:
        if password is None:
            self._change(self._library.retry, book_id)
        else:
            self._lane.run(
                lambda: self._unlockers.append(self._index(lambda _: None, (book_id, password)))
            )

    def ask(self, conversation: int | None, question: str, flow: Flow = "agent") -> int:
        """Returns the ticket that this question's notices carry."""
        ticket = next(self._tickets)

        def ask() -> None:
            options = replace(Settings.load().ask_options, flow=flow)
            self._answering.ask(ticket, conversation, question, options)

        self._lane.run(ask)
        return ticket

    def stop(self) -> None:
        self._lane.run(self._answering.stop)

    def fetch_models(self) -> None:
        self._lane.run(self._fetch_models)

    def cancel_fetch(self) -> None:
        self._lane.run(self._end_fetch, False)

    def use_model_file(self, path: Path) -> None:
        def use() -> None:
            self._store.use(self._store.add(path, "chat").spec.name)
            self._models_changed()

        self._lane.run(use)

    def close(self) -> None:
        self._copying.close()
        self._lane.close()
        self._answering.close()
        for worker in (self._indexer, self._fetcher, *self._unlockers):
            if worker:
                worker.dismiss()

    def _change(self, change: Callable[[int], None], book_id: int) -> None:
        self._lane.run(change, book_id)
        self._lane.run(self._resume)

    def _add(self, paths: Sequence[Path]) -> None:
        shown, known = 0.0, []
        for added in self._library.add(paths):
            if added.error:
                self._notify(Problem(f"{added.path.name}: {added.error}"))
            elif added.already_there:
                known.append(added.path.name)
            if time.monotonic() - shown > _REFRESH_SECONDS:
                shown = time.monotonic()
                self.refresh()
            if self._copying.closed:
                return
        if known:
            self._notify(notices.AlreadyThere(tuple(known)))
        self._lane.run(self._resume)

    def _resume(self) -> None:
        """After a failure, indexing waits for the user to do something, so that it cannot spin."""
        self._indexing_failed = False
        self._refresh()

    def _refresh(self) -> None:
        self._refresh_waits = False
        books = tuple(self._library.books())
        if books != self._books:
            had_text = any(book.revision for book in self._books or ())
            self._books = books
            self._notify(notices.BooksChanged(books))
            if not had_text and any(book.revision for book in books):
                self._answering.start()
        if self._indexer is None and not self._indexing_failed and self._has_work(books):
            self._indexer = self._index(self._indexer_ended, None)

    def _has_work(self, books: Sequence[Book]) -> bool:
        states = {book.status for book in books}
        if states & {"queued", "reading"}:
            return True
        return "searchable" in states and embedder_for(self._library, self._store) is not None

    def _index(self, on_exit: Callable[[bool], None], unlock: tuple[int, str] | None) -> Worker:
        folder = self._library.folder
        return Worker(self._lane, self._indexed, on_exit, workers.index_books, folder, unlock)

    def _indexed(self, failure: workers.Failure | None) -> None:
        if failure:
            self._indexing_failed = True
            self._notify(Problem(f"Indexing has stopped. {failure.message}"))
        self.refresh()

    def _indexer_ended(self, crashed: bool) -> None:
        self._indexer = None
        crash = workers.Failure("Its process ended unexpectedly. It resumes at the next start.")
        self._indexed(crash if crashed else None)

    def _fetch_models(self) -> None:
        self._fetcher = self._fetcher or Worker(
            self._lane, self._fetched, self._end_fetch, workers.fetch_models
        )
        self._announce_models()

    def _fetched(self, message: Progress | workers.Failure | str) -> None:
        if isinstance(message, Progress):
            self._notify(notices.ModelProgress(message))
        else:
            cause = message if isinstance(message, str) else message.message
            self._notify(notices.ModelUnavailable(cause))

    def _end_fetch(self, crashed: bool) -> None:
        if self._fetcher:
            self._fetcher.dismiss()
            self._fetcher = None
        if crashed:
            self._notify(notices.ModelUnavailable("The download's process ended unexpectedly."))
        self._models_changed()

    def _models_changed(self) -> None:
        self._answering.models_changed()
        self._announce_models()
        self._resume()

    def _announce_models(self) -> None:
        active = {role: self._store.active(role) for role in ROLES}
        missing = tuple(self._store.candidates(role)[0] for role in ROLES if not active[role])
        chat = active["chat"].spec if active["chat"] else None
        self._notify(notices.ModelsChanged(chat, missing, self._fetcher is not None))
