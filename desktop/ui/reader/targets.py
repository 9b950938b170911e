"""What the reader can be asked to open, and all that it reads from the library to do so."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from desktop.agent.trace import Evidence
from desktop.app import Book, Citation, Note, Shuwen
from desktop.app.reading.opening import (
    Reading,
    Spot,
    open_book,
    open_guide,
    open_passage,
    open_place,
)
from desktop.app.reading.own_prompts import own_prompts
from desktop.index.records import Passage
from desktop.index.results import Candidate
from desktop.index.work.places import Bookmark, ReadSoFar

Target = Book | Citation | Evidence | Passage | Candidate | Spot | Path
"""A book opens to be read, where it was left. The rest are side trips. A path is the guide's."""


@dataclass(frozen=True)
class Opened:
    reading: Reading
    notes: Sequence[Note]
    bookmarks: Sequence[Bookmark]
    prompts: Sequence[str]
    read: ReadSoFar | None


def open_target(shuwen: Shuwen, target: Target) -> Opened:
    library, reading = shuwen.library, _reading(shuwen, target)
    book_id = reading.book.id if reading.book else 0
    marked = highlights_of(shuwen, reading), library.places.bookmarks(book_id)
    return Opened(reading, *marked, own_prompts(library), library.places.read_so_far().get(book_id))


def highlights_of(shuwen: Shuwen, reading: Reading) -> list[Note]:
    """Empty if the book has been removed while it is open."""
    book = reading.book
    if book is None or not shuwen.library.catalog.by_id([book.id]):
        return []
    return [note for note in shuwen.notes.list(book.id) if note.is_highlight]


def _reading(shuwen: Shuwen, target: Target) -> Reading:
    library = shuwen.library
    match target:
        case Book():
            return open_book(library, target.id)
        case Citation():
            return open_place(library, target, target.quote)
        case Evidence():
            return open_place(library, target, target.text)
        case Passage():
            return open_book(library, target.book.id, (target.start, target.end))
        case Spot():
            return open_book(library, target.book_id, (target.start, target.end))
        case Candidate():
            return open_passage(library, target.passage)
        case Path():
            return open_guide(target)
