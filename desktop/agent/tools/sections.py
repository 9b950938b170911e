"""Finds the section that a call names."""

from collections.abc import Sequence

from desktop.agent.tools.base import Context, ToolMistake
from desktop.errors import ShuwenError
from desktop.formats.text.numbering import heading_number
from desktop.index.book.contents import contents, section_numbered
from desktop.index.records import Book, Section
from desktop.index.text.terms import content_words, units
from desktop.language import weight

_TITLE_LENGTH = 60


def find_section(context: Context, book: Book, name: str | int) -> Section:
    """An integer is a section's number. Text is a title, or a number as the book prints it."""
    db = context.searcher.db
    if isinstance(name, int):
        try:
            return section_numbered(db, book, name)
        except ShuwenError as error:
            raise ToolMistake(str(error)) from error
    whole = contents(db, book)
    every, chapters = (
        whole.sections,
        [whole.sections[c.number - 1] for c in whole.chapters if c.number],
    )
    number, words = heading_number(name), set(content_words(name))
    kinds = {unit for unit in units(name) if heading_number(unit) is None} or {"chapter", "第"}
    numbered = [s for s in every if number and heading_number(s.title) == number]
    has_numbers = any(heading_number(chapter.title) for chapter in chapters)
    for matches in (
        [s for s in every if units(name) in (units(s.title), units(s.path)) and words],
        [s for s in numbered if kinds & set(units(s.title))],
        [s for s in numbered if s in chapters] or numbered,
        [s for s in every if not number and words and words <= set(content_words(s.title))],
        chapters[number - 1 : number] if number and not has_numbers else [],
    ):
        # A line of the contents can be a heading too, with nothing under it.
        if matches:
            longest = max(s.end - s.start for s in matches)
            return next(s for s in matches if 4 * (s.end - s.start) >= longest)
    known = listing(chapters, context.allowance // 2)
    raise ToolMistake(f'There is no chapter "{name}". The book has {known}')


def listing(chapters: Sequence[Section], allowance: int) -> str:
    """Give their count, and as many of their titles as fit."""
    titles = []
    for chapter in chapters:
        title = " ".join(chapter.title[:_TITLE_LENGTH].split())
        allowance -= weight(title) + 2
        titles.append(title if allowance >= 0 else "…")
        if allowance < 0:
            break
    return f"{len(chapters)} chapters: {'; '.join(titles)}" if chapters else "no chapters."
