"""Finds a quote, of which nothing but its words is known, in a text that was read again."""

import re
from collections import Counter
from difflib import SequenceMatcher

from desktop.index.sentences import Span

_PIECE = 6
_MOST_PIECES = 40
_COMMON = 200
"""A piece that stands in more places than this points at none."""
_TRIED = 8
_LONGEST_COMPARED = 4000
_KEPT = 0.8
"""The share of its characters that a quote keeps when only its symbols read differently."""


def find_quote(text: str, quote: str, near: int) -> Span | None:
    """Of several places, the one nearest to where it stood."""
    if starts := _starts(text, quote):
        start = min(starts, key=lambda start: abs(start - near))
        return start, start + len(quote)
    if len(quote) > _LONGEST_COMPARED:
        return None
    votes: Counter[int] = Counter()
    for offset in range(0, len(quote) - _PIECE + 1, max(2, len(quote) // _MOST_PIECES)):
        if len(starts := _starts(text, quote[offset : offset + _PIECE])) <= _COMMON:
            votes.update(start - offset for start in starts)
    likeliest = sorted(votes, key=lambda start: (-votes[start], abs(start - near)))[:_TRIED]
    compared = [_compared(text, quote, start) for start in likeliest]
    most = max((kept for kept, _ in compared), default=0)
    best = [span for kept, span in compared if kept == most >= _KEPT * len(quote)]
    # If different words are equally like it, as the rows of a table are, none of them is it.
    if len({text[start:end] for start, end in best}) != 1:
        return None
    return min(best, key=lambda span: abs(span[0] - near))


def _starts(text: str, words: str) -> list[int]:
    return [match.start() for match in re.finditer(re.escape(words), text)] if words else []


def _compared(text: str, quote: str, start: int) -> tuple[int, Span]:
    """How many characters of the quote stand about there in their order, and their span."""
    first = max(0, start - len(quote) // 2)
    around = text[first : start + len(quote) * 3 // 2]
    blocks = SequenceMatcher(None, quote, around, autojunk=False).get_matching_blocks()
    # A few letters match anywhere, so the span is measured from the longer stretches.
    if not (firm := [block for block in blocks if block.size >= _PIECE]):
        return 0, (0, 0)
    head, tail = firm[0], firm[-1]
    span = first + max(0, head.b - head.a), first + min(len(around), tail.b + len(quote) - tail.a)
    return sum(block.size for block in blocks if block.size > 1), span
