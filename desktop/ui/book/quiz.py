"""Questions to test oneself with, on a book, a chapter or one's highlights."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop.app import Book, Card
from desktop.app.reading.study_export import anki_text
from desktop.app.workers.jobs import Quiz
from desktop.index.records import Section
from desktop.ui.book.cited import CitedText
from desktop.ui.bridge import Bridge
from desktop.ui.common.dialogs import save_as
from desktop.ui.common.job import JobBar
from desktop.ui.common.widgets import button, choice, column, fill_choice, lay_out, row

_COUNTS = (5, 10, 20)
_HIGHLIGHTS = -1
_SHOWN_QUOTE = 300


class QuizView(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._book: Book | None = None
        self._up_to: int | None = None
        self.cards: list[Card] = []
        self._turned: set[Card] = set()
        self.subject = choice(self.tr("What to be asked about"), {})
        self.subject.setMinimumWidth(120)
        counts = {str(count): self.tr("%n question(s)", "", count) for count in _COUNTS}
        self.count = choice(self.tr("How many"), counts)
        self.begin_button = button(self.tr("Make a quiz"), self._begin, "primary")
        self.export_button = button(self.tr("Export for Anki…"), self._export, "flat", "export")
        self.job = JobBar(bridge, self._advanced, lambda _error: self._show())
        self.text = CitedText(bridge, self.tr("Questions"), self._show)
        choices = row(self.subject, self.count, self.begin_button, grow=self.subject)
        parts = (choices, self.job, self.text, row(None, self.export_button))
        lay_out(self, column(*parts, grow=self.text))
        self.setFocusProxy(self.subject)
        self._show()

    def show_book(self, book: Book, up_to: int | None) -> None:
        is_narrower = up_to is not None and (self._up_to is None or up_to < self._up_to)
        if not self._book or book.id != self._book.id or is_narrower:
            if self.job.running:
                self._bridge.service.end_job()
            self.cards = []
            self._show()
        self._book, self._up_to = book, up_to
        self._bridge.read(lambda shuwen: shuwen.sections(book.id, up_to=up_to), self._offer)

    def _offer(self, entries: list[Section]) -> None:
        whole = (
            self.tr("The whole book") if self._up_to is None else self.tr("All that I have read")
        )
        subjects = {0: whole, _HIGHLIGHTS: self.tr("My highlights")}
        subjects |= {each.number: "  " * (each.level - 1) + each.title for each in entries}
        fill_choice(self.subject, subjects, self.subject.currentData())

    def _begin(self) -> None:
        if self._book:
            self.cards, subject = [], self.subject.currentData() or 0
            count, section = int(self.count.currentData()), subject if subject > 0 else None
            self.job.begin(Quiz(self._book.id, count, subject == _HIGHLIGHTS, section, self._up_to))
            self._show()

    def _advanced(self, card: Card) -> None:
        self.cards.append(card)
        counts = len(self.cards), int(self.count.currentData())
        self.job.tell(self.tr("{0} of {1} questions").format(*counts), *counts)
        self._show()

    def _turn(self, card: Card) -> None:
        self._turned.add(card)
        self._show()

    def _show(self) -> None:
        text, blocks = self.text, []
        for number, card in enumerate(self.cards, 1):
            blocks.append(text.heading(f"{number}. {card.question}"))
            if card not in self._turned:
                turn = partial(self._turn, card)
                blocks.append(text.link(f"{number}", self.tr("Show the answer"), turn))
                continue
            blocks.append(text.paragraph(card.answer))
            for citation in card.citations:
                quote = citation.quote[:_SHOWN_QUOTE]
                open_ = partial(self._bridge.open_in_reader, citation)
                blocks.append(text.link(f"{number}/{citation.id}", f"“{quote}”", open_))
        hint = self.tr(
            "The model writes the questions, and each answer is checked against the book."
        )
        text.show_blocks(blocks or [text.remark(hint)])
        self.export_button.setVisible(bool(self.cards))
        for each in (self.subject, self.count, self.begin_button):
            each.setEnabled(not self.job.running)

    def _export(self) -> None:
        name, content = self._book.title if self._book else "", anki_text(self.cards)
        if path := save_as(self, self.tr("Export for Anki"), name, self.tr("Text"), ".txt"):
            self._bridge.save_file(path, lambda _shuwen: content)
