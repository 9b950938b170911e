"""Short questions to the user. None of them holds up the event loop."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from desktop.app import ShuwenError
from desktop.ui.common.language import localised
from desktop.ui.common.widgets import column, label, lay_out, say

_WIDTH = 440
_NAME_LENGTH = 60


class InputDialog(QDialog):
    """Some words, some fields, and a button that stays off while `check` finds a fault."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        accept: str,
        then: Callable[..., object],
        text: str = "",
        fields: Mapping[str, str] | None = None,
        check: Callable[..., str] = lambda *_values: "",
    ) -> None:
        """`fields` gives each one's name and first value. `then` and `check` get the values."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(_WIDTH)
        self._check = check
        self.fields: list[QLineEdit] = []
        self.form = form = QFormLayout()
        for name, value in (fields or {}).items():
            field = QLineEdit(value)
            field.setAccessibleName(name)
            field.textChanged.connect(self._changed)
            form.addRow(name, field)
            self.fields.append(field)
        words, self.fault = label(), label(role="problem")
        buttons = QDialogButtonBox()
        self.ok = buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setProperty("role", "primary")
        buttons.addButton(self.tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        lay_out(self, column(words, form, self.fault, None, buttons, spacing=10), 18)
        say(words, text)
        self.fault.hide()
        self.ok.setEnabled(not check(*self._values()))
        self.accepted.connect(lambda: then(*self._values()))
        if self.fields:
            self.fields[0].selectAll()
            self.fields[0].setFocus()

    def add_editor(
        self, name: str, hint: str, text: str, check: Callable[[str], str]
    ) -> QPlainTextEdit:
        """Add a field of many lines, which takes the focus. `check` gets its text."""
        editor = QPlainTextEdit(text, tabChangesFocus=True, placeholderText=hint)
        editor.setAccessibleName(name)
        editor.textChanged.connect(lambda: self._show_fault(check(editor.toPlainText())))
        self.form.addRow(editor)
        editor.setFocus()
        return editor

    def _values(self) -> list[str]:
        return [field.text() for field in self.fields]

    def _changed(self) -> None:
        self._show_fault(self._check(*self._values()))

    def _show_fault(self, fault: str) -> None:
        say(self.fault, fault)
        self.ok.setEnabled(not fault)


def refusal(check: Callable[[str], object], text: str) -> str:
    """Return why `check` refuses the text, in the window's language, or nothing."""
    try:
        check(text)
    except ShuwenError as error:
        return localised(str(error))
    return ""


def save_as(parent: QWidget, title: str, name: str, kind: str, suffix: str) -> Path | None:
    """`name` may come from a question, so it loses what a file's name cannot hold."""
    stem = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", name).split())[:_NAME_LENGTH].strip(". ")
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    offered = Path(folder) / f"{stem or 'Shuwen'}{suffix}"
    chosen, _ = QFileDialog.getSaveFileName(parent, title, str(offered), f"{kind} (*{suffix})")
    if not chosen:
        return None
    # Some systems add no ending. Their dialog has then not asked about replacing that file.
    ended = Path(chosen + suffix)
    return Path(chosen) if Path(chosen).suffix or ended.exists() else ended
