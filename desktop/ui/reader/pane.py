"""The reader, beside whichever page is shown."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from desktop.app import (
    Book,
    Candidate,
    Citation,
    Evidence,
    Passage,
    Reading,
    Shuwen,
    Span,
    open_book,
    open_guide,
    open_passage,
    open_place,
)
from desktop.ui.bridge import Bridge
from desktop.ui.reader.contents import Contents
from desktop.ui.reader.finding import FindBar
from desktop.ui.reader.pages import PageView
from desktop.ui.reader.text import BookText
from desktop.ui.rows import Caption
from desktop.ui.widgets import Switch, button, column, icon_button, label, lay_out, panel, row, say

Target = Book | Citation | Evidence | Passage | Candidate | Path
"""A book opens where it was left. A path is the user guide's."""

_SMALLEST, _USUAL, _LARGEST = 8, 11, 28
_KEEP_MS = 1500


class Reader(QWidget):
    asked_about = Signal(str, int)
    """The selected words, and their book."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setMinimumWidth(360)
        self._bridge = bridge
        self._wanted: Target | None = None
        size = bridge.recalled("text size")
        self.points = int(size) if size.isdecimal() else _USUAL
        self.text, self.pages, self.contents = BookText(), PageView(bridge), Contents()
        self.find_bar = FindBar(bridge, self.text)
        self.note = label(role="muted")
        self.note.setContentsMargins(16, 4, 16, 0)
        self._text_area = panel(row(self.text, self.text.bar, spacing=0))
        views = (self._text_area, self.pages, self.contents)
        parts = (self._make_header(), self.find_bar, self.note, *views, self._make_footer())
        lay_out(self, column(*parts, spacing=0))
        self.setFocusProxy(self.text)
        for widget in (self, self.find_bar, self.ask_button):
            widget.hide()
        self._keeping = QTimer(self, singleShot=True, interval=_KEEP_MS)
        self._keeping.timeout.connect(self._keep)
        self.text.moved.connect(self._moved)
        self.text.asked.connect(self._ask)
        self.text.copyAvailable.connect(self._selected)
        self.pages.turned.connect(self._turned)
        self.contents.chosen.connect(self._go_to)
        self.find_bar.found.connect(self._found)
        self.find_bar.dismissed.connect(self.find_button.click)
        self.zoom(0)

    @property
    def shows_pages(self) -> bool:
        return self.text.reading.pdf is not None and self.form.value == "page"

    def open(self, target: Target) -> None:
        self.keep_position()
        self._wanted = target

        def show(reading: Reading) -> None:
            if self._wanted is target:
                self._show(reading)
                if isinstance(target, Book | Path):
                    self.setFocus()

        self._bridge.read(lambda shuwen: _open(shuwen, target), show)

    def dismiss(self) -> None:
        self.keep_position()
        self._wanted = None
        self._bridge.service.release_pages()
        self.hide()

    def keep_position(self) -> None:
        if self._keeping.isActive():
            self._keeping.stop()
            self._keep()

    def zoom(self, step: int) -> None:
        self.points = min(max(self.points + step, _SMALLEST), _LARGEST)
        if step:
            self._bridge.memory.setValue("text size", self.points)
        self.text.set_points(self.points)
        self.pages.set_zoom(1.2 ** min(self.points - _USUAL, 8))

    def start_finding(self) -> None:
        self.find_button.setChecked(True)
        self.find_bar.field.setFocus()
        self.find_bar.field.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.contents_button.isChecked():
            self.contents_button.setChecked(False)
        else:
            self.dismiss()

    def _make_header(self) -> QWidget:
        self.title = Caption(strong=True)
        self.contents_button = icon_button("contents", self.tr("Contents"))
        self.contents_button.toggled.connect(self._show_view)
        self.find_button = icon_button("search", self.tr("Find in this book"))
        self.find_button.toggled.connect(self._show_find_bar)
        for each in (self.contents_button, self.find_button):
            each.setCheckable(True)
        self.smaller_button = icon_button("smaller", self.tr("Smaller text"), lambda: self.zoom(-1))
        self.larger_button = icon_button("larger", self.tr("Larger text"), lambda: self.zoom(1))
        close = icon_button("close", self.tr("Close the reader"), self.dismiss)
        buttons = (self.contents_button, self.find_button, self.smaller_button, self.larger_button)
        return panel(
            row(self.title, *buttons, close, grow=self.title, spacing=0), "", (16, 8, 8, 6)
        )

    def _make_footer(self) -> QWidget:
        self.place, self.share = Caption(), label(role="muted", wrap=False)
        self.ask_button = button(self.tr("Ask about this"), self._ask, "primary", "chat")
        self.back_button = icon_button("left", self.tr("Previous page"), lambda: self._turn(-1))
        self.on_button = icon_button("right", self.tr("Next page"), lambda: self._turn(1))
        forms = {"text": button(self.tr("Text")), "page": button(self.tr("Page"))}
        forms["page"].setToolTip(self.tr("The page as it was printed"))
        self.form = Switch(forms, self._bridge.recalled("pdf form"))
        self.form.changed.connect(self._change_form)
        parts = (
            self.place,
            self.back_button,
            self.share,
            self.on_button,
            self.ask_button,
            self.form,
        )
        footer = panel(row(*parts, grow=self.place), "foot", (16, 6, 10, 6))
        footer.setFixedHeight(self.fontMetrics().height() + 32)
        return footer

    def _show(self, reading: Reading) -> None:
        self.find_button.setChecked(False)
        self.contents_button.setChecked(False)
        self.contents_button.setEnabled(bool(reading.sections))
        self.title.tell(reading.title)
        notes = {
            "quote": self.tr(
                "The library no longer has this text. This is the quote that was cited."
            ),
            "data": self.tr("These are the rows that the query returned."),
        }
        say(self.note, notes.get(reading.kind, ""))
        self.form.setVisible(reading.pdf is not None)
        self.show()
        self.text.open(reading)
        self._show_view()
        self._found(reading.span)

    def _show_view(self) -> None:
        listing, reading = self.contents_button.isChecked(), self.text.reading
        had_focus = any(view.hasFocus() for view in (self.text, self.pages, self.contents))
        self._text_area.setVisible(not listing and not self.shows_pages)
        for widget in (self.pages, self.back_button, self.on_button):
            widget.setVisible(not listing and self.shows_pages)
        self.contents.setVisible(listing)
        self.setFocusProxy(self.pages if self.shows_pages else self.text)
        if listing:
            self.contents.show_sections(reading.sections, reading.section_at(self.text.place))
        elif had_focus:
            self.setFocus()
        self._show_place()

    def _show_find_bar(self, shown: bool) -> None:
        if shown:
            self.contents_button.setChecked(False)
            self.find_bar.show()
            self.find_bar.field.setFocus()
        else:
            self.find_bar.field.clear()
            self.setFocus()
            self.find_bar.hide()

    def _change_form(self, form: str) -> None:
        self._bridge.memory.setValue("pdf form", form)
        self.text.deselect()
        self._show_view()
        self._found(self.text.reading.span)

    def _go_to(self, offset: int) -> None:
        self.text.go_to(offset)
        self.contents_button.setChecked(False)
        self._found(self.text.reading.span)

    def _found(self, span: Span) -> None:
        if self.shows_pages:
            self.pages.open(self.text.reading, self.text.place, span)

    def _turn(self, step: int) -> None:
        self.pages.turn_to(self.pages.number + step)

    def _turned(self) -> None:
        reading, number = self.text.reading, self.pages.number
        if self.shows_pages and reading.page_at(self.text.place) != number:
            self.text.go_to(reading.page_span(number)[0])
        self._show_place()

    def _moved(self) -> None:
        self._keeping.start()
        self._show_place()

    def _show_place(self) -> None:
        reading, offset = self.text.reading, self.text.place
        section, page = reading.section_at(offset), reading.page_at(offset)
        self.place.tell(reading.sections[section].title if section >= 0 else "")
        if self.shows_pages:
            self.share.setText(f"{self.pages.number} / {self.pages.count}")
        elif page:
            self.share.setText(self.tr("p. {0}").format(page))
        else:
            self.share.setText(f"{offset / len(reading.text):.0%}" if reading.book else "")

    def _keep(self) -> None:
        if book := self.text.reading.book:
            offset = self.text.place
            self._bridge.write(lambda shuwen: shuwen.library.catalog.keep_position(book.id, offset))

    def _selected(self, has_selection: bool) -> None:
        self.ask_button.setVisible(has_selection and self.text.reading.book is not None)

    def _ask(self) -> None:
        if (book := self.text.reading.book) and self.text.selection:
            self.asked_about.emit(self.text.selection, book.id)


def _open(shuwen: Shuwen, target: Target) -> Reading:
    library = shuwen.library
    match target:
        case Book():
            return open_book(library, target.id)
        case Citation():
            return open_place(library, target, target.quote)
        case Evidence():
            return open_place(library, target, target.text)
        case Passage():
            return open_book(library, target.book.id, (target.start, target.end))
        case Candidate():
            return open_passage(library, target.passage)
        case Path():
            return open_guide(target)
