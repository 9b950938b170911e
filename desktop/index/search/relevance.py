"""Tells "nothing here" from a hit. Scores cannot: each is relative to its own search."""

from collections.abc import Collection, Sequence

from desktop.index.records import Passage
from desktop.index.search.keywords import KeywordScores
from desktop.index.text.terms import index_terms

_LEADING = 3
_LEAST_COVERAGE = 0.5


def are_weak(matches: KeywordScores, hits: Sequence[Passage], logits: Collection[float]) -> bool:
    """Return whether the reranker rejects all the hits, and they lack the query's rare words."""
    if logits and max(logits) > 0:
        return False
    return _coverage(matches, hits) < _LEAST_COVERAGE if matches.terms or logits else not hits


def _coverage(matches: KeywordScores, hits: Sequence[Passage]) -> float:
    best = 0.0
    for hit in hits[:_LEADING]:
        has = set(index_terms(f"{hit.heading} {hit.text}"))
        held = [set(term.split()) <= has for term in matches.terms]
        best = max(best, float(matches.worth @ held) / (float(matches.worth.sum()) or 1))
    return best
