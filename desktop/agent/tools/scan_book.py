"""The tool with which the model reads a book, or its notes, a little at a time, likeliest first."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated

from pydantic import Field

from desktop.agent.events import Work
from desktop.agent.tools.base import Context, Found, Reader, ToolMistake
from desktop.agent.trace import Coverage
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.digests import Digests, Statement, studied_books
from desktop.index.matter import body
from desktop.index.records import Book, Passage
from desktop.index.results import Candidate, Stage, label
from desktop.index.verdicts import Verdicts
from desktop.language import weight
from desktop.phrases import Phrase
from desktop.timing import Stopwatch

_ORDERED = 1000
"""So many passages are read in the order of a search, and the others in the book's."""
_MOST_AT_ONCE = 10
_NOTES_AT_ONCE = 16
_MOST_FOLLOWED = 60
_REACH = 1
_PATIENCE_WITH_NOTES = 5
"""So many times as long. A book's notes can be read to their end, as its text cannot."""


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
    ids = searcher.content.passages_in(found.id, *body(searcher.db, found.id))
    if not ids:
        raise ToolMistake("None of the book has been read yet.")
    notes, covered = _notes(context, found)
    hits = searcher.search(criterion, "hybrid", _ORDERED, [found.id]).hits
    order = [*dict.fromkeys([*(hit.passage.id for hit in hits), *ids])]
    order = [id_ for id_ in order if id_ in (notes or ids)]
    key = hashlib.sha256(f"{reader.identity} {found.id} {criterion}".encode())
    key.update(repr(notes).encode() if notes else b"")
    verdicts = Verdicts(searcher.db, key.hexdigest()[:32])
    scores = verdicts.stored()
    unread = [id_ for id_ in order if id_ not in scores]
    size = min(_MOST_AT_ONCE, max(1, context.allowance // PASSAGE_WEIGHT))
    size, seconds = (_NOTES_AT_ONCE, _PATIENCE_WITH_NOTES) if notes else (size, 1)
    reading, fresh = Stopwatch(), 0
    while unread[fresh:] and (not fresh or watch.ms < seconds * context.scan_seconds * 1000):
        batch = searcher.content.passages(unread[fresh : fresh + size]).values()
        judged = yield from _judged(reader, criterion, [_as_read(each, notes) for each in batch])
        verdicts.put(judged)
        scores |= judged
        fresh = min(len(unread), fresh + size)
        yield from reader.report(len(scores), len(order), sum(map(bool, scores.values())))
    kept = sorted((id_ for id_ in order if scores.get(id_)), key=lambda id_: -scores[id_])
    passages = searcher.content.passages(kept)
    picked = [passages[id_] for id_ in kept if id_ in passages]
    finds = _behind(context, criterion, picked, notes) if notes else {p: p for p in picked}
    # Notes leave small things out, so there the search's best take every other place.
    pairs = zip_longest(finds, [hit.passage for hit in hits if notes and hit.passage.id in ids])
    offered = dict.fromkeys(passage for pair in pairs for passage in pair if passage)
    shown = [*_fitting(offered, context.ample if notes else context.allowance)]
    candidates = tuple(
        Candidate(p.id, scores[own.id], label(p), "" if p in shown else Phrase("no_room"))
        for p, own in finds.items()
    )
    each = covered / len(order) if notes else 1
    read = min(len(ids), round(each * sum(id_ in scores for id_ in order)))
    seconds_each = round(reading.ms / 1000 / max(1, fresh * each), 2)
    coverage = Coverage(found.id, found.title, read, len(ids), seconds_each, bool(notes))
    note = f"{read} of {len(ids)} passages read; {len(kept)} kept, {len(shown)} shown."
    stage = Stage("scan", len(kept), watch.ms, note, candidates)
    evidence = tuple(context.ledger.cover(shown, context.call))
    # Told that all was read, a model denies what the notes only leave out.
    said, form = ("", "as_list" * bool(shown)) if notes else (note, "")
    return Found(evidence, (stage,), said, coverage=coverage, form=form)


def _notes(context: Context, book: Book) -> tuple[dict[int, list[Statement]], int]:
    """A studied book's statements by their passages' ids, and how many passages they stand for."""
    db, content = context.searcher.db, context.searcher.content
    notes, covered = defaultdict(list), 0
    for scene in Digests(db, book).all("scene") if book.id in studied_books(db) else ():
        ids = content.passages_in(book.id, scene.start, scene.end)
        covered += round(len(ids) * scene.read / (scene.end - scene.start))
        for statement in scene.statements:
            notes[content.passages_in(book.id, statement.start, statement.end).start].append(
                statement
            )
    return dict(notes), covered


def _as_read(passage: Passage, notes: Mapping[int, Sequence[Statement]]) -> Passage:
    return replace(
        passage, text=" ".join(s.text for s in notes.get(passage.id, ())) or passage.text
    )


def _behind(
    context: Context,
    criterion: str,
    picked: Sequence[Passage],
    notes: Mapping[int, Sequence[Statement]],
) -> dict[Passage, Passage]:
    """From the passage that best tells of the criterion in each note's stretch, to the note's own.

    They are best first. A note sums up several passages, and is tied to the one with its words.
    """
    reranker, content = context.searcher.reranker, context.searcher.content
    if not (picked and reranker and reranker.reads(picked[0].book.language)):
        return {passage: passage for passage in picked}
    best: list[tuple[float, Passage, Passage]] = []
    for own in picked[:_MOST_FOLLOWED]:
        around = content.passages(range(own.id - _REACH, own.id + _REACH + 1)).values()
        near = [passage for passage in around if passage.book.id == own.book.id] or [own]
        logits = reranker.score(criterion, [f"{_as_read(own, notes).text} {p.text}" for p in near])
        best.append((max(logits), near[logits.index(max(logits))], own))
    return {passage: own for _, passage, own in sorted(best, key=lambda each: -each[0])}


def _fitting(passages: Iterable[Passage], room: int) -> Iterator[Passage]:
    for passage in passages:
        if weight(passage.text) <= room:
            room -= weight(passage.text)
            yield passage


def _judged(reader: Reader, criterion: str, batch: Sequence[Passage]) -> Work[dict[int, float]]:
    """A passage that was singled out counts for more than one of many that were picked."""
    picked = yield from reader.pick(criterion, batch)
    return {p.id: round(1 / len(picked), 2) if p in picked else 0 for p in batch}
