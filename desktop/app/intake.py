"""Finds the books among files and folders, and queues them for reading."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from desktop.app import calibre, locks
from desktop.errors import ShuwenError
from desktop.formats import SUFFIXES, limits
from desktop.index.catalog import Catalog, Origin

FILES_FOLDER = "files"


@dataclass(frozen=True)
class Added:
    """What became of one file. Without an error, it is in the library or queued for reading."""

    path: Path
    book_id: int | None = None
    already_there: bool = False
    error: str | None = None


class Intake:
    def __init__(self, library: Path, catalog: Catalog) -> None:
        self._library = library
        self._catalog = catalog

    def add(self, given: Iterable[Path], encoding: str | None) -> Iterator[Added]:
        taken: set[Path] = set()
        for path in (path.expanduser().absolute() for path in given):
            unread: list[OSError] = []
            if os.path.isdir(path):  # noqa: PTH112  (Path.is_dir raises for a forbidden parent)
                files = list(self.book_files(path.resolve(), unread.append))
            else:
                path = path.parent.resolve() / path.name
                files = [self._chosen(calibre.formats_of(path)) or path]
                if path.name in (calibre.METADATA, calibre.COVER):
                    files = [self._chosen(calibre.formats_in(path.parent)) or path]
            for error in unread:
                yield Added(Path(error.filename), error=f"It cannot be listed: {error.strerror}.")
            if not files and not unread:
                yield Added(path, error="The folder holds no file that Shuwen reads.")
            for file in files:
                if file not in taken:
                    taken.add(file)
                    yield self._add_file(file, encoding)

    def _add_file(self, path: Path, encoding: str | None) -> Added:
        try:
            sha256 = digest(path)
            with locks.adding(self._library):
                stored = self._catalog.stored_copy(sha256)
                if stored is None or not (self._library / stored).is_file():
                    stored = self._copy_in(path, sha256)
                origin = Origin(path, sha256, stored, encoding)
                return Added(path, *self._catalog.admit(origin))
        except ShuwenError as error:
            return Added(path, error=str(error))
        except OSError as error:
            return Added(path, error=f"It cannot be copied in: {error.strerror or error}.")

    def book_files(self, folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
        """One file for each book under a folder, in order of name."""
        for parent, folders, files in os.walk(folder, onerror=on_error):
            here = Path(parent)
            folders[:] = sorted(
                name for name in folders if not _is_hidden(name) and here / name != self._library
            )
            if chosen := self._chosen(calibre.formats_in(here)):
                folders[:] = [name for name in folders if name != "data"]  # Calibre's extra files.
                yield chosen
                continue
            for name in sorted(files):
                if not _is_hidden(name) and name.lower().endswith(tuple(SUFFIXES)):
                    yield here / name

    def _chosen(self, formats: list[Path]) -> Path | None:
        """The format that the library already has, so that a new one makes no second book."""
        return max(formats, key=lambda path: bool(self._catalog.from_source(path)), default=None)

    def _copy_in(self, path: Path, sha256: str) -> str:
        stored = f"{FILES_FOLDER}/{sha256[:16]}/{path.name}"
        target = self._library / stored
        target.parent.mkdir(parents=True, exist_ok=True)
        beside = (calibre.METADATA, calibre.COVER) if calibre.formats_of(path) else ()
        partial = target.with_name(".partial")
        try:
            for source in (*(path.with_name(name) for name in beside), path):
                if source == path or source.is_file():
                    shutil.copyfile(source, partial)
                    partial.replace(target.with_name(source.name))
        finally:
            partial.unlink(missing_ok=True)
        return stored


def digest(path: Path) -> str:
    if not path.exists():
        raise ShuwenError("There is no such file.")
    if not path.is_file():
        raise ShuwenError("This is not an ordinary file.")
    limits.check_size(path.stat().st_size, limits.FILE_BYTES)
    try:
        str(path).encode()
    except UnicodeEncodeError:
        raise ShuwenError("Its name or its folder's name is not valid text. Rename it.") from None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"
