"""The dialogs in which a book is given other chapters or another encoding, after a preview."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from desktop.app import Book, Shuwen
from desktop.app.library.repairs import Alternative
from desktop.ui.bridge import Bridge
from desktop.ui.common.dialogs import InputDialog
from desktop.ui.common.widgets import choice


class AlternativesDialog(InputDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        labelled: Sequence[tuple[str, Alternative]],
        then: Callable[[str], object],
    ) -> None:
        options = [option for _, option in labelled]
        accept = self.tr("Read it this way")
        super().__init__(
            parent, title, accept, lambda: then(options[self.options.currentIndex()].value), text
        )
        self.options = choice(title, {str(at): name for at, (name, _) in enumerate(labelled)})
        self.preview = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.preview.setAccessibleName(self.tr("Preview"))

        def show(at: int) -> None:
            self.preview.setPlainText("\n".join(options[at].preview) if options else "")

        self.options.currentIndexChanged.connect(show)
        show(0)
        self.form.addRow(self.options)
        self.form.addRow(self.preview)
        self.options.setFocus()
        self.ok.setEnabled(bool(options))


class RepairDialogs(QObject):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        super().__init__(parent)
        self._over, self._bridge, self._index = parent, bridge, bridge.service.index

    def choose_chapters(self, book: Book, example: str = "") -> None:
        """Offer the lines that are like the example, or else each series that the book has."""

        def found(shuwen: Shuwen) -> list[Alternative]:
            if example:
                return [shuwen.repairs.chapters_like(book.id, example)]
            return shuwen.repairs.chapter_series(book.id)

        def show(options: list[Alternative]) -> None:
            name = self.tr("{0} headings like “{1}”")
            labelled = [(name.format(each.count, each.value), each) for each in options]
            AlternativesDialog(
                self._over,
                self.tr("Chapters"),
                self.tr("Which lines begin the chapters? Your notes and your place are kept."),
                [*labelled, (self.tr("Let Shuwen find them"), Alternative("", 0, ()))],
                lambda chosen: self._index(lambda s: s.repairs.set_chapters(book.id, chosen)),
            ).open()

        self._bridge.read(found, show)

    def choose_encoding(self, book: Book) -> None:
        def show(options: list[Alternative]) -> None:
            names = {
                "gb18030": self.tr("Simplified Chinese (GBK)"),
                "cp950": self.tr("Traditional Chinese (Big5)"),
                "cp1252": self.tr("Western (Windows-1252)"),
                "cp932": "Shift JIS",
            }
            AlternativesDialog(
                self._over,
                self.tr("Encoding"),
                self.tr("Choose the one in which the text reads right."),
                [(names.get(each.value, each.value.upper()), each) for each in options],
                lambda chosen: self._index(lambda s: s.repairs.set_encoding(book.id, chosen)),
            ).open()

        self._bridge.read(lambda shuwen: shuwen.repairs.encodings(book.id), show)
