"""Keeps what is about someone else from a small model, which answers from whatever it is shown."""

import re
from collections.abc import Sequence

from desktop.agent.trace import Evidence
from desktop.index.results import Hit
from desktop.index.search import Searcher
from desktop.index.terms import content_words, index_terms, name_terms
from desktop.language import question_language

_INTRODUCES = re.compile(r"([A-Z][\w.'’-]*(?: [A-Z][\w.'’-]*)+)(?:, an? | \(| (?:is|was) an? )")
_ASKS_WHO = re.compile(r"who\b", re.IGNORECASE)


def in_books_that_know(searcher: Searcher, query: str, hits: Sequence[Hit]) -> list[Hit]:
    """Without the hits from books that have none of the query's names, if another has them all."""
    books = {hit.passage.book.id: hit.passage.book for hit in hits}
    names = name_terms(query)
    if len(books) < 2 or not names:
        return list(hits)
    # An author who says "I" is named only on the cover.
    covers = {at: index_terms(f"{book.title} {book.author}") for at, book in books.items()}
    knowing = [
        searcher.books_with(name, books) | {at for at in books if name in covers[at]}
        for name in names
    ]
    if not set.intersection(*knowing):
        return list(hits)
    # A book in another language spells its names otherwise.
    is_chinese = question_language(query) == "zh"
    foreign = {at for at, book in books.items() if (book.language == "zh") != is_chinese}
    kept = foreign.union(*knowing)
    return [hit for hit in hits if hit.passage.book.id in kept]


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
