"""The list in which a scope is chosen."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QPushButton

from desktop.app import EVERYTHING, Scope
from desktop.ui.bridge import Bridge
from desktop.ui.icons import icon
from desktop.ui.library.listing import matching, ordered
from desktop.ui.library.view import TickList
from desktop.ui.widgets import button, choice, column, label, lay_out, row, search_field


class ScopePopup(QFrame):
    changed = Signal(object)

    def __init__(self, bridge: Bridge, parent: QPushButton) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.resize(380, 420)
        self._bridge = bridge
        self.kind = choice(self.tr("Look in"), {})
        self.kind.activated.connect(self._kind_chosen)
        self.filter = search_field(self.tr("Filter by title, author or tag"))
        self.filter.textChanged.connect(self._list)
        self.books = TickList(self.tr("Books to tick"))
        self.books.toggled.connect(self._ticks_changed)
        self.done_button = button(self.tr("Done"), self.hide, "primary")
        top = row(label(self.tr("Look in"), "heading", wrap=False), self.kind, grow=self.kind)
        hint = label(self.tr("Tick books to look in just those."), "muted")
        bottom = row(hint, self.done_button, grow=hint)
        lay_out(self, column(top, self.filter, self.books, bottom, grow=self.books, spacing=8), 12)

    def offer(self, scope: Scope) -> None:
        self.kind.clear()
        self.kind.addItem(icon("library"), self.tr("Whole library"), "all")
        for each in self._bridge.library.collections:
            self.kind.addItem(icon("collection"), each.name, each.id)
        self.kind.addItem(icon("book"), self.tr("Ticked books"), "ticked")
        self.filter.clear()
        self._show(scope)
        self._list()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.hide()
        elif event.key() == Qt.Key.Key_Down and self.filter.hasFocus():
            self.books.setFocus()
        else:
            super().keyPressEvent(event)

    def _show(self, scope: Scope) -> None:
        kind = scope.collection or ("ticked" if scope.books else "all")
        self.kind.setCurrentIndex(self.kind.findData(kind))
        members = (c.books for c in self._bridge.library.collections if c.id == scope.collection)
        self.books.tick(next(members, frozenset(scope.books)))

    def _list(self) -> None:
        readable = [book for book in self._bridge.library.books if book.revision]
        self.books.show_books(ordered(matching(readable, self.filter.text()), "title"))

    def _kind_chosen(self) -> None:
        kind = self.kind.currentData()
        if kind != "ticked":
            self._chose(EVERYTHING if kind == "all" else Scope(collection=kind))
        elif self.books.ticked:
            self._ticks_changed()

    def _ticks_changed(self) -> None:
        self._chose(Scope(books=tuple(sorted(self.books.ticked))))

    def _chose(self, scope: Scope) -> None:
        self._show(scope)
        self.changed.emit(scope)
