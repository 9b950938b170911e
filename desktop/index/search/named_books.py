"""Notices a book that a query names by its title or its author."""

import re
from collections.abc import Sequence
from functools import lru_cache

from desktop.index.records import Book
from desktop.index.text.terms import fold
from desktop.language import CJK, cjk_count

_WORD = re.compile(f"[^\\W_{CJK}]+|[{CJK}]+")
_SUBTITLE = re.compile(r"[:;：︰(（]| - ")
_SHORTEST_NAME = 4


def named_books(query: str, books: Sequence[Book]) -> tuple[set[int], str]:
    """The ids of the books named, and the query without those names.

    An author seldom writes their own name or the book's title, so as keywords these find only
    title pages.
    """
    folded = fold(query)
    capitalised = {fold(word) for word in _WORD.findall(query) if word[0].isupper()}
    named, rest = set(), folded
    for book in books:
        for name, pattern in _names(book.title, book.author):
            # "Emma" or "Walden" alone is a name only where it is written as one.
            if name.isascii() and " " not in name and name not in capitalised:
                continue
            if name.split()[0] in folded and re.search(pattern, folded):
                named.add(book.id)
                rest = re.sub(pattern, " ", rest)
    return named, rest if named else query


@lru_cache(maxsize=8192)
def _names(title: str, author: str) -> list[tuple[str, str]]:
    # A Chinese title often follows its author: 鲁迅︰呐喊. An English one leads a subtitle.
    parts = _SUBTITLE.split(title)
    titles = [_WORD.findall(fold(part)) for part in (parts[:2] if cjk_count(title) else parts[:1])]
    titles = [words[1:] if words[:1] in (["the"], ["a"], ["an"]) else words for words in titles]
    author_words = _WORD.findall(fold(author))
    names = []
    for words in (*titles, author_words, author_words[-1:]):
        name = " ".join(words)
        pattern = r"\W+".join(words)
        if name.isascii() and len(name) >= _SHORTEST_NAME:
            names.append((name, rf"(?<![a-z0-9]){pattern}(?![a-z0-9])(?:['’]s\b)?"))
        elif not name.isascii() and len(name) > 1:
            names.append((name, pattern))
    return names
