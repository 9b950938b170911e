"""One question in the chat, with its trace, its answer and its sources."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLabel, QToolTip, QVBoxLayout, QWidget

from desktop.agent.events import Draft, RoundUpdated
from desktop.agent.trace import Answer, Citation, Round
from desktop.ui import markup, theme
from desktop.ui.trace_tree import TraceTree

_REDRAW_MS = 50
_SHOWN_QUESTION = 2000


class TurnView(QWidget):
    cited = Signal(object)

    def __init__(self, question: str) -> None:
        super().__init__()
        self.answer: Answer | None = None
        self._rounds: dict[int, Round] = {}
        self._draft: str | None = None
        self._timer = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._timer.timeout.connect(self._redraw)
        self.trace = TraceTree()
        self.text = self._linking_label("answer")
        self.sources = self._linking_label("muted")
        self.note = theme.label(self.tr("Loading the models…"), "muted", selectable=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 14)
        layout.setSpacing(10)
        layout.addWidget(theme.label(question[:_SHOWN_QUESTION], "question", selectable=True))
        for widget in (self.trace, self.text, self.sources, self.note):
            layout.addWidget(widget)
            widget.setVisible(widget is self.note)

    def grow(self, event: RoundUpdated | Draft) -> None:
        if isinstance(event, Draft):
            self._draft = event.text
        else:
            self._rounds[event.round.number] = event.round
        if not self._timer.isActive():
            self._timer.start()

    def finish(self, answer: Answer | None, error: str = "") -> None:
        self.answer = answer
        self._draft = ""
        self._rounds |= {round_.number: round_ for round_ in answer.rounds} if answer else {}
        self._redraw()
        notes = [error]
        if answer:
            _show(self.text, markup.answer_html(answer), Qt.TextFormat.RichText)
            _show(self.sources, markup.sources_html(answer), Qt.TextFormat.RichText)
            notes += [
                self.tr("Stopped.") if answer.status == "stopped" else "",
                self.tr("The books do not bear out the words in grey.")
                if answer.unsupported
                else "",
                "" if answer.notice in answer.answer else answer.notice,
            ]
        self.note.setProperty("role", "problem" if error else "muted")
        self.style().polish(self.note)
        _show(self.note, " ".join(filter(None, notes)))

    def _redraw(self) -> None:
        self._timer.stop()
        self.note.hide()
        for number in sorted(self._rounds):
            self.trace.show()
            self.trace.show_round(self._rounds.pop(number))
        if self._draft is not None:
            _show(self.text, self._draft)
            self._draft = None

    def _linking_label(self, role: str) -> QLabel:
        widget = theme.label(role=role)
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        widget.linkActivated.connect(self._follow)
        widget.linkHovered.connect(self._preview)
        return widget

    def _citation(self, link: str) -> Citation | None:
        citations = self.answer.citations if self.answer else ()
        return next((c for c in citations if link == markup.CITATION_SCHEME + c.id), None)

    def _follow(self, link: str) -> None:
        if citation := self._citation(link):
            self.cited.emit(citation)

    def _preview(self, link: str) -> None:
        citation = self._citation(link)
        QToolTip.showText(QCursor.pos(), markup.tooltip(citation.quote) if citation else "", self)


def _show(widget: QLabel, text: str, kind: Qt.TextFormat = theme.PLAIN) -> None:
    widget.clear()
    widget.setTextFormat(kind)
    widget.setText(text)
    widget.setVisible(bool(text))
