"""The tool with which the model reads a book a few passages at a time, likeliest first."""

import hashlib
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from desktop.agent.events import Work
from desktop.agent.tools.base import Context, Found, Reader, ToolMistake
from desktop.agent.trace import Coverage
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.records import Passage
from desktop.index.results import Candidate, Stage, label
from desktop.index.verdicts import Verdicts
from desktop.language import weight
from desktop.phrases import Phrase
from desktop.timing import Stopwatch

_ORDERED = 1000
"""So many passages are read in the order of a search, and the others in the book's."""
_MOST_AT_ONCE = 10


def scan_book(
    context: Context,
    criterion: Annotated[str, Field(min_length=1, max_length=600, description="What to look for")],
    book: str = "",
) -> Work[Found]:
    """Read through a book for what no search words can name. Slow: search first."""
    watch, searcher, reader = Stopwatch(), context.searcher, context.reader
    if reader is None:
        raise ToolMistake("A scan needs a chat model.")
    found = context.book(book)
    ids = searcher.content.passage_ids(found.id)
    if not ids:
        raise ToolMistake("None of the book has been read yet.")
    hits = searcher.search(criterion, "hybrid", _ORDERED, [found.id]).hits
    order = [*dict.fromkeys([*(hit.passage.id for hit in hits), *ids])]
    key = hashlib.sha256(f"{reader.identity} {found.id} {criterion}".encode()).hexdigest()[:32]
    verdicts = Verdicts(searcher.db, key)
    scores = verdicts.stored()
    unread = [id_ for id_ in order if id_ not in scores]
    size = min(_MOST_AT_ONCE, max(1, context.allowance // PASSAGE_WEIGHT))
    reading, fresh = Stopwatch(), 0
    while unread[fresh:] and (not fresh or watch.ms < context.scan_seconds * 1000):
        batch = searcher.content.passages(unread[fresh : fresh + size])
        judged = yield from _judged(reader, criterion, [*batch.values()])
        verdicts.put(judged)
        scores |= judged
        fresh = min(len(unread), fresh + size)
        yield from reader.report(len(scores), len(ids), sum(map(bool, scores.values())))
    kept = sorted((id_ for id_ in order if scores.get(id_)), key=lambda id_: -scores[id_])
    passages = searcher.content.passages(kept)
    shown, candidates, left = [], [], context.allowance
    for passage in (passages[id_] for id_ in kept if id_ in passages):
        left -= weight(passage.text)
        shown += [passage] * (left >= 0)
        dropped = "" if left >= 0 else Phrase("no_room")
        candidates.append(Candidate(passage.id, scores[passage.id], label(passage), dropped))
    seconds_each = round(reading.ms / 1000 / max(1, fresh), 2)
    coverage = Coverage(found.id, found.title, len(scores), len(ids), seconds_each)
    note = f"{len(scores)} of {len(ids)} passages read; {len(kept)} kept, {len(shown)} shown."
    stage = Stage("scan", len(kept), watch.ms, note, tuple(candidates))
    return Found(
        tuple(context.ledger.cover(shown, context.call)), (stage,), note, coverage=coverage
    )


def _judged(reader: Reader, criterion: str, batch: Sequence[Passage]) -> Work[dict[int, float]]:
    """A passage that was singled out counts for more than one of many that were picked."""
    picked = yield from reader.pick(criterion, batch)
    return {p.id: round(1 / len(picked), 2) if p in picked else 0 for p in batch}
