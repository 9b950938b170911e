"""The tool that counts exact words, and shows where they stand."""

from collections import Counter
from typing import Annotated

from pydantic import Field

from desktop.agent.tools.base import Context, Found, tool
from desktop.agent.trace import Evidence
from desktop.index.book.chunking import PASSAGE_WEIGHT
from desktop.index.book.finding import LONGEST_WORDS, occurrences
from desktop.index.records import Book
from desktop.index.results import Stage
from desktop.index.text.sentences import Span, sentences
from desktop.language import weight
from desktop.timing import Stopwatch

_LISTED_BOOKS = 10
_SENTENCE_WEIGHT = 200


@tool(order=2)
def find_text(
    context: Context,
    text: Annotated[str, Field(min_length=1, max_length=LONGEST_WORDS)],
    book: str | int = "",
) -> Found:
    """Count exact words or a name, and show where they stand."""
    watch, content, ledger = Stopwatch(), context.searcher.content, context.ledger
    books = context.searchable(book)
    lines, order = [], {each.id: at for at, each in enumerate(books)}
    places: list[tuple[Book, Span]] = []
    for words in [*dict.fromkeys(filter(None, map(str.strip, text.split("|"))))] or [text]:
        own = [*occurrences(context.searcher.db, books, words)]
        counts = Counter(found for found, _ in own).most_common(_LISTED_BOOKS)
        lines += [f"“{words}” stands {len(own)} times.", *(f"{n} in {b.title}." for b, n in counts)]
        places += own
    places.sort(key=lambda place: (order[place[0].id], place[1]))
    only = books[0] if len(books) == 1 else None
    evidence: list[Evidence] = [ledger.add_result(only, text, " ".join(lines), context.call)]
    left = context.allowance - weight(evidence[0].text)
    # The places that are shown are spread evenly from the first to the last.
    room = min(len(places), max(2, left // _SENTENCE_WEIGHT))
    for at in range(room):
        found, (start, end) = places[(len(places) - 1) * at // max(1, room - 1)]
        if passage := content.passage_at(found.id, start):
            spans = ((passage.start + a, passage.start + b) for a, b in sentences(passage.text))
            first, last = next(span for span in spans if span[1] > start)
            if left // room >= PASSAGE_WEIGHT:  # A sentence by itself often says little.
                first, last = passage.start, passage.end
            evidence += ledger.cover_span(passage, (first, max(last, end)), context.call)
    note = f"{room} of the {len(places)} places are shown." if room < len(places) else ""
    return Found(tuple(dict.fromkeys(evidence)), (Stage("find", len(places), watch.ms),), note)
