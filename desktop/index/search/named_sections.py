"""Finds the sections whose titles a text names."""

from collections.abc import Iterator

import numpy as np

from desktop.index.search.layout import Layout
from desktop.index.text.terms import UNIT, content_words, units
from desktop.language import weight

_LONGEST = 12
_MOST_NAMESAKES = 4
_TELLING_WEIGHT = 12
"""A shorter title is as likely to be an ordinary word."""


def named_sections(layout: Layout, text: str) -> dict[int, float]:
    """Return the place where each such section begins, with how surely it is meant, up to 1."""
    found: dict[int, float] = {}
    for name in _titles_in(layout, text):
        sections = layout.headings[name]
        sureness = min(1, weight("".join(name)) / _TELLING_WEIGHT) / np.sqrt(len(sections))
        found |= {int(layout.section_starts[section]): float(sureness) for section in sections}
    return found


def _titles_in(layout: Layout, text: str) -> Iterator[tuple[str, ...]]:
    """The longest title at each point. In an alphabet that has capitals, it begins with one."""
    written = UNIT.findall(text)
    folded = units(" ".join(written))
    if len(folded) != len(written):  # Folding split a word, as it does ½.
        written = folded
    if not any(word[0].isupper() for word in written[1:]):
        written = [word.upper() for word in written]
    at = 0
    while at < len(folded):
        names = (tuple(folded[at:end]) for end in range(min(at + _LONGEST, len(folded)), at, -1))
        name = (
            () if written[at][0].islower() else next((n for n in names if _is_title(layout, n)), ())
        )
        if name:
            yield name
        at += len(name) or 1


def _is_title(layout: Layout, name: tuple[str, ...]) -> bool:
    if not 0 < len(layout.headings.get(name, ())) <= _MOST_NAMESAKES:
        return False
    return not all(word.isdigit() for word in content_words(" ".join(name)))
