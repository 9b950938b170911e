"""The styles of the cells of an XLS file, from the records of Excel 97 and later."""

import struct
from collections.abc import Iterator

from desktop.formats.tables.extent import BOF, CELL_RECORDS, MULRK, biff_records
from desktop.formats.tables.styles import BUILT_IN, Style, style_of
from desktop.formats.tables.xlsx_survey import Survey

_FONT, _FORMAT, _XF, _SHEET = 0x31, 0x41E, 0xE0, 0x85
_EXCEL_97 = b"\x00\x06"
_STRUCK = 0x08
_MISSING_FONT = 4
"""No font has this number."""


def xls_survey(stream: bytes) -> Survey:
    found = Survey()
    if stream[4:6] != _EXCEL_97:
        return found
    codes, struck, names = dict(BUILT_IN), list[bool](), dict[int, str]()
    styles: list[Style | None] = []
    cells: dict[tuple[int, int], Style] = {}
    for offset, kind, data in biff_records(stream):
        if len(data) < 6:
            continue
        first, second = struct.unpack_from("<HH", data)
        if kind == _FONT:
            struck += [bool(second & _STRUCK)] * (2 if len(struck) + 1 == _MISSING_FONT else 1)
        elif kind == _FORMAT:
            codes[first] = _text(data[4:], second)
        elif kind == _XF:
            styles.append(style_of(codes.get(second, ""), any(struck[first : first + 1])))
        elif kind == _SHEET and len(data) > 7:
            names[first | second << 16] = _text(data[7:], data[6])
        elif kind == BOF and offset in names:
            cells = found.styles.setdefault(names[offset], {})
        elif kind in CELL_RECORDS:
            for column, index in enumerate(_style_numbers(kind, data), start=second):
                if index < len(styles) and (style := styles[index]):
                    cells[first, column] = style
    return found


def _style_numbers(kind: int, data: bytes) -> Iterator[int]:
    places = range(4, len(data) - 2, 6) if kind == MULRK else [4]
    return (int.from_bytes(data[place : place + 2], "little") for place in places)


def _text(data: bytes, length: int) -> str:
    is_wide = data[0] & 1
    return data[1:].decode("utf-16-le" if is_wide else "latin-1", "replace")[:length]
