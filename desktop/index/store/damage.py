"""What is known about a library without opening it: whether it is damaged, and its backups."""

from contextlib import suppress
from pathlib import Path

from desktop.errors import ShuwenError
from desktop.phrases import Phrase

FILE_NAME = "library.sqlite"
BACKUPS_FOLDER = "backups"
DAMAGE_MARK = "damaged"
"""While this file is in a library's folder, no process writes to its SQLite file."""
USED_MARK = "has-had-books"
"""With this in the folder, a missing SQLite file is a loss, and no new library."""
_BACKUP_LIST = "made.txt"


class LibraryDamaged(ShuwenError):
    """The SQLite file cannot be trusted. The message offers a backup."""


class TextDamaged(ShuwenError):
    """A book's stored text is not what was stored. Its file can be read again."""


def damaged(folder: Path, missing: bool = False) -> LibraryDamaged:
    backup = latest_backup(folder)
    offer = Phrase("go_back_to", name=backup.name) if backup else Phrase("no_backup_known")
    code = "library_missing" if missing else "library_damaged"
    return LibraryDamaged(code, name=FILE_NAME, offer=offer)


def mark_used(folder: Path) -> None:
    with suppress(OSError):
        (folder / USED_MARK).touch()


def latest_backup(folder: Path) -> Path | None:
    with suppress(OSError, ValueError):
        names = (folder / BACKUPS_FOLDER / _BACKUP_LIST).read_text("utf-8").splitlines()
        return next((folder / name for name in names[::-1] if (folder / name).is_file()), None)
    return None


def remember_backup(folder: Path, backup: Path) -> None:
    name = backup.relative_to(folder) if backup.is_relative_to(folder) else backup
    with suppress(OSError, ValueError):  # A library that is read-only can still be backed up.
        (folder / BACKUPS_FOLDER).mkdir(exist_ok=True)
        with (folder / BACKUPS_FOLDER / _BACKUP_LIST).open("a", encoding="utf-8") as listing:
            listing.write(f"{name.as_posix()}\n")
