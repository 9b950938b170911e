"""Joins a drop capital to the word that it begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from desktop.formats.pdf.model import PageText, Span

_LEAST_SIZE = 1.8
"""A drop capital is at least so many times as large as the text."""
_CAPITAL = re.compile(r"\W?[^\W\d_a-z]['’]?")
_WORD = re.compile(r"[^\W\d_]+")
_ONE_LETTER_WORDS = ("A", "I", "O", "À", "Y", "E")


def with_drop_capitals_joined(pages: Sequence[PageText], size: float) -> list[PageText]:
    words: Counter[str] = Counter()
    joined = []
    for page in pages:
        spans = [*page.spans]
        for capital in page.spans:
            if capital.size < _LEAST_SIZE * size or not _CAPITAL.fullmatch(capital.text):
                continue
            beside = sorted((s for s in spans if _is_beside(capital, s, size)), key=lambda s: s.y)
            if not beside:
                continue
            if not words:
                texts = (span.text.lower() for each in pages for span in each.spans)
                words.update(word for text in texts for word in _WORD.findall(text))
            moved = {span: replace(span, left=capital.left) for span in beside}
            text = capital.text + _joint(capital, beside[0], words) + beside[0].text
            moved[beside[0]] = replace(moved[beside[0]], text=text)
            spans = [moved.get(span, span) for span in spans if span is not capital]
        joined.append(replace(page, spans=tuple(spans)))
    return joined


def _is_beside(capital: Span, span: Span, size: float) -> bool:
    is_level = capital.y - 0.8 * capital.size < span.y < capital.y + 0.5 * size
    is_next = -size < span.left - capital.right < 1.5 * size
    return is_level and is_next and span.size < capital.size / 1.5


def _joint(capital: Span, line: Span, words: Counter[str]) -> str:
    """The book's other words tell "A heron" from "After". Where they do not, the gap does."""
    if capital.text[-1] not in _ONE_LETTER_WORDS or not (rest := _WORD.match(line.text)):
        return ""
    is_one_word = words[(capital.text[-1] + rest[0]).lower()] > 0
    if is_one_word != (words[rest[0].lower()] > 1):
        return "" if is_one_word else " "
    return " " if line.left - capital.right > 0.2 * line.size else ""
