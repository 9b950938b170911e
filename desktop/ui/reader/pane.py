"""The reader: beside whichever page is shown, or with the whole window to itself."""

from pathlib import Path

from PySide6.QtCore import QPoint, QRect, Qt, Signal, SignalInstance
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSplitter, QWidget

from desktop.app import Book, Shuwen
from desktop.app.reading.reader import Opened, Target
from desktop.app.reading.summaries import is_spreadsheet
from desktop.app.workers.notices import BooksChanged
from desktop.language import in_script
from desktop.ui.bridge import Bridge, ReaderWanted
from desktop.ui.common.icons import icon
from desktop.ui.common.rows import Caption
from desktop.ui.common.widgets import column, icon_button, label, lay_out, panel, row, say, settle
from desktop.ui.reader.aside import Aside
from desktop.ui.reader.bars import Footer, TripBar, WelcomeBack
from desktop.ui.reader.contents import ContentsPanel
from desktop.ui.reader.finding import FindBar
from desktop.ui.reader.position import OPEN_BOOK, is_same
from desktop.ui.reader.selection import Selected
from desktop.ui.reader.typography import Appearance
from desktop.ui.reader.view import BookView

_ROOMY = 760
"""From this width on, the contents and a reply stand beside the text."""
_CONTENTS_WIDTH, _ASIDE_SHARE = 290, 0.34


