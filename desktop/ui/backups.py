"""The dialogs of making a backup and of restoring one."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressDialog, QWidget

from desktop.app import ShuwenError
from desktop.app.workers.background import TaskQueue
from desktop.app.workers.notices import Notice, Problem
from desktop.index.store.damage import LibraryDamaged, latest_backup
from desktop.ui.bridge import Bridge, Done
from desktop.ui.common.dialogs import InputDialog, save_as
from desktop.ui.common.language import localised
from desktop.ui.common.widgets import PLAIN

_Role = QMessageBox.ButtonRole


class Backups(QObject):
    _finished = Signal()

    def save(self, window: QWidget, bridge: Bridge) -> None:
        from desktop.app.library.backup import backup_name

        title, kind = self.tr("Back up the library"), self.tr("Shuwen backup")
        if target := save_as(window, title, backup_name(), kind, ".zip"):
            bridge.tell(Done(self.tr("Backing up… You can go on working.")))
            bridge.back_up(target)

    def choose(self, window: QWidget, folder: Path, then: Callable[[Path], None]) -> None:
        if backup := self._pick(window, folder):
            text = self.tr(
                "Put {0} in this library's place? The library as it is now will be kept in its "
                "folder “backups”."
            )
            title, accept = self.tr("Restore a backup"), self.tr("Restore")
            InputDialog(
                window, title, accept, lambda: then(backup), text.format(backup.name)
            ).open()

    def restore(self, folder: Path, backup: Path) -> Done | Problem:
        """Returns when it is done. The library has to be closed, so there is no window."""
        from desktop.app.library.backup import restore_backup

        failures: list[Notice] = []
        busy = QProgressDialog(self.tr("Restoring the backup…"), "", 0, 0)
        busy.setCancelButton(None)
        busy.setWindowTitle(self.tr("Restore a backup"))
        busy.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        busy.show()
        loop, lane = QEventLoop(), TaskQueue(failures.append)
        self._finished.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
        lane.run(restore_backup, folder, backup)
        lane.run(self._finished.emit)
        loop.exec()
        lane.close()
        self._finished.disconnect(loop.quit)
        busy.hide()
        done = Done(self.tr("Restored {0}").format(backup.name))
        return next((failure for failure in failures if isinstance(failure, Problem)), done)

    def way_out(self, folder: Path, error: ShuwenError) -> Path | None:
        """Return the folder to try after a library that cannot be opened, or None to give up."""
        message = str(error)
        while True:
            box = QMessageBox(QMessageBox.Icon.Critical, "Shuwen", "", textFormat=PLAIN)
            box.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            box.setText(localised(message))
            restore = None
            if isinstance(error, LibraryDamaged):
                restore = box.addButton(self.tr("Restore a backup…"), _Role.AcceptRole)
            other = box.addButton(self.tr("Open another library…"), _Role.AcceptRole)
            box.addButton(self.tr("Quit"), _Role.RejectRole)
            box.exec()
            if box.clickedButton() is other:
                if name := QFileDialog.getExistingDirectory(None, other.text()):
                    return Path(name)
            elif restore is None or box.clickedButton() is not restore:
                return None
            elif backup := self._pick(None, folder):
                if isinstance(outcome := self.restore(folder, backup), Done):
                    return folder
                message = outcome.text

    def _pick(self, window: QWidget | None, folder: Path) -> Path | None:
        title, kind = self.tr("Restore a backup"), self.tr("Shuwen backup")
        offered = str(latest_backup(folder) or folder)
        name, _ = QFileDialog.getOpenFileName(window, title, offered, f"{kind} (*.zip *.sqlite)")
        return Path(name) if name else None
