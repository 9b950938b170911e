"""The contents with each chapter's stored summary."""

from functools import partial

from PySide6.QtCore import Signal

from desktop.app import Book, Shuwen, ShuwenError
from desktop.app.reading.summaries import SectionSummary
from desktop.ui.book.cited import CitedText
from desktop.ui.bridge import Bridge


class Summaries(CitedText):
    chosen = Signal(int)

    def __init__(self, bridge: Bridge, name: str) -> None:
        super().__init__(bridge, name, lambda: self.show_sections(self.sections))
        self.sections: tuple[SectionSummary, ...] = ()

    def show_sections(self, sections: tuple[SectionSummary, ...]) -> None:
        self.sections, blocks = sections, []
        for at, section in enumerate(sections):
            link = self.link(f"to/{at}", section.title, partial(self.chosen.emit, section.start))
            blocks.append(link.replace("<p>", f'<p style="font-weight: 600"><a name="{at}"></a>'))
            blocks += [self.answer(at, section.as_answer())] if section.summary else []
        self.show_blocks(blocks)

    def scroll_to(self, offset: int) -> None:
        self.scrollToAnchor(str(sum(section.end <= offset for section in self.sections)))


def stored_summaries(shuwen: Shuwen, book: Book) -> tuple[SectionSummary, ...]:
    studies = shuwen.studies
    try:
        subject = studies.subject(book.id, up_to=shuwen.catalog.read_up_to(book.id))
    except ShuwenError:  # It is a spreadsheet, nothing of it has been read, or it is gone.
        return ()
    sections = studies.stored(subject).sections
    return sections if any(section.summary for section in sections) else ()
