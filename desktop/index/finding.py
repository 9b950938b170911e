"""Finds every place where some words stand, whatever the case, line breaks or Chinese script."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from desktop.errors import ShuwenError
from desktop.index.content import Content
from desktop.index.records import Book
from desktop.index.sentences import Span
from desktop.index.terms import fold
from desktop.language import CJK, cjk_count

LONGEST = 300
_LETTER = f"[^\\W_{CJK}]"
_ALIKE = str.maketrans("‘’“”–—", "''\"\"--")


def occurrences(content: Content, books: Sequence[Book], words: str) -> Iterator[tuple[Book, Span]]:
    """In each book's order. A word is not found inside a longer one."""
    words = " ".join(words.split())
    if not 0 < len(words) <= LONGEST:
        raise ShuwenError("words_needed", most=LONGEST)
    for book in books:
        text = content.verified_text(book.id)
        yield from ((book, match.span()) for match in _pattern(words, text).finditer(text))


def _pattern(words: str, text: str) -> re.Pattern[str]:
    """Folding the text would move its offsets, so each character matches all its forms there."""
    forms: dict[str, str] = {}
    for char in {*text, *words}:
        forms[_folded(char)] = forms.get(_folded(char), "") + re.escape(char)
    pattern = ""
    for char, after in zip(words, [*words[1:], ""], strict=True):
        pattern += r"\s+" if char == " " else f"[{forms[_folded(char)]}]"
        pattern += r"\s*" * (after not in ("", " ") and char != " " and cjk_count(char + after) > 0)
    opening = f"(?<!{_LETTER})" if re.match(_LETTER, words) else ""
    closing = f"(?!{_LETTER})" if re.match(_LETTER, words[-1]) else ""
    return re.compile(opening + pattern + closing)


@lru_cache(maxsize=1 << 14)
def _folded(char: str) -> str:
    return fold(char).translate(_ALIKE)
