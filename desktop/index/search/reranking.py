"""Has the reranker read the leading hits, and blends its scores with theirs."""

from collections.abc import Mapping

from desktop.index.records import Passage
from desktop.index.search.embedding import passage_text
from desktop.inference.encoders.models import Reranker
from desktop.timing import Stopwatch

QUICK_DEPTH, THOROUGH_DEPTH = 24, 40
"""How many hits are read at most. Reading 64 found no more evidence than reading 40."""
_ALLOWANCE_MS = 520
_STEP = 4
_FEWEST = 8
_SURE = 3.0
"""A logit: 95%. Once the model is that sure of a leading hit, reading further down gains little."""
_SHARE = 0.5
"""The reranker adds at most this share of the best fused score. More gained nothing on books."""


def read_all(reranker: Reranker, query: str, passages: Mapping[int, Passage]) -> dict[int, float]:
    """Return the logits of the passages, under the same keys."""
    logits = reranker.score(query, [*map(passage_text, passages.values())])
    return dict(zip(passages, logits, strict=True))


def read_some(reranker: Reranker, query: str, passages: Mapping[int, Passage]) -> dict[int, float]:
    """Return the logits of as many leading passages as can be read while a user waits."""
    watch = Stopwatch()
    keys = list(passages)
    logits: dict[int, float] = {}
    slowest = 0.0
    for at in range(0, len(keys), _STEP):
        if (started := watch.ms) + slowest > _ALLOWANCE_MS and logits:
            break
        logits |= read_all(reranker, query, {key: passages[key] for key in keys[at : at + _STEP]})
        slowest = max(slowest, watch.ms - started)
        if len(logits) >= _FEWEST and max(logits.values()) > _SURE:
            break
    return logits


def blended(scores: Mapping[int, float], logits: Mapping[int, float]) -> dict[int, float]:
    """The passages that were read trade places among themselves, so unread ones lose nothing."""
    low, high = min(logits.values()), max(logits.values())
    worth = {
        key: scores[key] + _SHARE * (logit - low) / (high - low or 1)
        for key, logit in logits.items()
    }
    slots = sorted((scores[key] for key in logits), reverse=True)
    return {**scores, **dict(zip(sorted(worth, key=lambda key: -worth[key]), slots, strict=True))}
