"""The column on the left: the pages, the conversations, and what is being indexed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QPushButton

from desktop.app.workers.notices import BooksChanged
from desktop.ui.bridge import Bridge
from desktop.ui.chat.conversations import ConversationList
from desktop.ui.common.widgets import button, column, label, lay_out, say
from desktop.ui.library.states import States


class Sidebar(QFrame):
    chosen = Signal(str)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setMinimumWidth(180)
        self.buttons: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        self._upper, self._lower = column(spacing=2), column(spacing=2)
        self.conversations = ConversationList(bridge)
        self.activity = label(role="muted")
        self.activity.setContentsMargins(9, 0, 4, 0)
        parts = (self._upper, self.conversations, self.activity, self._lower)
        lay_out(self, column(*parts, grow=self.conversations, spacing=10), 10)
        self.activity.hide()
        states = States(self)
        bridge.on(BooksChanged, lambda library: say(self.activity, states.overall(library)))

    def add(self, name: str, title: str, icon: str, low: bool) -> None:
        entry = self.buttons[name] = button(title, lambda: self.chosen.emit(name), "nav", icon)
        entry.setCheckable(True)
        self._group.addButton(entry)
        (self._lower if low else self._upper).addWidget(entry)
