"""The tool with which the model reads a book, or its notes, a little at a time, likeliest first."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from desktop.agent.events import Work
from desktop.agent.tools.base import Context, Found, Reader, ToolMistake
from desktop.agent.trace import Coverage, Evidence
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
    shown = [*_fitting(picked, notes, context.allowance)]
    candidates = tuple(
        Candidate(p.id, scores[p.id], label(p), "" if p in shown else Phrase("no_room"))
        for p in picked
    )
    each = covered / len(order) if notes else 1
    read = min(len(ids), round(each * sum(id_ in scores for id_ in order)))
    seconds_each = round(reading.ms / 1000 / max(1, fresh * each), 2)
    coverage = Coverage(found.id, found.title, read, len(ids), seconds_each, bool(notes))
    note = f"{read} of {len(ids)} passages read; {len(kept)} kept, {len(shown)} shown."
    stage = Stage("scan", len(kept), watch.ms, note, candidates)
    if notes:  # Told that all was read, a model denies what the notes only leave out.
        note = "Only notes on the book were read. For what they lack, search its text."
    return Found(tuple(_evidence(context, shown, notes)), (stage,), note, coverage=coverage)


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


def _confirmed(passage: Passage, notes: Mapping[int, Sequence[Statement]]) -> Sequence[Statement]:
    """Its notes, if the claim check found them in it. Otherwise the model must read it itself."""
    own = notes.get(passage.id, ())
    return own if all(statement.is_sound for statement in own) else ()


def _fitting(
    passages: Sequence[Passage], notes: Mapping[int, Sequence[Statement]], room: int
) -> Iterator[Passage]:
    for passage in passages:
        cost = weight((_as_read(passage, notes) if _confirmed(passage, notes) else passage).text)
        if cost <= room:
            room -= cost
            yield passage


def _evidence(
    context: Context, passages: Sequence[Passage], notes: Mapping[int, Sequence[Statement]]
) -> Iterator[Evidence]:
    ledger, call = context.ledger, context.call
    for passage in sorted(passages, key=lambda passage: passage.id):
        gists = (ledger.add_gist(passage.book, each, call) for each in _confirmed(passage, notes))
        yield from filter(None, gists)
    yield from ledger.cover((each for each in passages if not _confirmed(each, notes)), call)


def _judged(reader: Reader, criterion: str, batch: Sequence[Passage]) -> Work[dict[int, float]]:
    """A passage that was singled out counts for more than one of many that were picked."""
    picked = yield from reader.pick(criterion, batch)
    return {p.id: round(1 / len(picked), 2) if p in picked else 0 for p in batch}
