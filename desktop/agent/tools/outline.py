"""The tool that lists a book's chapters, and tells it or one of them from beginning to end."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated, TypeVar

from pydantic import Field

from desktop.agent.tools.base import Context, Found, tool
from desktop.agent.tools.sections import find_section, listing
from desktop.index.book.chunking import PASSAGE_WEIGHT
from desktop.index.book.contents import contents
from desktop.index.book.sampling import representatives
from desktop.index.book.summaries import KINDS, Statement, SummaryStore
from desktop.index.records import Book, Passage
from desktop.index.results import Stage
from desktop.index.search.named_books import named_books
from desktop.index.text.sentence_rank import SentenceRanker
from desktop.index.text.sentences import Span
from desktop.language import weight
from desktop.sequences import even_runs
from desktop.timing import Stopwatch

_Item = TypeVar("_Item")
_ID_WEIGHT = 16
_MOST_HITS = 60


@tool(order=4)
def outline(
    context: Context,
    book: str | int = "",
    chapter: Annotated[str | int, Field(description="A number or a title")] = "",
    about: Annotated[str, Field(max_length=200, description="One person, place or theme")] = "",
) -> Found:
    """A book's contents, and passages from all through it or one chapter. For a summary."""
    watch = Stopwatch()
    db, content, ledger = context.searcher.db, context.searcher.content, context.ledger
    found = context.book(book)
    listed = contents(db, found)
    chapters = [chapter for chapter in listed.chapters if chapter.number]
    titles, long, taken = [], [], 0
    if chapter != "":
        chosen = find_section(context, found, chapter)
        whole, note = content.passages_of(found.id, chosen), chosen.title
    else:
        whole = content.passages_in(found.id, *listed.body)
        note = listing(chapters, context.allowance // 4)
        # Given a list that it has no use for, a model cites it for anything.
        if not about and len(chapters) > 1:
            titles = [ledger.add_result(found, "", f"{found.title} has {note}", context.call)]
            taken = weight(note)
        # Prefaces and notes are short beside the chapters.
        ranges = (content.passages_of(found.id, each) for each in chapters)
        long = [ids for ids in ranges if ids and len(ids) * len(chapters) * 4 >= len(whole)]
    if about:
        statements, passages = _on_subject(context, found, whole, about)
    else:
        statements, passages = _all_through(context, found, whole, long, taken)
    gists = [*filter(None, (ledger.add_gist(found, each, context.call) for each in statements))]
    evidence = (*titles, *gists, *ledger.cover(passages, context.call))
    stage = Stage("outline", len(gists) + len(passages), watch.ms, note[:200])
    return Found(evidence, (stage,), form="account", chapters=chapters)


def _all_through(
    context: Context, book: Book, ids: range, long: Sequence[range], taken: int
) -> tuple[list[Statement], list[Passage]]:
    """`long` are the main chapters, and `taken` is the weight that the result has already."""
    searcher = context.searcher
    statements, rest = _retold(context, book, ids, context.ample - taken)
    left = (context.ample if statements else context.allowance) - taken
    if statements and not rest:
        # A summary of the whole has little on any one person.
        asked = named_books(context.delivery.question, [book])[1]
        notes = [note for note in _notes(context, book, ids) if note not in statements]
        statements += _most_like(asked, notes, left - _weight(statements))
    room = max(1, (left - _weight(statements)) // PASSAGE_WEIGHT)
    parts = _spread(long, room) if len(long) >= room and not statements else even_runs(rest, room)
    sample = searcher.content.passages(id_ for id_, _ in representatives(searcher.db, parts))
    return statements, [*sample.values()]


def _on_subject(
    context: Context, book: Book, ids: range, subject: str
) -> tuple[list[Statement], list[Passage]]:
    """The book's own words come first, since a person may be in no note by that name.

    Given the whole story as well, a small model tells all of it as that person's.
    """
    hits = context.searcher.search(subject, "hybrid", _MOST_HITS, [book.id]).hits
    passages = [hit.passage for hit in hits if hit.passage.id in ids]
    passages = passages[: max(1, context.allowance // PASSAGE_WEIGHT)]
    room = context.ample - sum(weight(passage.text) for passage in passages)
    return _most_like(subject, _notes(context, book, ids), room), passages


def _retold(context: Context, book: Book, ids: range, room: int) -> tuple[list[Statement], range]:
    """Return the fullest stored summary that fits, and the passages that are left to be sampled."""
    if not (ids and context.delivery.gists):
        return [], ids
    start, end = _span(context, book, ids)
    for kind in KINDS:
        summaries = SummaryStore(context.searcher.db, book).retelling(start, end, kind)
        if _weight(statements := [s for summary in summaries for s in summary.statements]) <= room:
            break
    if (
        not statements
        or 2 * sum(summary.end - summary.start for summary in summaries) < end - start
    ):
        return [], ids
    count = min(len(statements), max(1, len(statements) * room // _weight(statements)))
    rest = context.searcher.content.passages_in(book.id, summaries[-1].end, end)
    return _spread(statements, count), rest


def _notes(context: Context, book: Book, ids: range) -> list[Statement]:
    if not (ids and context.delivery.gists):
        return []
    summaries = SummaryStore(context.searcher.db, book).retelling(
        *_span(context, book, ids), "scene"
    )
    return [statement for summary in summaries for statement in summary.statements]


def _most_like(words: str, notes: Sequence[Statement], room: int) -> list[Statement]:
    scores = SentenceRanker([note.text for note in notes]).scores(words)
    matching = sorted((at for at, s in enumerate(scores) if s), key=lambda at: -scores[at])
    weights = accumulate(_weight([notes[at]]) for at in matching)
    return [notes[at] for at, total in zip(matching, weights, strict=True) if total <= room]


def _span(context: Context, book: Book, ids: range) -> Span:
    """A summary takes in the white space around its passages."""
    content = context.searcher.content
    ends = content.passages([ids.start, ids.stop])
    start, after = ends[ids.start].start if ids.start in ends else 0, ends.get(ids.stop)
    start -= len(before := content.text(book.id, max(0, start - 99), start)) - len(before.rstrip())
    return start, after.start if after and after.book.id == book.id else content.length(book.id)


def _weight(statements: Sequence[Statement]) -> int:
    return sum(weight(statement.text) + _ID_WEIGHT for statement in statements)


def _spread(items: Sequence[_Item], count: int) -> list[_Item]:
    return [items[(len(items) - 1) * at // max(1, count - 1)] for at in range(count)]
