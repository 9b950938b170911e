"""The open conversation, and the means to go on with it."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from desktop.agent.options import checked_question
from desktop.agent.trace import Answer
from desktop.app.notices import AnswerEnded, AnswerGrew
from desktop.errors import ShuwenError
from desktop.ui import theme
from desktop.ui.bridge import Bridge
from desktop.ui.composer import Composer
from desktop.ui.model_card import ModelCard
from desktop.ui.transcript import Transcript
from desktop.ui.turn_view import TurnView
from desktop.ui.welcome import Welcome


class ChatPanel(QWidget):
    saved = Signal()
    """A turn was stored, in this conversation or in one that the user has left."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.conversation: int | None = None
        self._running: dict[int, TurnView] = {}
        self._question = ""
        self.model_card = ModelCard(bridge)
        self.welcome = Welcome(bridge)
        self.transcript = Transcript()
        self.problem = theme.label(role="problem")
        self.composer = Composer()
        self.composer.submitted.connect(self._send)
        self.composer.textChanged.connect(self.problem.hide)
        self.flow = QComboBox()
        self.flow.setAccessibleName(self.tr("How to answer"))
        self.flow.addItem(self.tr("Agent"), "agent")
        self.flow.addItem(self.tr("Quick"), "fixed")
        self.flow.setToolTip(
            self.tr("Agent searches until it has the evidence. Quick does one round.")
        )
        self.send_button = QPushButton(self.tr("Ask"))
        self.send_button.setProperty("role", "primary")
        self.send_button.clicked.connect(self._send_or_stop)

        self._pages = QStackedLayout()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.transcript)
        buttons, bottom, layout = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        buttons.addWidget(self.flow)
        buttons.addWidget(self.send_button)
        bottom.addWidget(self.composer, 1)
        bottom.addLayout(buttons)
        layout.setContentsMargins(14, 12, 14, 12)
        layout.addWidget(self.model_card)
        layout.addLayout(self._pages, 1)
        layout.addWidget(self.problem)
        layout.addLayout(bottom)
        self.problem.hide()
        bridge.on(AnswerGrew, self._grew)
        bridge.on(AnswerEnded, self._ended)

    def open(self, conversation: int | None) -> None:
        """Show a stored conversation, or with None a new one. A running answer is stopped."""
        if self._running:
            self._bridge.service.stop()
            self._running.clear()
        self.conversation = conversation
        self._show_state()
        self.transcript.show_turns([])
        self._pages.setCurrentWidget(self.transcript if conversation else self.welcome)
        if conversation is None:
            self.composer.setFocus()
            return

        def show(turns: Sequence[Answer]) -> None:
            if self.conversation == conversation and not self._running:
                self.transcript.show_turns(turns)

        self._bridge.read(lambda library: library.turns(conversation), show)

    def _send_or_stop(self) -> None:
        if self._running:
            self._bridge.service.stop()
        else:
            self._send()

    def _send(self) -> None:
        if self._running:
            return
        try:
            self._question = checked_question(self.composer.toPlainText())
        except ShuwenError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.composer.clear()
        self._pages.setCurrentWidget(self.transcript)
        ticket = self._bridge.service.ask(
            self.conversation, self._question, self.flow.currentData()
        )
        self._running[ticket] = self.transcript.begin_turn(self._question)
        self._show_state()

    def _grew(self, notice: AnswerGrew) -> None:
        if turn := self._running.get(notice.ticket):
            turn.grow(notice.event)

    def _ended(self, notice: AnswerEnded) -> None:
        if turn := self._running.pop(notice.ticket, None):
            turn.finish(notice.answer, notice.error)
            self.conversation = notice.conversation
            if notice.answer is None and not self.composer.toPlainText():
                self.composer.setPlainText(self._question)
            self._show_state()
        self.saved.emit()

    def _show_state(self) -> None:
        self.send_button.setText(self.tr("Stop") if self._running else self.tr("Ask"))
