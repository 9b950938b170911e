"""The tables that can be queried: those of imported files, and the library's own catalog."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from desktop.formats.document import Column
from desktop.index.records import Book
from desktop.index.store.database import Database

CATALOG = "library"
_CATALOG_COLUMNS = (
    *(Column(name, "text") for name in ("title", "author", "language", "file")),
    Column("added", "date"),
)


@dataclass(frozen=True)
class TableSource:
    name: str
    columns: tuple[Column, ...]
    book: Book | None
    """The library's catalog has no book."""
    sql: str
    """Selects its rows as c0, c1, … and their order as n. It holds no text from any file."""


def table_sources(db: Database, books: Sequence[Book]) -> list[TableSource]:
    """The catalog of these books comes last. No two have the same name."""
    by_id = {book.id: book for book in books}
    sources = [
        TableSource(
            name,
            tuple(Column(*column) for column in json.loads(columns)),
            by_id[book],
            f"SELECT rowid AS n, * FROM data_{id_:d}",
        )
        for id_, book, name, columns in db.rows(
            "SELECT id, book_id, name, columns FROM data_tables ORDER BY id"
        )
        if book in by_id
    ]
    for prefix in ("file", "id"):
        uses = Counter([CATALOG, *(source.name.casefold() for source in sources)])
        sources = [
            replace(source, name=f"{getattr(source.book, prefix)}/{source.name}")
            if uses[source.name.casefold()] > 1
            else source
            for source in sources
        ]
    catalog = (
        "SELECT id AS n, title AS c0, nullif(author, '') AS c1, CASE language WHEN 'zh' THEN "
        "'Chinese' WHEN 'en' THEN 'English' WHEN 'ja' THEN 'Japanese' ELSE language END AS c2, "
        "file AS c3, date(added) AS c4 FROM books "
        f"WHERE id IN ({', '.join(f'{id_:d}' for id_ in by_id)})"
    )
    return [*sources, TableSource(CATALOG, _CATALOG_COLUMNS, None, catalog)]
