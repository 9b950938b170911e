"""Tells which hits match well and yet would add little."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from desktop.index.book.contents import contents
from desktop.index.records import Passage
from desktop.index.search.layout import Layout
from desktop.index.store.database import Database
from desktop.index.text.terms import units
from desktop.phrases import Phrase

DEMOTED = 0.4
_SAME_ENTRY = 0.7
_ALIKE = 0.8
_CONTENTS = re.compile(r"\W*((table of )?contents|index|目\s*[录錄次])\W*", re.IGNORECASE)
_FEWEST_TITLES = 3
_PAGE_REFERENCE = re.compile(r"\w\W{0,2}, (\d{1,3});")
_FEWEST_REFERENCES = 4


def redundant(layout: Layout, passages: Sequence[Passage], db: Database) -> Iterator[str]:
    """Yield for each passage why it is not worth reading after those before it, or ""."""
    earlier: list[set[tuple[str, str]]] = []
    for passage in passages:
        text = passage.text
        pairs = set(pairwise(text if passage.book.language in ("zh", "ja") else text.split()))
        start, end = contents(db, passage.book).body
        if not start <= (passage.start + passage.end) // 2 < end:
            yield Phrase("not_the_book")
        elif any(_alike(pairs, other) for other in earlier):
            yield Phrase("nearly_same")
        else:
            earlier.append(pairs)
            yield Phrase("table_of_contents") if _is_contents(layout, passage) else ""


def varied(layout: Layout, scores: Mapping[int, float]) -> dict[int, float]:
    """Lower each further hit in one entry, so that the first few hits are about several."""
    places = np.array(sorted(scores, key=lambda place: -scores[place]), np.intp)
    seen: Counter[int] = Counter()
    result = dict(scores)
    entries = places[layout.is_entry(places)]
    for place, section in zip(entries.tolist(), layout.section[entries].tolist(), strict=True):
        result[place] *= _SAME_ENTRY ** seen[section]
        seen[section] += 1
    return result


def _alike(first: set[tuple[str, str]], second: set[tuple[str, str]]) -> bool:
    most = _ALIKE * max(len(first), len(second))
    return min(len(first), len(second)) > most and len(first & second) > most


def points_to_pages(passage: Passage) -> bool:
    """Old books also list a chapter's subjects in a paragraph: "his flight, 17; his death, 25;"."""
    pages = [*map(int, _PAGE_REFERENCE.findall(passage.text))]
    is_listing = len(pages) >= _FEWEST_REFERENCES and pages == sorted(pages)
    return is_listing or bool(_CONTENTS.fullmatch(passage.heading))


def _is_contents(layout: Layout, passage: Passage) -> bool:
    if points_to_pages(passage):
        return True
    lines = [line for line in passage.text.split("\n") if line]
    if len(lines) < _FEWEST_TITLES:
        return False
    titles = sum(tuple(units(line)) in layout.headings for line in lines if len(line) < 120)
    return titles >= _FEWEST_TITLES and 3 * titles > 2 * len(lines)
