"""A setting that is typed."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from desktop.ui.bridge import Bridge
from desktop.ui.common.widgets import column, label, lay_out, restyle

_PAUSE_MS = 900
"""Saving some settings reloads the models, so it waits until the typing has paused."""


class SettingField(QWidget):
    def __init__(
        self,
        bridge: Bridge,
        key: str,
        name: str,
        editor: QLineEdit | QPlainTextEdit,
        parse: Callable[[str], object],
        about: str,
    ) -> None:
        """`parse` gives the value, or raises ValueError with words for the user."""
        super().__init__()
        self._bridge, self._key, self._parse, self._about = bridge, key, parse, about
        self._value: object = None
        self.editor, self.note = editor, label(about, "muted")
        editor.setAccessibleName(name)
        editor.setAccessibleDescription(about)
        editor.setAcceptDrops(False)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._save)
        editor.textChanged.connect(self._typed)
        if isinstance(editor, QLineEdit):
            editor.editingFinished.connect(self._flush)
        lay_out(self, column(editor, self.note, spacing=3))

    def show_value(self, text: str) -> None:
        """Follow a change that was made elsewhere, unless the user is typing here."""
        if isinstance(self.editor, QLineEdit) and not self.editor.hasFocus():
            self.editor.setText(text)
            self._timer.stop()

    def hideEvent(self, event: QHideEvent) -> None:
        self._flush()

    def _typed(self) -> None:
        editor, fault = self.editor, ""
        try:
            text = editor.text() if isinstance(editor, QLineEdit) else editor.toPlainText()
            self._value = self._parse(text)
            self._timer.start()
        except ValueError as error:
            fault = self.tr("{0} This value is not saved.").format(error)
            self._timer.stop()
        self.note.setText(fault or self._about)
        editor.setAccessibleDescription(self.note.text())
        restyle(self.note, "role", "problem" if fault else "muted")
        restyle(editor, "wrong", bool(fault))

    def _flush(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._save()

    def _save(self) -> None:
        self._bridge.service.change_settings(**{self._key: self._value})
