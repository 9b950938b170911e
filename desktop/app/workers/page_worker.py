"""Renders the pages of PDFs in a process of their own, which a damaged file may crash."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from desktop.app.library.library import Library
from desktop.app.system.processes import Pipe
from desktop.app.workers.background import TaskQueue, Worker
from desktop.app.workers.notices import Notice, PageDrawn
from desktop.app.workers.tasks import reported
from desktop.errors import ShuwenError
from desktop.phrases import Phrase


@dataclass(frozen=True)
class PageWanted:
    book_id: int
    file: Path
    number: int
    width: int
    text: str
    start: int


class PageWorker:
    def __init__(
        self, library: Library, queue: TaskQueue, notify: Callable[[Notice], None]
    ) -> None:
        self._library = library
        self._queue = queue
        self._notify = notify
        self._worker: Worker | None = None
        self._ticket = 0

    def render(self, ticket: int, wanted: PageWanted) -> None:
        self._worker = self._worker or Worker(
            self._queue, self._notify, self._ended, _serve, self._library.folder
        )
        self._ticket = ticket
        self._worker.send((ticket, wanted))

    def close(self) -> None:
        """Lets go of the file, which Windows cannot move or delete while it is open."""
        if self._worker:
            self._worker.dismiss()
        self._worker = None

    def _ended(self, _crashed: bool) -> None:
        self._worker = None
        self._notify(PageDrawn(self._ticket, error=Phrase("page_damaged")))


def _serve(pipe: Pipe, folder: Path) -> None:
    from desktop.app.library.importer import checkpoint_folder
    from desktop.formats.pdf.picture import Pages

    library = Library(folder)
    opened: dict[Path, Pages] = {}

    def draw(ticket: int, wanted: PageWanted) -> None:
        with reported(lambda failure: pipe.send(PageDrawn(ticket, error=failure.message))):
            if wanted.file not in opened:
                while opened:
                    opened.popitem()[1].close()
                if not wanted.file.is_file():
                    raise ShuwenError("file_missing")
                origin = library.catalog.origin(wanted.book_id)
                opened[wanted.file] = Pages(wanted.file, checkpoint_folder(library, origin))
            pages = opened[wanted.file]
            picture = pages.picture(wanted.number, wanted.width, wanted.text, wanted.start)
            pipe.send(PageDrawn(ticket, picture))

    while True:
        request = pipe.recv()
        if not pipe.poll():  # Otherwise the user has turned the page again.
            draw(*request)
