"""Find in the open book."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from desktop.app import MOST_MATCHES, Span, find_in_text
from desktop.ui.bridge import Bridge
from desktop.ui.reader.text import BookText
from desktop.ui.widgets import icon_button, label, lay_out, row, search_field


class FindBar(QWidget):
    found = Signal(object)
    dismissed = Signal()

    def __init__(self, bridge: Bridge, text: BookText) -> None:
        super().__init__()
        self._bridge = bridge
        self._text = text
        self._matches: Sequence[Span] = ()
        self._at = 0
        self.field = search_field(self.tr("Find in this book"))
        self.field.textChanged.connect(self._find)
        self.count = label(role="muted", wrap=False)
        back = icon_button("up", self.tr("Previous match"), lambda: self.step(-1))
        self.next_button = icon_button("down", self.tr("Next match"), lambda: self.step(1))
        parts = (self.field, self.count, back, self.next_button)
        lay_out(self, row(*parts, grow=self.field, spacing=4), (14, 6, 8, 4))

    def step(self, direction: int) -> None:
        if self._matches:
            self._at = (self._at + direction) % len(self._matches)
            self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def _find(self, wanted: str) -> None:
        reading, place = self._text.reading, self._text.place

        def show(matches: Sequence[Span]) -> None:
            if wanted == self.field.text() and reading is self._text.reading:
                self._matches = matches
                self._at = bisect_left(matches, (place,)) % max(1, len(matches))
                self._show()

        if wanted.strip():
            self._bridge.read(lambda _shuwen: find_in_text(reading.text, wanted), show)
        else:
            show(())

    def _show(self) -> None:
        matches = self._matches
        self._text.show_matches(matches, matches[self._at] if matches else None)
        if matches:
            total = f"{len(matches)}{'+' * (len(matches) == MOST_MATCHES)}"
            self.count.setText(self.tr("{0} of {1}").format(self._at + 1, total))
            self.found.emit(matches[self._at])
        else:
            self.count.setText(self.tr("No match") if self.field.text().strip() else "")
