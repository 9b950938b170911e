"""The one search pipeline: keywords and vectors, fused, then reranked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from desktop.errors import ShuwenError
from desktop.index.catalog import Catalog
from desktop.index.content import Content
from desktop.index.database import Database
from desktop.index.embedding import passage_text
from desktop.index.fusion import fuse, scaled
from desktop.index.keywords import search_keywords
from desktop.index.mentions import named_books
from desktop.index.records import Passage
from desktop.index.results import Candidate, Hit, Mode, SearchResult, Stage
from desktop.index.terms import content_words, query_terms
from desktop.index.vectors import VectorStore, VectorStoreError
from desktop.inference.encoders import Embedder, Reranker
from desktop.language import question_language
from desktop.timing import Stopwatch

_POOL = 200
"""Candidates taken from each of the two indexes."""
_RERANKED = 12
_RERANKER_SHARE = 0.6
_TRACED = 5


class Searcher:
    def __init__(
        self, db: Database, embedder: Embedder | None = None, reranker: Reranker | None = None
    ) -> None:
        self.catalog = Catalog(db)
        self.content = Content(db)
        self.has_embedder = embedder is not None
        self._db = db
        self._embedder = embedder
        self._reranker = reranker
        self._vectors = VectorStore(db.folder, embedder.name if embedder else "")

    def warm(self) -> None:
        """Load the dictionaries and open the stores, which takes seconds the first time."""
        languages = {book.language for book in self.catalog.books()}
        self.search("书问" if "zh" in languages else "Shuwen", top=1)

    def search(
        self, query: str, mode: Mode = "hybrid", top: int = 5, books: Sequence[int] | None = None
    ) -> SearchResult:
        watch = Stopwatch()
        in_scope = [book for book in self.catalog.books() if books is None or book.id in books]
        whole_index = books is None and not self.catalog.removed()
        scope = None if whole_index else [book.id for book in in_scope]
        named, rest = named_books(query, in_scope)
        stages = []
        if named:
            titles = ", ".join(book.title for book in in_scope if book.id in named)
            stages.append(Stage("named book", len(named), watch.ms, titles))
        words = rest if content_words(rest) else query
        pool = max(_POOL, 2 * top)
        lists: dict[str, dict[int, float]] = {"keyword": {}, "vector": {}}
        for name in lists if mode == "hybrid" else [mode]:
            lap = Stopwatch()
            lists[name], note = (
                self._by_keyword(words, scope, pool)
                if name == "keyword"
                else self._by_vector(words, scope, pool, required=mode == "vector")
            )
            best = tuple(Candidate(*item) for item in list(lists[name].items())[:_TRACED])
            stages.append(Stage(name, len(lists[name]), lap.ms, note, best))

        lap = Stopwatch()
        passages = self.content.passages({*lists["keyword"], *lists["vector"]})
        hits = fuse(passages, lists["keyword"], lists["vector"], question_language(query), named)
        stages.append(Stage("fusion", len(hits), lap.ms, "", _candidates(hits[:_TRACED])))
        if mode == "hybrid":
            hits, stage = self._rerank(query, hits, top)
            stages.append(stage)
        labelled = tuple(_labelled(stage, passages) for stage in stages)
        return SearchResult(tuple(hits[:top]), labelled, watch.ms)

    def _by_keyword(
        self, query: str, scope: Sequence[int] | None, pool: int
    ) -> tuple[dict[int, float], str]:
        terms = query_terms(query)
        return search_keywords(self._db, terms, scope, pool), " ".join(terms)

    def _by_vector(
        self, query: str, scope: Sequence[int] | None, pool: int, required: bool
    ) -> tuple[dict[int, float], str]:
        if self._embedder is None:
            if required:
                raise ShuwenError("Vector search needs an embedding model, and none is installed.")
            return {}, "skipped: no embedding model"
        try:
            found = self._vectors.nearest(self._embedder.embed_query(query), scope, pool)
        except VectorStoreError as error:
            if required:
                raise
            return {}, f"skipped: {error}"
        return found, self._embedder.name if found else "no vectors yet"

    def _rerank(self, query: str, hits: list[Hit], top: int) -> tuple[list[Hit], Stage]:
        """Reorder, among their own places, the leading hits that the reranker can read."""
        watch = Stopwatch()
        reranker = self._reranker
        if reranker is None:
            return hits, Stage("rerank", 0, 0, "skipped: no rerank model")
        places = [
            place
            for place, hit in enumerate(hits[:_RERANKED])
            if reranker.reads(hit.passage.book.language)
            and reranker.reads(question_language(query))
        ]
        if not places:
            return hits, Stage("rerank", 0, 0, "skipped: no passage in the model's languages")
        logits = reranker.score(query, [passage_text(hits[place].passage) for place in places])
        relevance = dict(zip(places, logits, strict=True))
        by_model = scaled(relevance)
        by_fusion = scaled({place: hits[place].score for place in places})
        order = sorted(
            places,
            key=lambda at: -_RERANKER_SHARE * by_model[at] - (1 - _RERANKER_SHARE) * by_fusion[at],
        )
        result = list(hits)
        for place, source in zip(places, order, strict=True):
            result[place] = Hit(hits[source].passage, hits[place].score, relevance[source])
        candidates = tuple(
            Candidate(
                hits[source].passage.id,
                relevance[source],
                dropped="" if place < top else f"below the top {top}",
            )
            for place, source in zip(places, order, strict=True)
        )
        return result, Stage("rerank", len(places), watch.ms, reranker.name, candidates)


def label(passage: Passage) -> str:
    """A passage in one line of the trace."""
    return f"{passage.book.title[:24]}: {' '.join(passage.text[:70].split())}…"


def _candidates(hits: Sequence[Hit]) -> tuple[Candidate, ...]:
    return tuple(Candidate(hit.passage.id, hit.score) for hit in hits)


def _labelled(stage: Stage, passages: Mapping[int, Passage]) -> Stage:
    candidates = tuple(
        replace(c, score=round(c.score, 3), label=label(passages[c.passage]))
        for c in stage.candidates
        if c.passage in passages
    )
    return replace(stage, candidates=candidates)
