"""The scrolling column of a conversation's turns."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea

from desktop.agent.trace import Answer
from desktop.ui.bridge import Bridge
from desktop.ui.chat.turn import TurnView
from desktop.ui.widgets import button, column, discard, panel, row, scrolling

WIDEST = 820
_AT_A_TIME = 8
"""Turns that are built when a conversation opens, and each time its top is reached."""


class Transcript(QScrollArea):
    opened = Signal(object)
    repeated = Signal(object)
    edited = Signal(object)
    """Both give the turn."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self.turns: list[TurnView] = []
        self._earlier: list[Answer] = []
        self._to_build = 0
        self._from_end: int | None = 0
        """The distance from the end that is kept while the column grows."""
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._build_one)
        self.earlier_button = button("", self._show_earlier, "flat", "up")
        self._layout = column(row(None, self.earlier_button, None), None, spacing=8)
        scrolling(panel(self._layout), WIDEST, self)
        self.setAccessibleName(self.tr("Conversation"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.earlier_button.hide()
        self.verticalScrollBar().rangeChanged.connect(self._grew)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)

    def show_turns(self, answers: Sequence[Answer]) -> None:
        """Put stored turns before those that are shown."""
        self._earlier = list(answers)
        self._show_earlier()
        self._from_end = 0

    def clear(self, keep: TurnView | None) -> None:
        """`keep` is still being answered, and may be brought back by `append`."""
        while self.turns:
            turn = self.turns.pop()
            self._layout.removeWidget(turn)
            turn.hide()
            if turn is not keep:
                discard(turn)
        self._earlier = []
        self.earlier_button.hide()

    def make_turn(self, question: str) -> TurnView:
        turn = TurnView(self._bridge, question)
        turn.opened.connect(self.opened)
        turn.repeated.connect(lambda: self.repeated.emit(turn))
        turn.edited.connect(lambda: self.edited.emit(turn))
        # Someone who opens a round wants to read it, not to be carried to the end.
        turn.trace.handled.connect(self._hold_still)
        return turn

    def append(self, turn: TurnView) -> None:
        self._from_end = 0
        self._insert(len(self.turns), turn)

    def stored_before(self, turn: TurnView) -> int:
        """How many of the conversation's stored turns precede it."""
        shown = self.turns[: self.turns.index(turn)]
        return len(self._earlier) + sum(each.answer is not None for each in shown)

    def _insert(self, at: int, turn: TurnView) -> None:
        self.turns.insert(at, turn)
        self._layout.insertWidget(at + 1, turn)
        turn.show()

    def _show_earlier(self) -> None:
        bar = self.verticalScrollBar()
        self._from_end = bar.maximum() - bar.sliderPosition()
        self._to_build = _AT_A_TIME
        self._timer.start()

    def _build_one(self) -> None:
        """The latest first, and one for each pass of the event loop, which so never stalls."""
        if self._earlier and self._to_build:
            self._to_build -= 1
            answer = self._earlier.pop()
            turn = self.make_turn(answer.question)
            turn.finish(answer)
            self._insert(0, turn)
        else:
            self._timer.stop()
        self.earlier_button.setText(self.tr("%n earlier question(s)", "", len(self._earlier)))
        self.earlier_button.setVisible(bool(self._earlier))

    def _hold_still(self) -> None:
        self._from_end = None

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._from_end = 0 if bar.sliderPosition() >= bar.maximum() else None
        if self._timer.isActive() or (self._earlier and bar.sliderPosition() == 0):
            self._show_earlier()

    def _grew(self, _minimum: int, maximum: int) -> None:
        if self._from_end is not None:
            self.verticalScrollBar().setValue(maximum - self._from_end)
