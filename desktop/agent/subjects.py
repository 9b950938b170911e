"""Keeps what is about someone else from a small model, which answers from whatever it is shown."""

import re
from collections.abc import Sequence

from desktop.agent.trace import Evidence
from desktop.index.records import Book
from desktop.index.results import Hit
from desktop.index.search import Searcher
from desktop.index.terms import content_words, index_terms, name_terms
from desktop.language import question_language

_INTRODUCES = re.compile(r"([A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*)+)(?:, an? | \(| (?:is|was) an? )")
_ASKS_WHO = re.compile(r"who\b", re.IGNORECASE)


def in_books_that_know(searcher: Searcher, query: str, hits: Sequence[Hit]) -> list[Hit]:
    """Without the hits from books that have none of the query's names, if another has them all."""
    books = [*{hit.passage.book.id: hit.passage.book for hit in hits}.values()]
    knowing = _knowing(searcher, query, books)
    if not (knowing and set.intersection(*knowing)):
        return list(hits)
    kept = foreign_to(question_language(query), books).union(*knowing)
    return [hit for hit in hits if hit.passage.book.id in kept]


def only_book_for(searcher: Searcher, question: str, books: Sequence[Book]) -> Book | None:
    """The one among several that can have all of the question's names."""
    knowing = _knowing(searcher, question, books)
    able = set.intersection(*knowing) if knowing else set()
    if len(able) != 1 or foreign_to(question_language(question), books) - able:
        return None
    return next(book for book in books if book.id in able)


def _knowing(searcher: Searcher, text: str, books: Sequence[Book]) -> list[set[int]]:
    """For each name in the text, the books that have it. Empty if there is no book to choose."""
    if len(books) < 2:
        return []
    # An author who says "I" is named only on the cover.
    covers = {book.id: index_terms(f"{book.title} {book.author}") for book in books}
    return [
        searcher.books_with(name, covers) | {at for at in covers if name in covers[at]}
        for name in name_terms(text)
    ]


def foreign_to(language: str, books: Sequence[Book]) -> set[int]:
    """A book in the other language spells its names otherwise."""
    return {book.id for book in books if (book.language == "zh") != (language == "zh")}


def about(subject: str, evidence: Sequence[Evidence]) -> list[Evidence]:
    """Without the passages that introduce someone else and never name the subject."""
    name = set(content_words(subject))
    naming = [item for item in evidence if name & set(index_terms(f"{item.section} {item.text}"))]
    return [item for item in evidence if not naming or item in naming or not _introduces(item.text)]


def _introduces(text: str) -> bool:
    openings = map(_INTRODUCES.match, text.split("\n"))
    return any(opening and len(content_words(opening[1])) > 1 for opening in openings)


def names_nobody(question: str, finding: str) -> bool:
    """Asked who, "the merchant" is no name to search for."""
    has_capital = any(content_words(word) and not word.islower() for word in finding.split())
    return bool(_ASKS_WHO.match(question)) and not has_capital
