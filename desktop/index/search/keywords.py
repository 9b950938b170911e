"""BM25 over the FTS5 index, in which a passage also counts the words around it.

FTS5's own bm25() sees one row at a time, and takes five times as long as reading its postings.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop.index.book.stored_text import Content
from desktop.index.search.layout import Layout, Places, Scores
from desktop.index.store.database import Database
from desktop.index.store.limit import Limit
from desktop.index.text.terms import index_terms

# Chosen on 188 questions about seven books. Half or twice any one moves the score by under 3.
_K1, _B = 1.2, 0.5
_NEARBY = {1: 0.2, 2: 0.1, 3: 0.05}
"""What a word counts for, so many passages away."""
_SECTION = 2.0
"""What it counts for if every passage of a long section has it."""

_MOST_TERMS = 128
_COMMON = 20_000
"""Occurrences. In a large library, a word that has more is left out to save time."""


@dataclass(frozen=True)
class Postings:
    places: Places
    body: Scores
    heading: Scores
    rarity: float


class KeywordIndex:
    def __init__(self, db: Database, layout: Layout) -> None:
        self.layout = layout
        self.db = db
        self._common: set[tuple[str, int | None]] = set()
        self._cut = _cut_terms(db, db.limit) if db.limit else {}

    def postings(self, term: str, most: int | None = None) -> Postings | None:
        """Return None if the term occurs more often than `most`. A term with spaces is a phrase."""
        if (term, most) in self._common:
            return None
        if " " in term:
            # Terms hold only letters and digits; quoted, none can be an FTS5 operator.
            source, key = "SELECT rowid * 2 AS n FROM terms_fts(?)", f'"{term}"'
        else:
            self.db.rows(
                "CREATE VIRTUAL TABLE IF NOT EXISTS temp.postings "
                "USING fts5vocab(main, terms_fts, instance)"
            )
            source = "SELECT doc * 2 + (col = 'heading') AS n FROM temp.postings WHERE term = ?"
            key = term
        listed = self.db.value(
            f"SELECT group_concat(n) FROM ({source} LIMIT ?)", [key, most + 1 if most else -1]
        )
        found = np.fromstring(listed or "", np.int64, sep=",")
        if most and len(found) > most:
            self._common.add((term, most))
            return None
        if self._cut:
            found = self._within_limit(term, found)
        firsts = np.flatnonzero(np.diff(found >> 1, prepend=-1))
        places, known = self.layout.places(found[firsts] >> 1)
        counts = np.diff(firsts, append=len(found))[known].astype(np.float32)
        heading = np.add.reduceat(found & 1, firsts)[known].astype(np.float32)
        return Postings(places, counts - heading, heading, _rarity(self.layout, places))

    def _within_limit(self, term: str, found: NDArray[np.int64]) -> NDArray[np.int64]:
        """Count the term anew in the passages whose stored terms have words from past the limit."""
        own = [
            2 * passage + is_heading
            for passage, columns in self._cut.items()
            for is_heading, terms in enumerate(columns)
            for _ in range(terms.count(f" {term.replace(' ', '  ')} "))
        ]
        others = found[~np.isin(found >> 1, [*self._cut])]
        return np.sort(np.concatenate([others, np.array(own, np.int64)]))

    def match(self, weights: Mapping[str, float], exact: bool) -> "KeywordScores":
        terms = list(weights)[:_MOST_TERMS]
        found = {term: self.postings(term, None if exact else _COMMON) for term in terms}
        kept = {term: postings for term, postings in found.items() if postings}
        return KeywordScores(
            self.layout, kept, weights, [term for term in terms if term not in kept]
        )


class KeywordScores:
    def __init__(
        self,
        layout: Layout,
        postings: Mapping[str, Postings],
        weights: Mapping[str, float],
        skipped: list[str],
    ) -> None:
        self.terms = list(postings)
        self.skipped = skipped
        self._layout = layout
        self._weights = weights
        self._postings = list(postings.values())
        self.worth = np.array([weights[t] * p.rarity for t, p in postings.items()], np.float32)
        self._counts: list[Scores] = [
            (p.body / (1 - _B + _B * layout.lengths[p.places]) + p.heading).astype(np.float32)
            for p in self._postings
        ]

    def widened(self, more: Mapping[str, Sequence[int]]) -> "KeywordScores":
        """Score as if each term also stood in these passages, as often as they are listed."""
        layout, found = self._layout, dict(zip(self.terms, self._postings, strict=True))
        for term in found.keys() & more.keys():
            places, _ = layout.places(np.array(more[term], np.int64))
            body = np.bincount(places, minlength=len(layout)).astype(np.float32)
            old, heading = found[term], np.zeros_like(body)
            # Not their sum, since format 1 wrote some other names into the index itself.
            body[old.places], heading[old.places] = (
                np.maximum(body[old.places], old.body),
                old.heading,
            )
            places = np.flatnonzero(body + heading)
            found[term] = Postings(places, body[places], heading[places], _rarity(layout, places))
        return KeywordScores(layout, found, self._weights, self.skipped)

    def plain(self) -> Scores:
        """Ordinary BM25, of every passage."""
        scores = np.zeros(len(self._layout), np.float32)
        for postings, counts, worth in zip(self._postings, self._counts, self.worth, strict=True):
            scores[postings.places] += worth * _saturated(counts)
        return scores

    def at(self, places: Places, context: bool = True, without: Collection[str] = ()) -> Scores:
        layout = self._layout
        around, shares = layout.around(places, _NEARBY)
        sections = layout.section[places]
        starts, sizes = layout.section_starts[sections], layout.section_sizes[sections]
        # In a short section, the neighbours are the section.
        section_share = np.where(layout.is_entry(places), 0, _SECTION / (sizes + 3))
        scores = np.zeros(len(places), np.float32)
        dense = np.zeros(len(layout), np.float32)
        for at, postings in enumerate(self._postings):
            if self.terms[at] in without:
                continue
            dense[postings.places] = self._counts[at]
            counts = dense[places]
            if context:
                dense[postings.places] = np.minimum(postings.body, 2)
                in_body = postings.places[postings.body > 0]
                in_section = in_body.searchsorted(starts + sizes) - in_body.searchsorted(starts)
                counts += (dense[around] * shares).sum(1) + section_share * in_section
            dense[postings.places] = 0
            scores += self.worth[at] * _saturated(counts)
        return scores


def _cut_terms(db: Database, limit: Limit) -> dict[int, tuple[str, str]]:
    """Return the body and heading terms, each between spaces, that a reading limit leaves.

    They are for the passages that it cuts, and for those of a studied scene that it cuts.
    """
    ids = db.rows(
        """SELECT seen.id FROM passages seen JOIN main.passages whole USING (id)
        WHERE (seen.start, seen."end", seen.section) != (whole.start, whole."end", whole.section)
            OR EXISTS (SELECT 1 FROM main.summaries d WHERE d.book_id = seen.book_id
                AND kind = 'scene' AND d.start <= whole.start AND whole.start < d."end"
                AND (d.start < ? OR d."end" > ?))""",
        [limit.start, limit.end],
    )
    return {
        id_: (_spaced(passage.text), _spaced(passage.heading))
        for id_, passage in Content(db).passages(row[0] for row in ids).items()
    }


def _spaced(text: str) -> str:
    return f" {'  '.join(index_terms(text))} "


def _rarity(layout: Layout, places: Places) -> float:
    return float(np.log(1 + (len(layout) - len(places) + 0.5) / (len(places) + 0.5)))


def _saturated(counts: Scores) -> Scores:
    return counts * np.float32(_K1 + 1) / (counts + np.float32(_K1))
