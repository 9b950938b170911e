"""The dialogs in which a book is given other chapters or another encoding, after a preview."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from desktop.app import Book, Shuwen
from desktop.app.library.repairs import Alternative
from desktop.ui.bridge import Bridge
from desktop.ui.common.dialogs import InputDialog

_LIST_HEIGHT = 130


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
        accept = QCoreApplication.translate("Repairs", "Read it this way")
        super().__init__(
            parent, title, accept, lambda: then(options[self.list.currentRow()].value), text
        )
        self.list, self.preview = QListWidget(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.list.setAccessibleName(title)
        self.list.setMaximumHeight(_LIST_HEIGHT)
        self.list.addItems([name for name, _ in labelled])
        self.preview.setAccessibleName(QCoreApplication.translate("Repairs", "Preview"))
        self.list.currentRowChanged.connect(
            lambda at: self.preview.setPlainText("\n".join(options[at].preview))
        )
        self.form.addRow(self.list)
        self.form.addRow(self.preview)
        self.list.setCurrentRow(0)
        self.list.setFocus()
        self.ok.setEnabled(bool(options))


def choose_chapters(parent: QWidget, bridge: Bridge, book: Book, example: str = "") -> None:
    """Offer the lines that are like the example, or else each series that the book has."""

    def found(shuwen: Shuwen) -> list[Alternative]:
        repairs = shuwen.repairs
        return (
            [repairs.chapters_like(book.id, example)]
            if example
            else repairs.chapter_series(book.id)
        )

    def show(options: list[Alternative]) -> None:
        name = QCoreApplication.translate("Repairs", "{0} headings like “{1}”")
        labelled = [(name.format(each.count, each.value), each) for each in options]
        unaided = QCoreApplication.translate("Repairs", "Let Shuwen find them")
        AlternativesDialog(
            parent,
            QCoreApplication.translate("Repairs", "Chapters"),
            QCoreApplication.translate(
                "Repairs", "Which lines begin the chapters? Your notes and your place are kept."
            ),
            [*labelled, (unaided, Alternative("", 0, ()))],
            lambda chosen: bridge.service.index(lambda s: s.repairs.set_chapters(book.id, chosen)),
        ).open()

    bridge.read(found, show)


def choose_encoding(parent: QWidget, bridge: Bridge, book: Book) -> None:
    def show(options: list[Alternative]) -> None:
        names = {
            "gb18030": QCoreApplication.translate("Repairs", "Simplified Chinese (GBK)"),
            "cp950": QCoreApplication.translate("Repairs", "Traditional Chinese (Big5)"),
            "cp1252": QCoreApplication.translate("Repairs", "Western (Windows-1252)"),
            "cp932": "Shift JIS",
        }
        AlternativesDialog(
            parent,
            QCoreApplication.translate("Repairs", "Encoding"),
            QCoreApplication.translate("Repairs", "Choose the one in which the text reads right."),
            [(names.get(each.value, each.value.upper()), each) for each in options],
            lambda chosen: bridge.service.index(lambda s: s.repairs.set_encoding(book.id, chosen)),
        ).open()

    bridge.read(lambda shuwen: shuwen.repairs.encodings(book.id), show)
