"""The scrolling column of a conversation's turns."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from desktop.agent.trace import Answer
from desktop.ui.turn_view import TurnView


class Transcript(QScrollArea):
    cited = Signal(object)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.turns: list[TurnView] = []
        self._waiting: list[Answer] = []
        self._follows = True
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._show_earlier)
        column = QWidget()
        self._layout = QVBoxLayout(column)
        self._layout.setContentsMargins(8, 4, 8, 0)
        self._layout.addStretch(1)
        self.setWidget(column)
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._grew)
        bar.actionTriggered.connect(self._scrolled)

    def show_turns(self, answers: Sequence[Answer]) -> None:
        """The latest first, and one for each pass of the event loop, which so never stalls."""
        while self.turns:
            turn = self.turns.pop()
            turn.hide()
            turn.deleteLater()
        self._waiting, self._follows = list(answers), True
        self._timer.start()

    def begin_turn(self, question: str) -> TurnView:
        self._follows = True
        return self._insert(len(self.turns), question)

    def _show_earlier(self) -> None:
        if not self._waiting:
            self._timer.stop()
            return
        answer = self._waiting.pop()
        self._insert(0, answer.question).finish(answer)

    def _insert(self, at: int, question: str) -> TurnView:
        turn = TurnView(question)
        turn.cited.connect(self.cited)
        # Someone who opens a round wants to read it, not to be carried to the end.
        turn.trace.itemExpanded.connect(self._hold_still)
        self.turns.insert(at, turn)
        self._layout.insertWidget(at, turn)
        return turn

    def _hold_still(self) -> None:
        self._follows = False

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._follows = bar.sliderPosition() >= bar.maximum()

    def _grew(self, _minimum: int, maximum: int) -> None:
        if self._follows:
            self.verticalScrollBar().setValue(maximum)
