"""Writes a file in one step."""

import errno
import os
from pathlib import Path

from desktop.errors import ShuwenError


def write_whole(path: Path, content: str | bytes) -> None:
    """A file that is there stays whole until the new one is."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".shuwen-{os.urandom(4).hex()}.part"
    try:
        # Renaming would replace even a file that the user has made read-only.
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        try:
            with draft.open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ShuwenError("cannot_save", name=path.name or path, cause=error.strerror) from error
