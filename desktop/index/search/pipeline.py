"""One search, stage by stage."""

from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from desktop.index.book.stored_text import Content
from desktop.index.people.query_names import Naming
from desktop.index.records import Book, Passage
from desktop.index.results import Candidate, Mode, ScoredPassage, SearchResult, Stage, label
from desktop.index.search import demotion, expansion, reranking
from desktop.index.search.fusion import BookWeights, fuse, stretched
from desktop.index.search.keywords import KeywordIndex
from desktop.index.search.layout import Scores, best
from desktop.index.search.named_books import named_books
from desktop.index.search.named_sections import named_sections
from desktop.index.search.relevance import are_weak
from desktop.index.search.vectors import EXACT_UP_TO
from desktop.index.text.terms import content_words, weighted_terms
from desktop.inference.encoders.models import Reranker
from desktop.language import question_language
from desktop.phrases import Phrase
from desktop.timing import Stopwatch

Nearest = Callable[[str, Sequence[Book], int, bool], tuple[dict[int, float], str]]
"""From a query, books, a count and whether to be exact, to cosines by passage id and a note."""

_POOL = 200
"""Candidates taken from each of the two indexes."""
_SIFTED = 30
_NAMED_SECTION = 0.3
_BOOKS_WITH_PEOPLE = 3
_TRACED = 5


