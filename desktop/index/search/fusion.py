"""Merges keyword and vector scores. Rank fusion is often worse than the better of its lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop.index.records import Book
from desktop.index.search.keywords import KeywordScores
from desktop.index.search.layout import Layout, Places, Scores, best

_VECTOR_SHARE = 0.3
_NEARBY_VECTORS = {1: 0.3, 2: 0.15}
_NAMED_BOOK_FACTOR = 2
_REACH = 2
"""The neighbours of a candidate are candidates too, this far on either side."""


@dataclass(frozen=True)
class BookWeights:
    factor: Scores
    """0 for a book outside the scope."""
    lacks_vectors: NDArray[np.bool_]
    other_language: NDArray[np.bool_]

    @classmethod
    def of(
        cls, layout: Layout, books: Sequence[Book], named: set[int], language: str
    ) -> "BookWeights":
        factor = layout.among([book.id for book in books]).astype(np.float32)
        factor[layout.among(named)] *= _NAMED_BOOK_FACTOR
        return cls(
            factor,
            layout.among([book.id for book in books if book.status != "ready"]),
            layout.among([b.id for b in books if (b.language == "zh") != (language == "zh")]),
        )


@dataclass(frozen=True)
class Fused:
    places: Places
    scores: Scores
    keyword_scale: float
    """The BM25 score that counted as 1."""


def stretched(layout: Layout, cosines: Mapping[int, float]) -> Scores:
    """Cosines stretched to run from just over 0 to 1, so that no model's own scale matters."""
    scores = np.zeros(len(layout), np.float32)
    places, known = layout.places(np.array(list(cosines), np.int64))
    if len(places):
        values = np.array(list(cosines.values()))[known]
        scores[places] = (values - values.min() + 1e-6) / (np.ptp(values) + 1e-6)
    return scores


def fuse(
    layout: Layout,
    book_weights: BookWeights,
    matches: KeywordScores,
    keyword: Scores,
    vector: Scores,
    pool: int,
    context: bool,
) -> Fused:
    """Only a passage that one of the indexes found can be a hit; its context adds to its score."""
    leaders = np.concatenate([best(keyword, pool), np.flatnonzero(vector)])
    near = leaders[:, None] + np.arange(-_REACH, _REACH + 1)
    places = np.unique(near.clip(0, len(layout) - 1))
    places = places[(keyword[places] > 0) | (vector[places] > 0)]
    book = layout.book[places]
    words, meaning = matches.at(places, context), vector[places]
    if context:
        around, shares = layout.around(places, _NEARBY_VECTORS)
        # Among entries, this would only favour the longer ones.
        meaning = meaning + (vector[around] * shares).sum(1) * ~layout.is_entry(places)
    scale = float(words.max(initial=0)) or 1
    words, meaning = words / scale, meaning / (meaning.max(initial=0) or 1)
    scores = (1 - _VECTOR_SHARE) * words + _VECTOR_SHARE * meaning
    # A book that one of the indexes cannot see is judged by the other alone.
    scores = np.maximum(scores, words * book_weights.lacks_vectors[book])
    # While the book that the words point to lacks vectors, the nearest of the others mean little.
    is_blind = words.any() and book_weights.lacks_vectors[book[words.argmax()]]
    by_vector_alone = (book_weights.other_language[book] & (not is_blind)) | (not words.any())
    scores = np.maximum(scores, meaning * by_vector_alone) * book_weights.factor[book]
    order = best(scores.astype(np.float32), pool)
    return Fused(places[order], (scores[order] / scores.max(initial=1e-9)), scale)
