"""Sets a stretch of a book as a rich document, and knows where each offset has gone."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping

from PySide6.QtCore import QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontInfo,
    QImage,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)

from desktop.app.reading.reading import Reading
from desktop.formats.document import Mark
from desktop.index.text.sentences import Span
from desktop.language import in_script
from desktop.ui.common import theme
from desktop.ui.reader.typography import Typography

_LINE = re.compile(r"([^\n]+)(\n*)")
_AFTER_RARE = re.compile("(?<=[\U00010000-\U0010ffff])")
"""Qt counts UTF-16 units, of which a rare Chinese character takes two."""
_HEADING_SCALES = (1.5, 1.25, 1.1)
_HEADING_SLACK = 20
"""A heading's line may be this much longer than its title. A longer one is text."""
_GLYPH = 64
"""Pixels. A picture within a line that is no higher stands for a character."""
_NOTE_NUMBER = re.compile(r"\[?(\d{1,4})[.)\]]")
_NOTE_SIGN = "※"
_CHINESE_LEADING = 1.12


class Offsets:
    """The document lacks the blank lines of the text, and has pictures and signs of its own."""

    def __init__(self) -> None:
        self._offsets, self._positions = [0], [0]

    def pin(self, offset: int, position: int) -> None:
        self._offsets.append(offset)
        self._positions.append(position)

    def offset(self, position: int) -> int:
        at = bisect_right(self._positions, position) - 1
        following = self._offsets[min(at + 1, len(self._offsets) - 1)]
        return min(self._offsets[at] + position - self._positions[at], following)

    def position(self, offset: int, early: bool = False) -> int:
        """The position is after any picture or sign that stands there, or if `early` before it."""
        at = (bisect_left if early else bisect_right)(self._offsets, offset)
        if at == len(self._offsets):
            return self._positions[-1]
        if at == 0 or (early and self._offsets[at] == offset):
            return self._positions[at]
        return min(self._positions[at - 1] + offset - self._offsets[at - 1], self._positions[at])


def selecting(document: QTextDocument, offsets: Offsets, span: Span) -> QTextCursor:
    cursor, start = QTextCursor(document), offsets.position(span[0])
    cursor.setPosition(start)
    cursor.setPosition(max(start, offsets.position(span[1], True)), QTextCursor.MoveMode.KeepAnchor)
    return cursor


