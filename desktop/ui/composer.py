"""The box in which a question is typed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit


class Composer(QPlainTextEdit):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("composer")
        self.setAccessibleName(self.tr("Question"))
        self.setPlaceholderText(self.tr("Ask your books a question…"))
        self.setFixedHeight(3 * self.fontMetrics().height() + 16)
        self.setAcceptDrops(False)  # Files dropped here go to the window, not into the text.
        self._composing = False

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not is_enter or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            super().keyPressEvent(event)
        elif not self._composing:  # Otherwise Enter picks a candidate of the input method.
            self.submitted.emit()
