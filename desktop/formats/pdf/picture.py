"""A page as the reader shows it, with the place of a quote."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from desktop.formats.document import FormatError
from desktop.formats.options import ReadOptions
from desktop.formats.pdf.source import needs_ocr, open_document
from desktop.formats.pdf.text_layer import characters
from desktop.formats.pictures import Outline, PagePicture

if TYPE_CHECKING:
    from desktop.formats.ocr.engine import Box
    from desktop.formats.pdf.scans import Scanner

_MOST_PIXELS = 12_000_000
_SHORTEST_RUN = 4
"""Fewer letters in a row than this match by chance."""
_STRAY_SHARE = 0.25
"""A run that is shorter than this part of the longest is taken for chance too."""


@dataclass(frozen=True)
class _Letter:
    """A letter or digit, by its place in a line of OCR or in the text layer."""

    text: str
    index: int


class Pages:
    """PDFium is not thread-safe: a process uses this from one thread only."""

    def __init__(self, path: Path, checkpoint: Path) -> None:
        self._path = path
        self._checkpoint = checkpoint
        self._scanner: Scanner | None = None
        self._document = open_document(path, None)

    def close(self) -> None:
        self._document.close()

    def picture(self, number: int, width: int, quote: str) -> PagePicture:
        try:
            with closing(self._document[number - 1]) as page:
                across, down = (max(1.0, side) for side in page.get_size())
                scale = min(width / across, math.sqrt(_MOST_PIXELS / (across * down)))
                with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
                    pixels = bitmap.to_numpy()[:, :, :3].tobytes()
                    size = bitmap.width, bitmap.height
                    if not quote:
                        marks = []
                    elif needs_ocr(self._document, number):
                        marks = _on_scan(self._boxes(number), quote, scale)
                    else:
                        marks = _on_text(page, bitmap, quote)
        except pdfium.PdfiumError as error:
            raise FormatError("corrupt", "page_damaged") from error
        return PagePicture(number, len(self._document), *size, pixels, tuple(marks))

    def _boxes(self, number: int) -> "list[Box]":
        from desktop.formats.pdf.scans import Scanner

        self._scanner = self._scanner or Scanner(self._document, self._path, self._checkpoint)
        return self._scanner.boxes(number, ReadOptions())


def _on_text(page: pdfium.PdfPage, bitmap: pdfium.PdfBitmap, quote: str) -> list[Outline]:
    convert = bitmap.get_posconv(page).to_bitmap
    marks: list[Outline] = []
    with closing(page.get_textpage()) as layer:
        letters = list(_letters(characters(layer)))
        for start, end in _runs("".join(letter.text for letter in letters), quote):
            first, last = letters[start].index, letters[end - 1].index
            boxes = (layer.get_charbox(at, loose=True) for at in range(first, last + 1))
            for left, bottom, right, top in _joined([box for box in boxes if box[2] > box[0]]):
                corners = (left, top), (right, top), (right, bottom), (left, bottom)
                marks.append(tuple(convert(*corner) for corner in corners))
    return marks


def _joined(boxes: Sequence[tuple[float, ...]]) -> list[tuple[float, ...]]:
    """The boxes of characters, as one for each stretch of a line."""
    lines: list[tuple[float, ...]] = []
    for left, bottom, right, top in boxes:
        line = lines[-1] if lines else (0, 0, 0, 0)
        if line[1] < (bottom + top) / 2 < line[3] and abs(left - line[2]) < 3 * (top - bottom):
            lines[-1] = (line[0], min(line[1], bottom), max(line[2], right), max(line[3], top))
        else:
            lines.append((left, bottom, right, top))
    return lines


def _on_scan(boxes: "Sequence[Box]", quote: str, scale: float) -> list[Outline]:
    """OCR gives lines in no order, and no place within one: that is taken from the length."""
    wanted = _plain(quote)
    marks: list[Outline] = []
    for box in boxes:
        letters = list(_letters(box.text))
        line = "".join(letter.text for letter in letters)
        at, start, size = SequenceMatcher(None, wanted, line, False).find_longest_match()
        # A line holds the quote's start, its end, all of it, or nothing else.
        begins, ends = at == 0, at + size == len(wanted)
        from_edge, to_edge = start == 0, start + size == len(line)
        fitting = (begins or from_edge) and (ends or to_edge)
        if fitting and size >= min(_SHORTEST_RUN, len(wanted)) > 0:
            first = letters[start].index if start else 0
            last = len(box.text) if to_edge else letters[start + size - 1].index + 1
            marks.append(_outline(box, first / len(box.text), last / len(box.text), scale))
    return marks


def _outline(box: "Box", start: float, end: float, scale: float) -> Outline:
    cosine, sine = math.cos(box.angle), math.sin(box.angle)
    before, after, half = (start - 0.5) * box.length, (end - 0.5) * box.length, box.height / 2
    return tuple(
        (
            (box.centre[0] + along * cosine - across * sine) * scale,
            (box.centre[1] + along * sine + across * cosine) * scale,
        )
        for along, across in ((before, -half), (after, -half), (after, half), (before, half))
    )


def _runs(page: str, quote: str) -> list[tuple[int, int]]:
    """Where the page has the quote, which a footnote, a header or the page's end may cut."""
    wanted = _plain(quote)
    if wanted and (at := page.find(wanted)) >= 0:
        return [(at, at + len(wanted))]
    blocks = SequenceMatcher(None, page, wanted, False).get_matching_blocks()
    longest = max(block.size for block in blocks)
    return [
        (block.a, block.a + block.size)
        for block in blocks
        if block.size >= max(_SHORTEST_RUN, _STRAY_SHARE * longest)
    ]


def _plain(text: str) -> str:
    return "".join(letter.text for letter in _letters(text))


def _letters(text: str) -> Iterator[_Letter]:
    """Cleaning changed the spaces, hyphens and ligatures of the stored text, but not these."""
    for index, char in enumerate(text):
        for part in unicodedata.normalize("NFKC", char).casefold():
            if part.isalnum():
                yield _Letter(part, index)
