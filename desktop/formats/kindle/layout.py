"""Cuts a Kindle book's unpacked text into HTML files, and finds where its contents point."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from desktop.formats.core.draft import Heading
from desktop.formats.document import FormatError
from desktop.formats.html.links import fragment_blocks
from desktop.formats.kindle.header import Header
from desktop.formats.kindle.index import IndexEntry, read_index
from desktop.formats.kindle.records import cut, damaged

_FRAGMENT_COUNT, _EXTENT = 1, 6
_POSITION, _LABEL, _DEPTH, _FRAGMENT_POSITION = 1, 3, 4, 6
_LONGEST_TAG = 1000
_PAGE_BREAK = re.compile(rb"<mbp:pagebreak", re.IGNORECASE)
_FILEPOS = rb"""[^<>]{0,200}?filepos=["']?(\d{1,10})"""
_GUIDE = re.compile(rb"""<reference(?=[^<>]{0,200}type=["']?toc)""" + _FILEPOS, re.IGNORECASE)
_KF8_LINK = re.compile(rb"kindle:pos:fid:([0-9A-V]{4}):off:([0-9A-V]{10})")
_LINK = re.compile(rb"<a\s" + _FILEPOS + rb"[^<>]{0,200}>(.{1,500}?)</a>", re.I | re.S)


@dataclass(frozen=True)
class Target:
    """`position` counts bytes through the files, one after another."""

    position: int
    heading: Heading


@dataclass(frozen=True)
class KindleLayout:
    """`links` has the position that each link's address stands for."""

    files: tuple[bytes, ...]
    targets: tuple[Target, ...]
    links: dict[str, int]
    styles: bytes = b""


def lay_out(text: bytes, records: Sequence[bytes], header: Header) -> KindleLayout:
    if header.is_kf8 and header.skeletons is not None and header.fragments is not None:
        fragments = read_index(records, header.fragments).entries
        files = tuple(_assemble(text, read_index(records, header.skeletons).entries, fragments))
        links = {
            link[0].decode(): _place(fragments[int(link[1], 32)]) + int(link[2], 32)
            for link in _KF8_LINK.finditer(text)
            if int(link[1], 32) < len(fragments)
        }
        # The style sheets follow the last file.
        styles = text[sum(map(len, files)) :]
        return KindleLayout(files, _indexed_contents(records, header, fragments), links, styles)
    starts = [0, *(match.start() for match in _PAGE_BREAK.finditer(text))]
    return KindleLayout(
        tuple(cut(text, starts, len(text))),
        _indexed_contents(records, header, ()) or tuple(_linked_contents(text, header.encoding)),
        {link[1].decode(): int(link[1]) for link in _LINK.finditer(text)},
    )


def _assemble(
    text: bytes, skeletons: Sequence[IndexEntry], fragments: Sequence[IndexEntry]
) -> Iterator[bytes]:
    """KF8 stores each file as its outer markup, followed by the pieces that go inside it."""
    if not skeletons:
        raise damaged()
    remaining = iter(fragments)
    end = 0
    for skeleton in skeletons:
        start = skeleton.value(_EXTENT)
        if start < end:
            raise damaged()
        end = start + skeleton.value(_EXTENT, 1)
        file = bytearray(text[start:end])
        for fragment in islice(remaining, skeleton.value(_FRAGMENT_COUNT)):
            place, length = max(0, _place(fragment) - start), fragment.value(_EXTENT, 1)
            # Some writers miscount, and point an element into the middle of a tag.
            place = outside_tags(file, place) if text[end : end + 1] == b"<" else place
            file[place:place] = text[end : end + length]
            end += length
        yield bytes(file)


def outside_tags(file: bytes | bytearray, position: int) -> int:
    """Return a place near `position` that splits neither a tag nor a character."""
    position = min(position, len(file))
    nearby = max(0, position - _LONGEST_TAG)
    opened = file.rfind(b"<", nearby, position)
    if opened > file.rfind(b">", nearby, position):
        return opened
    if position and file[position - 1] >= 0x80:
        return next_tag if (next_tag := file.find(b"<", position)) >= 0 else len(file)
    return position


def _place(fragment: IndexEntry) -> int:
    if not fragment.key.isdigit():
        raise damaged()
    return int(fragment.key)


def _indexed_contents(
    records: Sequence[bytes], header: Header, fragments: Sequence[IndexEntry]
) -> tuple[Target, ...]:
    """A book reads well enough without its contents, so damage to them is passed over."""
    if header.contents is None:
        return ()
    try:
        index = read_index(records, header.contents)
        return tuple(
            Target(
                _position(entry, fragments),
                Heading(
                    1 + sum(entry.tags.get(_DEPTH, ())),
                    index.label(entry.value(_LABEL)).decode(header.encoding, "replace"),
                ),
            )
            for entry in index.entries
        )
    except FormatError:
        return ()


def _position(entry: IndexEntry, fragments: Sequence[IndexEntry]) -> int:
    if _FRAGMENT_POSITION in entry.tags and entry.value(_FRAGMENT_POSITION) < len(fragments):
        fragment = fragments[entry.value(_FRAGMENT_POSITION)]
        return _place(fragment) + entry.value(_FRAGMENT_POSITION, 1)
    return entry.value(_POSITION)


def _linked_contents(text: bytes, encoding: str) -> Iterator[Target]:
    """Older books have only a page of links, which the guide points to."""
    if not (guide := _GUIDE.search(text)):
        return
    start = int(guide[1])
    end = _PAGE_BREAK.search(text, start + 1)
    for link in _LINK.finditer(text, start, end.start() if end else len(text)):
        blocks = fragment_blocks(link[2].decode(encoding, "replace"))
        yield Target(int(link[1]), Heading(1, " ".join(block.text for block in blocks)))
