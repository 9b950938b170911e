"""A table inside a document, as lines of text."""

from collections.abc import Iterable, Iterator, Sequence

from desktop.formats.draft import LINE, PARAGRAPH, Block

LAYOUT_CELL_LENGTH = 600
"""A longer cell holds prose, which the table only lays out."""

Cell = Sequence[Block]


def table_blocks(rows: Iterable[Sequence[Cell]]) -> Iterator[Block]:
    """A line for each row. A row that only frames prose gives its paragraphs as they are."""
    joint = PARAGRAPH
    for row in rows:
        texts = [" ".join(" ".join(block.text for block in cell).split()) for cell in row]
        if len(row) == 1 or any(len(text) > LAYOUT_CELL_LENGTH for text in texts):
            yield from (block for cell in row for block in cell)
            joint = PARAGRAPH
        elif any(texts):
            yield Block(" | ".join(texts), joint=joint)
            joint = LINE
