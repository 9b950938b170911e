"""Which words of a passage a query has matched."""

import re
from collections.abc import Iterator, Sequence

from desktop.app.reading.hits import MarkedPassage
from desktop.index.records import Passage
from desktop.index.text.terms import VOWEL_MARKS, fold, index_terms, query_terms
from desktop.language import CJK

_RUNS = re.compile(f"([{CJK}]+)|(?:[^\\W_{CJK}]|[{VOWEL_MARKS}])+(?:\\+\\+|[+#](?!\\w))?")


def highlighted(query: str, passages: Sequence[Passage]) -> tuple[MarkedPassage, ...]:
    terms = set(query_terms(query))
    return tuple(
        MarkedPassage(passage, _merged(_matches(passage.text, terms))) for passage in passages
    )


def _matches(text: str, terms: set[str]) -> Iterator[tuple[int, int]]:
    for run in _RUNS.finditer(text):
        if not run[1]:
            if terms.intersection(index_terms(run[0])):
                yield run.span()
            continue
        folded = fold(run[0])
        chars = list(folded) if len(folded) == len(run[0]) else [fold(char) for char in run[0]]
        for at in range(len(chars)):
            for size in (1, 2):
                if at + size <= len(chars) and "".join(chars[at : at + size]) in terms:
                    yield run.start() + at, run.start() + at + size


def _merged(spans: Iterator[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
