"""The tool that lists a book's chapters, and tells it or one of them from beginning to end."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, TypeVar

from pydantic import Field

from desktop.agent.tools.base import Context, Found
from desktop.agent.tools.chapters import contents, find_chapter
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.digests import KINDS, Digests, Statement
from desktop.index.matter import body, is_matter
from desktop.index.mentions import named_books
from desktop.index.outlines import chapters, representatives
from desktop.index.records import Book
from desktop.index.results import Stage
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import Span
from desktop.language import weight
from desktop.sequences import even_runs
from desktop.timing import Stopwatch

_Item = TypeVar("_Item")
_ID_WEIGHT = 16


def outline(
    context: Context,
    book: str = "",
    chapter: Annotated[str, Field(description="A number or a title")] = "",
) -> Found:
    """A book's contents, and passages from all through it or one chapter. For a summary."""
    watch = Stopwatch()
    db, content, ledger = context.searcher.db, context.searcher.content, context.ledger
    found, listing, long, listed_weight = context.book(book), [], [], 0
    if chapter:
        chosen = find_chapter(context, found, chapter)
        whole, note = chosen.passages, chosen.title
    else:
        whole = content.passages_in(found.id, *body(db, found.id))
        listed = [c for c in chapters(db, found.id) if c.passages[-1] >= whole.start]
        listed = [c for c in listed if c.passages.start < whole.stop and not is_matter(c.title)]
        note = contents(listed, context.allowance // 4)
        if len(listed) > 1 or not context.delivery.gists:  # Or a model cites it for anything.
            listing = [ledger.add_result(found, "", f"{found.title} has {note}", context.call)]
            listed_weight = weight(note)
        # Prefaces and notes are short beside the chapters.
        long = [c.passages for c in listed if len(c.passages) * len(listed) * 4 >= len(whole)]
        long = [range(max(c.start, whole.start), min(c.stop, whole.stop)) for c in long]
    statements, rest = _retold(context, found, whole, context.ample - listed_weight)
    left = (context.ample if statements else context.allowance) - listed_weight
    if not rest:
        statements += _asked_about(context, found, whole, statements, left - _weight(statements))
    room = max(1, (left - _weight(statements)) // PASSAGE_WEIGHT)
    parts = _spread(long, room) if len(long) >= room and not statements else even_runs(rest, room)
    passages = content.passages(id_ for id_, _ in representatives(db, parts))
    gists = [*filter(None, (ledger.add_gist(found, each, context.call) for each in statements))]
    evidence = (*listing, *gists, *ledger.cover(passages.values(), context.call))
    stage = Stage("outline", len(gists) + len(passages), watch.ms, note[:200])
    return Found(evidence, (stage,), form="in_full" * bool(gists))


def _retold(context: Context, book: Book, ids: range, room: int) -> tuple[list[Statement], range]:
    """The fullest stored summary that fits, and the passages that are left to be sampled."""
    if not (ids and context.delivery.gists):
        return [], ids
    start, end = _span(context, book, ids)
    for kind in KINDS:
        digests = Digests(context.searcher.db, book).retelling(start, end, kind)
        if _weight(statements := [s for digest in digests for s in digest.statements]) <= room:
            break
    if not statements or 2 * sum(digest.end - digest.start for digest in digests) < end - start:
        return [], ids
    count = min(len(statements), max(1, len(statements) * room // _weight(statements)))
    rest = context.searcher.content.passages_in(book.id, digests[-1].end, end)
    return _spread(statements, count), rest


def _asked_about(
    context: Context, book: Book, ids: range, told: Sequence[Statement], room: int
) -> list[Statement]:
    """The notes most like the question. A summary of the whole has little on any one person."""
    question, searcher = context.delivery.question, context.searcher
    if not (question and told):
        return []
    digests = Digests(searcher.db, book).retelling(*_span(context, book, ids), "scene")
    notes = [s for digest in digests for s in digest.statements if s not in told]
    scores = SentenceRanker([note.text for note in notes]).scores(named_books(question, [book])[1])
    matching = sorted((at for at, s in enumerate(scores) if s), key=lambda at: -scores[at])
    weights = accumulate(_weight([notes[at]]) for at in matching)
    return [notes[at] for at, total in zip(matching, weights, strict=True) if total <= room]


def _span(context: Context, book: Book, ids: range) -> Span:
    """A digest takes in the white space around its passages."""
    content = context.searcher.content
    ends = content.passages([ids.start, ids.stop])
    start, after = ends[ids.start].start if ids.start in ends else 0, ends.get(ids.stop)
    start -= len(before := content.text(book.id, max(0, start - 99), start)) - len(before.rstrip())
    return start, after.start if after and after.book.id == book.id else content.length(book.id)


def _weight(statements: Sequence[Statement]) -> int:
    return sum(weight(statement.text) + _ID_WEIGHT for statement in statements)


def _spread(items: Sequence[_Item], count: int) -> list[_Item]:
    return [items[(len(items) - 1) * at // max(1, count - 1)] for at in range(count)]
