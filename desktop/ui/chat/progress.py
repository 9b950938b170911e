"""What an answer shows while it is being made: one line, a clock, and the passages found so far."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QElapsedTimer, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget

from desktop.agent.trace import Round
from desktop.index.records import Passage, place_label
from desktop.ui.chat.waits import Wait
from desktop.ui.common import theme
from desktop.ui.common.rows import Row
from desktop.ui.common.widgets import column, discard, label, lay_out, row
from desktop.ui.trace.wording import Wording

_SHOWN = 4
_PIECE = re.compile(r"^(?:# (?P<book>.*)|\[(?P<id>[A-Z]\d+)\] ?)", re.MULTILINE)


class AnswerProgress(QWidget):
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._wording = Wording(self)
        self._seen: set[str] = set()
        self._before_call: str | None = None
        self.passages: list[Row] = []
        self.line = label(self.tr("Loading the models…"), "muted")
        self.clock = label(role="muted", wrap=False)
        top = row(Spinner(), self.line, self.clock, grow=self.line, spacing=8)
        self._layout = column(top, spacing=2)
        lay_out(self, self._layout)
        self._usual: Wait | None = None
        self._watch = QElapsedTimer()
        self._loaded_at: float | None = None
        self._ticks = QTimer(self, interval=500)
        self._ticks.timeout.connect(self._tick)

    def start(self, usual: Wait | None) -> None:
        """Start the clock. `usual` is what earlier answers took, if that is known."""
        self._usual = usual
        self._watch.start()
        self._tick()

    def taken(self) -> Wait:
        """Return what this answer has taken."""
        loading = self._loaded_at or 0
        return Wait(loading, self._watch.elapsed() / 1000 - loading)

    def show_first_hits(self, passages: Sequence[Passage]) -> None:
        """They stand until the model's own search has found some."""
        for passage in () if self._seen else passages:
            place = place_label(passage.book.title, passage.section)
            hit = Row(place, excerpt=" ".join(passage.text.split()))
            hit.clicked.connect(lambda _=False, passage=passage: self.opened.emit(passage))
            self._add(hit)

    def show_round(self, round_: Round) -> None:
        if self._loaded_at is None and (round_.input or round_.calls) and self._watch.isValid():
            self._loaded_at = self._watch.elapsed() / 1000
        pending = round_.calls[len(round_.execution) :]
        if not pending or self._before_call is None:
            self._before_call = round_.thinking if pending else None
        if pending:
            # A slow tool tells how far it is in the last line of the round's thinking.
            message = (
                round_.thinking.rpartition("\n")[2] if round_.thinking != self._before_call else ""
            )
            self.line.setText(f"{self._wording.doing(pending[0])} {message}".strip())
        elif self._seen or any(execution.evidence for execution in round_.execution):
            self.line.setText(self.tr("Reading what was found…"))
        elif round_.thinking and not round_.input:
            self.line.setText(round_.thinking.rpartition("\n")[2])
        else:
            self.line.setText(self.tr("Working out what to look for…"))
        new = {id_ for execution in round_.execution for id_ in execution.evidence} - self._seen
        while new and not self._seen and self.passages:
            discard(self.passages.pop())
        self._seen |= new
        for id_, book, text in _pieces(round_.result) if new else ():
            if id_ in new:
                self._add(Row(book or text, badge=id_, excerpt=text if book else ""))
                self.passages[-1].setEnabled(False)

    def show_writing(self) -> None:
        if self._before_call is None:
            self.line.setText(self.tr("Writing the answer…"))

    def showEvent(self, event: QShowEvent) -> None:
        self._ticks.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticks.stop()

    def _tick(self) -> None:
        if not self._watch.isValid():
            return
        seconds, usual = self._watch.elapsed() / 1000, self._usual
        if usual is None:
            message = self.tr("{0} · this may take a few minutes")
            self.clock.setText(message.format(_minutes(seconds)))
            return
        loading = max(seconds, usual.loading) if self._loaded_at is None else self._loaded_at
        expected = loading + usual.answering
        if seconds < expected:
            message = self.tr("{0} of about {1}")
        else:
            message = self.tr("{0} · longer than usual")
        self.clock.setText(message.format(_minutes(seconds), _minutes(expected)))

    def _add(self, passage: Row) -> None:
        self.passages.append(passage)
        self._layout.addWidget(passage)
        if len(self.passages) > _SHOWN:
            discard(self.passages.pop(0))


class Spinner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(16, 16)
        self._angle = 0
        self._timer = QTimer(self, interval=80)
        self._timer.timeout.connect(self._turn)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours().accent), 2))
            painter.drawArc(self.rect().adjusted(2, 2, -2, -2), -16 * self._angle, 16 * 270)

    def _turn(self) -> None:
        self._angle = (self._angle + 30) % 360
        self.update()


def _minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def _pieces(result: str) -> list[tuple[str, str, str]]:
    marks, book, pieces = list(_PIECE.finditer(result)), "", []
    for mark, after in zip(marks, [*marks[1:], None], strict=False):
        book = mark["book"] or book
        if mark["id"]:
            pieces.append((mark["id"], book, result[mark.end() : after.start() if after else None]))
    return pieces
