"""Passage vectors in LanceDB. Everything here can be rebuilt from the SQLite file."""

import hashlib
import os
import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from desktop.errors import ShuwenError

if TYPE_CHECKING:
    from desktop.inference.encoders.models import Vectors

FOLDER_NAME = "vectors"
_READERS_GRACE = timedelta(minutes=10)
"""Old versions are kept this long, since another process may still be reading one."""
EXACT_UP_TO = 20_000
"""Passages. So few are scanned in about the time that the rest of a search takes."""
_ROWS_PER_PARTITION = 1500
_PROBES = 40
"""At 400,000 passages, 25 keep 93% of exact search's top 10, and 53 keep 97%."""
_CACHE_BYTES = 384 << 20
"""Holds the index of about 900,000 passages."""


class VectorStoreError(ShuwenError):
    """LanceDB's files are damaged or cannot be written."""


class VectorStore:
    """The vectors that one embedder made. Each embedder has its own table, so they never mix."""

    def __init__(self, library: Path, embedder: str) -> None:
        self._folder = library / FOLDER_NAME
        self._name = "passages_" + hashlib.sha256(embedder.encode()).hexdigest()[:12]
        self._opened: Any = None

    def nearest(
        self, query: "Vectors", books: Sequence[int] | None, limit: int, exact: bool = False
    ) -> dict[int, float]:
        """Passage ids with their cosine to the query. `books` is None for all of them."""
        with self._table() as table:
            if table is None or books == []:
                return {}
            search = table.search(query).distance_type("dot").select(["id", "_distance"])
            if books is not None:
                search = search.where(f"book IN ({_listed(books)})", prefilter=True)
            search = search.bypass_vector_index() if exact else search.nprobes(_PROBES)
            found = search.limit(limit).to_arrow().to_pydict()
        return {id_: 1 - far for id_, far in zip(found["id"], found["_distance"], strict=True)}

    def ids(self, book: int) -> set[int]:
        return set(self._scan(f"book = {book:d}", ["id"]).get("id", []))

    def inventory(self) -> dict[int, list[int]]:
        """Each book's passage ids. Every vector is read, so that a damaged file is noticed."""
        by_book = defaultdict(list)
        with self._table() as table:
            for batch in table.search().limit(None).to_batches() if table is not None else ():
                for book, id_ in zip(
                    batch["book"].to_pylist(), batch["id"].to_pylist(), strict=True
                ):
                    by_book[book].append(id_)
        return dict(by_book)

    def keep_only(self, books: Sequence[int]) -> None:
        """Write the table anew and drop its history: a plain delete leaves the rows on disk."""
        with self._table() as table:
            if table is not None:
                kept = table.search().where(f"book IN ({_listed([0, *books])})").limit(None)
                table.add(kept.to_arrow(), mode="overwrite")
                with warnings.catch_warnings():
                    # It warns that a search under way will fail. That one goes on by keyword.
                    warnings.simplefilter("ignore", UserWarning)
                    table.optimize(cleanup_older_than=timedelta(0), delete_unverified=True)
        self.maintain()

    def outdated(self, book: int, current: range) -> dict[str, list[float]]:
        """Return the vectors of a book's earlier text, by the digest of what was embedded."""
        rows = self._scan(_outdated(book, current), ["digest", "vector"])
        return dict(zip(rows.get("digest", []), rows.get("vector", []), strict=True))

    def add(
        self, book: int, ids: Sequence[int], digests: Sequence[str], vectors: "Vectors"
    ) -> None:
        import pyarrow as pa

        flat = pa.array(vectors.astype(np.float32).ravel())
        rows = pa.table(
            {
                "id": pa.array(ids, pa.int64()),
                "book": pa.array([book] * len(ids), pa.int64()),
                "digest": pa.array(digests, pa.string()),
                "vector": pa.FixedSizeListArray.from_arrays(flat, vectors.shape[1]),
            }
        )
        with self._table() as table:
            if table is None:
                table = self._connect().create_table(self._name, schema=rows.schema, exist_ok=True)
            table.add(rows)

    def drop_outdated(self, book: int, current: range) -> None:
        with self._table() as table:
            if table is not None and table.count_rows(where := _outdated(book, current)):
                table.delete(where)

    def maintain(self) -> None:
        """Merge the small files that each `add` leaves, and keep the index up to date.

        New rows join the partitions that there are. Those are drawn anew when the table has
        doubled, which the index's name tells.
        """
        with self._table() as table:
            if table is None:
                return
            from lancedb.index import Bitmap, IvfSq

            table.optimize(cleanup_older_than=_READERS_GRACE)
            rows = table.count_rows()
            indexes = table.list_indices()
            if rows > EXACT_UP_TO and not any(index.columns == ["book"] for index in indexes):
                table.create_index("book", config=Bitmap())
            names = [index.name for index in indexes if index.columns == ["vector"]]
            trained_on = max((int(name.removeprefix("rows_")) for name in names), default=0)
            if rows > max(EXACT_UP_TO, 2 * trained_on):
                for name in names:
                    table.drop_index(name)
                config = IvfSq("dot", rows // _ROWS_PER_PARTITION + 1, max_iterations=20)
                table.create_index("vector", config=config, name=f"rows_{rows}")

    def _scan(self, where: str, columns: list[str]) -> dict[str, list[Any]]:
        with self._table() as table:
            if table is None:
                return {}
            return dict(
                table.search().where(where).select(columns).limit(None).to_arrow().to_pydict()
            )

    def _connect(self) -> Any:
        os.environ.setdefault("LANCEDB_LOG", "error")
        import lancedb

        # Without an interval, LanceDB never sees what another process has written.
        return lancedb.connect(
            self._folder,
            read_consistency_interval=timedelta(0),
            session=lancedb.Session(_CACHE_BYTES, _CACHE_BYTES // 8),
        )

    @contextmanager
    def _table(self) -> Iterator[Any]:
        try:
            if not any((self._folder / f"{self._name}.lance" / "_versions").glob("*.manifest")):
                self._opened = None
            elif self._opened is None:
                self._opened = self._connect().open_table(self._name)
            yield self._opened
        except (OSError, RuntimeError, ValueError) as error:
            self._opened = None
            raise VectorStoreError("vectors_unusable", cause=error) from error


def delete_vectors(library: Path) -> None:
    try:
        if (library / FOLDER_NAME).exists():
            shutil.rmtree(library / FOLDER_NAME)
    except OSError as error:
        raise VectorStoreError("cannot_delete_vectors", cause=error) from error


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(f"{number:d}" for number in numbers)


def _outdated(book: int, current: range) -> str:
    return f"book = {book:d} AND (id < {current.start:d} OR id >= {current.stop:d})"
