"""An answer's rounds, a line for each. It is as tall as what is unfolded, and does not scroll."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from desktop.agent.trace import Round
from desktop.app import Answer
from desktop.app.reading import export
from desktop.app.workers.answering import unfinished
from desktop.phrases import Phrase
from desktop.ui.bridge import Bridge
from desktop.ui.common.dialogs import save_as
from desktop.ui.common.rows import Caption, Fold, Row
from desktop.ui.common.widgets import column, discard, icon_button, lay_out, row, tooltip
from desktop.ui.trace.details import RoundDetails
from desktop.ui.trace.rulings import CheckFold
from desktop.ui.trace.wording import Wording


class TraceView(QFrame):
    """Give it `show_round` as rounds run, `show_answer` for a whole one, or both."""

    handled = Signal()
    """The user has folded or unfolded something."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("card")
        self._bridge = bridge
        self._wording = Wording(self)
        self._answer: Answer | None = None
        self._rounds: list[Round] = []
        self.folds: list[Fold] = []
        self.title = Caption(self.tr("How the answer is being found"))
        self.export_button = icon_button(
            "export", self.tr("Export the trace as JSON"), self._export
        )
        self.export_button.setEnabled(False)
        top = row(self.title, self.export_button, grow=self.title)
        top.setContentsMargins(7, 0, 0, 0)
        self._layout = column(top, spacing=0)
        self.check = CheckFold()
        self.check.head.clicked.connect(self.handled)
        lay_out(self, column(self._layout, self.check, spacing=0), (5, 2, 5, 5))
        self.check.hide()

    def show_answer(self, answer: Answer) -> None:
        """It may take the place of another. What the user has unfolded stays so."""
        self._answer = answer
        while len(self.folds) > len(answer.rounds):
            self._rounds.pop()
            discard(self.folds.pop())
        for round_ in answer.rounds:
            self.show_round(round_)
        self.check.show_rulings(answer.rulings)
        totals = [
            self.tr("How the answer was found"),
            self.tr("%n call(s)", "", sum(len(round_.execution) for round_ in answer.rounds)),
            self._wording.seconds(sum(round_.ms for round_ in answer.rounds)),
        ]
        self.title.tell(" · ".join(totals))
        self.export_button.setEnabled(True)
        self.setVisible(bool(answer.rounds))

    def break_off(self, question: str) -> None:
        """No answer will come, so no round is still running."""
        self.show_answer(unfinished(question, self._rounds, Phrase("ended_by_error")))

    def show_round(self, round_: Round) -> None:
        while len(self.folds) < round_.number:
            self._add_fold()
        self._rounds[round_.number - 1] = round_
        head = self.folds[round_.number - 1].head
        head.tell(*self._wording.summary(round_))
        head.setToolTip(tooltip(head.line))
        for at, fold in enumerate(self.folds):
            if isinstance(fold.body, RoundDetails):
                self._fill(fold.body, at)
        self.show()

    def _add_fold(self) -> None:
        at = len(self.folds)
        fold = Fold(Row(badge=str(at + 1)), lambda: self._details(at))
        fold.head.clicked.connect(self.handled)
        self.folds.append(fold)
        self._rounds.append(Round(at + 1))
        self._layout.addWidget(fold)

    def _details(self, at: int) -> QWidget:
        details = RoundDetails()
        details.opened.connect(self._bridge.open_in_reader)
        details.handled.connect(self.handled)
        self._fill(details, at)
        return details

    def _fill(self, details: RoundDetails, at: int) -> None:
        evidence = {item.id: item for item in self._answer.evidence} if self._answer else {}
        details.show_round(self._rounds[at], self._rounds, evidence)

    def _export(self) -> None:
        if (answer := self._answer) and (
            path := save_as(self, self.tr("Export the trace"), answer.question, "JSON", ".json")
        ):
            self._bridge.save_file(path, lambda _library: export.trace_json(answer))
