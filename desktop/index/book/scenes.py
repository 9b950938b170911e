"""Cuts a book for study: into chapters, and those into scenes that a model reads at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from desktop.index.book.contents import Entry, contents
from desktop.index.book.matter import body, is_matter
from desktop.index.records import Book
from desktop.index.store.database import Database
from desktop.index.text.sentences import Span
from desktop.sequences import even_runs

SCENE_PASSAGES = 14
"""About 1,300 tokens of English. Of more, a 3B model's note leaves out the middle."""
_SHIFTS = (0, -1, 1, -2, 2, -3, 3)
_FEWEST_CHAPTERS = 3
_LONGEST_CHAPTER = 120_000
"""In characters, on average. Longer ones are volumes, if they have headings under them."""
_SHORTEST_CHAPTER = 12
"""Characters beyond its heading."""
_SCRAP = 400
_TITLE_PAGE = 3000
"""Text before the first chapter is taken for a title page, if it is shorter than this."""


@dataclass(frozen=True)
class Chapter:
    number: int
    """Of its `Entry`, or 0 for text before the first heading."""
    title: str
    start: int
    end: int
    is_whole: bool = True


def chapters_to_study(db: Database, book: Book) -> list[Chapter]:
    """All of the book's own text, in order. `db` must have no limit, or the cuts would move."""
    first, last = body(db, book.id)
    entries = contents(db, book)
    inside = [entry for entry in entries if entry.end > first and entry.start < last]
    level = _chapter_level(inside, last - first)
    heads = [Entry(0, book.title, 0, 0, 0), *(entry for entry in entries if entry.level <= level)]
    ends = [*(entry.start for entry in heads[1:]), last]
    pieces = [
        Chapter(entry.number, entry.title, max(first, entry.start), min(last, end))
        for entry, end in zip(heads, ends, strict=True)
    ]
    kept = [
        piece
        for piece in pieces
        if piece.end - piece.start > len(piece.title) + _SHORTEST_CHAPTER
        and not is_matter(piece.title)
    ]
    usual = median([piece.end - piece.start for piece in kept] or [0])
    while len(kept) > 1 and (_is_scrap(kept[0], usual) or _is_title_page(kept[0], book, usual)):
        del kept[0]
    while len(kept) > 1 and _is_scrap(kept[-1], usual):
        del kept[-1]
    return kept or [Chapter(0, book.title, first, last)] * (last > first)


def within(chapters: Sequence[Chapter], start: int, end: int) -> list[Chapter]:
    cut = [replace(c, start=max(start, c.start), end=min(end, c.end)) for c in chapters]
    return [
        replace(piece, is_whole=piece == whole)
        for piece, whole in zip(cut, chapters, strict=True)
        if piece.start < piece.end
    ]


def scenes(db: Database, book: Book, chapter: Span, size: int = SCENE_PASSAGES) -> list[Span]:
    """Of about even length, and about so many passages at most. Together they are the chapter.

    Each begins with a paragraph if one is near, or the model could not know who "he" is.
    """
    rows = db.rows(
        'SELECT start, "end" FROM main.passages'
        ' WHERE book_id = ? AND "end" > ? AND start < ? ORDER BY id',
        [book.id, *chapter],
    )
    openings = {at for at in range(1, len(rows)) if rows[at][0] - rows[at - 1][1] > 1}
    cuts = (
        next((run.start + step for step in _SHIFTS if run.start + step in openings), run.start)
        for run in even_runs(range(len(rows)), -(-len(rows) // size))[1:]
    )
    return [*pairwise([chapter[0], *(rows[at][0] for at in cuts), chapter[1]])]


def _chapter_level(entries: Sequence[Entry], length: int) -> int:
    levels = sorted({entry.level for entry in entries})
    for level in levels:
        count = sum(entry.level <= level and not is_matter(entry.title) for entry in entries)
        own = sum(entry.level == level and not is_matter(entry.title) for entry in entries)
        if own >= _FEWEST_CHAPTERS and length <= _LONGEST_CHAPTER * count:
            return level
    return max(levels, default=0)


def _is_scrap(chapter: Chapter, usual: float) -> bool:
    """Such as a printer's name, set as a heading."""
    return chapter.end - chapter.start < min(_SCRAP, usual / 10)


def _is_title_page(chapter: Chapter, book: Book, usual: float) -> bool:
    title, own = chapter.title.casefold(), book.title.casefold()
    return chapter.end - chapter.start < min(_TITLE_PAGE, usual / 2) and own in title
