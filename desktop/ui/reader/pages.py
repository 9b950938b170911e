"""The pages of a PDF as they were printed, with the quote marked."""

from PySide6.QtCore import QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop.app import PageDrawn, PagePicture, PageWanted, Reading, Span
from desktop.ui.bridge import Bridge
from desktop.ui.language import localised
from desktop.ui.widgets import CENTRE, column, label, panel, say

_MARKER = QColor("#ffe066")
_MARGIN = 10


class PageView(QScrollArea):
    turned = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(self.tr("The printed page"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._service = bridge.service
        self._reading = Reading("", "", (0, 0))
        self._span: Span = (0, 0)
        self._ticket = 0
        self._zoom = 1.0
        self.number = self.count = 1
        self.sheet = Sheet()
        self.note = label(role="muted")
        self.note.setAlignment(CENTRE)
        layout = column(self.note, self.sheet)
        layout.setAlignment(self.sheet, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.setWidget(panel(layout, "paper", _MARGIN))
        self._timer = QTimer(self, singleShot=True, interval=60)
        self._timer.timeout.connect(self._request)
        bridge.on(PageDrawn, self._drawn)

    def open(self, reading: Reading, offset: int, span: Span) -> None:
        if reading.pdf != self._reading.pdf:
            self.sheet.hide()
            self.count = reading.pages[-1].number
            say(self.note, self.tr("Drawing the page…"))
        self._reading, self._span = reading, span
        self.turn_to(reading.page_at(offset) or 1)

    def turn_to(self, number: int) -> None:
        self.number = min(max(1, number), self.count)
        self._timer.start()
        self.turned.emit()

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self._timer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._timer.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}
        if event.key() in steps:
            self.turn_to(self.number + steps[event.key()])
        else:
            super().keyPressEvent(event)

    def _request(self) -> None:
        reading = self._reading
        if reading.book and reading.pdf and self.isVisible():
            start, end = reading.page_span(self.number)
            quote = reading.text[max(start, self._span[0]) : min(end, self._span[1])]
            width = (self.viewport().width() - 2 * _MARGIN) * self._zoom * self.devicePixelRatioF()
            wanted = PageWanted(reading.book.id, reading.pdf, self.number, int(width) - 1, quote)
            self._ticket = self._service.render_page(wanted)

    def _drawn(self, notice: PageDrawn) -> None:
        if notice.ticket != self._ticket:
            return
        picture = notice.picture
        self.sheet.setVisible(picture is not None)
        if picture is None:
            fault = self.tr("The page cannot be shown. {0} Choose Text to read on.")
            say(self.note, fault.format(localised(notice.error)))
            return
        self.note.hide()
        self.count = picture.count
        self.sheet.show_picture(picture)
        self.turned.emit()
        QTimer.singleShot(0, self, self._scroll_to_mark)

    def _scroll_to_mark(self) -> None:
        self.verticalScrollBar().setValue(0)
        if self.sheet.marks:
            centre = self.sheet.marks[0].boundingRect().center().toPoint() + self.sheet.pos()
            room = self.viewport().size()
            self.ensureVisible(centre.x(), centre.y(), room.width() // 2, room.height() // 3)


class Sheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture: PagePicture | None = None
        self.marks: list[QPolygonF] = []
        self._image = QImage()

    def show_picture(self, picture: PagePicture) -> None:
        ratio = self.devicePixelRatioF()
        self.picture = picture  # The image does not copy its pixels.
        self._image = QImage(
            picture.pixels,
            picture.width,
            picture.height,
            3 * picture.width,
            QImage.Format.Format_RGB888,
        )
        self.marks = [
            QPolygonF([QPointF(x / ratio, y / ratio) for x, y in mark]) for mark in picture.marks
        ]
        self.setFixedSize(QSize(picture.width, picture.height) / ratio)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self._image)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Darken)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_MARKER)
            for mark in self.marks:
                painter.drawPolygon(mark)
