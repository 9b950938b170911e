"""Studies the library's books while the computer is idle and plugged in, if the user allows it."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QCursor

from desktop.app.system.machine import on_battery
from desktop.app.workers.jobs import StudyLibrary
from desktop.app.workers.notices import AnswerGrew, JobEnded
from desktop.ui.bridge import Bridge

_LOOK_MS = 15_000
_IDLE_LOOKS = 20
"""Five minutes."""


class IdleStudy(QObject):
    """The computer is idle while the pointer stays where it is, and no answer is being made."""

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._pointer = QCursor.pos()
        self.looks = 0
        self.ticket: int | None = None
        timer = QTimer(self, interval=_LOOK_MS)
        timer.timeout.connect(self.look)
        timer.start()
        bridge.on(AnswerGrew, lambda _notice: self._wake())
        bridge.on(JobEnded, self._ended)

    def look(self) -> None:
        before, self._pointer = self._pointer, QCursor.pos()
        if before != self._pointer or not self._bridge.settings.study_when_idle or on_battery():
            self._wake()
            return
        self.looks += 1
        if self.looks == _IDLE_LOOKS:  # Once for each spell, so that a failure cannot spin.
            self.ticket = self._bridge.service.begin_job(StudyLibrary())

    def _wake(self) -> None:
        self.looks = 0
        if self.ticket:
            self._bridge.service.end_job(self.ticket)

    def _ended(self, notice: JobEnded) -> None:
        if notice.ticket == self.ticket:
            self.ticket = None
