"""The tool that samples a book, or one of its chapters, from beginning to end."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from desktop.agent.numbers import numbers
from desktop.agent.tools.base import Context, Found, ToolMistake
from desktop.agent.trace import Evidence
from desktop.formats.counting import spell
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.outlines import Chapter, chapters, representatives
from desktop.index.results import Stage
from desktop.index.terms import content_words, units
from desktop.timing import Stopwatch

_KINDS = r"chapter|part|book|letter|adventure|story|section|act|第|卷"
_NUMBERED = re.compile(
    rf"\W*(?:({_KINDS})\W*)?(\d+|[IVXLC]+\b|[〇零一二三四五六七八九十百]+|[a-z-]+\b)", re.IGNORECASE
)
_ROMAN = {spell(number, "upperRoman"): number for number in range(1, 400)}
_TITLES_WEIGHT = 500


def outline(
    context: Context,
    book: Annotated[str, Field(description="A title")] = "",
    chapter: Annotated[str, Field(description="A number or a title")] = "",
) -> Found:
    """Passages from beginning to end of a book or of one chapter, for a summary."""
    watch = Stopwatch()
    db, content = context.searcher.db, context.searcher.content
    found = context.book(book)
    listed = chapters(db, found.id)
    room = max(1, context.allowance // PASSAGE_WEIGHT)
    if chapter:
        chosen = _chapter(chapters(db, found.id, every_level=True), listed, chapter)
        parts, note = _divided(chosen.passages, room), chosen.title[:_TITLES_WEIGHT]
    else:
        whole = content.passage_ids(found.id)
        # Prefaces, notes and licences are short beside the chapters.
        long = [c.passages for c in listed if len(c.passages) * len(listed) * 4 >= len(whole)]
        parts = _spread(long, room) if len(long) >= room else _divided(whole, room)
        note = f"{len(listed)} chapters: {_titles(listed)}" if listed else ""
    passages = content.passages(id_ for id_, _ in representatives(db, parts))
    evidence: list[Evidence] = []
    for passage in passages.values():
        evidence += context.ledger.covering(passage, (0, len(passage.text)), context.call)
    return Found(tuple(evidence), (Stage("outline", len(evidence), watch.ms, note),), note)


def chapter_number(title: str) -> int | None:
    """Of "CHAPTER IV.", "Chapter four", "第四回" or "4"."""
    match = _NUMBERED.match(title)
    if match is None:
        return None
    if match[2].upper() in _ROMAN and (match[1] or title[match.end() :][:1] in ("", ".")):
        return _ROMAN[match[2].upper()]
    is_label = match[1] or match[2].isdigit() or match.end() == len(title)
    return next((int(number) for number in numbers(match[2]) if is_label), None)


def _chapter(every: Sequence[Chapter], listed: Sequence[Chapter], name: str) -> Chapter:
    number, words = chapter_number(name), set(content_words(name))
    kinds = set(units(name)) & set(_KINDS.split("|")) or {"chapter", "第"}
    numbered = [c for c in every if number and chapter_number(c.title) == number]
    has_numbers = any(chapter_number(c.title) for c in listed)
    for matches in (
        [c for c in numbered if kinds & set(units(c.title))],
        numbered,
        [c for c in every if not number and words and words <= set(content_words(c.title))],
        listed[number - 1 : number] if number and not has_numbers else [],
    ):
        # A line of the contents can be a heading too, with nothing under it.
        if matches:
            longest = max(len(c.passages) for c in matches)
            return next(c for c in matches if 4 * len(c.passages) >= longest)
    raise ToolMistake(f'There is no chapter "{name}". The chapters are: {_titles(listed)}')


def _titles(listed: Sequence[Chapter]) -> str:
    titles = "; ".join(chapter.title[:40] for chapter in listed) or "none"
    most = _TITLES_WEIGHT if titles.isascii() else _TITLES_WEIGHT // 3
    return titles if len(titles) <= most else titles[:most] + "…"


def _divided(passages: range, count: int) -> list[range]:
    cuts = sorted({len(passages) * at // count for at in range(count + 1)})
    return [passages[start:end] for start, end in pairwise(cuts)]


def _spread(parts: Sequence[range], count: int) -> list[range]:
    return [parts[(len(parts) - 1) * at // max(1, count - 1)] for at in range(count)]
