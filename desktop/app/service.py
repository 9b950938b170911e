"""The window's way into Shuwen. No method blocks: results come as notices, from other threads."""

import itertools
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from desktop.agent.options import Flow
from desktop.app import model_worker
from desktop.app.answering import Answering
from desktop.app.background import Lane, Worker
from desktop.app.fetching import Fetching
from desktop.app.library import Library
from desktop.app.notices import AlreadyThere, BooksChanged, FoldersChanged, Notice, Problem
from desktop.app.settings import Settings
from desktop.app.watching import Watching
from desktop.app.workers import Failure, import_books
from desktop.index.records import Book

_Value = TypeVar("_Value")
_REFRESH_SECONDS = 0.25


class Service:
    def __init__(
        self,
        library: Library,
        notify: Callable[[Notice], None],
        load_engine: model_worker.EngineLoader = model_worker.load_engine,
    ) -> None:
        self._library = library
        self._notify = notify
        self._lane, self._file_lane, self._watch_lane = Lane(notify), Lane(notify), Lane(notify)
        self._closing = threading.Event()
        self._watching = Watching(library)
        self._answering = Answering(library, self._lane, notify, self._progressed, load_engine)
        self._fetching = Fetching(self._lane, notify, self._models_changed)
        self._tickets = itertools.count(1)
        self._books: tuple[Book, ...] | None = None
        self._folders: tuple[Path, ...] = ()
        self._refresh_waits = False
        self._importer: Worker | None = None
        self._unlockers: list[Worker] = []
        self._halted = False

    def start(self) -> None:
        self.refresh()
        self._lane.run(self._fetching.announce)
        self._watch_lane.run(
            self._watching.follow, self._closing, lambda: self._file_lane.run(self._sync)
        )

    def refresh(self) -> None:
        """Notice what other processes changed, and take up pending work."""
        if not self._refresh_waits:
            self._refresh_waits = True
            self._lane.run(self._refresh)

    def read(self, query: Callable[[Library], _Value], done: Callable[[_Value], None]) -> None:
        self._lane.run(lambda: done(query(self._library)))

    def add(self, paths: Sequence[Path]) -> None:
        self._file_lane.run(self._add, paths)

    def watch(self, folder: Path) -> None:
        self._file_lane.run(self._watching.watch, folder)
        self._file_lane.run(self._sync)

    def unwatch(self, folder: Path) -> None:
        self._change(self._watching.unwatch, folder)

    def remove(self, book_id: int) -> None:
        self._change(self._library.remove, book_id)

    def restore(self, book_id: int) -> None:
        self._change(self._library.restore, book_id)

    def retry(self, book_id: int, password: str | None = None) -> None:
        if password is None:
            self._change(self._library.retry, book_id)
        else:
            self._lane.run(self._unlock, book_id, password)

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
        self._lane.run(self._fetching.start)

    def cancel_fetch(self) -> None:
        self._lane.run(self._fetching.end)

    def use_model_file(self, path: Path) -> None:
        self._lane.run(self._fetching.use_file, path)

    def close(self) -> None:
        self._closing.set()
        for lane in (self._watch_lane, self._file_lane, self._lane):
            lane.close()
        self._answering.close()
        self._fetching.close()
        for worker in filter(None, (self._importer, *self._unlockers)):
            worker.dismiss()

    def _change(self, change: Callable[[_Value], None], subject: _Value) -> None:
        self._lane.run(change, subject)
        self._lane.run(self._resume)

    def _add(self, paths: Sequence[Path]) -> None:
        shown, known = 0.0, []
        for added in self._library.add(paths):
            if added.error:
                self._notify(Problem(f"{added.path.name}: {added.error}"))
            elif added.already_there:
                known.append(added.path.name)
            if self._closing.is_set():
                return
            if time.monotonic() - shown > _REFRESH_SECONDS:
                shown = time.monotonic()
                self.refresh()
        if known:
            self._notify(AlreadyThere(tuple(known)))
        self._lane.run(self._resume)

    def _sync(self) -> None:
        self._watching.sync(self._closing.is_set)
        self.refresh()

    def _models_changed(self) -> None:
        self._answering.models_changed()
        self._resume()

    def _resume(self) -> None:
        """After a failure, indexing waits for the user to do something, so that it cannot spin."""
        if self._halted:
            self._halted, self._books = False, None
        self._refresh()

    def _refresh(self) -> None:
        self._refresh_waits = False
        if (folders := tuple(self._watching.folders())) != self._folders:
            self._folders = folders
            self._notify(FoldersChanged(folders))
        books = tuple(self._library.books())
        if books != self._books:
            self._books = books
            self._notify(BooksChanged(books))
            # This also loads the models ahead of the first question, but not beside an import,
            # which needs the cores and, for OCR, the memory.
            importing = any(book.status in ("queued", "reading") for book in books)
            if not (self._halted or importing) and any(book.revision for book in books):
                self._answering.embed()
        if not (self._importer or self._halted) and self._library.catalog.next_job("read"):
            self._importer = self._import(self._importer_ended, None)

    def _unlock(self, book_id: int, password: str) -> None:
        self._unlockers.append(self._import(lambda _crashed: None, (book_id, password)))

    def _import(self, on_exit: Callable[[bool], None], unlock: tuple[int, str] | None) -> Worker:
        folder = self._library.folder
        return Worker(self._lane, self._progressed, on_exit, import_books, folder, unlock)

    def _importer_ended(self, crashed: bool) -> None:
        self._importer = None
        self._progressed(Failure("Its process ended unexpectedly.") if crashed else None)

    def _progressed(self, failure: Failure | None) -> None:
        if failure:
            self._halted = True
            advice = "It resumes when you add a book or start Shuwen again."
            self._notify(Problem(f"Indexing has stopped. {failure.message} {advice}"))
        self.refresh()
