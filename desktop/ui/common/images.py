"""Pictures that come out of books."""

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

_FORMATS = (b"jpeg", b"png", b"gif", b"webp", b"bmp")
"""SVG is left out, since it can name other files to load."""
_MOST_PIXELS = 40_000_000


def decoded(data: bytes | None, largest: QSize) -> QImage | None:
    if not data:
        return None
    buffer = QBuffer()
    buffer.setData(data)
    reader = QImageReader(buffer)
    if bytes(reader.format().data()) not in _FORMATS:
        return None
    size = reader.size()
    if size.width() * size.height() > _MOST_PIXELS:
        return None
    reader.setScaledSize(size.scaled(largest.boundedTo(size), Qt.AspectRatioMode.KeepAspectRatio))
    image = reader.read()
    return None if image.isNull() else image
