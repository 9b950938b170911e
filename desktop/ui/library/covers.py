"""The books' covers. They are read and scaled in the background as they come into view."""

import re
import zlib
from collections import OrderedDict

from PySide6.QtCore import QObject, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QTextOption

from desktop.app import Book
from desktop.ui.bridge import Bridge
from desktop.ui.common import theme
from desktop.ui.common.images import decoded
from desktop.ui.common.widgets import CENTRE, draw_rounded

COVER = QSize(112, 160)
_KEPT = 300
_LEAST_SCALE = 0.7
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
_CLOTHS = ("#2f5d62", "#7a3e3e", "#3f5277", "#6a5a2d", "#4d4266", "#3d6247", "#80502f", "#4a5560")


class Covers(QObject):
    arrived = Signal()

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._images: OrderedDict[tuple[int, str], QImage | None] = OrderedDict()

    def image(self, book: Book) -> QImage | None:
        """Return None until it has been read, and for a book that has none."""
        key = book.id, book.revision
        if key not in self._images and book.revision:
            self._keep(key, None)
            self._bridge.read(
                lambda shuwen: decoded(shuwen.catalog.cover(book.id), COVER * 2),
                lambda image: self._keep(key, image) if image else None,
            )
        return self._images.get(key)

    def draw(self, painter: QPainter, area: QRect, book: Book) -> None:
        if image := self.image(book):
            fitted = QRect(area.topLeft(), image.size().scaled(area.size(), _KEEP_SHAPE))
            fitted.moveCenter(area.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(fitted, image)
            draw_rounded(painter, fitted, None, theme.colours().line, 1)
        else:
            _draw_plain(painter, area, book.title)

    def _keep(self, key: tuple[int, str], image: QImage | None) -> None:
        self._images[key] = image
        while len(self._images) > _KEPT:
            self._images.popitem(last=False)
        if image:
            self.arrived.emit()


def _draw_plain(painter: QPainter, area: QRect, title: str) -> None:
    cloth = _CLOTHS[zlib.crc32(title.encode()) % len(_CLOTHS)]
    draw_rounded(painter, area, cloth, radius=3)
    spine = QRect(area.left() + area.width() // 14, area.top(), 1, area.height())
    painter.fillRect(spine, QColor(255, 255, 255, 60))
    painter.setPen(QColor("#f7f3ea"))
    painter.setFont(theme.bold(QFont(painter.font())))
    if area.width() < COVER.width():
        painter.drawText(area, CENTRE, title.lstrip("《“\"'")[:1].upper())
        return
    room = area.adjusted(12, 8, -5, -16)
    words = re.findall("[A-Za-z]+", title[:100]) or [""]
    if (widest := max(map(painter.fontMetrics().horizontalAdvance, words))) >= room.width():
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * max(_LEAST_SCALE, 0.93 * room.width() / widest))
        painter.setFont(font)
    option = QTextOption(CENTRE)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    shown = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 4 * area.width())
    painter.drawText(room.toRectF(), shown, option)
