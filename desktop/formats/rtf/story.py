"""Gathers the characters of one flow of RTF text into paragraphs and table rows."""

from desktop.formats.draft import LINE, PARAGRAPH, Block, Heading
from desktop.formats.grid import Cell, table_blocks
from desktop.formats.styles import can_be_heading

_BULLETS = dict.fromkeys((0xF0A7, 0xF0B7, 0xF0D8, 0xF0FC), "•")


class Story:
    """The body, a footnote, a text box, or the text of a property such as the title."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._parts: list[str] = []
        self._asides: list[Block] = []
        self._cell: list[Block] = []
        self._row: list[list[Block]] = []
        self._rows: list[list[list[Block]]] = []
        self._after_item = False

    def write(self, text: str) -> None:
        self._parts.append(text)

    def set_aside(self, blocks: list[Block]) -> None:
        """Keeps a note until the paragraph or table that it interrupts has ended."""
        self._asides += blocks

    def take_text(self) -> str:
        # A character beyond the basic plane is written as its two surrogates.
        units = "".join(self._parts).encode("utf-16-le", "surrogatepass")
        self._parts = []
        return units.decode("utf-16-le", "ignore").translate(_BULLETS)

    def end_paragraph(self, level: int = 0, in_table: bool = False, is_item: bool = False) -> None:
        text = self.take_text()
        if in_table:
            self._cell.append(Block(text))
            return
        self._end_table()
        headings = (Heading(level, text),) if level and can_be_heading(text) else ()
        joint = LINE if is_item and self._after_item else PARAGRAPH
        self._blocks += [Block(text, headings, joint=joint)] if text.strip() else []
        self._blocks += self._asides
        self._asides, self._after_item = [], is_item and not headings

    def end_cell(self) -> None:
        self._row.append([*self._cell, Block(self.take_text())])
        self._cell = []

    def end_row(self) -> None:
        self._rows.append([*self._row, self._cell] if self._cell else self._row)
        self._row, self._cell = [], []

    def finish(self) -> list[Block]:
        self.end_paragraph()
        return [block for block in self._blocks if block.text.strip()]

    def _end_table(self) -> None:
        if self._row or self._cell:
            self.end_row()
        self._blocks += table_blocks([*map(Cell, row)] for row in self._rows)
        self._rows = []
