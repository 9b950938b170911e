"""Opens the window."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from desktop.app.system.settings import Settings
from desktop.bundled import RESOURCES
from desktop.ui.instance import hand_over, starting

_SWITCH_SECONDS = 0.0005
"""Qt takes the interpreter's lock for each call into Python. At the default of 5 ms a call, a busy
background thread makes one repaint last for many tenths of a second."""


class Application(QApplication):
    given = Signal(list)
    """macOS gives the files that are dropped on the icon as events."""

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setApplicationName("Shuwen")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        sys.setswitchinterval(_SWITCH_SECONDS)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.given.emit([Path(event.file())])
        return super().event(event)


def run(folder: Path | None, files: Sequence[Path] = ()) -> int:
    app = Application()
    folder = folder or Settings.load().library_folder
    lock = starting(folder)
    if hand_over(folder, files):
        lock.unlock()
        return 0
    with _importing_quickly():
        from desktop.ui.shell import Shell

    shell = Shell(app)
    try:
        if not shell.open_or_ask(folder, before_asking=lock.unlock):
            return 1
        lock.unlock()
        sys.excepthook = shell.report
        app.given.connect(shell.present)
        shell.present(files)
        return app.exec()
    finally:
        shell.close()


@contextmanager
def _importing_quickly() -> Iterator[None]:
    """sqlite-utils imports numpy and pandas if it can, to name column types that are not used here.

    Nor is there any garbage among new modules, which the collector would walk again and again.
    """
    hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    gc.disable()
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
        gc.freeze()
        gc.enable()
