"""What is known about a library without opening it: whether it is damaged, and its backups."""

from contextlib import suppress
from pathlib import Path

from desktop.errors import ShuwenError

FILE_NAME = "library.sqlite"
BACKUPS_FOLDER = "backups"
DAMAGE_MARK = "damaged"
"""While this file is in a library's folder, no process writes to its SQLite file."""
USED_MARK = "has-had-books"
"""With this in the folder, a missing SQLite file is a loss, and no new library."""
TEXT_DAMAGED = "Some stored text is damaged. Run `shuwen doctor` to read it from its file again."
_BACKUP_LIST = "made.txt"


class LibraryDamaged(ShuwenError):
    """The SQLite file cannot be trusted. The message offers a backup."""


class TextDamaged(ShuwenError):
    """A book's stored text is not what was stored. Its file can be read again."""


def damaged(folder: Path, missing: bool = False) -> LibraryDamaged:
    fault = "is damaged. It was left as it is"
    if missing:
        fault = "is missing or empty. Nothing was changed"
    offer = "No backup is known. If you have one, use Restore a backup, or `shuwen restore FILE`."
    if backup := latest_backup(folder):
        offer = f"To go back to {backup.name}, use Restore a backup, or `shuwen restore`."
    return LibraryDamaged(f"{FILE_NAME} {fault}. {offer}")


def mark_used(folder: Path) -> None:
    with suppress(OSError):
        (folder / USED_MARK).touch()


def latest_backup(folder: Path) -> Path | None:
    """Of those that are still where they were saved."""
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
