"""Sizes past which a file is refused. Each is far above any real book."""

from desktop.formats.document import FormatError

MEGABYTE = 1024 * 1024

FILE_BYTES = 1024 * MEGABYTE
TEXT_BYTES = 100 * MEGABYTE
"""A text file, or all that is unpacked from an archive. War and Peace is 3 MB."""
COVER_BYTES = 20 * MEGABYTE
ARCHIVE_ENTRIES = 50_000
MARKUP_DEPTH = 1000
PAGES = 20_000


def check_size(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise FormatError(
            "limit", f"{what} is larger than the limit of {limit // MEGABYTE} MB. Split it up."
        )
