"""Finds a quote again in a book whose text has changed.

Only letters and digits are compared, since a new edition or a better reader changes the spaces,
line breaks and punctuation first.
"""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

from desktop.index.alike import Folded, letters
from desktop.index.sentences import Span

CONTEXT = 40
"""Characters kept on each side of a quote, to tell it from the same words elsewhere."""
_NEAR = 8
"""Letters of context that must agree. Fewer often do by chance."""
_LEAST_LIKENESS = 0.85
"""A mended misprint or a new note mark leaves a quote this much alike, and a rewriting does not."""
_LONGEST_COMPARED = 2000


@dataclass(frozen=True)
class Anchor:
    start: int = 0
    quote: str = ""
    before: str = ""
    after: str = ""

    @classmethod
    def at(cls, text: str, start: int, end: int) -> Self:
        before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        return cls(start, text[start:end], before, after)


class Change:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = Folded(old), Folded(new)

    def follow(self, anchor: Anchor, needs_context: bool = False) -> Anchor | None:
        """With `needs_context`, the text may be another book's, so the quote is not enough."""
        old, new = self._old, self._new
        before, quote, after = map(letters, (anchor.before, anchor.quote, anchor.after))
        if not quote:
            first = new.original.find(anchor.before + anchor.quote + anchor.after)
            start = first + len(anchor.before)
            return None if first < 0 else Anchor.at(new.original, start, start + len(anchor.quote))
        was = old.offset(anchor.start) if old.original else anchor.start
        sides = [(before, ""), ("", after), (before[-_NEAR:], ""), ("", after[:_NEAR])]
        for left, right in [(before, after), *(s for s in sides if len(max(s, key=len)) >= _NEAR)]:
            if (at := self._place(left + quote + right, was - len(left))) is not None:
                return self._anchored(anchor, (at + len(left), at + len(left) + len(quote)))
        # Words that also stood elsewhere may have been cut here, and be left only there.
        has_twin = _places(old.text, quote) not in ([], [was])
        if not (needs_context or has_twin) and (at := self._place(quote, was)) is not None:
            return self._anchored(anchor, (at, at + len(quote)))
        span = self._edited(before[-_NEAR:], quote, after[:_NEAR])
        return span and self._anchored(anchor, span)

    def _place(self, words: str, was: int) -> int | None:
        """Of several, the same one in their order, or else the nearest."""
        places = _places(self._new.text, words)
        earlier = _places(self._old.text, words) if len(places) > 1 else []
        if len(earlier) == len(places) and was in earlier:
            return places[earlier.index(was)]
        return min(places, key=lambda at: abs(at - was), default=None)

    def _edited(self, before: str, quote: str, after: str) -> Span | None:
        """Nearly the same words, in the same surroundings."""
        if min(len(before), len(after)) < _NEAR or len(quote) > _LONGEST_COMPARED:
            return None
        text = self._new.text
        for start in (at + len(before) for at in _places(text, before)):
            end = text.find(after, start + len(quote) * 3 // 4, start + 2 * len(quote) + _NEAR)
            if end > start:
                compared = SequenceMatcher(None, quote, text[start:end], autojunk=False)
                if compared.ratio() >= _LEAST_LIKENESS:
                    return start, end
        return None

    def _anchored(self, anchor: Anchor, span: Span) -> Anchor:
        """The letters' span, with as much punctuation at each end as the quote had."""
        text, (start, end) = self._new.original, self._new.span(*span)
        quote = Folded(anchor.quote)
        lead, last = quote.span(0, len(quote.text))
        if start >= lead and text.startswith(anchor.quote, start - lead):
            return Anchor.at(text, start - lead, start - lead + len(anchor.quote))
        start -= _punctuation(text[max(0, start - lead) : start][::-1])
        end += _punctuation(text[end : end + len(anchor.quote) - last])
        return Anchor.at(text, start, end)


def _places(text: str, words: str) -> list[int]:
    places, at = [], -1
    while (at := text.find(words, at + 1)) >= 0:
        places.append(at)
    return places


def _punctuation(text: str) -> int:
    """How many of its first characters are."""
    return next((n for n, char in enumerate(text) if char.isalnum() or char.isspace()), len(text))
