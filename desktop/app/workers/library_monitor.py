"""Keeps the window's picture of the library current, and its pending jobs under way."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from desktop.app.library.library import Library
from desktop.app.library.watching import Watching
from desktop.app.system import machine
from desktop.app.system.settings import Settings
from desktop.app.workers.background import TaskQueue, Worker
from desktop.app.workers.notices import BooksChanged, FoldersChanged, NotesChanged, Notice, Problem
from desktop.app.workers.tasks import Failure, import_books
from desktop.app.workers.time_estimates import TimeEstimator
from desktop.phrases import Phrase

_REST_SECONDS = 0.2
_REST_FACTOR = 8
"""Listing thousands of books holds the interpreter, so it gets a ninth of the time at most."""


class LibraryMonitor:
    """Its methods run on one queue, except `request`."""

    def __init__(
        self,
        library: Library,
        queue: TaskQueue,
        notify: Callable[[Notice], None],
        embed: Callable[[], None],
    ) -> None:
        self._library = library
        self._queue = queue
        self._notify = notify
        self._embed = embed
        self._estimator = TimeEstimator()
        self._shown: BooksChanged | None = None
        self._folders: tuple[Path, ...] | None = None
        self._notes: object = None
        self._version: object = None
        self._rested_at = 0.0
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()
        self._importer: Worker | None = None
        self._unlockers: list[Worker] = []
        self._halted = False

    def request(self) -> None:
        """Look at the library soon. Many requests make one look."""
        with self._lock:
            if self._timer is None:
                rest = max(0, self._rested_at - time.monotonic())
                self._timer = threading.Timer(rest, self._queue.run, [self._look])
                self._timer.daemon = True
                self._timer.start()

    def resume(self) -> None:
        """After a failure, indexing waits for the user to do something, so that it cannot spin."""
        self._halted, self._shown, self._version = False, None, None
        self.refresh()

    def refresh(self) -> None:
        library, began = self._library, time.monotonic()
        # The first counts what other connections wrote, the second what this one did.
        version = [
            library.db.value(sql) for sql in ("PRAGMA data_version", "SELECT total_changes()")
        ]
        on_battery = machine.on_battery() and not Settings.load().embed_on_battery
        if (version, on_battery) != self._version:
            self._version = version, on_battery
            self._show_notes()
            self._show_folders()
            self._show_books(on_battery)
        if not (self._importer or self._halted) and library.pending.next_job("read"):
            self._importer = self._import(self._importer_ended, None)
        now = time.monotonic()
        self._rested_at = now + min(2, max(_REST_SECONDS, _REST_FACTOR * (now - began)))

    def unlock(self, book_id: int, password: str) -> None:
        self._unlockers.append(self._import(lambda _crashed: None, (book_id, password)))

    def progressed(self, failure: Failure | None) -> None:
        if failure:
            self._halted = True
            self._notify(Problem(Phrase("indexing_stopped", fault=failure.message)))
        self.request()

    def close(self) -> None:
        for worker in filter(None, (self._importer, *self._unlockers)):
            worker.dismiss()

    def _look(self) -> None:
        with self._lock:
            self._timer = None
        self.refresh()

    def _show_notes(self) -> None:
        if (stamp := self._library.notes.stamp()) != self._notes:
            self._notes = stamp
            self._notify(NotesChanged(self._library.notes.counts()))

    def _show_folders(self) -> None:
        if (folders := tuple(Watching(self._library).folders())) != self._folders:
            self._folders = folders
            self._notify(FoldersChanged(folders))

    def _show_books(self, on_battery: bool) -> None:
        library = self._library
        books = tuple(library.books())
        now = BooksChanged(
            books,
            tuple(library.catalog.removed_books()),
            tuple(library.collections.all()),
            self._estimator.seconds_left(books, time.monotonic()),
            on_battery,
        )
        if now == self._shown:
            return
        self._shown = now
        self._notify(now)
        # This also loads the models ahead of the first question, but not beside an import, which
        # needs the cores and, for OCR, the memory.
        importing = any(b.status in ("queued", "reading") and not b.paused for b in books)
        if not (self._halted or importing) and any(book.revision for book in books):
            self._embed()

    def _import(self, on_exit: Callable[[bool], None], unlock: tuple[int, str] | None) -> Worker:
        folder = self._library.folder
        return Worker(self._queue, self.progressed, on_exit, import_books, folder, unlock)

    def _importer_ended(self, crashed: bool) -> None:
        self._importer = None
        self.progressed(Failure(Phrase("worker_crashed")) if crashed else None)
