"""One window for each library. A second start hands its files to the first, and ends."""

import ctypes
import hashlib
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from desktop import paths

_WAIT_MS = 3000
_START_MS = 15_000
_ANY_PROCESS = -1


def starting(library: Path) -> QLockFile:
    """Held until the window listens. A file manager may start Shuwen for several files at once."""
    lock = QLockFile(str(paths.cache_folder() / f"{_name(library)}.lock"))
    lock.tryLock(_START_MS)
    return lock


def hand_over(library: Path, files: Sequence[Path]) -> bool:
    """Return whether a window on this library is open, and has been given the files."""
    socket = QLocalSocket()
    socket.connectToServer(_name(library))
    if not socket.waitForConnected(_WAIT_MS):
        return False
    if sys.platform == "win32":  # Otherwise the first window may only flash in the task bar.
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
    socket.write(json.dumps([str(file.absolute()) for file in files]).encode() + b"\n")
    while socket.bytesToWrite() and socket.waitForBytesWritten(_WAIT_MS):
        pass
    socket.disconnectFromServer()
    return True


class InstanceServer(QObject):
    rung = Signal(list)

    def __init__(self, library: Path) -> None:
        super().__init__()
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)
        QLocalServer.removeServer(_name(library))  # A window that crashed leaves its socket.
        self._server.listen(_name(library))

    def close(self) -> None:
        self._server.close()

    def _answer(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.readyRead.connect(lambda: self._hear(socket))
        socket.disconnected.connect(socket.deleteLater)
        self._hear(socket)

    def _hear(self, socket: QLocalSocket) -> None:
        if socket.canReadLine():
            with suppress(ValueError, TypeError):
                self.rung.emit([Path(name) for name in json.loads(bytes(socket.readLine().data()))])


def _name(library: Path) -> str:
    owner = ascii((str(paths.data_folder()), str(library.expanduser().resolve())))
    return f"shuwen-{hashlib.sha256(owner.encode()).hexdigest()[:16]}"
