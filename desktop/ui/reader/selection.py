"""What can be done with selected words or a highlight, from a bar by them or from a menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QPushButton, QWidget

from desktop.app import Note
from desktop.app.library.repairs import TEXT_FILES
from desktop.app.reading.note_record import COLOURS
from desktop.app.reading.reading import Spot
from desktop.app.workers.notices import NotesChanged, Problem
from desktop.formats.document import Mark
from desktop.language import shortened
from desktop.ui.bridge import Bridge, Done
from desktop.ui.common.repairing import RepairDialogs
from desktop.ui.common.widgets import (
    button,
    column,
    icon_button,
    label,
    lay_out,
    literal,
    panel,
    row,
    say,
)
from desktop.ui.notes.editing import NoteEditor, colour_name, delete_notes, swatch
from desktop.ui.reader.cards import FloatingCard, Footnote
from desktop.ui.reader.view import BookView

_SHOWN_NOTE = 400
_IN_MENU = 40
_LONGEST_HEADING = 100
_LISTED = 12
_BAR_MARGINS = 22


class Selected(QObject):
    asked_about = Signal(str, int)
    listing = Signal(object)
    """The menu on a selection is being filled, and others may add to its top."""

    def __init__(self, bridge: Bridge, view: BookView, over: QWidget) -> None:
        super().__init__(view)
        self._bridge, self._view, self._over = bridge, view, over
        self._note_id: int | None = None
        self._repairs = RepairDialogs(over, bridge)
        self.footnote = Footnote(over)
        self.bar = FloatingCard(over)
        self.menu = QMenu(over)
        self._fill_bar()
        self.menu.aboutToHide.connect(self._show_bar)
        view.chosen.connect(self._chosen)
        view.clicked.connect(self._clicked)
        view.moved.connect(self._show_bar)
        view.travelled.connect(self.close_footnote)
        view.menu_wanted.connect(self.open_menu)
        view.text.mark_clicked.connect(self._open_mark)
        view.highlights.changed.connect(self._show_bar)
        bridge.on(NotesChanged, lambda _notice: self._load())
        bridge.on(Problem, lambda _problem: self._saved(None))

    @property
    def note(self) -> Note | None:
        span = self._view.shown.selected
        notes = self._view.highlights.notes
        if span:
            return next((note for note in notes if (note.start, note.end) == span), None)
        return next((note for note in notes if note.id == self._note_id), None)

    @property
    def spot(self) -> Spot | None:
        book, span = self._view.reading.book, self._view.shown.selected
        if span is None and (note := self.note):
            span = note.start, note.end
        return Spot(book.id, *span) if book and span else None

    @property
    def words(self) -> str:
        spot = self.spot
        return self._view.reading.text[spot.start : spot.end] if spot else ""

    def highlight(self, colour: str = "", then: Callable[[Note], None] | None = None) -> None:
        bridge, note, spot = self._bridge, self.note, self.spot
        if spot is None:
            return
        last = bridge.recalled("highlight")
        colour = colour or (last if last in COLOURS else next(iter(COLOURS)))
        bridge.memory.setValue("highlight", colour)
        self.clear()
        if note:
            bridge.write(lambda shuwen: shuwen.notes.change(note.id, colour=colour))
            return
        span = self._view.reading.whole_words(spot.start, spot.end)
        self._view.highlights.unsaved.append((span, colour))
        self._view.highlights.changed.emit()

        def saved(note: Note) -> None:
            self._saved(note)
            if then:
                then(note)

        bridge.write(lambda shuwen: shuwen.notes.add(spot.book_id, *span, colour=colour), saved)

    def write_note(self) -> None:
        if note := self.note:
            self.clear()
            self._edit(note)
        else:
            self.highlight(then=self._edit)

    def delete(self) -> None:
        if note := self.note:
            self.clear()
            delete_notes(self._bridge, [note])

    def copy_with_reference(self) -> None:
        reading, spot = self._view.reading, self.spot
        if spot and reading.book:
            chapter = reading.contents.path_at(spot.start)
            page = reading.printed_page_at(spot.start)
            title = f"《{reading.title}》" if reading.is_chinese else reading.title
            parts = [reading.book.author, title, chapter if chapter != reading.title else ""]
            parts += [self.tr("p. {0}").format(page)] if page else []
            reference = ("，" if reading.is_chinese else ", ").join(filter(None, parts))
            QApplication.clipboard().setText(f"“{self.words}”\n— {reference}")
            self._bridge.tell(Done(self.tr("Copied, with its reference")))

    def clear(self) -> bool:
        """Returns whether there was anything to let go of."""
        view = self._view
        had = bool(self._note_id or view.shown.selected or view.text.has_caret)
        view.shown.deselect()
        return had

    def close_footnote(self) -> bool:
        was_open = self.footnote.isVisible()
        if was_open and self.footnote.text.hasFocus():
            self._view.setFocus()
        self.footnote.hide()
        return was_open

    def open_menu(self, point: QPoint | None = None) -> None:
        """With no selection, the menu lists the footnotes and highlights that are in sight."""
        menu, view = self.menu, self._view.shown
        for own in menu.findChildren(QMenu):
            own.deleteLater()
        menu.clear()
        area = QRect(view.viewport().rect().center(), view.viewport().rect().center())
        if spot := self.spot:
            self._list_commands(spot)
            area = view.area_of((spot.start, spot.end)).intersected(view.viewport().rect())
        elif view.selected:
            menu.addAction(self.tr("&Copy"), view.copy)
        else:
            self._list_what_is_in_sight()
        self._list_repairs()
        if menu.actions():
            self.bar.hide()
            menu.popup(
                point or view.viewport().mapToGlobal(QPoint(area.center().x(), area.bottom()))
            )
            menu.setActiveAction(menu.actions()[0])

    def _list_commands(self, spot: Spot) -> None:
        menu, note, words = self.menu, self.note, self.words
        self.listing.emit(menu)
        menu.addAction(
            self.tr("&Ask about this"), partial(self.asked_about.emit, words, spot.book_id)
        )
        menu.addSeparator()
        colours = menu.addMenu(self.tr("&Highlight"))
        for name in COLOURS:
            colours.addAction(swatch(name), colour_name(name), partial(self.highlight, name))
        writing = self.tr("Edit the &note…") if note and note.text else self.tr("Write a &note…")
        menu.addAction(writing, self.write_note)
        if note:
            menu.addAction(self.tr("&Delete the highlight"), self.delete)
        menu.addSeparator()
        if self._view.shown.selected:
            menu.addAction(self.tr("&Copy"), self._view.shown.copy)
        else:
            menu.addAction(self.tr("&Copy"), partial(QApplication.clipboard().setText, words))
        menu.addAction(self.tr("Copy with &reference"), self.copy_with_reference)

    def _list_repairs(self) -> None:
        reading, spot = self._view.reading, self.spot
        if (book := reading.book) is None:
            return
        self.menu.addSeparator()
        choose = partial(self._repairs.choose_chapters, book)
        if spot:
            start = reading.text.rfind("\n", 0, spot.start) + 1
            line = reading.text[start : start + _LONGEST_HEADING].partition("\n")[0]
            if len(line) < _LONGEST_HEADING:
                self.menu.addAction(self.tr("Chapters &look like this…"), lambda: choose(line))
            return
        self.menu.addAction(self.tr("C&hapters…"), lambda: choose())
        if book.file.lower().endswith(TEXT_FILES):
            self.menu.addAction(self.tr("&Encoding…"), lambda: self._repairs.choose_encoding(book))

    def _list_what_is_in_sight(self) -> None:
        view = self._view
        first, last = view.shown.sight
        marks = view.reading.marks if view.shown is view.text else ()
        near = [m for m in marks if first <= m.start <= last and m.kind in ("note", "picture")]
        for mark in near[:_LISTED]:
            footnote = self.tr("Footnote: {0}").format(short(mark.target))
            text = footnote if mark.kind == "note" else self.tr("Enlarge the picture")
            self.menu.addAction(text, partial(self._open_mark, mark))
        for note in view.highlights.notes_within(first, last)[:_LISTED]:
            self.menu.addAction(swatch(note.colour), short(note.quote), partial(self._pick, note))
        if view.shown is view.text:
            self.menu.addAction(self.tr("&Select with the keyboard"), view.text.show_caret)

    def _fill_bar(self) -> None:
        self.colour_buttons: dict[str, QPushButton] = {}
        for name in COLOURS:
            each = self.colour_buttons[name] = button("", partial(self.highlight, name), "swatch")
            each.setIcon(swatch(name))
            each.setAccessibleName(colour_name(name))
            each.setToolTip(colour_name(name))
        self.note_button = icon_button("edit", self.tr("Write a note"), self.write_note)
        self.delete_button = icon_button("remove", self.tr("Delete the highlight"), self.delete)
        self.more_button = icon_button("more", self.tr("More actions"), self.open_menu)
        self.note_text = label()
        self.note_text.setContentsMargins(6, 2, 6, 4)
        self.quick = row(spacing=0)
        self._quick = panel(self.quick)
        colours = self.colour_buttons.values()
        buttons = row(
            *colours, self.note_button, self.delete_button, self._quick, self.more_button, spacing=0
        )
        lay_out(self.bar, column(buttons, self.note_text, spacing=2), 4)

    def _show_bar(self) -> None:
        view, spot = self._view.shown, self.spot
        area = view.area_of((spot.start, spot.end)) if spot else QRect()
        is_dragging = QApplication.mouseButtons() & Qt.MouseButton.LeftButton
        if not area.intersects(view.viewport().rect()) or (is_dragging and self.bar.isHidden()):
            self.bar.hide()
            return
        note = self.note
        text = note.text if note else ""
        self.delete_button.setVisible(note is not None)
        say(self.note_text, shortened(text, _SHOWN_NOTE))
        needed = sum(each.sizeHint().width() for each in self.bar.findChildren(QPushButton))
        self._quick.setVisible(needed + _BAR_MARGINS < self._over.width())
        self.bar.show_by(area.intersected(view.viewport().rect()), view.viewport())

    def _chosen(self) -> None:
        self._note_id = None
        self.close_footnote()
        self._show_bar()

    def _clicked(self, offset: int) -> None:
        if notes := self._view.highlights.notes_within(offset - 1, offset + 1):
            self._pick(min(notes, key=lambda note: note.end - note.start))

    def _pick(self, note: Note) -> None:
        self._note_id = note.id
        self._show_bar()

    def _edit(self, note: Note) -> None:
        NoteEditor(self._view, self._bridge, note).open()

    def _open_mark(self, mark: Mark) -> None:
        text = self._view.text
        if mark.kind == "note":
            words = self._view.worded(mark.target)
            self.footnote.tell(words, text.area_of((mark.start, mark.end)), text.viewport())
        elif text.reading.book:
            text.pictures.enlarge(text.reading.book, mark.target)

    def _saved(self, note: Note | None) -> None:
        """With None, a write has failed."""
        highlights, book = self._view.highlights, self._view.reading.book
        highlights.unsaved = highlights.unsaved[1:] if note else []
        if note and book and note.book_id == book.id:
            highlights.notes = [*(each for each in highlights.notes if each.id != note.id), note]
        highlights.changed.emit()

    def _load(self) -> None:
        reading = self._view.reading

        def show(notes: list[Note]) -> None:
            if reading is self._view.reading:
                self._view.highlights.notes = notes
                self._view.highlights.changed.emit()

        if reading.book and self._over.isVisible():
            self._bridge.read(lambda shuwen: shuwen.reader.highlights(reading), show)


def short(text: str) -> str:
    words = " ".join(text.split())
    return literal(shortened(words, _IN_MENU))
