"""The button that shows and chooses which books are asked or searched."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QPushButton

from desktop.app.workers.notices import BooksChanged
from desktop.index.records import EVERYTHING, Scope
from desktop.ui.bridge import Bridge
from desktop.ui.common.icons import icon
from desktop.ui.common.widgets import literal, tooltip

if TYPE_CHECKING:
    from desktop.ui.scope.popup import ScopePopup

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
        limit = "".join(f" · {words}" for words in self._limits(scope))
        text, shown = text + limit, shown + limit
        self.setText(f" {literal(shown)}")  # Qt leaves no gap after the icon.
        self.setIcon(icon(picture, "accent"))
        self.setAccessibleName(self.tr("Books to look in: {0}").format(text))
        self.setToolTip(tooltip("\n".join(titles[:_NAMED]) or self.accessibleName()))

    def _limits(self, scope: Scope) -> Iterator[str]:
        books = self._bridge.library.within(scope)
        if scope.section:
            yield self.tr("one section")
        if (limited := sum(book.only_read for book in books)) and len(books) == 1:
            yield self.tr("as far as read")
        elif limited:
            yield self.tr("without %n half-read", "", limited)

    def _choose(self) -> None:
        from desktop.ui.scope.popup import ScopePopup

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
