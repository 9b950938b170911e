"""Opens the window."""

import sys
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from desktop.app.library import Library
from desktop.bundled import RESOURCES
from desktop.errors import ShuwenError
from desktop.ui import theme
from desktop.ui.bridge import Bridge
from desktop.ui.window import MainWindow


def run(folder: Path | None) -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Shuwen")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    theme.follow_system(app)
    try:
        library = Library(folder)
    except ShuwenError as error:
        # Whoever started Shuwen with a double click has no terminal to read this in.
        box = QMessageBox(QMessageBox.Icon.Critical, "Shuwen", str(error))
        box.setTextFormat(theme.PLAIN)
        print(error, file=sys.stderr)
        box.exec()
        return 1
    with library:
        bridge = Bridge(library)
        try:
            window = MainWindow(bridge)
            window.show()
            return app.exec()
        finally:
            bridge.close()