class Typesetter:
    def __init__(self, document: QTextDocument, reading: Reading, look: Typography) -> None:
        self._document, self._reading = document, reading
        self._is_chinese = reading.is_chinese
        self._script = look.script * self._is_chinese  # Japanese keeps its own forms.
        self._font = look.font(self._is_chinese)
        self.em = QFontInfo(self._font).pixelSize()
        self.leading = self.em * look.leading * (_CHINESE_LEADING if self._is_chinese else 1)
        self._plain = QTextCharFormat()
        self._plain.setFont(self._font)
        self._cursor = QTextCursor(document)
        self._is_empty = True
        self.offsets = Offsets()
        self.signs: list[tuple[int, int, Mark]] = []
        self.pictures: dict[str, Mark] = {}

    def set(self, stretch: Span, images: Mapping[str, QImage], room: QSizeF) -> None:
        """Fill the empty document. `room` is the most that a picture may take."""
        (first, last), text = stretch, self._reading.text
        self._images, self._room = images, room
        marks = [mark for mark in self._reading.marks if mark.start <= last and mark.end >= first]
        inserts = [mark for mark in marks if mark.start == mark.end]
        headings = self._headings(first, last)
        self._cursor.beginEditBlock()
        for line in _LINE.finditer(text, first, last):
            start, end = line.span(1)
            count = bisect_right(inserts, end, key=lambda mark: mark.start)
            own, inserts = inserts[:count], inserts[count:]
            is_last = len(line[2]) != 1
            is_prose = is_last and text[max(0, start - 2) : start] in ("", "\n\n")
            self._line(start, end, own, *self._formats(headings.get(start), is_last, is_prose))
        for mark in marks:
            if mark.start < mark.end:
                self._dress(mark)
        self._cursor.endEditBlock()

    def _headings(self, first: int, last: int) -> dict[int, int]:
        reading = self._reading
        top = min((section.level for section in reading.contents.sections), default=0)
        shown = reading.contents.sections[
            reading.contents.index_at(first - 1) + 1 : reading.contents.index_at(last) + 1
        ]
        return {
            section.start: section.level - top
            for section in reversed(shown)
            if reading.contents.has_headings
            and reading.text.find(
                "\n", section.start, section.start + len(section.title) + _HEADING_SLACK
            )
            > 0
        }

    def _formats(
        self, depth: int | None, is_last: bool, is_prose: bool
    ) -> tuple[QTextBlockFormat, QTextCharFormat]:
        block, chars, scale = QTextBlockFormat(), QTextCharFormat(self._plain), 1.0
        block.setBottomMargin(0.7 * self.em if is_last else 0)
        if depth is not None:
            scale = _HEADING_SCALES[min(depth, len(_HEADING_SCALES) - 1)]
            chars.setFontPointSize(self._font.pointSizeF() * scale)
            chars.setFontWeight(QFont.Weight.Bold)
            block.setTopMargin(self.em * (3 * scale - 2))
        elif self._is_chinese and is_prose and self._reading.kind == "book":
            block.setTextIndent(2 * self.em)
        # In ems and not as a share of the font's height, which differs greatly among fonts.
        height = self.leading * (1 + (scale - 1) * 0.7)
        block.setLineHeight(height, QTextBlockFormat.LineHeightTypes.MinimumHeight.value)
        return block, chars

    def _line(
        self,
        start: int,
        end: int,
        inserts: list[Mark],
        block: QTextBlockFormat,
        chars: QTextCharFormat,
    ) -> None:
        shown, at, is_open = in_script(self._reading.text[start:end], self._script), start, False
        for mark in [*inserts, None]:
            stop = max(at, mark.start) if mark else end
            image = self._images.get(mark.target) if mark and mark.kind == "picture" else None
            is_sign = mark is not None and mark.kind == "note"
            if not is_open and (at < stop or is_sign):
                self._begin(block, at)
                is_open = True
            for piece in filter(None, _AFTER_RARE.split(shown[at - start : stop - start])):
                self.offsets.pin(at, self._cursor.position())
                self._cursor.insertText(piece, chars)
                at += len(piece)
                self.offsets.pin(at, self._cursor.position())
            if mark and is_sign:
                self._sign(mark, chars)
            elif mark and image and start < at < end and image.height() <= _GLYPH and is_open:
                self._picture(mark, image, QSizeF(self._room.width(), 1.1 * self.em))
            elif mark and image:
                alone = QTextBlockFormat()
                alone.setAlignment(Qt.AlignmentFlag.AlignHCenter)
                alone.setTopMargin(self.em)
                alone.setBottomMargin(self.em)
                self._begin(alone, at)
                self._picture(mark, image, self._room)
                is_open = False
            self.offsets.pin(at, self._cursor.position())

    def _begin(self, block: QTextBlockFormat, offset: int) -> None:
        if self._is_empty:
            self._cursor.setBlockFormat(block)
        else:
            self._cursor.insertBlock(block, self._plain)
        self._is_empty = False
        self.offsets.pin(offset, self._cursor.position())

    def _sign(self, mark: Mark, chars: QTextCharFormat) -> None:
        sign, before = QTextCharFormat(chars), self._cursor.position()
        sign.merge(self._style(mark))
        number = match[1] if (match := _NOTE_NUMBER.match(mark.target)) else _NOTE_SIGN
        self._cursor.insertText(f"\u2060{number}", sign)  # It is never first on a line.
        self.signs.append((before, self._cursor.position(), mark))

    def _picture(self, mark: Mark, image: QImage, room: QSizeF) -> None:
        name = f"picture:{image.cacheKey()}"
        self._document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        size = QSizeF(image.size())
        size.scale(room.boundedTo(size), Qt.AspectRatioMode.KeepAspectRatio)
        picture = QTextImageFormat()
        picture.setName(name)
        picture.setWidth(size.width())
        picture.setHeight(size.height())
        self._cursor.insertImage(picture)
        self.pictures[name] = mark

    def _dress(self, mark: Mark) -> None:
        cursor = selecting(self._document, self.offsets, (mark.start, mark.end))
        if not cursor.hasSelection():
            return
        if mark.kind in ("quote", "verse"):
            block = QTextBlockFormat()
            block.setLeftMargin(self.em * (3 if mark.kind == "verse" else 2))
            block.setRightMargin(self.em if mark.kind == "quote" else 0)
            block.setTextIndent(-self.em if mark.kind == "verse" else 0)  # A long line hangs.
            cursor.mergeBlockFormat(block)
        cursor.mergeCharFormat(self._style(mark))
        if mark.kind == "note":
            self.signs.append((cursor.selectionStart(), cursor.selectionEnd(), mark))

    def _style(self, mark: Mark) -> QTextCharFormat:
        style = QTextCharFormat()
        if mark.kind == "emphasis":
            style.setFontItalic(True)
        elif mark.kind == "strong":
            style.setFontWeight(QFont.Weight.Bold)
        elif mark.kind == "quote":
            style.setFontPointSize(self._font.pointSizeF() * 0.94)
        elif mark.kind == "code":
            fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            style.setFontFamilies([fixed.family()])
            style.setFontPointSize(self._font.pointSizeF() * 0.88)
        elif mark.kind == "note":
            style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
            style.setFontWeight(QFont.Weight.Bold)
            style.setForeground(QColor(theme.colours().accent))
        return style
