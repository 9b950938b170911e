"""BM25 over the whole library, from the FTS5 index on disk."""

import json
from collections.abc import Sequence

from desktop.index.content import Content
from desktop.index.database import Database

_HEADING_WEIGHT = 0.5
_MOST_TERMS = 128


def search_keywords(
    db: Database, terms: Sequence[str], books: Sequence[int] | None, limit: int
) -> dict[int, float]:
    """The best passages' ids with their scores. `books` is None for the whole index."""
    if not terms:
        return {}
    # Terms hold only letters and digits; quoted, none can be an FTS5 operator.
    match = " OR ".join(f'"{term}"' for term in terms[:_MOST_TERMS])
    scope, parameters = "", list[object]([match])
    if books is not None and len(books) == 1:
        ids = Content(db).passage_ids(books[0])
        scope = "AND rowid >= ? AND rowid < ?"
        parameters += [ids.start, ids.stop]
    elif books is not None:
        scope = """AND (SELECT book_id FROM passages WHERE id = terms_fts.rowid)
            IN (SELECT value FROM json_each(?))"""
        parameters.append(json.dumps(list(books)))
    return dict(
        db.rows(
            f"SELECT rowid, -bm25(terms_fts, {_HEADING_WEIGHT}, 1.0) AS score FROM terms_fts "
            f"WHERE terms_fts MATCH ? {scope} ORDER BY score DESC LIMIT ?",
            [*parameters, limit],
        )
    )
