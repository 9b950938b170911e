"""The list of conversations."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QPushButton, QVBoxLayout, QWidget

from desktop.index.conversations import Conversation
from desktop.ui import theme


class ConversationPanel(QWidget):
    chosen = Signal(object)
    """A conversation's id, or None for a new one."""

    def __init__(self) -> None:
        super().__init__()
        self._ids: list[int] = []
        self.view = QListWidget()
        self.view.setAccessibleName(self.tr("Conversations"))
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.itemSelectionChanged.connect(self._picked)
        self.new_button = QPushButton(self.tr("New"))
        self.new_button.clicked.connect(self.start_new)
        top, layout = QHBoxLayout(), QVBoxLayout(self)
        top.addWidget(theme.label(self.tr("Conversations"), "heading"), 1)
        top.addWidget(self.new_button)
        layout.addLayout(top)
        layout.addWidget(self.view)

    def start_new(self) -> None:
        self.view.clearSelection()
        self.chosen.emit(None)

    def show_all(self, conversations: Sequence[Conversation], current: int | None) -> None:
        self._ids = [conversation.id for conversation in conversations]
        with QSignalBlocker(self.view):
            self.view.clear()
            self.view.addItems([conversation.title for conversation in conversations])
            if current in self._ids:
                self.view.setCurrentRow(self._ids.index(current))

    def _picked(self) -> None:
        for index in self.view.selectedIndexes():
            self.chosen.emit(self._ids[index.row()])
