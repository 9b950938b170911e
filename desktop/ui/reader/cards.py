"""What floats over the text. A card is no window, so the book keeps the keyboard and the wheel."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QFrame, QTextEdit, QWidget

from desktop.ui.common.widgets import column, lay_out

_GAP = 6
_NOTE_WIDTH, _NOTE_HEIGHT = 460, 260


class FloatingCard(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("floating")
        self._over = parent
        self.hide()

    def show_by(self, subject: QRect, view: QWidget) -> None:
        if layout := self.layout():
            layout.activate()  # Or it would be sized for what it held before.
        self.adjustSize()
        room = QRect(view.mapTo(self._over, QPoint()), view.size())
        subject = subject.translated(room.topLeft())
        top = subject.bottom() + _GAP
        if top + self.height() > room.bottom() and subject.top() - self.height() > room.top():
            top = subject.top() - _GAP - self.height()
        left = min(subject.center().x() - self.width() // 2, room.right() - self.width() - _GAP)
        self.move(max(_GAP, left), max(0, min(top, self._over.height() - self.height())))
        self.show()
        self.raise_()


class Footnote(FloatingCard):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.text = QTextEdit(readOnly=True)
        self.text.setObjectName("book")
        self.text.setAccessibleName(self.tr("Footnote"))
        self.setFocusProxy(self.text)
        lay_out(self, column(self.text), 8)

    def tell(self, words: str, mark: QRect, view: QWidget) -> None:
        width = min(_NOTE_WIDTH, view.width() - 6 * _GAP)
        self.text.ensurePolished()
        self.text.setPlainText(words)
        document = self.text.document().clone(self)
        document.setTextWidth(width)
        self.text.setFixedSize(width, min(_NOTE_HEIGHT, round(document.size().height()) + 2))
        document.deleteLater()
        self.show_by(mark, view)
        self.setFocus()
