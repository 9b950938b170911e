"""Measures a workbook before it is loaded.

Calamine allocates the whole rectangle around a sheet's cells, and a copy of a shared string for
each use. A small file can so ask for more memory than there is, which aborts the process.
"""

import re
import struct
from collections.abc import Callable, Iterator

from desktop.formats import limits
from desktop.formats.document import FormatError, office_password

_ROW_OR_CELL = re.compile(
    rb"<(?:\w+:)?(?:(row)|c)(?=[\s/>])([^<>]*+)>(?:\s*+<(?:\w+:)?v>(\d{1,9})<)?"
)
_REFERENCE = re.compile(rb"""\br\s*=\s*["']([A-Za-z]{0,7})(\d{1,10})""")
SHARED = re.compile(rb"""\bt\s*=\s*["']s["']""")
_STRING_START = re.compile(rb"<(?:\w+:)?si[\s/>]")

BOF, _FILEPASS, _DIMENSIONS, MULRK = 0x809, 0x2F, 0x200, 0xBD
CELL_RECORDS = frozenset({0x06, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E, MULRK})
_LARGEST_DECLARED = 65_537 * 257
"""The whole of an Excel 97 sheet. Some writers count one too many."""


class _Rectangle:
    def __init__(self) -> None:
        self._top = self._left = 1 << 40
        self._bottom = self._right = -1

    def add(self, row: int, column: int) -> None:
        if not (self._top <= row <= self._bottom and self._left <= column <= self._right):
            self._top, self._bottom = min(self._top, row), max(self._bottom, row)
            self._left, self._right = min(self._left, column), max(self._right, column)
            check_cells(self.area())

    def area(self) -> int:
        return (self._bottom - self._top + 1) * (self._right - self._left + 1) * (self._right >= 0)


def check_cells(count: int) -> None:
    limits.check_count(count, limits.CELLS, "count_of_all_cells")


def split_strings(shared_strings: bytes) -> list[bytes]:
    return _STRING_START.split(shared_strings)[1:]


def xlsx_cells(
    sheet: bytes, report: Callable[[float], None]
) -> Iterator[tuple[int, int, bytes, bytes | None, int]]:
    """Yield each filled cell's row and column from 0, attributes, any whole number, and offset."""
    row = column = -1
    for match in _ROW_OR_CELL.finditer(sheet):
        is_row, attributes, value = match.groups()
        reference = _REFERENCE.search(attributes)
        if is_row:
            report(match.start() / len(sheet))
            row, column = int(reference[2]) - 1 if reference else row + 1, -1
            continue
        column = _column(reference[1]) if reference else column + 1
        if not attributes.endswith(b"/"):
            own_row = int(reference[2]) - 1 if reference else row
            yield own_row, column, attributes, value, match.end()


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def check_xlsx_sheet(sheet: bytes, lengths: list[int], report: Callable[[float], None]) -> None:
    rectangle = _Rectangle()
    text = 0
    for row, column, attributes, value, _ in xlsx_cells(sheet, report):
        rectangle.add(row, column)
        if value and int(value) < len(lengths) and SHARED.search(attributes):
            text += lengths[int(value)]
    limits.check_size(text, limits.WORKBOOK_BYTES, "size_of_text")


def check_xls(stream: bytes) -> None:
    rectangle, done = _Rectangle(), 0
    for _, kind, data in biff_records(stream):
        if kind == _FILEPASS:
            raise office_password()
        if kind == BOF:
            rectangle, done = _Rectangle(), done + rectangle.area()
        elif kind == _DIMENSIONS and len(data) == 14:
            top, bottom, _, right = struct.unpack_from("<IIHH", data)
            if bottom and right and (top > bottom or bottom * right > _LARGEST_DECLARED):
                raise FormatError("corrupt", "sheet_size_wrong")
        elif kind in CELL_RECORDS and len(data) >= 4:
            row, column = struct.unpack_from("<HH", data)
            rectangle.add(row, column)
            if kind == MULRK:
                rectangle.add(row, int.from_bytes(data[-2:], "little"))
    check_cells(done + rectangle.area())


def biff_records(stream: bytes) -> Iterator[tuple[int, int, bytes]]:
    offset = 0
    while offset + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, offset)
        yield offset, kind, stream[offset + 4 : offset + 4 + length]
        offset += 4 + length
