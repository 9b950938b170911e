"""The button that shows and chooses which books are asked or searched."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QPushButton

from desktop.app.notices import BooksChanged
from desktop.index.collections import EVERYTHING, Scope
from desktop.ui.bridge import Bridge
from desktop.ui.icons import icon
from desktop.ui.library.listing import matching, ordered
from desktop.ui.library.view import TickList
from desktop.ui.widgets import (
    button,
    choice,
    column,
    label,
    lay_out,
    literal,
    row,
    search_field,
    tooltip,
)

_TEXT_WIDTH = 170
_NAMED = 12


class ScopeButton(QPushButton):
    changed = Signal(object)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setProperty("role", "chip")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._bridge = bridge
        self.scope = EVERYTHING
        self.popup: ScopePopup | None = None
        self.clicked.connect(self._choose)
        self.show_scope(EVERYTHING)
        bridge.on(BooksChanged, lambda _library: self.show_scope(self.scope))

    def show_scope(self, scope: Scope) -> None:
        self.scope, library = scope, self._bridge.library
        ticked = set(scope.books)
        titles = [book.title for book in library.books if book.id in ticked] if ticked else []
        if scope.collection is not None:
            names = (each.name for each in library.collections if each.id == scope.collection)
            text, picture = next(names, self.tr("A deleted collection")), "collection"
        elif ticked:
            text = titles[0] if len(titles) == 1 else self.tr("%n book(s)", "", len(titles))
            picture = "book"
        else:
            text, picture = self.tr("Whole library"), "library"
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, _TEXT_WIDTH)
        self.setText(literal(shown))
        self.setIcon(icon(picture, "accent"))
        self.setAccessibleName(self.tr("Books to look in: {0}").format(text))
        self.setToolTip(tooltip("\n".join(titles[:_NAMED]) or self.accessibleName()))

    def _choose(self) -> None:
        if self.popup is None:
            self.popup = ScopePopup(self._bridge, self)
            self.popup.changed.connect(self.show_scope)
            self.popup.changed.connect(self.changed)
        self.popup.offer(self.scope)
        size, room = self.popup.size(), self.screen().availableGeometry()
        corner = self.mapToGlobal(QPoint(0, self.height() + 4))
        if corner.y() + size.height() > min(room.bottom(), self.window().geometry().bottom()):
            corner.setY(max(room.top(), corner.y() - self.height() - size.height() - 8))
        corner.setX(min(corner.x(), room.right() - size.width()))
        self.popup.move(corner)
        self.popup.show()
        self.popup.filter.setFocus()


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
