"""Starts a job in the model worker, and shows how far it is."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QProgressBar, QWidget

from desktop.app.workers.jobs import Job
from desktop.app.workers.notices import JobAdvanced, JobEnded
from desktop.ui.bridge import Bridge
from desktop.ui.common.language import localised
from desktop.ui.common.widgets import button, column, label, lay_out, restyle, row


class JobBar(QWidget):
    def __init__(
        self, bridge: Bridge, advanced: Callable[[Any], None], ended: Callable[[str], None]
    ) -> None:
        """`advanced` gets each step of the job, and `ended` its error, if it had one."""
        super().__init__()
        self._on_step, self._on_end = advanced, ended
        self._service = bridge.service
        self._ticket: int | None = None
        self.status = label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(self.tr("Progress"))
        self.stop_button = button(self.tr("Stop"), self._service.end_job)
        words = column(self.status, self.bar, spacing=3)
        lay_out(self, row(words, self.stop_button, grow=words, spacing=12))
        self.hide()
        bridge.on(JobAdvanced, self._advanced)
        bridge.on(JobEnded, self._ended)

    @property
    def running(self) -> bool:
        return self._ticket is not None

    def begin(self, job: Job) -> None:
        self._ticket = self._service.begin_job(job)
        self.tell(self.tr("Loading the models…"))

    def tell(self, text: str, done: int = 0, total: int = 1, role: str = "muted") -> None:
        self.status.setText(text)
        restyle(self.status, "role", role)
        self.bar.setRange(0, total)
        self.bar.setValue(done)
        self.bar.setVisible(self.running)
        self.stop_button.setVisible(self.running)
        self.setVisible(bool(text))

    def _advanced(self, notice: JobAdvanced) -> None:
        if notice.ticket == self._ticket:
            self._on_step(notice.step)

    def _ended(self, notice: JobEnded) -> None:
        if notice.ticket == self._ticket:
            self._ticket = None
            self.tell(localised(notice.error), role="problem")
            self._on_end(notice.error)
