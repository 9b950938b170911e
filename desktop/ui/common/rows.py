"""Lines that can be clicked: to open a passage, or to unfold what is under them."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from desktop.ui.common import icons, theme
from desktop.ui.common.widgets import (
    CENTRE,
    column,
    discard,
    draw_line,
    draw_rounded,
    lay_out,
    tooltip,
)

_PADDING = 5
_ARROW = 14


class Clickable(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            fill = colours.hover if self.underMouse() and self.isEnabled() else None
            fill = colours.tint if self.autoExclusive() and self.isChecked() else fill
            draw_rounded(painter, self.rect(), fill, colours.accent if self.hasFocus() else None)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        """What lies on the area, for a subclass that has no child widgets."""


class Row(Clickable):
    def __init__(
        self, line: str = "", detail: str = "", badge: str = "", excerpt: str = ""
    ) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.badge, self.excerpt = badge, excerpt
        self.strong = False
        self.tell(line, detail)

    def tell(self, line: str, detail: str = "") -> None:
        self.line, self.detail = line, detail
        self.setAccessibleName(" ".join(filter(None, [self.badge, line, detail])))
        self.update()

    def sizeHint(self) -> QSize:
        lines = 2 if self.excerpt else 1
        return QSize(200, lines * (self.fontMetrics().height() + 1) + 2 * _PADDING)

    def draw(self, painter: QPainter) -> None:
        colours, metrics = theme.colours(), self.fontMetrics()
        area = QRect(_PADDING, _PADDING, self.width() - 2 * _PADDING, metrics.height() + 1)
        if self.isCheckable():
            arrow = QRect(area.left(), area.center().y() - _ARROW // 2 + 1, _ARROW, _ARROW)
            icons.draw(painter, "down" if self.isChecked() else "right", arrow, colours.muted)
            area.setLeft(arrow.right() + _PADDING)
        if self.badge:
            width = max(area.height(), metrics.horizontalAdvance(self.badge) + 2 * _PADDING)
            badge = QRect(area.left(), area.top(), width, area.height())
            draw_rounded(painter, badge, colours.tint, radius=5)
            painter.setPen(colours.accent)
            painter.drawText(badge, CENTRE, self.badge)
            area.setLeft(badge.right() + _PADDING + 3)
        below = area.translated(0, area.height())
        draw_line(painter, below, self.excerpt, self.font(), colours.muted)
        if self.detail:
            width = min(metrics.horizontalAdvance(self.detail) + 2, area.width() * 3 // 5)
            side = QRect(area.right() - width, area.top(), width, area.height())
            draw_line(painter, side, self.detail, self.font(), colours.muted)
            area.setRight(side.left() - 2 * _PADDING)
        self.draw_middle(painter, area)

    def draw_middle(self, painter: QPainter, area: QRect) -> None:
        font = theme.bold(self.font()) if self.strong else self.font()
        draw_line(painter, area, self.line, font, theme.colours().text)


class Caption(QWidget):
    """A caption is cut to fit, where a label would wrap or widen its pane."""

    def __init__(self, line: str = "", strong: bool = False) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._strong = strong
        self.tell(line)

    def tell(self, line: str) -> None:
        self.line = line
        self.setAccessibleName(line)
        self.setToolTip(tooltip(line) if line else "")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, font = theme.colours(), self.font()
        with QPainter(self) as painter:
            if self._strong:
                draw_line(painter, self.rect(), self.line, theme.bold(font), colours.text)
            else:
                draw_line(painter, self.rect(), self.line, font, colours.muted)


class Fold(QWidget):
    def __init__(self, head: Row, build: Callable[[], QWidget] = QWidget) -> None:
        super().__init__()
        self.head = head
        self.body: QWidget | None = None
        self._build = build
        self._subject: object = None
        self._layout = column(head, spacing=0)
        lay_out(self, self._layout)
        head.setCheckable(True)
        head.toggled.connect(self._toggled)

    def hold(self, subject: object, build: Callable[[], QWidget]) -> None:
        """The body is built anew if `subject`, which is all that it shows, has changed."""
        if subject != self._subject:
            self._subject, self._build = subject, build
            if self.body:
                discard(self.body)
            self.body = None
            self._toggled(self.head.isChecked())

    def _toggled(self, is_open: bool) -> None:
        if is_open and self.body is None:
            self.body = self._build()
            self.body.setContentsMargins(_ARROW + _PADDING, 2, _PADDING, 8)
            self._layout.addWidget(self.body)
        if self.body:
            self.body.setVisible(is_open)
