"""Searches a library. The stages are in `pipeline`."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

from desktop.errors import ShuwenError
from desktop.index.book.stored_text import Content
from desktop.index.people.query_names import Naming
from desktop.index.records import Book
from desktop.index.results import Mode, SearchResult
from desktop.index.search.embedding import passage_text
from desktop.index.search.keywords import KeywordIndex
from desktop.index.search.layout import Layouts
from desktop.index.search.pipeline import Pipeline
from desktop.index.search.vectors import VectorStore, VectorStoreError
from desktop.index.store.catalog import Catalog
from desktop.index.store.database import Database
from desktop.index.store.limit import Limit
from desktop.inference.encoders.models import Embedder, Reranker
from desktop.phrases import Phrase
from desktop.timing import Stopwatch


class Searcher:
    def __init__(
        self, db: Database, embedder: Embedder | None = None, reranker: Reranker | None = None
    ) -> None:
        self.db = db
        self.catalog = Catalog(db)
        self.content = Content(db)
        self._embedder = embedder
        self.reranker = reranker
        self._vectors = VectorStore(db.folder, embedder.name if embedder else "")
        self._layouts = Layouts(db)
        self._naming = Naming(db)
        self._index: KeywordIndex | None = None

    @contextmanager
    def limited(self, limit: Limit | None) -> Iterator["Searcher"]:
        if limit is None:
            yield self
            return
        with closing(self.db.limited(limit)) as db:
            yield Searcher(db, self._embedder, self.reranker)

    def warm(self) -> None:
        """Load the dictionaries and open the stores, which takes seconds the first time."""
        languages = {book.language for book in self.catalog.books()}
        self.search("书问" if "zh" in languages else "Shuwen", top=1, without=["rerank"])

    def search(
        self,
        query: str,
        mode: Mode = "hybrid",
        top: int = 5,
        books: Sequence[int] | None = None,
        without: Collection[str] = (),
        thorough: bool = False,
    ) -> SearchResult:
        """`without` names stages to switch off, from `OPTIONAL_STAGES`.

        A `thorough` search takes seconds, and its result does not depend on the machine's speed.
        """
        watch = Stopwatch()
        if mode == "vector" and self._embedder is None:
            raise ShuwenError("vectors_need_embedder")
        with self.db.snapshot():
            everything = self.catalog.books()
            index = self._current_index(everything)
            in_scope = [book for book in everything if books is None or book.id in books]
            if not index.layout.among([book.id for book in in_scope]).any():
                return SearchResult((), (), watch.ms, weak=True)
            stored = len(everything) + len(self.catalog.removed())
            nearest = partial(self._nearest, stored=stored, required=mode == "vector")
            pipeline = Pipeline(query, in_scope, index, self.content, self._naming, without)
            result = pipeline.run(mode, top, nearest, self.reranker, thorough)
            return replace(result, ms=watch.ms)

    def _current_index(self, everything: Sequence[Book]) -> KeywordIndex:
        layout, index = self._layouts.current(everything), self._index
        if index is None or index.layout is not layout:
            index = self._index = KeywordIndex(self.db, layout)
        return index

    def _nearest(
        self,
        query: str,
        books: Sequence[Book],
        count: int,
        exact: bool,
        stored: int,
        required: bool,
    ) -> tuple[dict[int, float], str]:
        if self._embedder is None:
            return {}, Phrase("skipped", why=Phrase("no_embedder"))
        limit, wanted = self.db.limit, count
        scope = None if len(books) == stored and not limit else [book.id for book in books]
        if limit:  # The vector store knows no limit, and the nearest may all lie beyond it.
            count = self.db.value(
                "SELECT count(*) FROM main.passages WHERE book_id = ?", scope or ()
            )
        try:
            vector = self._embedder.embed_query(query)
            found = self._vectors.nearest(vector, scope, count, exact)
        except VectorStoreError as error:
            if required:
                raise
            return {}, Phrase("skipped", why=error)
        if limit:
            allowed = self.content.passage_ids(limit.book)
            # The stored vector of a passage that the limit cuts is of its unread words too.
            ends = self.content.passages({*allowed[:1], *allowed[-1:]} & found.keys())
            if texts := [*map(passage_text, ends.values())]:
                cosines = self._embedder.embed_passages(texts) @ vector
                found |= dict(zip(ends, cosines.tolist(), strict=True))
            nearest = sorted(filter(allowed.__contains__, found), key=lambda id_: -found[id_])
            found = {id_: found[id_] for id_ in nearest[:wanted]}
        return found, self._embedder.name if found else Phrase("no_vectors")
