"""A book's contents, and the user's bookmarks in it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QListWidget

from desktop.app import Shuwen
from desktop.app.reading.reading import Reading
from desktop.app.workers.notices import BooksChanged
from desktop.index.records import Bookmark, Section
from desktop.ui.bridge import Bridge, Done
from desktop.ui.common.lists import DELETE_KEYS, add_command, text_list
from desktop.ui.common.widgets import Switch, button, column, label, lay_out, say, settle
from desktop.ui.reader.bars import share_of
from desktop.ui.reader.view import BookView
from desktop.ui.scope.only_read import OnlyRead

if TYPE_CHECKING:
    from desktop.app.reading.summaries import SectionSummary
    from desktop.ui.reader.summaries import Summaries

_DEEPEST = 4
_WORDS = 80


class ContentsPanel(QFrame):
    chosen = Signal(int)
    bookmarks_changed = Signal()

    def __init__(self, bridge: Bridge, view: BookView) -> None:
        super().__init__()
        self.setObjectName("side")
        self._bridge, self._view = bridge, view
        self._sections: Sequence[Section] = ()
        self._look = view.look
        self._summarised = (0, False)
        self.bookmarks: Sequence[Bookmark] = ()
        self.chapters, self.marked = text_list(self.tr("Contents")), text_list(self.tr("Bookmarks"))
        self.chapters.setUniformItemSizes(True)
        self.marked.setWordWrap(True)
        for listing in (self.chapters, self.marked):
            for signal in (listing.itemClicked, listing.itemActivated):
                signal.connect(self._choose)
        add_command(self.marked, self.tr("Remove the bookmark"), self._remove_current, *DELETE_KEYS)
        tabs = {"contents": button(self.tr("Contents")), "bookmarks": button(self.tr("Bookmarks"))}
        self.tab = Switch(tabs, self._fill)
        self.hint = label(role="muted")
        self.with_summaries = QCheckBox(self.tr("With summaries"))
        self.with_summaries.setChecked(bridge.recalled("with summaries") != "no")
        self.with_summaries.toggled.connect(self._switch_summaries)
        self.with_summaries.hide()
        self.summaries: Summaries | None = None
        self.only_read = OnlyRead(bridge)
        self._lists = column(self.hint, self.chapters, self.marked)
        lay_out(
            self,
            column(self.tab, self._lists, self.with_summaries, self.only_read),
            (10, 10, 6, 10),
        )
        bridge.on(BooksChanged, lambda _library: self._show_limit())
        self.hide()
        view.moved.connect(self._follow)

    @property
    def in_sight(self) -> list[Bookmark]:
        first, last = self._view.shown.sight if self.bookmarks else (0, 0)
        return [each for each in self.bookmarks if first <= each.start <= last]

    def present(self) -> None:
        self.show()
        self._fill()
        self.chapters.scrollTo(
            self.chapters.currentIndex(), QListWidget.ScrollHint.PositionAtCenter
        )
        self.setFocus()
        self._show_limit()

    def show_book(self, bookmarks: Sequence[Bookmark]) -> None:
        self._show_bookmarks(bookmarks)
        self._show_limit()

    def _show_limit(self) -> None:
        shown = self._view.reading.book
        if self.isHidden():
            return
        book = next((b for b in self._bridge.library.books if shown and b.id == shown.id), None)
        self.only_read.show_book(book)
        if book is None or self._summarised != (book.id, book.only_read):
            self._show_summaries(())
        if book is None:
            return
        self._summarised = key = book.id, book.only_read

        def read(shuwen: Shuwen) -> "tuple[SectionSummary, ...]":
            from desktop.ui.reader.summaries import stored_summaries

            return stored_summaries(shuwen, book)

        self._bridge.read(read, self._show_summaries, lambda: key == self._summarised)

    def _show_summaries(self, sections: "tuple[SectionSummary, ...]") -> None:
        if sections == (self.summaries.sections if self.summaries else ()):
            return
        if self.summaries is None:
            from desktop.ui.reader.summaries import Summaries

            self.summaries = Summaries(self._bridge, self.tr("Summaries"))
            self.summaries.chosen.connect(self.chosen)
            self._lists.addWidget(self.summaries)
        self.summaries.show_sections(sections)
        self._fill()
        settle()
        self.summaries.scroll_to(self._view.shown.place)

    def _switch_summaries(self, is_on: bool) -> None:
        self._bridge.memory.setValue("with summaries", "yes" if is_on else "no")
        self._fill()

    def _show_bookmarks(self, bookmarks: Sequence[Bookmark]) -> None:
        self.bookmarks = bookmarks
        if self.isVisible():
            self._fill()
        self.bookmarks_changed.emit()

    def toggle_bookmark(self) -> None:
        reading, place = self._view.reading, self._view.shown.place
        if held := self.in_sight:
            self._change(reading, held, keep=False)
        else:
            words = " ".join(reading.text[place : place + _WORDS].split())
            self._change(reading, [Bookmark(place, words)], keep=True)

    def _change(self, reading: Reading, bookmarks: Sequence[Bookmark], keep: bool) -> None:
        if (book := reading.book) is None:
            return

        def change(shuwen: Shuwen) -> list[Bookmark]:
            places = shuwen.reader.places
            for each in bookmarks:
                (places.add_bookmark if keep else places.remove_bookmark)(book.id, each)
            return places.bookmarks(book.id)

        def show(now: list[Bookmark]) -> None:
            if (shown := self._view.reading.book) and shown.id == book.id:
                self._show_bookmarks(now)
            if not keep:
                undo = partial(self._change, reading, bookmarks, keep=True)
                self._bridge.tell(Done(self.tr("Removed the bookmark"), undo))

        self._bridge.write(change, show)

    def _remove_current(self) -> None:
        if (at := self.marked.currentRow()) >= 0:
            self._change(self._view.reading, [self.bookmarks[at]], keep=False)

    def _choose(self) -> None:
        if self.chapters.isVisible():
            self.chosen.emit(self._sections[self.chapters.currentRow()].start)
        else:
            self.chosen.emit(self.bookmarks[self.marked.currentRow()].start)

    def _fill(self) -> None:
        reading, is_contents = self._view.reading, self.tab.value == "contents"
        if reading.contents.sections != self._sections or self._look != self._view.look:
            self._sections = sections = reading.contents.sections
            self._look = self._view.look
            top = min((section.level for section in sections), default=0)
            self.chapters.clear()
            self.chapters.addItems(
                [
                    "\u2003" * min(s.level - top, _DEEPEST) + self._view.worded(s.title)
                    for s in sections
                ]
            )
        self.marked.clear()
        for each in self.bookmarks:
            place = [
                *filter(None, [share_of(reading, each.start), reading.contents.path_at(each.start)])
            ]
            if each.lost:
                place = [self.tr("No longer in the book")]
            self.marked.addItem(self._view.worded(f"{' · '.join(place)}\n{each.words}…"))
        listing = self.chapters if is_contents else self.marked
        has_summaries = is_contents and bool(self.summaries and self.summaries.sections)
        self.with_summaries.setVisible(has_summaries)
        shown = (has_summaries and self.with_summaries.isChecked() and self.summaries) or listing
        had_focus = self.hasFocus()
        for widget in filter(None, (self.chapters, self.marked, self.summaries)):
            widget.setVisible(widget is shown)
        self.setFocusProxy(shown)
        if had_focus:
            self.setFocus()
        none = (
            self.tr("This book has no headings.")
            if is_contents
            else self.tr("No bookmarks yet. The ribbon at the top adds one.")
        )
        say(self.hint, "" if listing.count() or has_summaries else none)
        self._follow()

    def _follow(self) -> None:
        if self.isVisible() and self._look != self._view.look:
            self._fill()
        if self.isVisible() and self._view.reading.contents.sections == self._sections:
            self.chapters.setCurrentRow(
                max(0, self._view.reading.contents.index_at(self._view.shown.place))
            )
