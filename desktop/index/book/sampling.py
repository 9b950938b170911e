"""A book's chapters, and the passage that best stands for a stretch of it."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from desktop.index.book.content import Content
from desktop.index.store.database import Database

_SAMPLED = 40
_FEWEST_CHAPTERS = 3


@dataclass(frozen=True)
class Chapter:
    title: str
    passages: range


def chapters(db: Database, book: int, every_level: bool = False) -> list[Chapter]:
    """The headings of the highest level that has several, each with all that is under it."""
    ids = Content(db).passage_ids(book)
    sections = db.rows(
        "SELECT level, title, (SELECT min(id) FROM passages WHERE book_id = ?1 AND "
        '"end" > sections.start) FROM sections WHERE book_id = ?1 ORDER BY start',
        [book],
    )
    found, end_of_level = [], dict.fromkeys({level for level, _, _ in sections}, ids.stop)
    for level, title, first in reversed(sections):
        start = ids.stop if first is None else first
        found.append((level, Chapter(title, range(start, end_of_level[level]))))
        end_of_level |= {deeper: start for deeper in end_of_level if deeper >= level}
    found = [(level, chapter) for level, chapter in reversed(found) if chapter.passages]
    counts = Counter(level for level, _ in found)
    top = min((level for level in counts if counts[level] >= _FEWEST_CHAPTERS), default=None)
    return [chapter for level, chapter in found if every_level or top in (None, level)]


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
