"""A page as the reader shows it, with the place on it of each letter of the book's text."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pypdfium2 as pdfium

from desktop.formats.document import FormatError
from desktop.formats.options import ReadOptions
from desktop.formats.pdf.model import LINE_END_HYPHEN
from desktop.formats.pdf.source import needs_ocr, open_document
from desktop.formats.pdf.text_layer import characters
from desktop.formats.pictures import Outline, PagePicture, Point, PrintedLine

if TYPE_CHECKING:
    from desktop.formats.ocr.engine import Box
    from desktop.formats.pdf.scans import Scanner

_MOST_PIXELS = 12_000_000
_SHORTEST_RUN = 4
"""Fewer letters in a row than this match by chance."""
_HYPHENS = f"-\xad‐{LINE_END_HYPHEN}"
_TAKEN = "\0"
_LETTER_PAPER = (612.0, 792.0)


@dataclass(frozen=True)
class _Line:
    """`edges` has where each printed character begins and ends, as shares of the line."""

    outline: Outline
    text: str
    edges: Sequence[tuple[float, float]]


class Pages:
    """PDFium is not thread-safe: a process uses this from one thread only."""

    def __init__(self, path: Path, checkpoint: Path) -> None:
        self._path = path
        self._checkpoint = checkpoint
        self._scanner: Scanner | None = None
        self._document = open_document(path, None)

    def close(self) -> None:
        self._document.close()

    def picture(self, number: int, width: int, text: str, start: int) -> PagePicture:
        """`text` is the book's text of this page, which begins at the offset `start`."""
        try:
            with closing(self._document[number - 1]) as page:
                across, down = self._sizes[number - 1]
                scale = min(width / across, math.sqrt(_MOST_PIXELS / (across * down)))
                with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
                    pixels = bitmap.to_numpy()[:, :, :3].tobytes()
                    size = bitmap.width, bitmap.height
                    if not text.strip():
                        lines = []
                    elif needs_ocr(self._document, number):
                        lines = [_scanned(box) for box in self._boxes(number) if box.text]
                    else:
                        lines = [*_typeset(page, bitmap, scale)]
        except pdfium.PdfiumError as error:
            raise FormatError("corrupt", "page_damaged") from error
        return PagePicture(number, self._sizes, *size, pixels, _matched(lines, text, start))

    @cached_property
    def _sizes(self) -> tuple[Point, ...]:
        sizes = [_LETTER_PAPER] * len(self._document)
        for index in range(len(sizes)):
            with suppress(pdfium.PdfiumError):  # A damaged page must not hide the others.
                across, down = self._document.get_page_size(index)
                sizes[index] = max(1.0, across), max(1.0, down)
        return tuple(sizes)

    def _boxes(self, number: int) -> "list[Box]":
        from desktop.formats.pdf.scans import Scanner

        self._scanner = self._scanner or Scanner(self._document, self._path, self._checkpoint)
        return self._scanner.boxes(number, ReadOptions())


def _typeset(page: pdfium.PdfPage, bitmap: pdfium.PdfBitmap, scale: float) -> Iterator[_Line]:
    convert = bitmap.get_posconv(page).to_bitmap
    runs: list[list[tuple[str, tuple[float, ...]]]] = []
    with closing(page.get_textpage()) as layer:
        for at, char in enumerate(characters(layer)):
            if char.isspace():
                continue
            left, bottom, right, top = box = layer.get_charbox(at, loose=True)
            if not (math.isfinite(sum(box)) and right > left):
                continue
            last = runs[-1][-1][1] if runs else (0, 0, 0, 0)
            if last[1] < (bottom + top) / 2 < last[3] and abs(left - last[2]) < 2 * (top - bottom):
                runs[-1].append((char, box))
            else:
                runs.append([(char, box)])
    for run in runs:
        chars, boxes = zip(*run, strict=True)
        lefts, bottoms, rights, tops = zip(*boxes, strict=True)
        left, bottom, right, top = min(lefts), min(bottoms), max(rights), max(tops)
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        yield _Line(
            tuple((x / scale, y / scale) for x, y in (convert(*corner) for corner in corners)),
            "".join(chars),
            [((box[0] - left) / (right - left), (box[2] - left) / (right - left)) for box in boxes],
        )


def _scanned(box: "Box") -> _Line:
    """OCR gives no place within a line, so that is taken from the length."""
    cosine, sine = math.cos(box.angle), math.sin(box.angle)
    (x, y), reach, half, count = box.centre, box.length / 2, box.height / 2, len(box.text)
    outline = tuple(
        (x + along * cosine - across * sine, y + along * sine + across * cosine)
        for along, across in ((-reach, -half), (reach, -half), (reach, half), (-reach, half))
    )
    return _Line(outline, box.text, [(at / count, (at + 1) / count) for at in range(count)])


def _matched(lines: Sequence[_Line], text: str, start: int) -> tuple[PrintedLine, ...]:
    """The text has the lines in another order, and lacks some. The longest take their letters
    first, so that a page number finds none left."""
    free, offsets = _letters(text)
    printed = []
    for line in sorted(lines, key=lambda line: -len(line.text)):
        wanted, indices = _letters(line.text)
        letters = []
        for at, own, size in _runs(free, wanted):
            free = free[:at] + _TAKEN * size + free[at + size :]
            letters += [
                (start + offsets[at + n], *line.edges[indices[own + n]]) for n in range(size)
            ]
        if letters:
            printed.append(PrintedLine(line.outline, tuple(letters)))
    return tuple(sorted(printed, key=lambda line: line.letters[0]))


def _runs(text: str, line: str) -> list[tuple[int, int, int]]:
    """Return where a line is in the text, and where in the line, and for how many letters."""
    if line and (at := text.find(line)) >= 0:
        return [(at, 0, len(line))]
    at, _, size = SequenceMatcher(None, text, line, False).find_longest_match()
    if size < _SHORTEST_RUN:
        return []
    first = max(0, at - len(line))  # The rest of the line is near, or else it is not there.
    near = SequenceMatcher(None, text[first : at + len(line)], line, False)
    runs = [(first + a, b, size) for a, b, size in near.get_matching_blocks()]
    runs = [run for run in runs if run[2] >= _SHORTEST_RUN]
    return runs if 2 * sum(size for _, _, size in runs) >= len(line) else []


def _letters(text: str) -> tuple[str, list[int]]:
    """Cleaning has changed spaces, hyphens and ligatures, but not the letters."""
    kept = [
        (part, index)
        for index, char in enumerate(text)
        for part in unicodedata.normalize("NFKC", char).casefold()
        if not part.isspace() and part not in _HYPHENS
    ]
    return "".join(part for part, _ in kept), [index for _, index in kept]
