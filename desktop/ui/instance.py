"""One window for each library. A second start hands its files to the first, and ends."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from desktop import paths

_WAIT_MS = 3000


def hand_over(library: Path, files: Sequence[Path]) -> bool:
    """Whether a window on this library is open, and has been given the files."""
    socket = QLocalSocket()
    socket.connectToServer(_name(library))
    if not socket.waitForConnected(_WAIT_MS):
        return False
    socket.write(json.dumps([str(file.absolute()) for file in files]).encode() + b"\n")
    while socket.bytesToWrite() and socket.waitForBytesWritten(_WAIT_MS):
        pass
    socket.disconnectFromServer()
    return True


class Doorbell(QObject):
    rung = Signal(list)
    """With the files that the second start was given."""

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
