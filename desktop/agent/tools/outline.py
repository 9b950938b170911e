"""The tool that lists a book's chapters, and samples it or one of them from beginning to end."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from desktop.agent.tools.base import Context, Found
from desktop.agent.tools.chapters import contents, find_chapter
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.outlines import chapters, representatives
from desktop.index.results import Stage
from desktop.language import weight
from desktop.timing import Stopwatch


def outline(
    context: Context,
    book: str = "",
    chapter: Annotated[str, Field(description="A number or a title")] = "",
) -> Found:
    """A book's contents, and passages from all through it or one chapter. For a summary."""
    watch = Stopwatch()
    db, content, ledger = context.searcher.db, context.searcher.content, context.ledger
    found = context.book(book)
    if chapter:
        chosen = find_chapter(context, found, chapter)
        listing, note = [], chosen.title
        parts = _divided(chosen.passages, max(1, context.allowance // PASSAGE_WEIGHT))
    else:
        listed, whole = chapters(db, found.id), content.passage_ids(found.id)
        note = contents(listed, context.allowance // 4)
        listing = [ledger.add_result(found, "", f"{found.title} has {note}", context.call)]
        room = max(1, (context.allowance - weight(note)) // PASSAGE_WEIGHT)
        # Prefaces, notes and licences are short beside the chapters.
        long = [c.passages for c in listed if len(c.passages) * len(listed) * 4 >= len(whole)]
        parts = _spread(long, room) if len(long) >= room else _divided(whole, room)
    passages = content.passages(id_ for id_, _ in representatives(db, parts))
    evidence = (*listing, *ledger.cover(passages.values(), context.call))
    return Found(evidence, (Stage("outline", len(passages), watch.ms, note[:200]),))


def _divided(passages: range, count: int) -> list[range]:
    cuts = sorted({len(passages) * at // count for at in range(count + 1)})
    return [passages[start:end] for start, end in pairwise(cuts)]


def _spread(parts: Sequence[range], count: int) -> list[range]:
    return [parts[(len(parts) - 1) * at // max(1, count - 1)] for at in range(count)]
