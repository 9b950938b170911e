"""The tool with which the model reads a book, or its notes, a little at a time, likeliest first."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from desktop.agent.events import Work
from desktop.agent.tools.base import Context, Found, ScanReader, ToolMistake, tool
from desktop.agent.tools.scene_notes import SceneNotes, text_of
from desktop.agent.trace import Coverage
from desktop.index.book.chunking import PASSAGE_WEIGHT
from desktop.index.book.contents import contents
from desktop.index.book.summaries import studied_books
from desktop.index.records import Book, Passage
from desktop.index.results import Candidate, Stage, label
from desktop.index.store.verdicts import Verdicts
from desktop.language import weight
from desktop.phrases import Phrase
from desktop.timing import Stopwatch

_ORDERED = 1000
"""So many passages are read in the order of a search, and the others in the book's."""
_MOST_AT_ONCE = 10
_NOTES_AT_ONCE = 16
_LABEL_WEIGHT = 40
"""The id and the heading that go with an excerpt weigh so much."""


@tool(order=7, needs_model=True)
def scan_book(
    context: Context,
    criterion: Annotated[str, Field(min_length=1, max_length=600, description="What to look for")],
    book: str | int = "",
) -> Work[Found]:
    """Read through a book for what no search words can name. Slow: search first."""
    if context.reader is None:
        raise ToolMistake("A scan needs a chat model.")
    searcher, found = context.searcher, context.book(book)
    scan = _Scan(context, context.reader, found, criterion)
    if found.id in studied_books(searcher.db):
        notes = SceneNotes(searcher, found, criterion)
        if order := notes.likeliest(scan.order):
            return (yield from scan.of_notes(notes, order))
    return (yield from scan.of_text())


class _Scan:
    def __init__(self, context: Context, reader: ScanReader, book: Book, criterion: str) -> None:
        self._context, self._reader, self._book, self._criterion = context, reader, book, criterion
        self._watch, searcher = Stopwatch(), context.searcher
        self._ids = searcher.content.passages_in(book.id, *contents(searcher.db, book).body)
        if not self._ids:
            raise ToolMistake("None of the book has been read yet.")
        hits = searcher.search(criterion, "hybrid", _ORDERED, [book.id]).hits
        self._hits = [hit.passage for hit in hits if hit.passage.id in self._ids]
        self.order = [*dict.fromkeys([*(passage.id for passage in self._hits), *self._ids])]
        self._scores: dict[int, float] = {}
        self._seconds_each = 0.0

    def of_text(self) -> Work[Found]:
        context = self._context
        size = min(_MOST_AT_ONCE, max(1, context.allowance // PASSAGE_WEIGHT))
        picked = yield from self._read(self.order, size, lambda passage: passage)
        shown = _fitting({passage: weight(passage.text) for passage in picked}, context.allowance)
        stage, coverage = self._report({p: p for p in picked}, shown, self.order, len(self.order))
        evidence = tuple(context.ledger.cover(shown, context.call))
        return Found(evidence, (stage,), stage.note, coverage=coverage, form="account")

    def of_notes(self, notes: SceneNotes, order: Sequence[int]) -> Work[Found]:
        context = self._context
        picked = yield from self._read(order, _NOTES_AT_ONCE, notes.as_noted, repr(notes.notes))
        finds = notes.behind(picked)
        spans = notes.excerpts(self._hits, finds)
        weights = {p: _LABEL_WEIGHT + weight(text_of(p, span)) for p, span in spans.items()}
        shown = sorted(_fitting(weights, context.ample), key=lambda passage: passage.id)
        stage, coverage = self._report(finds, shown, order, notes.covered)
        evidence = tuple(
            item for p in shown for item in context.ledger.cover_span(p, spans[p], context.call)
        )
        coverage = replace(coverage, by_notes=True)
        # With no word of how much was read, or a model denies what the notes only leave out.
        return Found(evidence, (stage,), coverage=coverage, form="list")

    def _read(
        self,
        order: Sequence[int],
        size: int,
        as_read: Callable[[Passage], Passage],
        version: str = "",
    ) -> Work[list[Passage]]:
        """Return what the model picked, now or in an earlier scan of this `version` of the text."""
        searcher, reader = self._context.searcher, self._reader
        key = f"{reader.identity} {self._book.id} {self._criterion}{version}"
        verdicts = Verdicts(searcher.db, hashlib.sha256(key.encode()).hexdigest()[:32])
        scores = self._scores = verdicts.stored()
        unread, reading = [id_ for id_ in order if id_ not in scores], Stopwatch()
        for at in range(0, len(unread), size):
            batch = [*map(as_read, searcher.content.passages(unread[at : at + size]).values())]
            picks = yield from reader.pick(self._criterion, batch)
            if picks is not None:  # Otherwise they stay unread, for a later scan.
                # A passage that was singled out counts for more than one of many that were picked.
                judged = {p.id: round(1 / len(picks), 2) if p in picks else 0.0 for p in batch}
                verdicts.put(judged)
                scores |= judged
            self._seconds_each = reading.ms / 1000 / min(len(unread), at + size)
            yield from reader.report(len(scores), len(order), sum(map(bool, scores.values())))
            if self._watch.ms >= self._context.scan_seconds * 1000:
                break
        kept = sorted((id_ for id_ in order if scores.get(id_)), key=lambda id_: -scores[id_])
        passages = searcher.content.passages(kept)
        return [passages[id_] for id_ in kept if id_ in passages]

    def _report(
        self,
        finds: Mapping[Passage, Passage],
        shown: Sequence[Passage],
        order: Sequence[int],
        covered: int,
    ) -> tuple[Stage, Coverage]:
        """`finds` leads to what was picked, and `order` stands for `covered` passages."""
        book, scores, total = self._book, self._scores, len(self._ids)
        candidates = tuple(
            Candidate(p.id, scores[own.id], label(p), "" if p in shown else Phrase("no_room"))
            for p, own in finds.items()
        )
        each = covered / len(order)
        read = min(total, round(each * sum(id_ in scores for id_ in order)))
        seconds_each = round(self._seconds_each / (each or 1), 2)
        coverage = Coverage(book.id, book.title, read, total, seconds_each)
        note = f"{read} of {total} passages read; {len(finds)} kept, {len(shown)} shown."
        return Stage("scan", len(finds), self._watch.ms, note, candidates), coverage


def _fitting(weights: Mapping[Passage, int], room: int) -> list[Passage]:
    taken = []
    for passage, needed in weights.items():
        if needed <= room:
            room -= needed
            taken.append(passage)
    return taken
