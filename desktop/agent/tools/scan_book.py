"""The tool with which the model reads passage after passage, likeliest first."""

from typing import Annotated

from pydantic import Field

from desktop.agent.events import Work
from desktop.agent.tools.base import Context, Found, ToolMistake
from desktop.agent.trace import Coverage, Evidence
from desktop.index.results import Candidate, Stage, label
from desktop.language import weight
from desktop.timing import Stopwatch

MOST_FINDS = 20
_ORDERED = 1000
"""So many passages are read in the order of a search, and the others in the book's."""


def scan_book(
    context: Context,
    criterion: Annotated[str, Field(min_length=1, max_length=600, description="What to look for")],
    book: Annotated[str, Field(description="A title")] = "",
) -> Work[Found]:
    """Read a book for passages that mean something without saying it. Slow: search first."""
    watch = Stopwatch()
    searcher, reader = context.searcher, context.reader
    if reader is None:
        raise ToolMistake("This model cannot scan. Search instead.")
    found = context.book(book)
    ids = searcher.content.passage_ids(found.id)
    hits = searcher.search(criterion, "hybrid", _ORDERED, [found.id]).hits
    order = dict.fromkeys([*(hit.passage.id for hit in hits), *ids])
    shortlist = reader.shortlist(criterion, MOST_FINDS)
    for id_ in order:
        if watch.ms > context.scan_seconds * 1000:
            break
        for passage in searcher.content.passages([id_]).values():
            yield from shortlist.consider(passage, len(ids))
    evidence: list[Evidence] = []
    candidates = []
    left = context.allowance
    for find in shortlist.finds:
        passage = find.passage
        whole = weight(passage.text) * len(shortlist.finds) <= context.allowance
        span = (0, len(passage.text)) if whole else find.sentence
        left -= weight(passage.text[slice(*span)])
        if left >= 0:
            evidence += context.ledger.covering(passage, span, context.call)
        dropped = "" if left >= 0 else "no room in the prompt"
        candidates.append(Candidate(passage.id, round(find.score, 2), label(passage), dropped))
    coverage = Coverage(found.id, found.title, shortlist.read, len(ids), shortlist.seconds_each)
    note = f"{shortlist.read} of {len(ids)} passages read"
    stage = Stage("scan", len(shortlist.finds), watch.ms, note, tuple(candidates))
    return Found(tuple(evidence), (stage,), note, finds=tuple(shortlist.finds), coverage=coverage)