class ReaderPane(QWidget):
    studied = Signal(int)
    """The user wants the page for this book."""
    story_wanted = Signal(int)
    shown = Signal(bool)
    filled = Signal(bool)
    """It wants the whole window, or gives it back."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setMinimumWidth(380)
        self._bridge = bridge
        self._wanted: object = None
        self.is_full = False
        self.appearance = Appearance(bridge, self)
        self.view = view = BookView(bridge, self.appearance.typography)
        self.text, self.pages = view.text, view.pages
        self.contents, self.find_bar = ContentsPanel(bridge, view), FindBar(bridge, view)
        self.selection = Selected(bridge, view, self)
        self.aside = Aside(bridge, view, self.selection)
        self.trip, self.footer = TripBar(view), Footer(bridge, view)
        self.welcome = WelcomeBack(view)
        self.note = label(role="muted")
        self.note.setContentsMargins(16, 4, 16, 0)
        self._split = QSplitter(handleWidth=1, childrenCollapsible=False)
        for widget in (view, self.aside):
            self._split.addWidget(widget)
        self._split.setStretchFactor(0, 1)
        body = row(self.contents, self._split, grow=self._split, spacing=0)
        parts = (
            self._make_header(),
            self.find_bar,
            self.note,
            self.welcome,
            body,
            self.trip,
            self.footer,
        )
        self.column = column(*parts, grow=body, spacing=0)
        lay_out(self, self.column)
        self.panes = self.contents, view, self.aside
        self.setFocusProxy(view)
        self.hide()
        self.appearance.changed.connect(lambda: view.set_typography(self.appearance.typography))
        view.tracker.went_back.connect(lambda book: self._open(book, True, self.is_full))
        view.moved.connect(self._show_ribbon)
        view.chosen.connect(lambda: self.look_button.setChecked(False))
        self.contents.chosen.connect(self._go_to)
        self.contents.bookmarks_changed.connect(self._show_ribbon)
        self.find_bar.dismissed.connect(self.find_button.click)
        self.find_bar.everywhere.connect(self.aside.find_everywhere)
        self.welcome.accepted.connect(lambda: self._tell(self.story_wanted))
        self.aside.presented.connect(self._make_room)
        bridge.on(ReaderWanted, lambda wanted: self.open(wanted.target))
        bridge.on(BooksChanged, self._books_changed)

    def open(self, target: Target) -> None:
        self._open(target, isinstance(target, Book))

    def reopen(self) -> None:
        key, _, folder = self._bridge.recalled(OPEN_BOOK).partition(" ")
        if not key.isdecimal() or folder != str(self._bridge.folder):
            return

        def show(books: dict[int, Book]) -> None:
            if self._wanted is None and (book := books.get(int(key))) and book.revision:
                self._open(book, True, full=self._bridge.recalled("was full") == "yes")

        self._bridge.read(lambda shuwen: shuwen.catalog.by_id([int(key)]), show)

    def remember(self) -> None:
        self.view.tracker.flush()

    def dismiss(self) -> None:
        self.view.tracker.forget()
        self._wanted = None
        self.pages.images.release()
        self.aside.dismiss()
        self.fill(False)
        self.hide()
        self.shown.emit(False)

    def fill(self, full: bool) -> None:
        """Take the whole window, or give it back."""
        if full != self.is_full and (self.isVisible() or not full):
            self.is_full = full
            self._bridge.memory.setValue("was full", "yes" if full else "no")
            self.full_button.setIcon(icon("shrink" if full else "expand"))
            self.filled.emit(full)

    def toggle_full(self) -> None:
        """As the user chooses here, so a book opens next time."""
        if self.isVisible():
            self.fill(not self.is_full)
            self._bridge.memory.setValue("reading mode", "full" if self.is_full else "beside")
            self.setFocus()

    def start_finding(self) -> None:
        self.find_button.setChecked(True)
        self.find_bar.field.setFocus()
        self.find_bar.field.selectAll()

    def select_by_keyboard(self) -> None:
        """A printed page has no caret, so this turns to the text, which has the same offsets."""
        if self.view.shown is self.pages:
            self.footer.form.buttons["text"].click()
        self.setFocus()
        self.text.show_caret()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_in_book = event.key(), self.view.shown.hasFocus()
        if key == Qt.Key.Key_Escape:
            self._escape()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and is_in_book:
            self.selection.open_menu()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and is_in_book:
            self.selection.delete()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self.look_button.setChecked(False)

    def _make_header(self) -> QWidget:
        self.title = Caption(strong=True)
        self.contents_button = _toggle("contents", self.tr("Contents and bookmarks"))
        self.contents_button.toggled.connect(self._show_contents)
        self.find_button = _toggle("search", self.tr("Find in this book"))
        self.find_button.toggled.connect(self._show_find_bar)
        self.look_button = _toggle("type", self.tr("Font and theme"))
        self.look_button.toggled.connect(self._show_appearance)
        self.ribbon = icon_button("ribbon", self.tr("Bookmark"), self.contents.toggle_bookmark)
        self.ribbon.setCheckable(True)
        self.full_button = icon_button(
            "expand", self.tr("Full window, or beside the page"), self.toggle_full
        )
        close = icon_button("close", self.tr("Close the reader"), self.dismiss)
        self.study_button = icon_button(
            "study", self.tr("Summaries, people and quizzes"), lambda: self._tell(self.studied)
        )
        buttons = (
            self.ribbon,
            self.find_button,
            self.look_button,
            self.study_button,
            self.full_button,
            close,
        )
        line = row(self.contents_button, self.title, *buttons, grow=self.title, spacing=0)
        line.insertSpacing(1, 6)
        return panel(line, "head", (8, 5, 8, 5))

    def _open(self, target: Target, to_read: bool, full: bool | None = None) -> None:
        self._wanted, script = target, self.appearance.typography.script
        if full is None:
            full = self.is_full or (to_read and self._bridge.recalled("reading mode") != "beside")

        def read(shuwen: Shuwen) -> Opened:
            in_script("", script)  # Its dictionary loads here, and not on the window's thread.
            return shuwen.reader.open(target)

        def show(opened: Opened) -> None:
            if self._wanted is target and not self.view.point_out(opened.reading):
                self._show(opened, to_read, full)
                if to_read or isinstance(target, Path):
                    self.setFocus()

        self._bridge.read(read, show)

    def _show(self, opened: Opened, to_read: bool, full: bool) -> None:
        reading, highlights, home = opened.reading, self.view.highlights, self.view.tracker.home
        self.find_button.setChecked(False)
        if to_read and not (home and is_same(home, reading)):
            self.aside.dismiss()
        if to_read or self.width() < _ROOMY:
            self.contents_button.setChecked(False)
        self.title.tell(reading.title)
        self.ribbon.setVisible(reading.book is not None)
        self.study_button.setVisible(reading.book is not None and not is_spreadsheet(reading.book))
        notes = {
            "quote": self.tr(
                "The library no longer has this text. This is the quote that was cited."
            ),
            "data": self.tr("These are the rows that the query returned."),
        }
        say(self.note, notes.get(reading.kind, ""))
        self.show()
        self.shown.emit(True)
        self.fill(full)
        settle()
        highlights.notes, highlights.unsaved = opened.notes, []
        self.view.open(reading, self.footer.form.value == "page", to_read)
        self.contents.show_book(opened.bookmarks)
        if reading.book and to_read:  # So that "Who is this?" can answer at once.
            self._bridge.find_people(reading.book.id)
        self.aside.prompts = opened.prompts
        self.welcome.greet(opened.read if to_read else None)

    def _tell(self, signal: SignalInstance) -> None:
        self.view.tracker.flush()
        if book := self.view.reading.book:
            signal.emit(book.id)

    def _books_changed(self, library: BooksChanged) -> None:
        """Offsets count in one text, so a book that has been read anew is opened anew."""
        if (shown := self.view.reading.book) and self.isVisible():
            now = next((book for book in library.books if book.id == shown.id), shown)
            if now.first_passage != shown.first_passage and self._wanted != now:
                self._open(now, True, self.is_full)

    def _escape(self) -> None:
        """Closes one thing at a time."""
        toggles = (self.look_button, self.find_button, self.contents_button)
        if self.selection.close_footnote() or self.selection.clear():
            return
        if toggle := next((each for each in toggles if each.isChecked()), None):
            toggle.setChecked(False)
        elif self.aside.isVisible():
            self.aside.dismiss()
        else:
            self.dismiss()

    def _arrange(self) -> None:
        is_roomy = self.width() >= _ROOMY
        self.contents.setFixedWidth(_CONTENTS_WIDTH if is_roomy else self.width())
        self.contents.setMinimumWidth(_CONTENTS_WIDTH if is_roomy else 0)
        self._split.setVisible(is_roomy or not self.contents_button.isChecked())
        way = Qt.Orientation.Horizontal if is_roomy else Qt.Orientation.Vertical
        if way != self._split.orientation():
            self._split.setOrientation(way)
            self._make_room()

    def _make_room(self) -> None:
        is_beside = self._split.orientation() == Qt.Orientation.Horizontal
        whole, share = (self.width(), _ASIDE_SHARE) if is_beside else (self._split.height(), 0.5)
        self._split.setSizes([round(whole * (1 - share)), round(whole * share)])

    def _show_contents(self, shown: bool) -> None:
        self._arrange()
        if shown:
            self.contents.present()
        else:
            self.setFocus()
            self.contents.hide()

    def _show_find_bar(self, shown: bool) -> None:
        if shown:
            if self.width() < _ROOMY:
                self.contents_button.setChecked(False)
            self.find_bar.show()
            self.find_bar.field.setFocus()
            return
        self.setFocus()
        self.find_bar.hide()
        self.find_bar.field.clear()

    def _show_appearance(self, shown: bool) -> None:
        if shown:
            self.appearance.build()
            corner = self.look_button.mapTo(self, QPoint())
            self.appearance.show_by(QRect(corner, self.look_button.size()), self)
            self.appearance.setFocus()
        else:
            self.setFocus()
            self.appearance.hide()

    def _show_ribbon(self) -> None:
        is_marked = bool(self.contents.in_sight)
        self.ribbon.setChecked(is_marked)
        self.ribbon.setIcon(icon("ribbon", "accent" if is_marked else "muted"))

    def _go_to(self, offset: int) -> None:
        if self.width() < _ROOMY:
            self.contents_button.setChecked(False)
            settle()
        self.view.jump(offset)
        self.setFocus()


def _toggle(picture: str, name: str) -> QPushButton:
    made = icon_button(picture, name)
    made.setCheckable(True)
    return made
