"""Sizes past which a file is refused. Each is far above any real book."""

from desktop.formats.document import FormatError

MEGABYTE = 1024 * 1024

FILE_BYTES = 1024 * MEGABYTE
TEXT_BYTES = 100 * MEGABYTE
"""A text file, or all that is unpacked from an archive. War and Peace is 3 MB."""
WORKBOOK_BYTES = 400 * MEGABYTE
"""A workbook unpacked, whose markup takes some 50 bytes a cell."""
COVER_BYTES = 20 * MEGABYTE
ARCHIVE_ENTRIES = 50_000
MARKUP_DEPTH = 1000
PAGES = 20_000
CONVERSION_SECONDS = 300
CELLS = 5_000_000
COLUMNS = 1900
"""SQLite allows 2,000."""


def check_size(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise FormatError(
            "limit", f"{what} is larger than the limit of {limit // MEGABYTE} MB. Split it up."
        )


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise FormatError(
            "limit", f"The file has more {what} than the limit of {limit:,}. Split it up."
        )


def check_depth(depth: int) -> None:
    if depth > MARKUP_DEPTH:
        message = f"The markup is nested deeper than the limit of {MARKUP_DEPTH} levels."
        raise FormatError("limit", message)
