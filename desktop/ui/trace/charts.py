"""The trace's small charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p

from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.ui.common import theme
from desktop.ui.common.rows import Row
from desktop.ui.common.widgets import draw_line, draw_rounded

_BAR = 9
_KEY = 8
_FADED = 0.3


@dataclass(frozen=True)
class Segment:
    size: float
    colour: str
    text: str = ""
    """A segment with no text for the legend is drawn faint."""


class StackedBar(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._title = title
        self.segments: Sequence[Segment] = ()

    def show_segments(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        legend = ", ".join(segment.text for segment in segments if segment.text)
        self.setAccessibleName(f"{self._title}: {legend}")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height() + _BAR + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._draw_legend(painter)
            self._draw_bar(painter)

    def _draw_legend(self, painter: QPainter) -> None:
        colours, metrics = theme.colours(), self.fontMetrics()
        area = QRect(5, 0, self.width() - 5, metrics.height())
        draw_line(painter, area, self._title, self.font(), colours.text)
        area.setLeft(area.left() + max(metrics.horizontalAdvance(self._title) + 12, 62))
        for segment in self.segments:
            if segment.text and area.width() > 2 * _KEY:
                key = QRect(area.left(), area.center().y() - _KEY // 2 + 1, _KEY, _KEY)
                draw_rounded(painter, key, getattr(colours, segment.colour), radius=2)
                area.setLeft(key.right() + 5)
                draw_line(painter, area, segment.text, self.font(), colours.muted)
                area.setLeft(area.left() + metrics.horizontalAdvance(segment.text) + 10)

    def _draw_bar(self, painter: QPainter) -> None:
        colours = theme.colours()
        bar = QRectF(5, self.fontMetrics().height() + 4, self.width() - 10, _BAR)
        outline = QPainterPath()
        outline.addRoundedRect(bar, 3, 3)
        painter.setClipPath(outline)
        parts = [segment for segment in self.segments if segment.size > 0]
        # Even a part that is too small to scale gets a sliver.
        room, left = bar.width() - 3 * len(parts), bar.left()
        for segment in parts:
            width = 2 + room * segment.size / sum(part.size for part in parts)
            painter.setOpacity(1 if segment.text else _FADED)
            area = QRectF(left, bar.top(), width, _BAR)
            painter.fillRect(area, QColor(getattr(colours, segment.colour)))
            left += width + 1


class FunnelRow(Row):
    def __init__(self, name: str, count: int, most: int, time: str) -> None:
        super().__init__(name, time)
        self.setAccessibleName(f"{name}: {count}, {time}")
        self.count = count
        # On a logarithmic scale, or three passages would not show beside ten thousand.
        self._share = log1p(count) / log1p(max(most, 1))

    def draw_middle(self, painter: QPainter, area: QRect) -> None:
        colours, digit = theme.colours(), self.fontMetrics().horizontalAdvance("0")
        name = QRect(area.left(), area.top(), 13 * digit, area.height())
        draw_line(painter, name, self.line, self.font(), colours.text)
        room = self.width() - name.right() - 16 * digit
        width = max(2, round(room * self._share))
        bar = QRect(name.right() + 4, area.center().y() - _BAR // 2 + 1, width, _BAR)
        draw_rounded(painter, bar, colours.second, radius=min(3, width / 2))
        count = QRect(bar.right() + 6, area.top(), 7 * digit, area.height())
        draw_line(painter, count, str(self.count), self.font(), colours.text)
