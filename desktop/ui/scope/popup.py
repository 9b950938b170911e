"""The list in which a scope is chosen."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QPushButton

from desktop.app.workers.notices import BooksChanged
from desktop.index.records import EVERYTHING, Scope, Section
from desktop.ui.bridge import Bridge
from desktop.ui.common.icons import icon
from desktop.ui.common.widgets import (
    button,
    choice,
    column,
    fill_choice,
    label,
    lay_out,
    row,
    search_field,
)
from desktop.ui.library.listing import matching, ordered
from desktop.ui.library.view import TickList
from desktop.ui.scope.only_read import OnlyRead


class ScopePopup(QFrame):
    changed = Signal(object)

    def __init__(self, bridge: Bridge, parent: QPushButton) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.resize(380, 480)
        self._bridge = bridge
        self.kind = choice(self.tr("Look in"), {})
        self.kind.activated.connect(self._kind_chosen)
        self.filter = search_field(self.tr("Filter by title, author or tag"), self._list)
        self.books = TickList(self.tr("Books to tick"))
        self.books.toggled.connect(self._ticks_changed)
        self.only_read, self.section = OnlyRead(bridge), choice(self.tr("Section"), {})
        self.section.setMinimumWidth(120)
        self.section.activated.connect(self._section_chosen)
        self._scope = EVERYTHING
        self.done_button = button(self.tr("Done"), self.hide, "primary")
        top = row(label(self.tr("Look in"), "heading", wrap=False), self.kind, grow=self.kind)
        hint = label(self.tr("Tick books to look in just those."), "muted")
        bottom = row(hint, self.done_button, grow=hint)
        parts = (top, self.filter, self.books, self.section, self.only_read, bottom)
        lay_out(self, column(*parts, grow=self.books, spacing=8), 12)
        bridge.on(BooksChanged, lambda _library: self._show_limits() if self.isVisible() else None)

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
        self._scope = scope
        self._show_limits()

    def _show_limits(self) -> None:
        """They are for one book."""
        scope, books = self._scope, self._bridge.library.within(self._scope)
        book = books[0] if len(books) == 1 and books[0].revision else None
        self.only_read.show_book(book)
        self.section.setVisible(book is not None)

        def offer(entries: list[Section]) -> None:
            if scope == self._scope:
                titles = {each.number: "  " * (each.level - 1) + each.title for each in entries}
                fill_choice(self.section, {0: self.tr("All sections")} | titles, scope.section)

        if book:
            self._bridge.read(
                lambda shuwen: shuwen.sections(book.id, up_to=shuwen.catalog.read_up_to(book.id)),
                offer,
            )

    def _section_chosen(self) -> None:
        ids = tuple(book.id for book in self._bridge.library.within(self._scope))
        self._chose(Scope(books=ids, section=self.section.currentData() or None))

    def _list(self) -> None:
        readable = [book for book in self._bridge.library.books if book.revision]
        self.books.show_books(ordered(matching(readable, self.filter.text()), "title", {}))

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
