"""Edits the user's own prompts."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from desktop.app import ShuwenError
from desktop.app.reading.reader import checked_prompts
from desktop.ui.common.dialogs import InputDialog
from desktop.ui.common.language import localised
from desktop.ui.common.widgets import say


class PromptsEditor(InputDialog):
    def __init__(
        self, parent: QWidget, prompts: Sequence[str], save: Callable[[str], None]
    ) -> None:
        super().__init__(
            parent,
            QCoreApplication.translate("PromptsEditor", "My prompts"),
            QCoreApplication.translate("PromptsEditor", "Save"),
            lambda: save(self.text.toPlainText()),
            QCoreApplication.translate(
                "PromptsEditor",
                "One on each line. The model gets it with the selection and the text around it.",
            ),
        )
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setAccessibleName(self.windowTitle())
        self.text.setPlaceholderText(
            self.tr("Say this in plain words.\nWhich words here are hard, and what do they mean?")
        )
        self.text.setPlainText("".join(f"{prompt}\n" for prompt in prompts))
        self.text.textChanged.connect(self._typed)
        self.form.addRow(self.text)
        self.text.setFocus()

    def _typed(self) -> None:
        fault = ""
        try:
            checked_prompts(self.text.toPlainText())
        except ShuwenError as error:
            fault = localised(str(error))
        say(self.fault, fault)
        self.ok.setEnabled(not fault)
