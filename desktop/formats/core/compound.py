"""The compound files in which Office 97-2003 keeps a document's streams."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import olefile

from desktop.formats import limits
from desktop.formats.document import cut_short

_HEADER = struct.Struct("<30xHH10xI16xI4xI")
_DAMAGE = (OSError, ValueError, IndexError, OverflowError, struct.error)


def stream_names(path: Path) -> set[str]:
    """Only the top level is listed, since an embedded document has its streams further down."""
    with _opened(path) as file:
        return {entry[0].lower() for entry in file.listdir() if len(entry) == 1}


def read_stream(path: Path, *names: str) -> bytes:
    with _opened(path) as file:
        name = next(filter(file.exists, names), names[0])
        # A chain of sectors that loops would be followed for as long as the size says.
        if max(file.get_size(name), getattr(file.root, "size", 0)) > path.stat().st_size:
            raise cut_short()
        limits.check_size(file.get_size(name), limits.WORKBOOK_BYTES)
        return file.openstream(name).read()


@contextmanager
def _opened(path: Path) -> Iterator["olefile.OleFileIO[str]"]:
    with path.open("rb") as source:
        try:
            _check_header(source.read(_HEADER.size), path.stat().st_size)
            with olefile.OleFileIO(source) as file:
                yield file
        except _DAMAGE as error:
            raise cut_short() from error


def _check_header(header: bytes, size: int) -> None:
    """olefile trusts these numbers, and allocates and loops by them."""
    shift, small_shift, *sector_counts = _HEADER.unpack(header)
    if shift not in (9, 12) or small_shift != 6 or max(sector_counts) << shift > size:
        raise cut_short()
