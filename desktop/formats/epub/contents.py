"""Lays a book's table of contents over its HTML chapters."""

from collections import defaultdict
from dataclasses import dataclass, replace

from desktop.formats.core.draft import PARAGRAPH, Block, Heading
from desktop.formats.html.text import HtmlText


@dataclass(frozen=True)
class ContentsEntry:
    heading: Heading
    path: str
    fragment: str


def with_contents(chapters: dict[str, HtmlText], contents: list[ContentsEntry]) -> list[Block]:
    """The contents give the sections. A chapter's own headings go below them."""
    blocks: list[Block] = []
    starts: dict[str, int] = {}
    for name, chapter in chapters.items():
        starts[name] = len(blocks)
        blocks += chapter.blocks
    listed: defaultdict[int, list[Heading]] = defaultdict(list)
    for entry in contents:
        if entry.path in chapters and entry.heading.title:
            anchors = chapters[entry.path].anchors
            index = starts[entry.path] + anchors.get(entry.fragment, 0)
            # A link to an id that is not there can stand for the start of its file only once.
            if not entry.fragment or entry.fragment in anchors or index not in listed:
                listed[index].append(entry.heading)
    # Converters write contents of one entry, "Start", for a book that had none.
    return _merge_headings(blocks, listed) if len(listed) > 1 else blocks


def _merge_headings(blocks: list[Block], listed: dict[int, list[Heading]]) -> list[Block]:
    merged = []
    level, own_level, in_title = 0, 0, False
    for index, block in enumerate(blocks):
        headings = block.headings
        if index in listed:
            headings = tuple(listed[index])
            level, in_title = headings[-1].level, True
            own_level = block.headings[0].level if block.headings else 0
        elif headings and in_title:
            own_level, headings = own_level or headings[0].level, ()
        elif headings:
            headings = (Heading(level + max(0, headings[0].level - own_level), headings[0].title),)
        in_title = in_title and (bool(block.headings) or (index in listed and len(block.text) < 30))
        merged.append(
            replace(block, headings=headings, joint=PARAGRAPH if headings else block.joint)
        )
    return merged
