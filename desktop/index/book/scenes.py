"""Cuts a chapter into scenes, each of which a model reads at once."""

from itertools import pairwise

from desktop.index.records import Book
from desktop.index.store.database import Database
from desktop.index.text.sentences import Span
from desktop.sequences import even_runs

SCENE_PASSAGES = 14
"""These are about 1,300 tokens of English. Given more, a 3B model leaves out the middle."""
_SHIFTS = (0, -1, 1, -2, 2, -3, 3)


def scenes(db: Database, book: Book, chapter: Span, size: int = SCENE_PASSAGES) -> list[Span]:
    """Cut the chapter into even spans of about so many passages at most.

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
