"""A book's table of contents: its headings, or parts of even length if it has none."""

from dataclasses import dataclass

from desktop.index.book.content import Content
from desktop.index.records import Book
from desktop.index.store.database import Database
from desktop.phrases import Phrase, translated
from desktop.sequences import even_runs

_PART_PASSAGES = 50
"""About 20,000 letters or 7,000 Chinese characters, as a usual chapter has."""


@dataclass(frozen=True)
class Entry:
    """A section with all that is under it. A reading limit changes no entry's number."""

    number: int
    title: str
    level: int
    start: int
    end: int


def contents(db: Database, book: Book) -> list[Entry]:
    content = Content(db)
    with db.snapshot():
        length = content.length(book.id)
        headings = [(s.title, s.level, s.start) for s in content.sections(book.id)]
        if not db.value("SELECT 1 FROM main.sections WHERE book_id = ?", [book.id]):
            headings = _parts(db, book)
    entries, end_of_level = [], dict.fromkeys({level for _, level, _ in headings}, length)
    for number, (title, level, start) in reversed([*enumerate(headings, 1)]):
        entries.append(Entry(number, title, level, start, end_of_level[level]))
        end_of_level |= {deeper: start for deeper in end_of_level if deeper >= level}
    return entries[::-1]


def _parts(db: Database, book: Book) -> list[tuple[str, int, int]]:
    rows = db.rows("SELECT start FROM main.passages WHERE book_id = ? ORDER BY id", [book.id])
    count = max(1, round(len(rows) / _PART_PASSAGES))
    starts = [0, *(rows[run.start][0] for run in even_runs(range(len(rows)), count)[1:])]
    language = "zh" if book.language == "zh" else "en"
    return [
        (str(translated(Phrase("part_of_book", number=number), language)), 1, start)
        for number, start in enumerate(starts, 1)
        if db.limit is None or start < db.limit.end
    ]