class Pipeline:
    def __init__(
        self,
        query: str,
        books: Sequence[Book],
        index: KeywordIndex,
        content: Content,
        naming: Naming,
        without: Collection[str],
    ) -> None:
        self._query = self._words = query
        self._language = question_language(query)
        self._books = books
        self._index = index
        self._layout = index.layout
        self._content = content
        self._naming = naming
        self._without = without
        self._named: set[int] = set()
        self._scores: dict[int, float] = {}
        self._logits: dict[int, float] = {}
        self._passages: dict[int, Passage] = {}
        self._stages: list[Stage] = []
        self._lap = Stopwatch()
        if "named book" not in without:
            self._notice_books()
        self._book_weights = BookWeights.of(self._layout, books, self._named, self._language)
        # Without the keyword stage, these stay as they are.
        self._matches = index.match({}, exact=True)
        self._keyword_scale = 1.0

    def run(
        self, mode: Mode, top: int, nearest: Nearest, reranker: Reranker | None, thorough: bool
    ) -> SearchResult:
        """Its time is left for the caller to fill in."""
        pool = max(_POOL, 2 * top)
        off = {*self._without, *{"keyword": ["vector"], "vector": ["keyword"]}.get(mode, [])}
        nothing = np.zeros(len(self._layout), np.float32)
        with ThreadPoolExecutor(1) as other_thread:
            if "vector" not in off:
                cosines = other_thread.submit(self._nearest, nearest, pool, mode)
            keyword = nothing if "keyword" in off else self._by_keyword(top)
            if "other names" not in off:
                keyword = self._by_other_names(keyword)
            vector = nothing if "vector" in off else self._by_vector(cosines)
        self._fuse(keyword, vector, pool, context="context" not in off and mode != "vector")
        stages: dict[str, Callable[[], None]] = {
            "named section": self._notice_sections,
            "sift": self._sift,
            "rerank": lambda: self._rerank(reranker, top, thorough),
            "follow names": self._follow,
            "variety": self._vary,
        }
        for name, stage in stages.items():
            # The other modes return what their index found, and nothing else.
            if self._scores and name not in off and (mode == "hybrid" or name == "sift"):
                stage()
        hits = tuple(
            ScoredPassage(passage, self._scores[place])
            for place, passage in self._leaders(top).items()
        )
        weak = are_weak(self._matches, [hit.passage for hit in hits], self._logits.values())
        return SearchResult(hits, self._labelled(), 0, weak)

    def _notice_books(self) -> None:
        self._named, rest = named_books(self._query, self._books)
        if self._named:
            self._words = rest if content_words(rest) else self._query
            titles = ", ".join(book.title for book in self._books if book.id in self._named)
            self._record("named book", len(self._named), titles)

    def _by_keyword(self, top: int) -> Scores:
        weights = weighted_terms(self._words)
        factor = self._book_weights.factor
        for exact in (self._is_small(self._books), True):
            self._matches = self._index.match(weights, exact)
            scores = self._matches.plain() * np.repeat(factor, self._layout.book_sizes)
            count = int(np.count_nonzero(scores > 0))
            if count >= top or not self._matches.skipped:
                break
        note = " ".join(self._matches.terms)
        if self._matches.skipped:
            note += f"; too common: {' '.join(self._matches.skipped)}"
        self._record("keyword", count, note, {at: scores[at] for at in best(scores, _TRACED)})
        return scores

    def _by_other_names(self, keyword: Scores) -> Scores:
        """Only the books of the leading hits are looked at, which bounds its time."""
        layout, books = self._layout, {book.id: book for book in self._books}
        leading = dict.fromkeys(layout.book[best(keyword, _SIFTED)].tolist())
        names: list[str] = []
        for at in [*leading][:_BOOKS_WITH_PEOPLE]:
            passages, others = self._naming.others(self._words, books[layout.book_ids[at]])
            self._matches = self._matches.widened(passages) if others else self._matches
            names += others
        if not names:
            return keyword
        scores = self._matches.plain() * np.repeat(self._book_weights.factor, layout.book_sizes)
        leaders = {at: scores[at] for at in best(scores, _TRACED)}
        self._record("other names", int(np.count_nonzero(scores)), ", ".join(names), leaders)
        return scores

    def _nearest(self, nearest: Nearest, pool: int, mode: Mode) -> tuple[dict[int, float], str]:
        # In a large library, the nearest vectors of all would seldom be in the named book.
        named = [book for book in self._books if book.id in self._named and mode == "hybrid"]
        books = named or self._books
        return nearest(self._words, books, pool, self._is_small(books))

    def _by_vector(self, search: Future[tuple[dict[int, float], str]]) -> Scores:
        """It has run beside the keyword stage, so its time is what it took longer."""
        cosines, note = search.result()
        places, known = self._layout.places(np.array(list(cosines)[:_TRACED], np.int64))
        leading = np.array(list(cosines.values())[:_TRACED])[known]
        scores = stretched(self._layout, cosines)
        self._record("vector", len(cosines), note, dict(zip(places, leading, strict=True)))
        return scores

    def _fuse(self, keyword: Scores, vector: Scores, pool: int, context: bool) -> None:
        fused = fuse(
            self._layout, self._book_weights, self._matches, keyword, vector, pool, context
        )
        self._keyword_scale = fused.keyword_scale
        self._scores = dict(zip(fused.places.tolist(), fused.scores.tolist(), strict=True))
        self._record("fusion", len(self._scores), "", self._scores)

    def _notice_sections(self) -> None:
        layout, raised = self._layout, {}
        for place, sureness in named_sections(layout, self._words).items():
            if self._book_weights.factor[layout.book[place]] and layout.is_entry(np.array(place)):
                raised[place] = self._scores.get(place, 0) + _NAMED_SECTION * sureness
        if raised:
            self._scores |= raised
            self._record("named section", len(raised), "", raised)

    def _sift(self) -> None:
        leaders = self._leaders(_SIFTED)
        reasons = demotion.redundant(self._layout, list(leaders.values()), self._index.db)
        lowered = {place: why for place, why in zip(leaders, reasons, strict=True) if why}
        for place in lowered:
            self._scores[place] *= demotion.DEMOTED
        scores = {place: self._scores[place] for place in lowered}
        self._record("sift", len(leaders) - len(lowered), "", scores, lowered)

    def _rerank(self, reranker: Reranker | None, top: int, thorough: bool) -> None:
        if reranker is None:
            self._record("rerank", 0, Phrase("skipped", why=Phrase("no_reranker")))
            return
        depth = reranking.THOROUGH_DEPTH if thorough else reranking.QUICK_DEPTH
        readable = {
            place: passage
            for place, passage in self._leaders(depth).items()
            if reranker.reads(passage.book.language) and reranker.reads(self._language)
        }
        if not readable:
            self._record("rerank", 0, Phrase("skipped", why=Phrase("no_readable_passage")))
            return
        read = reranking.read_all if thorough else reranking.read_some
        self._logits = read(reranker, self._query, readable)
        self._scores = reranking.blended(self._scores, self._logits)
        dropped = dict.fromkeys(self._order()[top:], Phrase("below_top", top=top))
        self._record("rerank", len(self._logits), reranker.name, self._logits, dropped, limit=None)

    def _follow(self) -> None:
        sources = [
            (place, passage, self._scores[place])
            for place, passage in self._leaders(expansion.SOURCES).items()
        ]
        found = expansion.follow(
            self._index, self._book_weights, self._matches, self._keyword_scale, sources
        )
        raised = {at: score for at, score in found.items() if score > self._scores.get(at, 0)}
        self._scores |= raised
        self._record("follow names", len(raised), "", raised)

    def _vary(self) -> None:
        before, self._scores = self._scores, demotion.varied(self._layout, self._scores)
        if lowered := {at: score for at, score in self._scores.items() if score < before[at]}:
            why = dict.fromkeys(lowered, Phrase("section_has_better"))
            self._record("variety", len(before) - len(lowered), "", lowered, why)

    def _is_small(self, books: Sequence[Book]) -> bool:
        sizes = self._layout.book_sizes[self._layout.among([book.id for book in books])]
        return len(books) == 1 or sizes.sum() <= EXACT_UP_TO

    def _order(self) -> list[int]:
        return sorted(self._scores, key=lambda place: -self._scores[place])

    def _leaders(self, count: int) -> dict[int, Passage]:
        return self._load(self._order()[:count])

    def _load(self, places: Sequence[int]) -> dict[int, Passage]:
        """A passage whose book has just been removed or replaced is left out."""
        ids = {int(self._layout.ids[at]): at for at in places if at not in self._passages}
        if ids:
            self._passages |= {ids[id_]: p for id_, p in self._content.passages(ids).items()}
        return {place: self._passages[place] for place in places if place in self._passages}

    def _record(
        self,
        name: str,
        count: int,
        note: str = "",
        scores: Mapping[int, float] | None = None,
        dropped: Mapping[int, str] | None = None,
        limit: int | None = _TRACED,
    ) -> None:
        """Until the end, a candidate's `passage` is its place."""
        leading = sorted((scores or {}).items(), key=lambda item: -item[1])[:limit]
        candidates = tuple(
            Candidate(int(at), round(float(score), 3), dropped=(dropped or {}).get(at, ""))
            for at, score in leading
        )
        self._stages.append(Stage(name, count, self._lap.ms, note, candidates))
        self._lap = Stopwatch()

    def _labelled(self) -> tuple[Stage, ...]:
        passages = self._load([c.passage for stage in self._stages for c in stage.candidates])
        return tuple(
            replace(
                stage,
                candidates=tuple(
                    replace(c, passage=passages[c.passage].id, label=label(passages[c.passage]))
                    for c in stage.candidates
                    if c.passage in passages
                ),
            )
            for stage in self._stages
        )
