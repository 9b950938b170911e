"""The dialog in which watched folders are managed."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QWidget

from desktop.app.workers.notices import FoldersChanged
from desktop.ui.bridge import Bridge
from desktop.ui.common.widgets import button, column, label, lay_out, panel, row


class FoldersDialog(QDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Watched folders"))
        self.resize(640, 340)
        self._service = bridge.service
        self._folders: tuple[Path, ...] = ()
        about = self.tr(
            "The library follows these folders: new files are added, and the books of deleted "
            "files are removed. The files stay where they are."
        )
        self.view = QListWidget()
        self.view.setAccessibleName(self.windowTitle())
        self._none = label(self.tr("No folder is watched yet."), "muted")
        self.watch_button = button(self.tr("Watch a folder…"), self._watch, "primary", "add")
        self.unwatch_button = button(self.tr("Stop watching"), self._unwatch)
        self.unwatch_button.setToolTip(self.tr("Its books stay in the library."))
        self.unwatch_button.setEnabled(False)
        self.missing_button = button(self.tr("Remove missing books"), self._service.remove_missing)
        self.missing_button.setToolTip(
            self.tr("When many files vanish at once, their books are kept until you press this.")
        )
        changes = (self.watch_button, self.unwatch_button, self.missing_button)
        buttons = row(*changes, None, button(self.tr("Close"), self.accept))
        listing = panel(column(self._none, self.view), "card", 8)
        lay_out(self, column(label(about), listing, buttons, grow=listing, spacing=12), 18)
        bridge.on(FoldersChanged, self._show)

    def _show(self, notice: FoldersChanged) -> None:
        self._folders = notice.folders
        self.view.clear()
        self.view.addItems([str(folder) for folder in notice.folders])
        self.view.setCurrentRow(len(notice.folders) - 1)
        self._none.setVisible(not notice.folders)
        self.unwatch_button.setEnabled(bool(notice.folders))

    def _watch(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, self.tr("Watch a folder of books")):
            self._service.watch(Path(name))

    def _unwatch(self) -> None:
        self._service.unwatch(self._folders[self.view.currentRow()])
