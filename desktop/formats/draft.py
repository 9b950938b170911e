"""What a reader hands over: a book's blocks in reading order, not yet cleaned."""

from dataclasses import dataclass

from desktop.formats.document import Table

PARAGRAPH = "\n\n"
LINE = "\n"


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    title: str


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, with the sections and the page that begin at it.

    `joint` stands between it and the block before. A paragraph that runs over a page break is
    two blocks, joined by a space or by nothing.
    """

    text: str
    headings: tuple[Heading, ...] = ()
    page: int | None = None
    joint: str = PARAGRAPH


@dataclass(frozen=True)
class Draft:
    blocks: tuple[Block, ...]
    title: str = ""
    author: str = ""
    language: str = ""
    cover: bytes | None = None
    warnings: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()


def heading_block(text: str, level: int) -> Block:
    return Block(text, (Heading(level, text),))
