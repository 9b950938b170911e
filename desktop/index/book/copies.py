"""Notices that a book which was just read is a newer copy of one in the library."""

import re

from desktop.formats.document import Document
from desktop.index.book.stored_text import Content
from desktop.index.store.database import Database

_SAMPLES, _SAMPLE_LENGTH = 20, 40
_LEAST_SHARED = 0.8
_SHORTEST = 0.9
"""A text of less than this share of the other's length is an extract, and no newer copy."""
_OPENING = 200
_NO_PART_OF_TITLE = re.compile(r"[(（【\[][^()（）【】\[\]]*[)）】\]]|[\W_]")


def earlier_copy(db: Database, book_id: int, document: Document) -> int | None:
    """Return the book that has the same title or opening, and most of whose text is in this one."""
    title, text, content = _plain(document.title), document.text, Content(db)
    for other, its_title, length, opening in db.rows(
        "SELECT id, title, length, substr(text, 1, ?) FROM books JOIN blocks ON book_id = id "
        "AND number = 0 WHERE id < ? AND removed IS NULL AND length * ? <= ? ORDER BY id DESC",
        [_OPENING, book_id, _SHORTEST, len(text)],
    ):
        if text.startswith(opening) or _plain(its_title) == title:
            starts = (length * at // _SAMPLES for at in range(_SAMPLES))
            unspaced = "".join(text.split())
            samples = (content.text(other, at, at + _SAMPLE_LENGTH).split() for at in starts)
            shared = sum("".join(sample) in unspaced for sample in samples)
            if shared >= _LEAST_SHARED * _SAMPLES:
                return int(other)
    return None


def _plain(title: str) -> str:
    return _NO_PART_OF_TITLE.sub("", title).casefold()
