"""The switch for a book's reading limit. Wherever it stands, it is the same switch."""

from PySide6.QtWidgets import QCheckBox

from desktop.app import Book
from desktop.ui.bridge import Bridge


class OnlyRead(QCheckBox):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setText(self.tr("Only what I have read"))
        self.setToolTip(
            self.tr("Search, answers, summaries and people stop at your place in this book.")
        )
        self._bridge = bridge
        self._book: Book | None = None
        self.clicked.connect(self._switch)

    def show_book(self, book: Book | None) -> None:
        self._book = book
        self.setChecked(bool(book and book.only_read))
        self.setVisible(book is not None)

    def _switch(self, is_on: bool) -> None:
        if book := self._book:
            self._bridge.write(lambda shuwen: shuwen.catalog.keep_to_read(book.id, is_on))
