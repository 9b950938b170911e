"""Watched folders: the library follows their files, which stay where they are."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from desktop.app import locks
from desktop.app.intake import digest
from desktop.app.library import Library
from desktop.errors import ShuwenError
from desktop.index.catalog import Origin
from desktop.index.folders import Folder, Folders, Seen

_RECHECK_SECONDS = 5
"""How often to look whether a drive came or went, of which no event tells."""


class Watching:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._folders = Folders(library.db)

    def folders(self) -> list[Path]:
        return [folder.path for folder in self._folders.all()]

    def watch(self, path: Path) -> None:
        path = path.expanduser().resolve()
        if not path.is_dir():
            raise ShuwenError(f"{path} is not a folder.")
        if path.is_relative_to(self._library.folder):
            raise ShuwenError("The library's own folder cannot be watched.")
        self._folders.add(path)

    def unwatch(self, path: Path) -> None:
        """Its books stay in the library."""
        wanted = (path, path.expanduser().resolve())
        folder = next((folder for folder in self._folders.all() if folder.path in wanted), None)
        if folder is None:
            raise ShuwenError(f"{path} is not watched.")
        self._folders.forget(folder)

    def sync(self, cancelled: Callable[[], bool] = lambda: False) -> None:
        """Queue new and changed files, follow moved ones, and remove the books of deleted ones."""
        scans = []
        for folder in self._folders.all():
            before = self._folders.files(folder)
            identity = _identity(folder.path)
            # Another directory in its place, with none of its files: the drive is away.
            if identity and (
                identity == folder.identity or not before or any(map(_exists, before))
            ):
                after = self._scan(folder, before, cancelled)
                if after != before or identity != folder.identity:
                    scans.append((folder, identity, before, after))
                self._retry_unreachable(after)
        if cancelled():
            return
        # All folders at once, so that a file moved from one to another is seen as moved.
        with locks.adding(self._library.folder), self._library.db.writing():
            scans = [scan for scan in scans if scan[0] in self._folders.all()]
            for folder, identity, _, after in scans:
                self._folders.record(folder, identity, after)
            self._apply(
                {path: seen.sha256 for scan in scans for path, seen in scan[2].items()},
                {path: seen.sha256 for scan in scans for path, seen in scan[3].items()},
            )

    def follow(self, stop: threading.Event, on_change: Callable[[], None]) -> None:
        """Call `on_change` now and whenever a folder may have changed, until `stop` is set."""
        while not stop.is_set():
            reachable = self._reachable()
            with suppress(OSError, RuntimeError):  # The system may refuse to watch any more.
                if reachable:
                    self._listen(reachable, stop, on_change)
                    continue
            if reachable:
                on_change()
            stop.wait(_RECHECK_SECONDS)

    def _listen(
        self, reachable: dict[Path, str], stop: threading.Event, on_change: Callable[[], None]
    ) -> None:
        import watchfiles

        library = self._library.folder
        on_change()
        events = watchfiles.watch(
            *reachable,
            watch_filter=lambda _change, path: not Path(path).is_relative_to(library),
            stop_event=stop,
            step=300,
            rust_timeout=_RECHECK_SECONDS * 1000,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for turn, changes in enumerate(events):
            # The first turn covers what happened while the watch was being set up.
            if changes or not turn:
                on_change()
            if self._reachable() != reachable:
                return

    def _reachable(self) -> dict[Path, str]:
        return {path: identity for path in self.folders() if (identity := _identity(path))}

    def _scan(
        self, folder: Folder, before: dict[Path, Seen], cancelled: Callable[[], bool]
    ) -> dict[Path, Seen]:
        after = {}
        listed = set()
        for path in self._library.intake.book_files(folder.path, lambda _error: None):
            listed.add(path)
            if cancelled():
                break
            with suppress(OSError, ShuwenError):  # It is tried again at the next look.
                stat, old = path.stat(), before.get(path)
                same = old and (old.size, old.modified) == (stat.st_size, stat.st_mtime_ns)
                elsewhere = stat.st_dev != folder.path.stat().st_dev
                sha256 = old.sha256 if old and same else digest(path)
                after[path] = Seen(stat.st_size, stat.st_mtime_ns, elsewhere, sha256)
        # A name that changed only in case still "exists" on Windows and macOS.
        renamed = {str(path).casefold() for path in listed - before.keys()}
        kept = {
            path: seen
            for path, seen in before.items()
            if str(path).casefold() not in renamed and not _is_deleted(path, seen, folder.path)
        }
        return kept | after

    def _apply(self, before: dict[Path, str], after: dict[Path, str]) -> None:
        catalog = self._library.catalog
        for path, sha256 in before.items():
            book_id = catalog.following(sha256)
            if book_id is None or after.get(path) == sha256:
                continue
            if holder := self._folders.holder(sha256):
                catalog.move(book_id, holder)
            elif path in after and not catalog.with_content(after[path]):
                catalog.admit(Origin(path, after[path], None), book_id)
            else:
                catalog.remove(book_id)
        # Content that was there before is not admitted again: the user may have removed it.
        known = set(before.values())
        for path, sha256 in after.items():
            if sha256 not in known:
                catalog.admit(Origin(path, sha256, None))

    def _retry_unreachable(self, files: dict[Path, Seen]) -> None:
        """A book whose drive went away before it was read."""
        catalog = self._library.catalog
        for book in catalog.books():
            if book.cause == "unreadable":
                source = catalog.origin(book.id).source
                if source in files and os.access(source, os.R_OK):
                    self._library.pending.queue(book.id, "read")


def _identity(folder: Path) -> str:
    try:
        stat = folder.stat()
    except OSError:
        return ""
    return f"{stat.st_dev}:{stat.st_ino}"


def _exists(path: Path) -> bool:
    return bool(_identity(path))


def _is_deleted(path: Path, seen: Seen, root: Path) -> bool:
    """Only if the system says so of a drive that is there. Any other error proves nothing."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        nearest = next((parent for parent in path.parents if _exists(parent)), root)
        device, root_device = (_identity(place).partition(":")[0] for place in (nearest, root))
        return bool(root_device) and (device != root_device) == seen.on_other_drive
    except OSError:
        return False
    return False
