"""Chooses the passage that best stands for a stretch of a book."""

import json
import math
from collections import Counter
from collections.abc import Sequence

from desktop.index.store.database import Database

_SAMPLED = 40


def representatives(db: Database, parts: Sequence[range]) -> list[tuple[int, str]]:
    """For each part, the passage that has most of the words peculiar to it, and those words."""
    samples = [_terms(db, part[:: len(part) // _SAMPLED + 1]) for part in parts]
    overall = Counter(term for sample in samples for terms in sample.values() for term in terms)
    total = sum(map(len, samples))
    chosen = []
    for sample in samples:
        own = Counter(term for terms in sample.values() for term in terms)
        worth = {
            term: math.log(count) * math.log(total / overall[term]) for term, count in own.items()
        }
        totals = {id_: sum(worth[term] for term in terms) for id_, terms in sample.items()}
        best = max(totals, key=totals.__getitem__)
        words = sorted(sample[best], key=lambda term: (-worth[term], term))
        chosen.append((best, " ".join(words[:8])))
    return chosen


def _terms(db: Database, ids: Sequence[int]) -> dict[int, set[str]]:
    rows = db.rows(
        "SELECT id, body FROM terms WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
        [json.dumps(list(ids))],
    )
    return {id_: set(body.split()) for id_, body in rows}
