"""The tool that counts exact words, and shows where they stand."""

from collections import Counter
from typing import Annotated

from pydantic import Field

from desktop.agent.tools.base import Context, Found, tool
from desktop.agent.trace import Evidence
from desktop.index.book.finding import LONGEST_WORDS, occurrences
from desktop.index.results import Stage
from desktop.index.text.sentences import sentences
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
    places = [*occurrences(context.searcher.db, books, text)]
    counts = Counter(found for found, _ in places)
    lines = [f"“{text}” stands {len(places)} times."]
    lines += [f"{count} in {found.title}." for found, count in counts.most_common(_LISTED_BOOKS)]
    only = books[0] if len(books) == 1 else None
    evidence: list[Evidence] = [ledger.add_result(only, text, " ".join(lines), context.call)]
    left = context.allowance - weight(evidence[0].text)
    # From the first to the last, evenly.
    room = min(len(places), max(2, left // _SENTENCE_WEIGHT))
    for at in range(room):
        found, (start, end) = places[(len(places) - 1) * at // max(1, room - 1)]
        if passage := content.passage_at(found.id, start):
            spans = ((passage.start + a, passage.start + b) for a, b in sentences(passage.text))
            first, last = next(span for span in spans if span[1] > start)
            evidence += ledger.cover_span(passage, (first, max(last, end)), context.call)
    note = f"{room} of the {len(places)} places are shown." if room < len(places) else ""
    return Found(tuple(dict.fromkeys(evidence)), (Stage("find", len(places), watch.ms),), note)
