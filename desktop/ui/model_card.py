"""Offers the missing models, and shows their download."""

from pathlib import Path

from PySide6.QtWidgets import (
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
)

from desktop.app.notices import ModelProgress, ModelsChanged, ModelUnavailable
from desktop.ui import theme
from desktop.ui.bridge import Bridge

_STEPS = 1000


class ModelCard(QFrame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("card")
        self.hide()
        self._service = bridge.service
        self.text = theme.label()
        self.causes = theme.label(role="problem", selectable=True)
        self.bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self.download_button = QPushButton(self.tr("Download"))
        self.download_button.setProperty("role", "primary")
        self.download_button.clicked.connect(self._download)
        self.file_button = QPushButton(self.tr("Use a GGUF file…"))
        self.file_button.clicked.connect(self.choose_file)
        self.cancel_button = QPushButton(self.tr("Cancel"))
        self.cancel_button.clicked.connect(self._service.cancel_fetch)
        buttons, layout = QHBoxLayout(), QVBoxLayout(self)
        for button in (self.download_button, self.file_button, self.cancel_button):
            buttons.addWidget(button)
        buttons.addStretch()
        for widget in (self.text, self.causes, self.bar):
            layout.addWidget(widget)
        layout.addLayout(buttons)
        self.causes.hide()
        bridge.on(ModelsChanged, self._changed)
        bridge.on(ModelProgress, self._progressed)
        bridge.on(ModelUnavailable, self._unavailable)

    def choose_file(self) -> None:
        filters = f"GGUF (*.gguf);;{self.tr('All files')} (*)"
        name, _ = QFileDialog.getOpenFileName(self, self.tr("Choose a chat model"), "", filters)
        if name:
            self._service.use_model_file(Path(name))

    def _download(self) -> None:
        self.causes.clear()
        self.causes.hide()
        self._service.fetch_models()

    def _changed(self, models: ModelsChanged) -> None:
        self.setVisible(bool(models.missing) or models.fetching)
        for widget in (self.bar, self.cancel_button):
            widget.setVisible(models.fetching)
        self.download_button.setVisible(not models.fetching)
        self.file_button.setVisible(not models.fetching and models.chat is None)
        self.bar.reset()
        offer = self.tr(
            "Shuwen needs models to answer: {0}. They are downloaded once ({1:.1f} GB), and "
            "after that nothing leaves this computer. A cancelled download resumes."
        )
        names = ", ".join(spec.name for spec in models.missing)
        size = sum(spec.size for spec in models.missing) / 1e9
        self.text.setText(self.tr("Connecting…") if models.fetching else offer.format(names, size))

    def _progressed(self, notice: ModelProgress) -> None:
        progress = notice.progress
        share = progress.done / max(progress.total, 1)
        doing = {
            "downloading": self.tr("Downloading {0}: {1:.0%}"),
            "verifying": self.tr("Verifying {0}: {1:.0%}"),
            "converting": self.tr("Converting {0}: {1:.0%}"),
        }
        self.text.setText(doing[progress.stage].format(progress.model, share))
        self.bar.setValue(round(share * _STEPS))

    def _unavailable(self, notice: ModelUnavailable) -> None:
        self.causes.setText(f"{self.causes.text()}\n{notice.cause}".strip())
        self.causes.show()
