"""The search tool."""

import math
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from desktop.agent.evidence import trim
from desktop.agent.subjects import in_books_that_know
from desktop.agent.tools.base import Context, Found, ToolMistake
from desktop.agent.trace import Evidence
from desktop.index.results import Candidate, Hit, Mode, Stage, label
from desktop.index.sifting import points_to_pages
from desktop.index.terms import content_words, index_terms, query_terms
from desktop.language import weight
from desktop.timing import Stopwatch

_HITS = 6
_MARGIN = 3.0
"""In the reranker's logits. A small model takes its answer from any passage that it is shown."""
_SURE = 3.0
"""A hit with this logit needs no neighbours."""
_FOCUSED = 4
_NAMED_HEADING = 4.0
_DEPTH = 100
"""How far down to look for passages that are new, or for other books."""


def search_knowledge(
    context: Context,
    query: Annotated[str, Field(min_length=1, max_length=2000, description="One fact to find")],
    mode: Annotated[Mode, Field(description="keyword for exact words; default hybrid")] = "hybrid",
    book: Annotated[str, Field(description="A title, to search only that book")] = "",
) -> Found:
    """Search the user's books. Returns numbered passages."""
    searcher = context.searcher
    # A model cannot know that there are no vectors, so its wish is no mistake.
    mode = "hybrid" if mode == "vector" and not searcher.has_embedder else mode
    try:
        scope = [context.book(book).id] if book else context.scope
    except ToolMistake as error:
        raise ToolMistake(f"{error} Leave out book to search them all.") from error
    whole = context.delivery.unseen or context.delivery.one_a_book
    focused = context.delivery.focused
    without = ("follow names", "variety") if focused else ()
    result = searcher.search(query, mode, _DEPTH if whole else _HITS, scope, without)
    watch = Stopwatch()
    hits = (_focused if focused else _chosen)(context, query, result.hits)
    passages = [hit.passage for hit in hits]
    spans = (
        [(0, len(passage.text)) for passage in passages]
        if whole or focused
        else trim(query, passages)
    )
    evidence: list[Evidence] = []
    candidates = []
    left = context.allowance
    for hit, span in zip(hits, spans, strict=True):
        size = weight(hit.passage.text[slice(*span)])
        dropped = "no room in the prompt" if size > left else ""
        if not dropped:
            left -= size
            pieces = context.ledger.covering(hit.passage, span, context.call)
            evidence += pieces
            if hit.relevance is not None:
                context.ledger.relevance |= {piece.id: hit.relevance for piece in pieces}
            dropped = "" if any(piece.call == context.call for piece in pieces) else "seen before"
        candidates.append(
            Candidate(hit.passage.id, round(hit.score, 3), label(hit.passage), dropped)
        )
    kept = sum(not candidate.dropped for candidate in candidates)
    trimmed = Stage("sentences", kept, watch.ms, "", tuple(candidates))
    return Found(tuple(evidence), (*result.stages, trimmed), weak=result.weak)


def _focused(context: Context, query: str, hits: tuple[Hit, ...]) -> list[Hit]:
    """In running text, the answer is more often next to the best hit than in the third best."""
    asked = set(content_words(query))

    def is_named(hit: Hit) -> bool:
        heading = set(content_words(hit.passage.section.partition("(")[0]))
        return bool(heading) and heading <= asked

    def worth(hit: Hit) -> float:
        return (
            -math.inf if hit.relevance is None else hit.relevance + _NAMED_HEADING * is_named(hit)
        )

    near = in_books_that_know(context.searcher, query, hits)
    best = max(map(worth, near), default=0)
    if best > 0:
        near = sorted((h for h in near if worth(h) > best - _MARGIN), key=worth, reverse=True)
    if not near:
        return []
    after = _next_to(context, near[0], 1) if best <= _SURE else []
    # An entry opens with who someone was, and goes on with "he".
    before = _next_to(context, near[0], -1) if best <= _SURE or is_named(near[0]) else []
    chosen: dict[int, Hit] = {}
    for hit in [near[0], *after, *near[1:2], *before, *near[2:]]:
        chosen.setdefault(hit.passage.id, hit)
    return [*chosen.values()][:_FOCUSED]


def _next_to(context: Context, hit: Hit, step: int) -> list[Hit]:
    passage = context.searcher.content.next_to(hit.passage, step)
    return [Hit(passage, hit.score)] if passage else []


def _one_a_book(context: Context, query: str, hits: Sequence[Hit]) -> list[Hit]:
    """One book can fill a search. So the others are searched again, for the query's own words."""
    wanted = set(query_terms(query))
    scope = [book.id for book in context.books()] if context.scope is None else context.scope
    by_book: dict[int, Hit] = {}
    while len(by_book) < context.delivery.one_a_book:
        before = len(by_book)
        for hit in sorted(hits, key=lambda hit: points_to_pages(hit.passage)):
            by_book.setdefault(hit.passage.book.id, hit)
        if len(by_book) == before:
            break
        others = [book for book in scope if book not in by_book]
        found = context.searcher.search(query, "keyword", _DEPTH, others).hits
        hits = [hit for hit in found if wanted <= set(index_terms(hit.passage.text))]
    return [*by_book.values()][: context.delivery.one_a_book]


def _chosen(context: Context, query: str, hits: tuple[Hit, ...]) -> list[Hit]:
    delivery = context.delivery
    if delivery.one_a_book:
        return _one_a_book(context, query, hits)
    if delivery.unseen:
        new = [h for h in hits if not context.ledger.seen(h.passage, (0, len(h.passage.text)))]
        return new[: delivery.unseen]
    return list(hits)
