"""Follows the names in the best hits to passages that the query itself could not find."""

from collections.abc import Sequence

import numpy as np

from desktop.index.records import Passage
from desktop.index.search.fusion import BookWeights
from desktop.index.search.keywords import KeywordIndex, KeywordScores
from desktop.index.search.layout import Scores, best
from desktop.index.search.named_sections import named_sections
from desktop.index.text.terms import index_terms, name_terms

SOURCES = 3
_PER_SOURCE = 3
_HEADING_LINK = 0.8
_NAME_LINK = 0.7
_FULL_LINK = 2.5
"""A link is as strong as it can be with this many rare names. One in a heading counts twice."""
_RARE = 150
"""Occurrences. A name that has more leads everywhere."""
_REST_OF_QUERY = 0.75
_WEAKEST = 0.3
_HIGHEST = 0.98
"""A passage never passes the hit that led to it."""
_DECAY = 0.9


def follow(
    index: KeywordIndex,
    book_weights: BookWeights,
    matches: KeywordScores,
    keyword_scale: float,
    sources: Sequence[tuple[int, Passage, float]],
) -> dict[int, float]:
    """Scores by place. Each source is a place, with its passage and its score."""
    layout = index.layout
    found: dict[int, float] = {}
    for place, passage, score in sources:
        links = _links(index, passage.text, matches)
        around, shares = layout.around(np.array([place]), {0: 1, 1: 1, 2: 1})
        for near in around[shares > 0]:
            links.pop(near, None)
        places = np.array([at for at in links if book_weights.factor[layout.book[at]]], np.intp)
        covered = set(index_terms(f"{passage.heading} {passage.text}"))
        rest = matches.at(places, without=covered) / keyword_scale
        strength: Scores = np.array([links[at] for at in places]) + _REST_OF_QUERY * rest
        for rank, at in enumerate(best(strength * (strength > _WEAKEST), _PER_SOURCE)):
            worth = score * min(_HIGHEST, float(strength[at])) * _DECAY**rank
            found[int(places[at])] = max(worth, found.get(int(places[at]), 0))
    return found


def _links(index: KeywordIndex, text: str, matches: KeywordScores) -> dict[int, float]:
    shared: dict[int, float] = {}
    rarest = np.log(len(index.layout) + 1)
    for name in name_terms(text) - set(matches.terms):
        if postings := index.postings(name, _RARE):
            worth = postings.rarity / rarest * (1 + (postings.heading > 0))
            for place, own in zip(postings.places.tolist(), worth.tolist(), strict=True):
                shared[place] = shared.get(place, 0) + own
    links = {at: _NAME_LINK * min(1, worth / _FULL_LINK) for at, worth in shared.items()}
    for place, sureness in named_sections(index.layout, text).items():
        links[place] = max(links.get(place, 0), _HEADING_LINK * sureness)
    return links
