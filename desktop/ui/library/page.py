"""The library page."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QToolBar, QToolButton, QWidget

from desktop.app.workers.notices import BooksChanged
from desktop.bundled import GUIDE
from desktop.formats import SUFFIXES
from desktop.index.records import ReadSoFar
from desktop.ui.bridge import Bridge, PlaceKept
from desktop.ui.common.language import localised
from desktop.ui.common.widgets import (
    PAGE_MARGINS,
    Empty,
    Switch,
    button,
    choice,
    column,
    drop_down,
    icon_button,
    label,
    lay_out,
    panel,
    row,
    search_field,
)
from desktop.ui.library.commands import Commands
from desktop.ui.library.folders import FoldersDialog
from desktop.ui.library.listing import matching, ordered
from desktop.ui.library.shelves import ShelfChoice
from desktop.ui.library.view import LibraryList


class LibraryPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.view = LibraryList(bridge, self.tr("Books"))
        self.shelves = ShelfChoice(bridge)
        self.commands = Commands(bridge, self.view, self.shelves)
        self.guide_button = button(self.tr("Try the user guide"), lambda: bridge.service.add(GUIDE))
        self.empty = Empty(self.guide_button)
        parts = (
            self._make_header(),
            self._make_controls(),
            self.view,
            self.empty,
            self._make_bar(),
        )
        lay_out(self, column(*parts, spacing=10), PAGE_MARGINS)
        self.setFocusProxy(self.filter)
        self.view.show_covers(self.look.value == "covers")
        self.shelves.changed.connect(self._list)
        self.view.selectionModel().selectionChanged.connect(self._show_selection)
        bridge.on(BooksChanged, lambda _library: self._refresh() if self.isVisible() else None)
        bridge.on(PlaceKept, lambda _notice: self._read_progress() if self.isVisible() else None)

    @cached_property
    def folders(self) -> FoldersDialog:
        return FoldersDialog(self._bridge, self.window())

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in sorted(SUFFIXES))
        books, everything = self.tr("Books"), self.tr("All files")
        filters = f"{books} ({patterns});;{everything} (*)"
        names, _ = QFileDialog.getOpenFileNames(self, self.tr("Add books"), "", filters)
        self._bridge.service.add([Path(name) for name in names])

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, self.tr("Add a folder of books")):
            self._bridge.service.add([Path(name)])

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._read_progress()

    def _read_progress(self) -> None:
        def show(read: dict[int, ReadSoFar]) -> None:
            if read != self.view.read:
                self.view.read = read
                self._list()

        self._bridge.read(lambda shuwen: shuwen.catalog.read_so_far(), show)

    def _make_header(self) -> QWidget:
        self.add_button = button(self.tr("Add books"), role="primary", icon="add")
        menu = drop_down(self.add_button)
        menu.addAction(self.tr("Files…"), self.choose_files)
        menu.addAction(self.tr("A folder…"), self.choose_folder)
        menu.addAction(self.tr("Watch a folder…"), lambda: self.folders.open())
        self.filter = search_field(self.tr("Filter by title, author or tag"), self._list)
        policy = self.filter.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.filter.setSizePolicy(policy)
        title = label(self.tr("Library"), "title", wrap=False)
        return panel(row(title, self.filter, self.add_button, grow=self.filter, spacing=14))

    def _make_controls(self) -> QWidget:
        bridge = self._bridge
        self.folders_button = icon_button(
            "folder", self.tr("Watched folders"), lambda: self.folders.open()
        )
        orders = {
            "read": self.tr("Read lately"),
            "added": self.tr("Latest first"),
            "title": self.tr("By title"),
            "author": self.tr("By author"),
            "state": self.tr("By state"),
        }
        self.order = choice(self.tr("Order"), orders, bridge.recalled("order"))
        self.order.currentIndexChanged.connect(self._reorder)
        looks = {
            "covers": icon_button("covers", self.tr("Show covers")),
            "list": icon_button("list", self.tr("Show a list")),
        }
        self.look = Switch(looks, self._change_look, bridge.recalled("look"))
        return panel(row(self.shelves, self.folders_button, None, self.order, self.look))

    def _make_bar(self) -> QWidget:
        self.detail = label(selectable=True)
        self.tools = QToolBar(iconSize=QSize(16, 16))
        self.tools.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tools.addActions(self.view.actions())
        for tool in self.tools.findChildren(QToolButton):
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
            tool.setAccessibleName(tool.text() or self.tr("More actions"))
        self.detail.setContentsMargins(6, 0, 0, 0)
        self._bar = panel(column(self.detail, self.tools, spacing=2), "card", (6, 8, 6, 4))
        return self._bar

    def _change_look(self) -> None:
        self._bridge.memory.setValue("look", self.look.value)
        selected = {book.id for book in self.view.selected()}
        self.view.show_covers(self.look.value == "covers")
        self.view.select(selected)

    def _reorder(self) -> None:
        self._bridge.memory.setValue("order", self.order.currentData())
        self._list()
        self.view.scrollToTop()

    def _refresh(self) -> None:
        self.shelves.show_library(self._bridge.library)
        self._list()

    def _list(self) -> None:
        library, shelf = self._bridge.library, self.shelves.books
        books = ordered(
            matching(shelf, self.filter.text()), self.order.currentData(), self.view.read
        )
        self.view.holds_removed = self.shelves.box.currentData() == "removed"
        self.view.show_books(books)
        self.view.setVisible(bool(books))
        self.empty.setVisible(not books)
        self.guide_button.setVisible(not library.books)
        self.filter.setVisible(bool(library.books or library.removed))
        if shelf:
            self.empty.tell(self.tr("No book matches"), self.tr("Try fewer or other words."))
        elif library.books:
            how = self.tr("Select books under All books, and press Collection.")
            self.empty.tell(self.tr("This collection is empty"), how)
        else:
            kinds = self.tr("EPUB, PDF, Kindle, Word, text and spreadsheets, or whole folders.")
            self.empty.tell(self.tr("Drop books here"), kinds)
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self.view.selected()
        self.commands.offer(selected)
        self._bar.setVisible(bool(selected))
        if len(selected) == 1:
            book = selected[0]
            lines = [
                f"{book.title} · {self.view.state_of(book)}",
                *map(localised, book.warnings[:3]),
            ]
            self.detail.setText("\n".join(lines))
        else:
            self.detail.setText(self.tr("%n book(s) selected", "", len(selected)))
        self.view.setAccessibleDescription(self.detail.text())
