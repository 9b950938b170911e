"""Finds the books among dropped files and folders, and copies them into the library."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from desktop.errors import ShuwenError
from desktop.formats import SUFFIXES

FILES_FOLDER = "files"
LARGEST_FILE = 2 << 30


def book_files(folder: Path, library: Path) -> Iterator[Path]:
    """The files under a folder that look like books, in order of name."""
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = sorted(
            name for name in folders if not _is_hidden(name) and here / name != library
        )
        for name in sorted(files):
            if not _is_hidden(name) and Path(name).suffix.lower() in SUFFIXES:
                yield here / name


def digest(path: Path) -> str:
    if not path.exists():
        raise ShuwenError("There is no such file.")
    if not path.is_file():
        raise ShuwenError("This is not an ordinary file.")
    if path.stat().st_size > LARGEST_FILE:
        raise ShuwenError(f"The file is larger than the limit of {LARGEST_FILE >> 30} GB.")
    try:
        str(path).encode()
    except UnicodeEncodeError:
        raise ShuwenError("Its name or its folder's name is not valid text. Rename it.") from None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def copy_in(path: Path, sha256: str, library: Path) -> str:
    """Copy by write-then-rename. Returns the copy's place, relative to the library."""
    stored = f"{FILES_FOLDER}/{sha256[:16]}/{path.name}"
    target = library / stored
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex[:8]}.partial")
    try:
        shutil.copyfile(path, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return stored


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"
