"""The books, with Add, Remove and Retry."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QFileDialog,
    QHBoxLayout,
    QInputDialog,
    QLineEdit,
    QListView,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from desktop.app.notices import BooksChanged, FoldersChanged
from desktop.formats import SUFFIXES
from desktop.index.records import Book
from desktop.ui import theme
from desktop.ui.book_list import BookDelegate, BookModel
from desktop.ui.bridge import Bridge


class LibraryPanel(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._service = bridge.service
        self._removed: list[int] = []
        self.model = BookModel()
        self.view = QListView(uniformItemSizes=True)
        self.view.setAccessibleName(self.tr("Books"))
        self.view.setModel(self.model)
        self.view.setItemDelegate(BookDelegate(self.model))
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.selectionModel().selectionChanged.connect(self._show_choices)

        add = QPushButton(self.tr("Add"))
        menu = QMenu(add)
        menu.addAction(self.tr("Files…"), self.choose_files)
        menu.addAction(self.tr("Folder…"), self._choose_folder)
        self.watch_action = menu.addAction(self.tr("Watch a folder…"), self._choose_watched)
        self.unwatch_menu = menu.addMenu(self.tr("Stop watching"))
        self.unwatch_menu.setEnabled(False)
        add.setMenu(menu)
        self.remove_button = QPushButton(self.tr("Remove"))
        self.remove_button.clicked.connect(self._remove)
        self.retry_button = QPushButton(self.tr("Retry"))
        self.retry_button.clicked.connect(self._retry)
        self.undo_button = QPushButton(self.tr("Undo removal"))
        self.undo_button.clicked.connect(self._undo)
        self.detail = theme.label(role="problem", selectable=True)
        delete = QAction(self.view, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        delete.setShortcuts([QKeySequence(Qt.Key.Key_Delete), QKeySequence(Qt.Key.Key_Backspace)])
        delete.triggered.connect(self._remove)
        self.view.addAction(delete)

        top, bottom, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(theme.label(self.tr("Library"), "heading"), 1)
        top.addWidget(add)
        for button in (self.retry_button, self.remove_button, self.undo_button):
            bottom.addWidget(button)
        layout.addLayout(top)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.detail)
        layout.addLayout(bottom)
        self._show_choices()
        bridge.on(BooksChanged, self._books_changed)
        bridge.on(FoldersChanged, self._folders_changed)

    def choose_files(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in sorted(SUFFIXES))
        filters = f"{self.tr('Books')} ({patterns});;{self.tr('All files')} (*)"
        names, _ = QFileDialog.getOpenFileNames(self, self.tr("Add books"), "", filters)
        self._service.add([Path(name) for name in names])

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, self.tr("Add a folder of books")):
            self._service.add([Path(name)])

    def _choose_watched(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, self.tr("Watch a folder of books")):
            self._service.watch(Path(name))

    def _folders_changed(self, notice: FoldersChanged) -> None:
        self.unwatch_menu.clear()
        self.unwatch_menu.setEnabled(bool(notice.folders))
        for folder in notice.folders:
            name = str(folder).replace("&", "&&")
            self.unwatch_menu.addAction(name, partial(self._service.unwatch, folder))

    def _books_changed(self, notice: BooksChanged) -> None:
        self.model.update(notice.books)
        self._show_choices()

    def _selected(self) -> list[Book]:
        return [self.model.books[index.row()] for index in self.view.selectedIndexes()]

    def _show_choices(self) -> None:
        selected = self._selected()
        failed = [book for book in selected if book.error]
        self.remove_button.setVisible(bool(selected))
        self.retry_button.setVisible(bool(failed))
        self.undo_button.setVisible(bool(self._removed) and not selected)
        said = [selected[0].error, *selected[0].warnings[:3]] if len(selected) == 1 else []
        self.detail.setText("\n".join(filter(None, said)))
        self.detail.setVisible(bool(self.detail.text()))

    def _remove(self) -> None:
        self._removed = [book.id for book in self._selected()] or self._removed
        for book in self._selected():
            self._service.remove(book.id)

    def _undo(self) -> None:
        while self._removed:
            self._service.restore(self._removed.pop())
        self._show_choices()

    def _retry(self) -> None:
        for book in self._selected():
            if book.cause == "password":
                prompt = self.tr("This file's password, which is not stored:")
                password, given = QInputDialog.getText(
                    self, book.file, prompt, QLineEdit.EchoMode.Password
                )
                if given:
                    self._service.retry(book.id, password)
            elif book.error:
                self._service.retry(book.id)
