"""Keeps the pages that OCR has finished, so that a read that was killed resumes."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from desktop.formats.ocr.engine import Box
from desktop.parsing import parse_json


class Checkpoint:
    """Pages are filed under the book's content, so a file that has changed starts afresh."""

    def __init__(self, folder: Path | None, book: Path) -> None:
        self._folder = folder
        with book.open("rb") as file:
            self._key = hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def load(self, page: int) -> list[Box] | None:
        if (path := self._path(page)) is None:
            return None
        try:
            saved = parse_json(path.read_bytes())
            return [Box(**box | {"centre": tuple(box["centre"])}) for box in saved]
        except (OSError, ValueError, TypeError, KeyError):
            return None

    def save(self, page: int, boxes: list[Box]) -> None:
        if (path := self._path(page)) is None:
            return
        # On a full disk the read can still finish; it only cannot resume.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".part")
            partial.write_text(json.dumps([asdict(box) for box in boxes]), encoding="ascii")
            partial.replace(path)

    def _path(self, page: int) -> Path | None:
        return self._folder / f"{self._key}-{page}.json" if self._folder else None
