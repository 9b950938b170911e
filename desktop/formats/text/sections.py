"""Sections for a file that marks none."""

from collections.abc import Sequence
from dataclasses import replace

from desktop.formats.core.draft import PARAGRAPH, Block, Heading
from desktop.formats.core.lines import is_unspaced, width
from desktop.formats.text.chapters import find_chapters
from desktop.formats.text.numbering import named, numbered
from desktop.formats.text.unwrap import Line


def with_numbered_chapters(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Makes headings of paragraphs such as 第三回 and CHAPTER IV, if there is at most a title."""
    if sum(len(block.headings) for block in blocks) > 1:
        return tuple(blocks)
    texts = [block.text.strip() or "-" for block in blocks]
    lines = [Line(text, 0, width(text), 1, is_unspaced(text)) for text in texts]
    result = list(blocks)
    for index, rank in find_chapters(lines).items():
        text, block = texts[index], blocks[index]
        if block.joint == PARAGRAPH and not block.headings and (numbered(text) or named(text)):
            result[index] = replace(block, headings=(Heading(rank + 1, text),))
    return tuple(result)
