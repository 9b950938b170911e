"""Has the reranker read the leading hits, for as long as its allowance lasts."""

from collections.abc import Mapping

from desktop.index.embedding import passage_text
from desktop.index.records import Passage
from desktop.inference.encoders import Reranker
from desktop.timing import Stopwatch

MOST = 24
_ALLOWANCE_MS = 520
_STEP = 4
_FEWEST = 8
_SURE = 3.0
"""A logit: 95%. Once the model is that sure of a leading hit, reading further down gains little."""
_SHARE = 0.5
"""Of the best fused score. More gained nothing on books."""


def read(reranker: Reranker, query: str, passages: Mapping[int, Passage]) -> dict[int, float]:
    """The logits of the leading passages, under the same keys."""
    watch = Stopwatch()
    keys = list(passages)[:MOST]
    logits: dict[int, float] = {}
    slowest = 0.0
    for at in range(0, len(keys), _STEP):
        if (started := watch.ms) + slowest > _ALLOWANCE_MS and logits:
            break
        step = keys[at : at + _STEP]
        texts = [passage_text(passages[key]) for key in step]
        logits.update(zip(step, reranker.score(query, texts), strict=True))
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
