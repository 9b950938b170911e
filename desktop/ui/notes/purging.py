"""The question before a purge, which says what work the removed books have."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop.index.work.keeping import KeptWork
from desktop.ui.bridge import Bridge
from desktop.ui.common.dialogs import InputDialog
from desktop.ui.common.language import localised
from desktop.ui.common.widgets import label

_NAMED = 5


class PurgePrompt(InputDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, kept: Sequence[KeptWork]) -> None:
        super().__init__(
            parent,
            self.tr("Erase the removed books"),
            self.tr("Erase"),
            lambda: bridge.service.purge(self.erase_notes.isChecked()),
        )
        text = self.tr(
            "Take %n removed book(s) off the disk? This cannot be undone. Your original files "
            "stay, and so does whatever conversations quote.",
            "",
            len(bridge.library.removed),
        )
        self.form.addRow(label(text))
        stays = self.tr("Your work on these books stays, and returns if you add them again:")
        books = [*map(self._line, kept[:_NAMED])]
        if len(kept) > _NAMED:
            books.append(self.tr("… and %n more", "", len(kept) - _NAMED))
        self.notes = label("\n".join([stays, *books]))
        self.erase_notes = QCheckBox(self.tr("Erase that work too"))
        for widget in (self.notes, self.erase_notes):
            self.form.addRow(widget)
            self.form.setRowVisible(widget, bool(kept))

    def _line(self, work: KeptWork) -> str:
        notes = [self.tr("%n note(s)", "", work.notes)] if work.notes else []
        return f"• {work.title} ({', '.join([*notes, *map(localised, work.others)])})"
