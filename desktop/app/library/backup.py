"""A library as one ZIP file, and back."""

import shutil
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from desktop.app.library.importer import CHECKPOINTS_FOLDER
from desktop.app.library.intake import FILES_FOLDER
from desktop.app.library.library import EVALUATION_FOLDER, Library
from desktop.app.library.scratch import scratch
from desktop.app.system import locks
from desktop.errors import Cancelled, ShuwenError
from desktop.index.search.vectors import FOLDER_NAME as VECTORS_FOLDER
from desktop.index.store.damage import (
    BACKUPS_FOLDER,
    DAMAGE_MARK,
    FILE_NAME,
    USED_MARK,
    LibraryDamaged,
    remember_backup,
)
from desktop.index.store.database import Database

_BESIDE = (FILES_FOLDER, CHECKPOINTS_FOLDER, EVALUATION_FOLDER)
_SAVED = (VECTORS_FOLDER, *_BESIDE, FILE_NAME)
_REPLACED = (
    FILE_NAME,
    f"{FILE_NAME}-wal",
    f"{FILE_NAME}-shm",
    DAMAGE_MARK,
    USED_MARK,
    *_SAVED[:-1],
)
_CLOSING_SECONDS = 3
"""The workers of a window that has just closed may need so long to let go of the file."""


def backup_name() -> str:
    return f"shuwen-{_now()}"


def back_up(
    library: Library, target: Path | None = None, cancelled: Callable[[], bool] = lambda: False
) -> Path:
    """Other processes may go on writing. `target` is a file or a folder. Returns the file."""
    target = (target or library.folder / BACKUPS_FOLDER).expanduser().resolve()
    if any(target.is_relative_to(library.folder / name) for name in _REPLACED):
        raise ShuwenError("backup_inside", path=target)
    try:
        if target.is_dir() or target == library.folder / BACKUPS_FOLDER:
            target = _unused(target / f"{backup_name()}.zip")
        elif target.exists() and not _is_backup(target):
            raise ShuwenError("exists_and_is_no_backup", name=target.name)
        with locks.backing_up(library.folder), scratch(library.folder, target.parent) as staged:
            _pack(library, staged, cancelled).replace(target)
    except OSError as error:
        raise ShuwenError("cannot_save", name=target.name, cause=error.strerror) from error
    remember_backup(library.folder, target)
    return target


def restore_backup(folder: Path, backup: Path) -> Path | None:
    """The library must be closed. Returns the folder that keeps the one which was replaced."""
    folder, backup = folder.expanduser().resolve(), backup.expanduser()
    if not backup.exists():
        raise ShuwenError("does_not_exist", path=backup)
    is_zip = _is_backup(backup)
    if not (is_zip or _is_library_file(backup)):
        raise ShuwenError("no_backup", name=backup.name)
    try:
        _require_closed(folder)
        with scratch(folder, folder) as staged:
            (_unpack if is_zip else _copy)(backup, staged)
            if not (staged / FILE_NAME).stat().st_size or not _is_sound(staged):
                raise ShuwenError("backup_damaged", name=backup.name)
            _require_closed(folder)
            return _swap(folder, staged)
    except OSError as error:
        cause = error.strerror or error
        raise ShuwenError("cannot_restore", name=backup.name, cause=cause) from error


def _pack(library: Library, staged: Path, cancelled: Callable[[], bool]) -> Path:
    # Vectors must be no newer than the text: an id that it has not used yet will be given to
    # another passage. Files must be no older, or a book would lack its copy.
    files = _vector_files(library.folder)
    with library.db.snapshot():
        for book in library.books():
            library.content.verify(book)
        library.db.copy_to(staged / FILE_NAME)
    if not _is_sound(staged):
        library.db.check()
        raise ShuwenError("copy_damaged")
    files += [file for name in _BESIDE for file in _files(library.folder / name)]
    packed = staged / "backup.zip"
    with zipfile.ZipFile(packed, "w", strict_timestamps=False) as archive:
        archive.write(staged / FILE_NAME, FILE_NAME, zipfile.ZIP_DEFLATED, compresslevel=1)
        for file in files:
            if cancelled():
                raise Cancelled
            with suppress(FileNotFoundError):  # It was purged or compacted away meanwhile.
                archive.write(file, file.relative_to(library.folder))
    return packed


def _vector_files(folder: Path) -> list[Path]:
    """LanceDB writes a version's data and then its manifest, so these are listed the other way."""
    vectors = folder / VECTORS_FOLDER
    manifests = list(vectors.glob("*/_versions/*.manifest"))
    return manifests + [file for file in _files(vectors) if file.parent.name != "_versions"]


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _is_backup(file: Path) -> bool:
    with suppress(OSError, ValueError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        return FILE_NAME in archive.namelist()
    return False


def _unpack(backup: Path, staged: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            wanted = [m for m in archive.infolist() if m.filename.split("/")[0] in _SAVED]
            if sum(member.file_size for member in wanted) > shutil.disk_usage(staged).free:
                raise ShuwenError("no_room_to_restore", name=backup.name)
            archive.extractall(staged, wanted)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ShuwenError("backup_damaged", name=backup.name) from error


def _is_library_file(file: Path) -> bool:
    """The copy that is made before a migration is such a file."""
    address = f"{file.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
        connection.execute("SELECT sha256 FROM books JOIN blocks ON id = book_id LIMIT 1")
        return True
    return False


def _copy(file: Path, staged: Path) -> None:
    """The books' files come from the library that is restored. Its vectors may be too new."""
    shutil.copyfile(file, staged / FILE_NAME)
    home = file.absolute().parent.parent if file.parent.name == BACKUPS_FOLDER else staged.parent
    for name in _BESIDE:
        if (home / name).is_dir():
            shutil.copytree(home / name, staged / name)


def _is_sound(folder: Path) -> bool:
    try:
        with closing(Database(folder)) as db:
            db.check()
    except LibraryDamaged:
        return False
    except ShuwenError as error:
        raise ShuwenError("backup_unusable", cause=error.__cause__ or error) from error
    return True


def _require_closed(folder: Path) -> None:
    """SQLite gives no exclusive lock while another connection is open, even an idle one."""
    if not (folder / FILE_NAME).exists():
        return
    try:
        with closing(sqlite3.connect(folder / FILE_NAME, _CLOSING_SECONDS)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise ShuwenError("library_open_elsewhere") from error


def _swap(folder: Path, staged: Path) -> Path | None:
    """The SQLite file leaves first and comes last, so that no mixture can be opened."""
    kept = _unused(folder / BACKUPS_FOLDER / f"replaced-{_now()}")
    old = [(folder / name, kept / name) for name in _REPLACED if (folder / name).exists()]
    new = [(staged / name, folder / name) for name in _SAVED if (staged / name).exists()]
    if old:
        kept.mkdir(parents=True)
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in old + new:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
    return kept if old else None


def _unused(path: Path) -> Path:
    stem, number = path.stem, 1
    while path.exists():
        number += 1
        path = path.with_stem(f"{stem}-{number}")
    return path


def _now() -> str:
    return time.strftime("%Y-%m-%d-%H%M%S")
