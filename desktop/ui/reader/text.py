"""A book's text. Only a few screens of it are laid out at a time, so any book opens at once."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QKeyEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QApplication, QScrollBar, QTextEdit

from desktop.app import Reading, Span, weight
from desktop.ui import theme

_SCREENS = 3
"""Laid out on each side of the place that is shown."""
_PARAGRAPH = 1500
"""How far back to look for the start of a paragraph, so that its lines break as they did."""
_LINE_HEIGHT = 130
_ABOVE_SPAN = 0.3


class BookText(QTextEdit):
    moved = Signal()
    asked = Signal()

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setObjectName("book")
        self.setAccessibleName(self.tr("The book's text"))
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(16)
        self.reading = Reading("", "", (0, 0))
        self._first, self._shown = 0, ""
        self._anchor = (0, 0.0)
        """An offset in the book, and its height in the view as a share of it."""
        self._matches: Sequence[Span] = ()
        self._match: Span | None = None
        self._placing = False
        self._extend = QTimer(self, singleShot=True, interval=0)
        self._extend.timeout.connect(self._lay_out_further)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.bar = QScrollBar()
        """Stands for the whole book."""
        self.bar.setAccessibleName(self.tr("Place in the book"))
        self.bar.valueChanged.connect(self.go_to)

    @property
    def place(self) -> int:
        """The offset that the user is at."""
        return self._anchor[0]

    @property
    def selection(self) -> str:
        return self.textCursor().selection().toPlainText().strip()

    def open(self, reading: Reading) -> None:
        self.reading, self._matches, self._match = reading, (), None
        start, end = reading.span
        self.go_to(start, _ABOVE_SPAN if start < end else 0)

    def go_to(self, offset: int, height: float = 0) -> None:
        self._anchor = offset, height
        self._lay_out()
        self._announce()

    def deselect(self) -> None:
        cursor = self.textCursor()
        if cursor.hasSelection():
            cursor.clearSelection()
            self.setTextCursor(cursor)

    def show_matches(self, matches: Sequence[Span], current: Span | None) -> None:
        self._matches, self._match = matches, current
        if current:
            self.go_to(current[0], _ABOVE_SPAN)
        else:
            self._highlight()

    def set_points(self, points: int) -> None:
        self._placing = True
        self.setStyleSheet(f"#book {{ font-size: {points}pt }}")
        if self.reading.text:
            self.ensurePolished()
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._placing = True
        super().resizeEvent(event)
        self._place()
        self._extend.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and not self.document().isEmpty():
            self._highlight()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends = {Qt.Key.Key_Home.value: 0, Qt.Key.Key_End.value: len(self.reading.text)}
        if event.key() in ends:
            self.go_to(ends[event.key()])
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.selection and self.reading.book:
            menu.addAction(self.tr("Ask about this"), self.asked.emit)
        menu.popup(event.globalPos())

    def _screenful(self) -> int:
        """In characters, generously."""
        metrics, area = self.fontMetrics(), self.viewport().size()
        letters = area.width() * area.height() / (metrics.averageCharWidth() * metrics.height())
        sample = self.reading.text[max(0, self.place - 300) : self.place + 300] or " "
        return max(400, round(letters * len(sample) / weight(sample)))

    def _lay_out(self) -> None:
        text, reach = self.reading.text, _SCREENS * self._screenful()
        first = max(0, self.place - reach)
        paragraph = text.rfind("\n", max(0, first - _PARAGRAPH), first)
        self._first = paragraph + 1 if paragraph >= 0 else first if first > _PARAGRAPH else 0
        self._shown = text[self._first : self.place + reach]
        self._placing = True
        self.setPlainText(self._shown)
        self._format()
        self._highlight()
        self._place()

    def _format(self) -> None:
        cursor, spacing, heading = self.textCursor(), QTextBlockFormat(), QTextCharFormat()
        spacing.setLineHeight(
            _LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value
        )
        heading.setFontWeight(QFont.Weight.Bold)
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(spacing)
        reading, last = self.reading, self._first + len(self._shown)
        shown = slice(reading.section_at(self._first - 1) + 1, reading.section_at(last) + 1)
        for section in reading.sections[shown]:
            end = reading.text.find("\n", section.start)
            if 0 < end - section.start <= len(section.title) + 20:
                self._cursor((section.start, end)).mergeCharFormat(heading)
        cursor.endEditBlock()

    def _highlight(self) -> None:
        colours, last = theme.colours(), self._first + len(self._shown)
        begin, end = (bisect_left(self._matches, (at,)) for at in (self._first, last))
        marks = [(self.reading.span, colours.highlight, colours.text)]
        marks += [(span, colours.tint, colours.text) for span in self._matches[begin:end]]
        marks += [(self._match, colours.accent, colours.on_accent)] if self._match else []
        selections = []
        for span, background, foreground in marks:
            selection = QTextEdit.ExtraSelection()
            selection.cursor = self._cursor(span)
            selection.format.setBackground(QColor(background))
            selection.format.setForeground(QColor(foreground))
            selections.append(selection)
        self.setExtraSelections(selections)

    def _cursor(self, span: Span) -> QTextCursor:
        """Qt counts UTF-16 units, of which a rare Chinese character takes two."""
        cursor = QTextCursor(self.document())
        start, end = (
            len(self._shown[: max(0, at - self._first)].encode("utf-16-le")) // 2 for at in span
        )
        limit = self.document().characterCount() - 1
        cursor.setPosition(min(start, limit))
        cursor.setPosition(min(end, limit), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _place(self) -> None:
        """Scroll to the anchor."""
        bar, height = self.verticalScrollBar(), self.viewport().height()
        # Qt lays out lazily, and would set the range only after this.
        bar.setMaximum(max(0, round(self.document().size().height()) - height))
        top = self.cursorRect(self._cursor((self.place, self.place))).top()
        bar.setValue(bar.value() + top - round(self._anchor[1] * height) if self.place else 0)
        self._placing = False

    def _scrolled(self) -> None:
        if self._placing:
            return
        cursor = self.cursorForPosition(QPoint(0, 0))
        before = self._shown.encode("utf-16-le")[: 2 * cursor.position()]
        offset = self._first + len(before.decode("utf-16-le", "ignore"))
        self._anchor = offset, self.cursorRect(cursor).top() / max(1, self.viewport().height())
        self._announce()
        self._extend.start()

    def _lay_out_further(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        more_after = self._first + len(self._shown) < len(self.reading.text)
        at_edge = (self._first and bar.value() < height) or (
            more_after and bar.maximum() - bar.value() < height
        )
        is_selecting = QApplication.mouseButtons() != Qt.MouseButton.NoButton and self.selection
        if at_edge and not is_selecting:
            self._lay_out()

    def _announce(self) -> None:
        with QSignalBlocker(self.bar):
            self.bar.setRange(0, len(self.reading.text))
            self.bar.setPageStep(self._screenful() // 2)
            self.bar.setSingleStep(self._screenful() // 20)
            self.bar.setValue(self.place)
        self.bar.setVisible(self.verticalScrollBar().maximum() > 0)
        self.moved.emit()
