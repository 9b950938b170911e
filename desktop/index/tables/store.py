"""A book's tables, as typed SQLite tables."""

import json
from collections.abc import Sequence

from desktop.formats.document import Column, Table
from desktop.index.store.database import Database

_SQL_TYPES = {"text": "TEXT", "integer": "INTEGER", "real": "REAL", "date": "TEXT"}


class Tables:
    """Each is `data_<id>`, with columns c0, c1, …: no name from a file ever enters SQL."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def replace(self, book_id: int, tables: Sequence[Table]) -> None:
        with self._db.writing() as db:
            for (old,) in self._db.rows("SELECT id FROM data_tables WHERE book_id = ?", [book_id]):
                db.execute(f"DROP TABLE data_{old:d}")
            db.execute("DELETE FROM data_tables WHERE book_id = ?", [book_id])
            for table in tables:
                columns = json.dumps([(c.name, c.type) for c in table.columns], ensure_ascii=False)
                id_ = self._db.change(
                    "INSERT INTO data_tables VALUES (NULL, ?, ?, ?)", [book_id, table.name, columns]
                )
                typed = (f"c{at} {_SQL_TYPES[c.type]}" for at, c in enumerate(table.columns))
                db.execute(f"CREATE TABLE data_{id_:d} ({', '.join(typed)})")
                slots = ", ".join("?" * len(table.columns))
                db.conn.executemany(f"INSERT INTO data_{id_:d} VALUES ({slots})", table.rows)

    def of(self, book_id: int) -> list[Table]:
        with self._db.snapshot():
            listed = self._db.rows(
                "SELECT id, name, columns FROM data_tables WHERE book_id = ? ORDER BY id", [book_id]
            )
            return [
                Table(
                    name,
                    tuple(Column(*column) for column in json.loads(columns)),
                    tuple(self._db.rows(f"SELECT * FROM data_{id_:d} ORDER BY rowid")),
                )
                for id_, name, columns in listed
            ]
