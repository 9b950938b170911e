"""What a model made of each passage in a scan. A scan takes many minutes, so it can resume."""

from contextlib import suppress
from dataclasses import dataclass

from desktop.errors import ShuwenError
from desktop.index.database import Database


@dataclass(frozen=True)
class Verdict:
    margin: float
    item: str | None
    """The words that the model picked. None until it has been asked."""


class Verdicts:
    def __init__(self, db: Database, scan: str) -> None:
        """`scan` is a digest of the model and of what it was asked."""
        self._db = db
        self._scan = scan

    def get(self, passage: int) -> Verdict | None:
        rows = self._db.rows(
            "SELECT margin, item FROM verdicts WHERE passage_id = ? AND scan = ?",
            [passage, self._scan],
        )
        return Verdict(*rows[0]) if rows else None

    def put(self, passage: int, verdict: Verdict) -> None:
        with suppress(ShuwenError):  # On a full or read-only disk, a scan only cannot resume.
            self._db.change(
                "INSERT OR REPLACE INTO verdicts SELECT id, ?, ?, ? FROM passages WHERE id = ?",
                [self._scan, verdict.margin, verdict.item, passage],
            )
