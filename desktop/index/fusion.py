"""Merges the keyword and vector lists by score."""

from collections.abc import Collection, Mapping

from desktop.index.records import Passage
from desktop.index.results import Hit

# Chosen on 56 questions about five books, where nearby values scored within two points of these.
_KEYWORD_SHARE = 0.7
_NEIGHBOUR_SHARES = {-2: 0.1, -1: 0.2, 1: 0.2, 2: 0.1}
_NAMED_BOOK_FACTOR = 2


def scaled(scores: Mapping[int, float]) -> dict[int, float]:
    """Scores stretched to run from 0 to 1, so that no model's own scale matters."""
    low, high = min(scores.values(), default=0), max(scores.values(), default=0)
    return {key: (score - low) / (high - low) if high > low else 1 for key, score in scores.items()}


def fuse(
    passages: Mapping[int, Passage],
    by_keyword: Mapping[int, float],
    by_vector: Mapping[int, float],
    language: str,
    named_books: Collection[int],
) -> list[Hit]:
    """The passages, best first. Scores are used, since rank fusion loses to its better list."""
    best_keyword = max(by_keyword.values(), default=0) or 1
    vector = scaled(by_vector)
    own = {}
    for id_, passage in passages.items():
        keyword, meaning = by_keyword.get(id_, 0) / best_keyword, vector.get(id_, 0)
        own[id_] = _KEYWORD_SHARE * keyword + (1 - _KEYWORD_SHARE) * meaning
        # A book that one of the indexes cannot see is judged by the other alone.
        if passage.book.status != "ready" or not by_vector:
            own[id_] = max(own[id_], keyword)
        if (passage.book.language == "zh") != (language == "zh") or not by_keyword:
            own[id_] = max(own[id_], meaning)
    hits = []
    for id_, passage in passages.items():
        around = sum(
            share * own[id_ + step]
            for step, share in _NEIGHBOUR_SHARES.items()
            if _same_section(passages.get(id_ + step), passage)
        )
        factor = _NAMED_BOOK_FACTOR if passage.book.id in named_books else 1
        hits.append(Hit(passage, factor * (own[id_] + around)))
    return sorted(hits, key=lambda hit: -hit.score)


def _same_section(other: Passage | None, passage: Passage) -> bool:
    return other is not None and (other.book.id, other.section) == (
        passage.book.id,
        passage.section,
    )
