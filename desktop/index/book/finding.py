"""Finds every place where some words stand, whatever the case, line breaks or Chinese script."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from desktop.errors import ShuwenError
from desktop.index.book.content import Content
from desktop.index.records import Book
from desktop.index.store.database import Database
from desktop.index.text.sentences import Span
from desktop.index.text.terms import VOWEL_MARKS, fold, lasting_terms
from desktop.language import CJK, cjk_count

LONGEST_WORDS = 300
_LETTER = f"[^\\W_{CJK}]"
_ALIKE = str.maketrans("‘’“”–—", "''\"\"--")
_STRETCH = 100_000
"""Characters searched at a time. A regular expression holds the interpreter while it runs."""
_SCANNED_BLOCKS = 1500
"""About six million characters. Of more, only what lies around the rarest word is read."""


def occurrences(db: Database, books: Sequence[Book], words: str) -> Iterator[tuple[Book, Span]]:
    """In each book's order. A word is not found inside a longer one."""
    words = " ".join(words.split())
    if not 0 < len(words) <= LONGEST_WORDS:
        raise ShuwenError("words_needed", most=LONGEST_WORDS)
    content, near = Content(db), _neighbourhoods(db, books, words)
    for book in books:
        if near is None:
            yield from ((book, span) for span in places_in(content.verified_text(book.id), words))
            continue
        pieces = [(start, content.text(book.id, start, end)) for start, end in near[book.id]]
        pattern = _pattern(words, "".join(text for _, text in pieces), whole=True)
        for start, text in pieces:
            # The first character may be the end of a longer word.
            for match in pattern.finditer(text, start > 0):
                yield book, (start + match.start(), start + match.end())


def places_in(text: str, words: str, whole: bool = True) -> Iterator[Span]:
    """Without `whole`, also inside longer words, as one wants while typing."""
    words, reach, end = " ".join(words.split()), _reach(words), 0
    for at in range(0, len(text) if words else 0, _STRETCH):
        pattern = _pattern(words, text[at : at + _STRETCH + reach], whole)
        for match in pattern.finditer(text, max(at, end), at + _STRETCH + reach):
            if match.start() < at + _STRETCH:
                end = match.end()
                yield match.span()


def _reach(words: str) -> int:
    """The longest that a match can be, with wide gaps between its words."""
    return 4 * len(words) + 40


def _neighbourhoods(
    db: Database, books: Sequence[Book], words: str
) -> dict[int, list[Span]] | None:
    """By book, the spans that can hold the words. None if all the text is to be read."""
    scope = json.dumps([book.id for book in books])
    in_scope = "book_id IN (SELECT value FROM json_each(?))"
    blocks = db.value(f"SELECT count(*) FROM blocks WHERE {in_scope}", [scope])
    # Terms hold no quotation mark; quoted, none can be an FTS5 operator.
    terms = [f'body: "{term}"' for term in lasting_terms(words)]
    if blocks <= _SCANNED_BLOCKS or not terms:
        return None
    rarest = min(terms, key=lambda term: db.value("SELECT count(*) FROM terms_fts(?)", [term]))
    spans: dict[int, list[Span]] = defaultdict(list)
    for book, start, end in db.rows(
        'SELECT book_id, start, "end" FROM passages '
        f"WHERE id IN (SELECT rowid FROM terms_fts(?)) AND +{in_scope} ORDER BY id",
        [rarest, scope],
    ):
        start, own = max(0, start - _reach(words)), spans[book]
        if own and start <= own[-1][1]:
            start = own.pop()[0]
        own.append((start, end + _reach(words)))
    return spans


def _pattern(words: str, text: str, whole: bool) -> re.Pattern[str]:
    """Folding the text would move its offsets, so each character matches all its forms there."""
    words = re.sub(f"[{VOWEL_MARKS}]", "", words) or words
    forms: dict[str, str] = {_folded(char): "" for char in words}
    for char in sorted(char for char in {*text, *words} if _folded(char) in forms):
        forms[_folded(char)] += re.escape(char)
    pattern = ""
    for char, after in zip(words, [*words[1:], ""], strict=True):
        pattern += r"\s+" if char == " " else f"[{forms[_folded(char)]}]"
        pattern += f"[{VOWEL_MARKS}]*+" * ("\u05d0" <= char <= "\u072f")
        pattern += r"\s*" * (after not in ("", " ") and char != " " and cjk_count(char + after) > 0)
    opening = f"(?<!{_LETTER}|[{VOWEL_MARKS}])" if whole and re.match(_LETTER, words) else ""
    closing = f"(?!{_LETTER})" if whole and re.match(_LETTER, words[-1]) else ""
    return re.compile(opening + pattern + closing)


@lru_cache(maxsize=1 << 14)
def _folded(char: str) -> str:
    return fold(char).translate(_ALIKE)
