"""Finds the chapter that a call names, by its number or its title."""

import re
from collections.abc import Sequence

from desktop.agent.tools.base import Context, ToolMistake
from desktop.agent.verify.numerals import numbers
from desktop.formats.core.counting import spell
from desktop.index.book.sampling import Chapter, chapters
from desktop.index.records import Book
from desktop.index.text.terms import content_words, units
from desktop.language import weight

_KINDS = r"chapter|part|book|letter|adventure|story|section|act|第|卷"
_NUMBERED = re.compile(
    rf"\W*(?:({_KINDS})\W*)?(\d+|[IVXLC]+\b|[〇零一二三四五六七八九十百]+|[a-z-]+\b)", re.IGNORECASE
)
_ROMAN = {spell(number, "upperRoman"): number for number in range(1, 400)}
_TITLE_LENGTH = 60


def chapter_number(title: str) -> int | None:
    """Of "CHAPTER IV.", "Chapter four", "第四回" or "4"."""
    match = _NUMBERED.match(title)
    if match is None:
        return None
    if match[2].upper() in _ROMAN and (match[1] or title[match.end() :][:1] in ("", ".")):
        return _ROMAN[match[2].upper()]
    is_label = match[1] or match[2].isdigit() or match.end() == len(title)
    return next((int(number) for number in numbers(match[2]) if is_label), None)


def find_chapter(context: Context, book: Book, name: str) -> Chapter:
    db = context.searcher.db
    every, listed = chapters(db, book.id, every_level=True), chapters(db, book.id)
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
    known = contents(listed, context.allowance // 2)
    raise ToolMistake(f'There is no chapter "{name}". The book has {known}')


def contents(listed: Sequence[Chapter], allowance: int) -> str:
    """Their count, and as many of their titles as fit."""
    titles = []
    for chapter in listed:
        title = " ".join(chapter.title[:_TITLE_LENGTH].split())
        allowance -= weight(title) + 2
        titles.append(title if allowance >= 0 else "…")
        if allowance < 0:
            break
    return f"{len(listed)} chapters: {'; '.join(titles)}" if listed else "no chapters."
