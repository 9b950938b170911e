"""The last line of a trace: why each sentence of the answer was cited or marked."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from desktop.agent.trace import Ruling
from desktop.ui.common.language import localised
from desktop.ui.common.rows import Fold, Row
from desktop.ui.common.widgets import column, label, panel


class CheckFold(Fold):
    def __init__(self) -> None:
        super().__init__(Row())

    def show_rulings(self, rulings: Sequence[Ruling]) -> None:
        counts = Counter(ruling.outcome for ruling in rulings)
        tally = self.tr("{0} cited, {1} marked").format(counts["cited"], counts["marked"])
        self.head.tell(self.tr("Checked %n sentence(s)", "", len(rulings)), tally)
        self.hold(rulings, lambda: panel(column(*map(self._ruling, rulings), spacing=8)))
        self.setVisible(bool(rulings))

    def _ruling(self, ruling: Ruling) -> QWidget:
        outcome = {
            "cited": self.tr("Cited: {0}."),
            "marked": self.tr("Marked: {0}."),
            "own": self.tr("Not marked: {0}."),
        }[ruling.outcome]
        role = "problem" if ruling.outcome == "marked" else "muted"
        why = label(outcome.format(localised(ruling.why)), role)
        return panel(column(label(ruling.sentence, selectable=True), why, spacing=1))
