"""Writing, saving and deleting notes, from whichever part of the window."""

from collections.abc import Sequence
from functools import cache, partial

from PySide6.QtCore import QCoreApplication, QRect, Qt
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPixmap, QShortcut, QTextCursor
from PySide6.QtWidgets import QWidget

from desktop.app import Answer, Note
from desktop.app.reading.note_record import COLOURS
from desktop.app.reading.notes import LONGEST_NOTE
from desktop.language import shortened
from desktop.ui.bridge import Bridge, Done
from desktop.ui.common.dialogs import InputDialog
from desktop.ui.common.widgets import choice, draw_rounded

_SWATCH = 48
_QUOTED = 300


def colour_name(colour: str) -> str:
    return {
        "yellow": QCoreApplication.translate("Notes", "Yellow"),
        "green": QCoreApplication.translate("Notes", "Green"),
        "blue": QCoreApplication.translate("Notes", "Blue"),
        "pink": QCoreApplication.translate("Notes", "Pink"),
        "purple": QCoreApplication.translate("Notes", "Purple"),
        "orange": QCoreApplication.translate("Notes", "Orange"),
        "red": QCoreApplication.translate("Notes", "Red"),
    }[colour]


@cache
def swatch(colour: str) -> QIcon:
    picture = QPixmap(_SWATCH, _SWATCH)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        dot = QRect(4, 4, _SWATCH - 8, _SWATCH - 8)
        draw_rounded(painter, dot, COLOURS[colour], radius=dot.width() / 2)
    return QIcon(picture)


def save_answer(bridge: Bridge, answer: Answer, book: int | None = None) -> None:
    def tell(note: Note) -> None:
        text = QCoreApplication.translate("Notes", "Saved in the notebook")
        bridge.tell(Done(text, lambda: bridge.write(lambda shuwen: shuwen.notes.remove(note.id))))

    bridge.write(lambda shuwen: shuwen.notes.save(answer, book), tell)


def delete_notes(bridge: Bridge, notes: Sequence[Note]) -> None:
    ids = [note.id for note in notes]
    text = QCoreApplication.translate("Notes", "Notes deleted: {0}").format(len(notes))
    done = Done(text, lambda: bridge.write(lambda shuwen: shuwen.notes.restore_all(ids)))
    bridge.write(lambda shuwen: shuwen.notes.remove_all(ids), lambda _: bridge.tell(done))


class NoteEditor(InputDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, note: Note) -> None:
        about = " ".join((note.question or note.quote)[: _QUOTED + 1].split())
        title, accept = self.tr("Note"), self.tr("Save")
        super().__init__(parent, title, accept, self._save, shortened(about, _QUOTED))
        self._bridge, self._note = bridge, note
        hint = self.tr("Your note. Ctrl+Enter saves it.")
        self.text = self.add_editor(self.tr("Your note"), hint, note.text, self._fault_in)
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        names = {colour: colour_name(colour) for colour in COLOURS}
        self.colour = choice(self.tr("Colour"), names, note.colour)
        for at, colour in enumerate(COLOURS):
            self.colour.setItemIcon(at, swatch(colour))
        self.form.addRow(self.tr("Colour"), self.colour)
        self.form.setRowVisible(self.colour, bool(note.colour))
        self.setTabOrder(self.text, self.colour)
        self.setTabOrder(self.colour, self.ok)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.ok.click)

    def reject(self) -> None:
        """Escape is soon pressed, above all to dismiss an input method. Undo keeps the words."""
        if self.text.document().isModified() and self.ok.isEnabled():
            self._bridge.tell(Done(self.tr("Your change was not saved"), self._saving()))
        super().reject()

    def _fault_in(self, text: str) -> str:
        if len(text) <= LONGEST_NOTE:
            return ""
        return self.tr("A note can have {0} characters at most.").format(f"{LONGEST_NOTE:,}")

    def _save(self) -> None:
        self._saving()()

    def _saving(self) -> "partial[None]":
        note, text, colour = self._note.id, self.text.toPlainText(), self.colour.currentData()
        return partial(
            self._bridge.write, lambda shuwen: shuwen.notes.change(note, text=text, colour=colour)
        )
