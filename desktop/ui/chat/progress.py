"""What an answer shows while it is being made: one line, and the passages found so far."""

import re

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QWidget

from desktop.app import Round
from desktop.ui import theme
from desktop.ui.rows import Row
from desktop.ui.trace.wording import Wording
from desktop.ui.widgets import column, discard, label, lay_out, row

_SHOWN = 4
_PIECE = re.compile(r"^(?:# (?P<book>.*)|\[(?P<id>[A-Z]\d+)\] ?)", re.MULTILINE)


class Progress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._wording = Wording(self)
        self._seen: set[str] = set()
        self._before_call: str | None = None
        """The thinking with which the running call began."""
        self.passages: list[Row] = []
        self.line = label(self.tr("Loading the models…"), "muted")
        self._layout = column(row(Spinner(), self.line, grow=self.line, spacing=8), spacing=2)
        lay_out(self, self._layout)

    def show_round(self, round_: Round) -> None:
        pending = round_.calls[len(round_.execution) :]
        if not pending or self._before_call is None:
            self._before_call = round_.thinking if pending else None
        if pending:
            # A slow tool tells how far it is in the last line of the round's thinking.
            told = round_.thinking.rpartition("\n")[2] * (round_.thinking != self._before_call)
            self.line.setText(f"{self._wording.doing(pending[0])} {told}".strip())
        elif self._seen or any(execution.evidence for execution in round_.execution):
            self.line.setText(self.tr("Reading what was found…"))
        else:
            self.line.setText(self.tr("Working out what to look for…"))
        new = {id_ for execution in round_.execution for id_ in execution.evidence} - self._seen
        self._seen |= new
        for id_, book, text in _pieces(round_.result) if new else ():
            if id_ in new:
                self._add(Row(book or text, badge=id_, excerpt=text if book else ""))

    def show_writing(self) -> None:
        if self._before_call is None:
            self.line.setText(self.tr("Writing the answer…"))

    def _add(self, passage: Row) -> None:
        passage.setEnabled(False)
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


def _pieces(result: str) -> list[tuple[str, str, str]]:
    """Each piece of evidence in a tool's result: its id, its book and its text."""
    marks, book, pieces = list(_PIECE.finditer(result)), "", []
    for mark, after in zip(marks, [*marks[1:], None], strict=False):
        book = mark["book"] or book
        if mark["id"]:
            pieces.append((mark["id"], book, result[mark.end() : after.start() if after else None]))
    return pieces
