"""A book's table of contents."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget

from desktop.app import Section

_DEEPEST = 4


class Contents(QListWidget):
    chosen = Signal(int)
    """The offset of a heading."""

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setAccessibleName(self.tr("Contents"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportMargins(10, 0, 4, 0)
        self._sections: Sequence[Section] = ()
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda: self.chosen.emit(self._sections[self.currentRow()].start))

    def show_sections(self, sections: Sequence[Section], current: int) -> None:
        if sections is not self._sections:
            self._sections = sections
            top = min((section.level for section in sections), default=0)
            self.clear()
            self.addItems(["\u2003" * min(s.level - top, _DEEPEST) + s.title for s in sections])
        self.setCurrentRow(max(0, current))
        self.scrollTo(self.currentIndex(), QListWidget.ScrollHint.PositionAtCenter)
        self.setFocus()
