"""A book's text at a citation, with the cited sentence highlighted."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPlainTextEdit,
    QPushButton,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from desktop.agent.describe import place_text
from desktop.agent.trace import Citation
from desktop.app.library import Excerpt
from desktop.ui import theme
from desktop.ui.bridge import Bridge

_SHOWN = 30_000
"""Characters at a time. Laying out a whole book would stall the window."""
_OVERLAP = 200


class Reader(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("reader")
        self.hide()
        self._bridge = bridge
        self._wanted: tuple[Citation, int] | None = None
        self.title = theme.label(role="heading")
        self.note = theme.label(
            self.tr("The library no longer has this text. This is the quote that was cited."),
            "muted",
        )
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName(self.tr("The book's text"))
        self.text.setAcceptDrops(False)
        close = QPushButton(self.tr("Close"))
        close.clicked.connect(self.hide)
        self.earlier_button = QPushButton(self.tr("Earlier"))
        self.earlier_button.clicked.connect(lambda: self._turn(-1))
        self.later_button = QPushButton(self.tr("Later"))
        self.later_button.clicked.connect(lambda: self._turn(1))
        top, bottom, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(self.title, 1)
        top.addWidget(close)
        bottom.addWidget(self.earlier_button)
        bottom.addStretch()
        bottom.addWidget(self.later_button)
        layout.addLayout(top)
        layout.addWidget(self.note)
        layout.addWidget(self.text, 1)
        layout.addLayout(bottom)

    def open(self, citation: Citation) -> None:
        self._load(citation, 0, QTextCursor.MoveOperation.NoMove)

    def _turn(self, direction: int) -> None:
        if self._wanted:
            citation, shift = self._wanted
            edge = (
                QTextCursor.MoveOperation.Start if direction > 0 else QTextCursor.MoveOperation.End
            )
            self._load(citation, shift + direction * (_SHOWN - _OVERLAP), edge)

    def _load(self, citation: Citation, shift: int, move: QTextCursor.MoveOperation) -> None:
        self._wanted = (citation, shift)

        def show(excerpt: Excerpt) -> None:
            if self._wanted == (citation, shift):
                self.title.setText(citation.book if shift else place_text(citation))
                self._show(excerpt, move)

        self._bridge.read(lambda library: library.excerpt(citation, _SHOWN, shift), show)

    def _show(self, excerpt: Excerpt, move: QTextCursor.MoveOperation) -> None:
        self.note.setVisible(not excerpt.in_library)
        self.earlier_button.setEnabled(excerpt.more_before)
        self.later_button.setEnabled(excerpt.more_after)
        self.text.setPlainText(excerpt.text)
        cursor = self.text.textCursor()
        cursor.setPosition(_qt_offset(excerpt.text, excerpt.end))
        cursor.setPosition(_qt_offset(excerpt.text, excerpt.start), QTextCursor.MoveMode.KeepAnchor)
        highlight = QTextEdit.ExtraSelection()
        highlight.cursor = QTextCursor(cursor)
        highlight.format.setBackground(QColor(theme.colours().highlight))
        self.text.setExtraSelections([highlight])
        cursor.clearSelection()
        cursor.movePosition(move)
        self.text.setTextCursor(cursor)
        self.show()
        # Lines wrap anew once the splitter has given the reader its width.
        QTimer.singleShot(0, self.text, self.text.centerCursor)


def _qt_offset(text: str, offset: int) -> int:
    """Qt counts UTF-16 units, of which a rare Chinese character takes two."""
    return len(text[: max(offset, 0)].encode("utf-16-le")) // 2
