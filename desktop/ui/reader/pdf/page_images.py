"""The drawn pages of a PDF around the reader's place. A worker draws one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from desktop.app.reading.reading import Reading
from desktop.app.workers.notices import PageDrawn
from desktop.app.workers.page_worker import PageWanted
from desktop.formats.pictures import PagePicture, PrintedLine
from desktop.ui.bridge import Bridge
from desktop.ui.common.language import localised

_UNTIL_KNOWN = (612.0, 792.0)


@dataclass(frozen=True)
class PageImage:
    width: int
    picture: PagePicture | None
    fault: str


class PageImages(QObject):
    arrived = Signal(object)

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._service = bridge.service
        self._reading = Reading("", "", (0, 0))
        self._asked: tuple[int, PageWanted] | None = None
        self.drawn: dict[int, PageImage] = {}
        self.sizes: Sequence[tuple[float, float]] = [_UNTIL_KNOWN]
        bridge.on(PageDrawn, self._arrived)

    def open(self, reading: Reading) -> None:
        if (reading.pdf, reading.text) != (self._reading.pdf, self._reading.text):
            self.drawn = {}
            self.sizes = [_UNTIL_KNOWN] * (reading.pages[-1].number if reading.pdf else 1)
        self.drawn = {number: sheet for number, sheet in self.drawn.items() if not sheet.fault}
        self._reading, self._asked = reading, None

    def release(self) -> None:
        self.drawn, self._asked = {}, None
        self._service.release_pages()

    def lines(self, number: int) -> Sequence[PrintedLine]:
        sheet = self.drawn.get(number)
        return sheet.picture.lines if sheet and sheet.picture else ()

    def want(self, shown: range, width: int) -> None:
        """Ask for the first that is missing of these and their neighbours, and forget the rest."""
        reading = self._reading
        if self._asked or not (reading.book and reading.pdf):
            return
        near = [n for n in (*shown, shown.stop, shown.start - 1) if 1 <= n <= len(self.sizes)]
        self.drawn = {number: self.drawn[number] for number in near if number in self.drawn}
        for number in near:
            if number not in self.drawn or self.drawn[number].width != width:
                start, end = reading.page_span(number)
                text = reading.text[start:end]
                wanted = PageWanted(reading.book.id, reading.pdf, number, width, text, start)
                self._asked = self._service.render_page(wanted), wanted
                return

    def _arrived(self, notice: PageDrawn) -> None:
        if self._asked is None or notice.ticket != self._asked[0]:
            return
        wanted, self._asked = self._asked[1], None
        fault = self.tr("The page cannot be shown. {0} Choose Text to read on.")
        fault = "" if notice.picture else fault.format(localised(notice.error))
        sheet = self.drawn[wanted.number] = PageImage(wanted.width, notice.picture, fault)
        if notice.picture:
            self.sizes = notice.picture.sizes
            self.drawn = {n: each for n, each in self.drawn.items() if n <= len(self.sizes)}
        self.arrived.emit(sheet)
