"""Gets a page's words and their places from PDFium.

Asking for the place of each character would double the time. The ends of each word are enough.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from desktop.formats.lines import is_unspaced
from desktop.formats.pdf.model import LINE_END_HYPHEN, PageText, Span

_WORD = re.compile(f"[^ \t\r\n{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?|{LINE_END_HYPHEN}")
_WIDEST_SPACE = 0.75
"""In ems. A wider gap may be a gutter: LaTeX leaves one em between columns."""
_SAMPLES = 24
_RIGHT, _DOWN, _LEFT, _UP = (1, 0), (0, -1), (-1, 0), (0, 1)


@dataclass(slots=True)
class _Word:
    """Not frozen, which would make it three times as slow to build."""

    text: str
    start: int
    left: float
    right: float
    y: float


class TextLayer:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page = page.raw
        self._x, self._y = c_double(), c_double()
        self._box, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self.text = characters(page)
        spread = range(0, len(self.text), len(self.text) // _SAMPLES + 1)
        words = filter(None, (_WORD.search(self.text, index) for index in spread))
        self._samples = sorted({word.start() for word in words})
        self._direction = self._main_direction()

    def is_unmapped(self) -> bool:
        """Whether the fonts fail to say which characters they draw."""
        errors = sum(raw.FPDFText_HasUnicodeMapError(self._page, i) == 1 for i in self._samples)
        return errors * 2 > len(self._samples)

    def read(self, number: int) -> PageText:
        angle = Counter(map(self._quarter_turns, self._samples)).most_common(1)
        spans, sideways = [], []
        for words in self._runs():
            span = self._span(words)
            if self._quarter_turns(words[0].start) == angle[0][0] or self._direction == _DOWN:
                spans.append(span)
            else:
                sideways.append(span)
        return PageText(number, tuple(spans), _inside_margins(sideways, spans))

    def _runs(self) -> Iterator[list[_Word]]:
        run: list[_Word] = []
        size = 0.0
        for word in self._words():
            if run and not (
                abs(word.y - run[0].y) < 0.5 * size
                and -size < word.left - run[-1].right < _WIDEST_SPACE * size
            ):
                yield run
                run = []
            if not run:
                size = self._size(word)
            run.append(word)
        if run:
            yield run

    def _words(self) -> Iterator[_Word]:
        for match in _WORD.finditer(self.text):
            start, end = match.span()
            if match[0][-2:].isdecimal() and (raised := self._raised_tail(start, end)) < end:
                yield self._word(start, raised)
                start = raised
            yield self._word(start, end)

    def _raised_tail(self, start: int, end: int) -> int:
        """Where the raised digits at the end of a number begin."""
        baseline = self._origin(start)[1]
        while self._direction == _RIGHT and self._origin(end - 1)[1] > baseline + 1:
            end -= 1
        return end

    def _word(self, start: int, end: int) -> _Word:
        x, y = self._origin(start)
        box = self._box
        raw.FPDFText_GetLooseCharBox(self._page, end - 1, box)
        if self._direction == _RIGHT:
            left, right, down = x, box.right, -y
        elif self._direction == _DOWN:
            left, right, down = -y, -box.bottom, -x
        elif self._direction == _UP:
            left, right, down = y, box.top, x
        else:
            left, right, down = -x, -box.left, y
        if not math.isfinite(left + right + down):
            left = right = down = 0.0
        return _Word(self.text[start:end], start, left, right if right > left else left, down)

    def _span(self, words: list[_Word]) -> Span:
        main = max(words, key=lambda word: len(word.text))
        size = self._size(main)
        parts = [words[0].text]
        for index, word in enumerate(words[1:]):
            parts += (self._space(words[index], word, size), word.text)
        text = "".join(parts).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return Span(text or "\ufffd", words[0].left, words[-1].right, main.y, size)

    def _space(self, before: _Word, after: _Word, size: float) -> str:
        gap = (after.left - before.right) / size
        if gap > 0.45 or (gap > 0.15 and before.y == after.y and before.text.isascii()):
            return " "
        # PDFium takes the letter spacing of justified Chinese for spaces.
        if is_unspaced(before.text[-1]) and is_unspaced(after.text[0]):
            return ""
        # A raised digit after a number is a power or a note's mark, never one more digit.
        is_raised = gap < 0.3 and before.y - after.y > 0.2 * size
        if is_raised and before.text[-1].isdigit() and after.text[0].isdigit():
            return "^"
        # PDFium also ends a line before and after a superscript.
        return "" if self.text[after.start - 1] != " " and gap < 0.15 else " "

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return self._x.value, self._y.value

    def _size(self, word: _Word) -> float:
        raw.FPDFText_GetMatrix(self._page, word.start, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        size: float = abs(raw.FPDFText_GetFontSize(self._page, word.start)) * scale
        advance = (word.right - word.left) / len(word.text)
        # Bitmap fonts carry their scale inside, and claim a size near 1 or less.
        return max(size if size > advance / 2.5 else 2 * advance, 0.5)

    def _quarter_turns(self, index: int) -> int:
        raw.FPDFText_GetMatrix(self._page, index, self._matrix)
        return round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4

    def _main_direction(self) -> tuple[int, int]:
        """Where the next character lies: this covers turned pages and vertical Chinese alike."""
        votes: Counter[tuple[int, int]] = Counter({_RIGHT: 1})
        for index in self._samples:
            turns = self._quarter_turns(index)
            following = _WORD.search(self.text, index + 1)
            if turns or not following or not is_unspaced(self.text[index]):
                votes[(_RIGHT, _UP, _LEFT, _DOWN)[turns]] += 2
                continue
            (x, y), (next_x, next_y) = self._origin(index), self._origin(following.start())
            votes[_DOWN if y - next_y > 4 * abs(next_x - x) else _RIGHT] += 2
        return votes.most_common(1)[0][0]


def characters(page: pdfium.PdfTextPage) -> str:
    """One character for each of PDFium's indices. Its own text skips those with no Unicode."""
    count = page.count_chars()
    text: str = page.get_text_range() if count > 0 else ""
    if len(text) == count:
        return text
    codes = (raw.FPDFText_GetUnicode(page.raw, index) for index in range(count))
    return "".join(
        LINE_END_HYPHEN if code == 2 else chr(code) if 0 < code < 0x110000 else "\ufffd"
        for code in codes
    )


def _inside_margins(sideways: list[Span], spans: list[Span]) -> tuple[str, ...]:
    """Turned text beside the body is a stamp. Within it, it labels a chart or a column."""
    left = min((span.left for span in spans), default=-math.inf)
    right = max((span.right for span in spans), default=math.inf)
    is_stamp = len(sideways) <= 20
    return tuple(span.text for span in sideways if left <= span.left <= right or not is_stamp)
