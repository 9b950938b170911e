"""Find in the open book."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from desktop.app import Shuwen
from desktop.index.text.sentences import Span
from desktop.ui.bridge import Bridge
from desktop.ui.common.widgets import icon_button, label, lay_out, row, search_field
from desktop.ui.reader.view import BookView


class FindBar(QWidget):
    dismissed = Signal()
    everywhere = Signal(str)

    def __init__(self, bridge: Bridge, view: BookView) -> None:
        super().__init__()
        self._bridge, self._view = bridge, view
        self._wanted, self._at = "", 0
        self._origin = 0
        """Where the user was. Each letter that is typed searches on from here."""
        self._moving = False
        self.field = search_field(self.tr("Find in this book"), self._find)
        self.count = label(role="muted", wrap=False)
        back = icon_button("up", self.tr("Previous match"), lambda: self.step(-1))
        self.next_button = icon_button("down", self.tr("Next match"), lambda: self.step(1))
        self.all_button = icon_button(
            "list", self.tr("Find everywhere"), lambda: self.everywhere.emit(self.field.text())
        )
        parts = (self.field, self.count, back, self.next_button, self.all_button)
        lay_out(self, row(*parts, grow=self.field, spacing=4), (14, 6, 8, 4))
        self.hide()
        view.travelled.connect(self._mark_origin)

    def step(self, direction: int) -> None:
        if matches := self._view.highlights.matches:
            self._at = (self._at + direction) % len(matches)
            self._show(matches)
            self._mark_origin()

    def showEvent(self, event: QShowEvent) -> None:
        from desktop.index.book.finding import (
            LONGEST_WORDS,  # Its module would slow the window's start.
        )

        self.field.setMaxLength(LONGEST_WORDS)
        self._mark_origin()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def _mark_origin(self) -> None:
        if not self._moving:
            self._origin = self._view.shown.place

    def _find(self) -> None:
        reading, wanted = self._view.reading, self.field.text()

        def search(_shuwen: Shuwen) -> list[Span]:
            from desktop.index.book.finding import places_in

            return [*places_in(reading.text, wanted, whole=False)]

        def show(matches: Sequence[Span]) -> None:
            if reading is self._view.reading:
                self._at = bisect_left(matches, (self._origin,)) % max(1, len(matches))
                self._show(matches)

        self._wanted = wanted
        if wanted.strip():
            self._bridge.read(search, show, lambda: wanted == self._wanted)  # The user may type on.
        else:
            show(())

    def _show(self, matches: Sequence[Span]) -> None:
        view, self._moving = self._view, True
        view.highlights.matches = matches
        view.highlights.match = matches[self._at] if matches else None
        if matches:
            self.count.setText(self.tr("{0} of {1}").format(self._at + 1, len(matches)))
            view.reveal(matches[self._at])
        else:
            self.count.setText(self.tr("No match") if self.field.text().strip() else "")
            if self.isVisible() and view.shown.place != self._origin:
                view.jump(self._origin)
        view.highlights.changed.emit()
        self._moving = False
