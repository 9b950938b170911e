"""The question before a purge, which says what notes the removed books have."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop.app import Note
from desktop.ui.bridge import Bridge
from desktop.ui.dialogs import Prompt
from desktop.ui.widgets import label

_NAMED = 5


def ask_to_purge(parent: QWidget, bridge: Bridge) -> None:
    bridge.read(
        lambda shuwen: shuwen.notes.of_removed_books(),
        lambda notes: PurgePrompt(parent, bridge, notes).open(),
    )


class PurgePrompt(Prompt):
    def __init__(self, parent: QWidget, bridge: Bridge, notes: Sequence[Note]) -> None:
        super().__init__(
            parent,
            QCoreApplication.translate("Notes", "Erase the removed books"),
            QCoreApplication.translate("Notes", "Erase"),
            lambda: bridge.service.purge(self.erase_notes.isChecked()),
        )
        text = self.tr(
            "Take %n removed book(s) off the disk? This cannot be undone. Your original files "
            "stay, and so does whatever conversations quote.",
            "",
            len(bridge.library.removed),
        )
        self.form.addRow(label(text))
        counts = Counter(note.book for note in notes)
        books = [f"• {title} ({count})" for title, count in counts.most_common(_NAMED)]
        kept = self.tr("Your notes on these removed books stay in the notebook:")
        self.notes = label("\n".join([kept, *books, *["…"] * (len(counts) > _NAMED)]))
        self.erase_notes = QCheckBox(self.tr("Erase %n note(s) too", "", len(notes)))
        for widget in (self.notes, self.erase_notes):
            self.form.addRow(widget)
            self.form.setRowVisible(widget, bool(notes))
