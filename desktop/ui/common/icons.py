"""Line icons that take their colour from the theme each time they are drawn."""

import tomllib
from functools import cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from desktop.bundled import RESOURCES
from desktop.ui.common import theme


@cache
def icon(name: str, colour: str = "muted") -> QIcon:
    """`colour` names a field of the theme's colours."""
    return QIcon(_Engine(name, colour))


def draw(painter: QPainter, name: str, area: QRect, colour: str) -> None:
    _renderer(name, colour).render(painter, QRectF(area))


class _Engine(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name, self._colour = name, colour

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        field = "edge" if mode == QIcon.Mode.Disabled else self._colour
        draw(painter, self._name, rect, getattr(theme.colours(), field))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{_strokes()[name]}" '
        f'fill="none" stroke="{colour}" stroke-width="1.9" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'.encode()
    )


@cache
def _strokes() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "icons" / "strokes.toml").read_text("utf-8"))
