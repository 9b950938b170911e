"""The pictures around the reader's place, read and scaled in the background."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QScrollArea, QWidget

from desktop.app import Book, Shuwen
from desktop.ui.bridge import Bridge
from desktop.ui.common import theme
from desktop.ui.common.images import decoded
from desktop.ui.common.widgets import CENTRE, column, label, lay_out

_LARGEST = QSize(6000, 6000)
_FRAME = QSize(24, 24)


class Pictures(QObject):
    arrived = Signal()

    def __init__(self, bridge: Bridge, view: QWidget) -> None:
        super().__init__(view)
        self._bridge, self._view = bridge, view
        self._book = (0, "")
        self._images: dict[str, QImage | None] = {}
        self._fit: object = None
        """What the images were last asked to suit. Until the new ones come, the old are shown."""

    def around(self, book: Book | None, keys: Sequence[str], room: QSize) -> dict[str, QImage]:
        """Return those that are at hand. The rest are fetched, and all others are forgotten."""
        if book is None:
            return {}
        own, ratio, paper = (book.id, book.revision), self._view.devicePixelRatioF(), _paper()
        known, fit = self._images if self._book == own else {}, (own, room, ratio, paper)
        wanted = {*keys} - known.keys() if fit == self._fit else {*keys}
        self._book, self._fit, self._images = own, fit, {key: known.get(key) for key in keys}

        def read(shuwen: Shuwen) -> dict[str, QImage | None]:
            still = wanted if fit == self._fit else ()  # The window may be being resized.
            return {key: _image(shuwen, book, key, room, ratio, paper) for key in still}

        def keep(images: dict[str, QImage | None]) -> None:
            if fit == self._fit:
                self._images |= {key: images[key] for key in images if key in self._images}
                self.arrived.emit()

        if wanted:
            self._bridge.read(read, keep)
        return {key: image for key, image in self._images.items() if image}

    def enlarge(self, book: Book, key: str) -> None:

        def show(image: QImage | None) -> None:
            if image is None:
                return
            dialog, picture = QDialog(self._view), label(wrap=False)
            dialog.setWindowTitle(self.tr("Picture"))
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            picture.setPixmap(QPixmap.fromImage(image))
            area = QScrollArea(alignment=CENTRE)
            area.setWidget(picture)
            lay_out(dialog, column(area))
            dialog.resize((image.size() + _FRAME).boundedTo(self._view.window().size()))
            dialog.open()

        paper = _paper()
        self._bridge.read(lambda shuwen: _image(shuwen, book, key, _LARGEST, 1, paper), show)


def _paper() -> str:
    """Black lines on nothing would not show at night."""
    return theme.NIGHT_PAPER if theme.is_night() else "transparent"


def _image(
    shuwen: Shuwen, book: Book, key: str, room: QSize, ratio: float, paper: str
) -> QImage | None:
    """Scaled here, since a text document does it coarsely. It never grows past its own size."""
    image = decoded(shuwen.reader.picture(book.id, key), room * ratio)
    if image is None:
        return None
    if image.hasAlphaChannel():
        image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        with QPainter(image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
            painter.fillRect(image.rect(), QColor(paper))
    return image
