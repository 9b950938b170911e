"""The main window: the library on the left, the chat in the middle, the reader on the right."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSplitter

from desktop.app.library import Library
from desktop.app.notices import AlreadyThere, ModelsChanged, Problem
from desktop.index.conversations import Conversation
from desktop.ui import theme
from desktop.ui.bridge import Bridge
from desktop.ui.chat_panel import ChatPanel
from desktop.ui.conversation_panel import ConversationPanel
from desktop.ui.library_panel import LibraryPanel
from desktop.ui.reader import Reader

_SIZE = QSize(1280, 800)
_MESSAGE_MS = 8000
_MOST_PROBLEMS = 12


class MainWindow(QMainWindow):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setWindowTitle("Shuwen 书问")
        self.setAcceptDrops(True)
        self._bridge = bridge
        self.library = LibraryPanel(bridge)
        self.conversations = ConversationPanel()
        self.chat = ChatPanel(bridge)
        self.reader = Reader(bridge)
        self.problems = QMessageBox(QMessageBox.Icon.Warning, "Shuwen", "", parent=self)
        self.problems.setTextFormat(theme.PLAIN)
        self.problems.setModal(False)
        self._model_name = theme.label(role="muted")
        self._model_name.setWordWrap(False)
        self.statusBar().addPermanentWidget(self._model_name)
        self._lay_out()
        self._make_menu()

        self.conversations.chosen.connect(self.chat.open)
        self.chat.saved.connect(lambda: bridge.read(Library.conversations, self._list))
        self.chat.transcript.cited.connect(self.reader.open)
        bridge.on(Problem, self._show_problem)
        bridge.on(AlreadyThere, self._show_already_there)
        bridge.on(ModelsChanged, self._show_model)
        bridge.read(Library.conversations, self._reopen)
        bridge.start()
        self.chat.composer.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event.mimeData()):
            # Accepting a proposed move would make the file manager delete the originals.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._bridge.service.add(_files(event.mimeData()))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _lay_out(self) -> None:
        side = QSplitter(Qt.Orientation.Vertical, handleWidth=1)
        side.setObjectName("side")
        side.addWidget(self.library)
        side.addWidget(self.conversations)
        side.setSizes([440, 260])
        side.setMinimumWidth(220)
        columns = QSplitter(handleWidth=1, childrenCollapsible=False)
        for column, (widget, stretch) in enumerate([(side, 0), (self.chat, 3), (self.reader, 2)]):
            columns.addWidget(widget)
            columns.setStretchFactor(column, stretch)
        self.chat.setMinimumWidth(380)
        self.reader.setMinimumWidth(360)
        columns.setSizes([260, 1000, 380])
        self.setCentralWidget(columns)
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))

    def _make_menu(self) -> None:
        menu, key = self.menuBar().addMenu(self.tr("&File")), QKeySequence.StandardKey
        menu.addAction(self.tr("&Add books…"), key.Open, self.library.choose_files)
        menu.addAction(self.tr("&New conversation"), key.New, self.conversations.start_new)
        menu.addAction(self.tr("Use a &GGUF file…"), self.chat.model_card.choose_file)
        menu.addAction(self.tr("&Quit"), key.Quit, self.close)

    def _reopen(self, conversations: Sequence[Conversation]) -> None:
        if conversations and not self.chat.transcript.turns:
            self.chat.open(conversations[0].id)
        self._list(conversations)

    def _list(self, conversations: Sequence[Conversation]) -> None:
        self.conversations.show_all(conversations, self.chat.conversation)

    def _show_problem(self, problem: Problem) -> None:
        """Problems gather in one box, however many files of a drop have one."""
        lines = self.problems.text().splitlines() if self.problems.isVisible() else []
        self.problems.setText("\n".join([*lines, problem.text][-_MOST_PROBLEMS:]))
        self.problems.show()

    def _show_already_there(self, notice: AlreadyThere) -> None:
        names = ", ".join(notice.files[:3]) + (", …" if len(notice.files) > 3 else "")
        self.statusBar().showMessage(
            self.tr("Already in the library: {0}").format(names), _MESSAGE_MS
        )

    def _show_model(self, models: ModelsChanged) -> None:
        self._model_name.setText(models.chat.name if models.chat else self.tr("No chat model"))


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
