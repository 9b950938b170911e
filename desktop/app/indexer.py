"""Works through the job table: every waiting book is read before any is embedded."""

import time
from collections.abc import Callable
from contextlib import closing

from desktop.app import locks
from desktop.app.library import Library
from desktop.app.machine import require_processor
from desktop.app.models import EMBEDDER_KEY, embedder_for
from desktop.app.parser import Parser
from desktop.errors import ShuwenError
from desktop.formats import FormatError, ReadOptions
from desktop.index.embedding import embed_book
from desktop.index.vectors import VectorStore, delete_vectors
from desktop.inference.encoders import Embedder, LocalEmbedder
from desktop.inference.store import InstalledModel, ModelStore

_POLL_SECONDS = 0.3
_REPORT_SECONDS = 0.3


class Indexer:
    def __init__(
        self,
        library: Library,
        store: ModelStore,
        on_change: Callable[[], None] = lambda: None,
        parser: Parser | None = None,
        load_embedder: Callable[[InstalledModel], Embedder] = LocalEmbedder,
    ) -> None:
        self._library = library
        self._catalog = library.catalog
        self._store = store
        self._on_change = on_change
        self._parser = parser or Parser()
        self._load_embedder = load_embedder
        self._embedder: Embedder | None = None

    def run(self, vectors: bool = True) -> None:
        """Return when nothing is pending that can be done, by this process or by another."""
        while self._pending(vectors):
            with locks.indexing_lease(self._library.folder) as held:
                if held:
                    self._read_waiting()
                    if vectors:
                        self._embed_waiting()
            if not held:
                self._on_change()
                time.sleep(_POLL_SECONDS)

    def unlock(self, book_id: int, password: str) -> None:
        """Read a book that needs a password. It cannot wait in the table: nothing stores it."""
        with closing(self._parser):
            self._read(book_id, password)

    def forget_vectors(self) -> None:
        """Drop every vector, to be made again by the active embedder. Keywords go on working."""
        library = self._library
        with locks.indexing_lease(library.folder) as held:
            if not held:
                raise ShuwenError("Another Shuwen is indexing this library. Try when it is done.")
            with library.db.writing():
                self._catalog.queue_embedding()
                library.db.set_meta(EMBEDDER_KEY, "")
            delete_vectors(library.folder)

    def _pending(self, vectors: bool) -> bool:
        if self._catalog.next_job("read"):
            return True
        can_embed = vectors and embedder_for(self._library, self._store)
        return bool(can_embed and self._catalog.next_job("embed"))

    def _read_waiting(self) -> None:
        with closing(self._parser):
            while book_id := self._catalog.next_job("read"):
                self._read(book_id, None)

    def _read(self, book_id: int, password: str | None) -> None:
        library, catalog = self._library, self._catalog
        origin = catalog.origin(book_id)
        path = library.folder / origin.stored if origin.stored else origin.source
        reported = 0.0

        def report(done: float) -> None:
            nonlocal reported
            if time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                catalog.report(book_id, "read", done)
                self._on_change()

        report(0)
        try:
            options = ReadOptions(encoding=origin.encoding, password=password)
            parsed = self._parser.parse(path, options, report)
        except FormatError as error:
            with library.db.writing():
                if catalog.origin(book_id) == origin:
                    catalog.fail(book_id, error.cause, str(error))
        else:
            with library.db.writing():
                # If the file was replaced meanwhile, its job stays and it is read again.
                if catalog.origin(book_id) == origin:
                    library.content.replace(book_id, parsed.document, parsed.chunks)
                    catalog.queue(book_id, "embed")
        self._on_change()

    def _embed_waiting(self) -> None:
        library, catalog = self._library, self._catalog
        model = embedder_for(library, self._store)
        if model is None or not catalog.next_job("embed"):
            return
        if self._embedder is None or self._embedder.name != model.spec.name:
            require_processor()
            self._embedder = self._load_embedder(model)
        library.db.set_meta(EMBEDDER_KEY, model.spec.name)
        vectors = VectorStore(library.folder, model.spec.name)
        while book_id := catalog.next_job("embed"):
            passages = library.content.passage_ids(book_id)
            for done in embed_book(
                book_id, library.content, vectors, self._embedder, self._give_way
            ):
                catalog.report(book_id, "embed", done)
                self._on_change()
            with library.db.writing():
                unchanged = library.content.passage_ids(book_id) == passages
                if unchanged and len(vectors.ids(book_id)) == len(passages):
                    catalog.finish(book_id, "embed")
            self._on_change()
        vectors.compact()

    def _give_way(self) -> None:
        locks.wait_for_answers(self._library.folder)
        self._read_waiting()
