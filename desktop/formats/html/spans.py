"""Gives every row of an HTML table all of its cells, so that each stays in its column."""

from copy import deepcopy

from lxml import etree

from desktop.formats.core.grid import LAYOUT_CELL_LENGTH, LONGEST_REPEATED, WIDEST_SPAN
from desktop.formats.core.markup import Element, number, text_of

_MOST_ADDED = 200_000
_MOST_ELEMENTS_COPIED = 20
_BLOCKS_OF_A_PAGE = ("table", "pre", "h1", "h2", "h3", "h4", "h5", "h6")


def is_data_row(row: Element) -> bool:
    """Old pages use a table to lay out the whole text."""
    return len(row) > 1 and _is_short(row)


def fill_spans(root: Element) -> None:
    """A cell that spans rows is repeated in each. One that spans columns is followed by blanks."""
    spanning = root.iterfind(".//*[@rowspan]"), root.iterfind(".//*[@colspan]")
    rows = (cell.getparent() for cells in spanning for cell in cells)
    room = _MOST_ADDED
    for group in dict.fromkeys(row.getparent() for row in rows if row is not None):
        above: dict[int, tuple[Element | None, int]] = {}
        for index, row in enumerate([] if group is None else group.findall("tr")):
            above = {column: span for column, span in above.items() if span[1] > index}
            if room > 0 and _is_short(row) and all(cell.tag in ("td", "th") for cell in row):
                room -= _fill(row, index, above)


def _fill(row: Element, index: int, above: dict[int, tuple[Element | None, int]]) -> int:
    """`above` has, by column, the cell that reaches down and the row at which it ends."""
    cells: list[Element | None] = []
    for cell in row:
        while len(cells) in above:
            cells.append(_copy(above[len(cells)][0]))
        height = number(cell, "rowspan", 1) or _MOST_ADDED  # 0 is all the rest.
        for part in range(min(WIDEST_SPAN, max(1, number(cell, "colspan")))):
            above |= {len(cells): (None if part else cell, index + height)} if height > 1 else {}
            cells.append(None if part else cell)
    rest = range(len(cells), max(above, default=0) + 1)
    cells += [_copy(above[column][0]) if column in above else None for column in rest]
    work = len(cells) - len(row)
    while cells and cells[-1] is None:
        cells.pop()
    row[:] = [etree.Element("td") if cell is None else cell for cell in cells]
    return work


def _copy(cell: Element | None) -> Element | None:
    if cell is None or len(text_of(cell)) > LONGEST_REPEATED:
        return None
    return deepcopy(cell) if sum(1 for _ in cell.iter()) <= _MOST_ELEMENTS_COPIED else None


def _is_short(row: Element) -> bool:
    if next(row.iterdescendants(*_BLOCKS_OF_A_PAGE), None) is not None:
        return False
    return all(len(text_of(cell)) < LAYOUT_CELL_LENGTH for cell in row)
