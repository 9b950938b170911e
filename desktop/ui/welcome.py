"""What an empty chat shows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from desktop.app.notices import BooksChanged
from desktop.bundled import GUIDE
from desktop.ui import theme
from desktop.ui.bridge import Bridge


class Welcome(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._title = theme.label(role="title")
        self._hint = theme.label(role="muted")
        self.guide_button = QPushButton(self.tr("Start with the user guide"))
        self.guide_button.clicked.connect(lambda: bridge.service.add(GUIDE))
        layout = QVBoxLayout(self)
        layout.setSpacing(12)
        layout.addStretch(2)
        for label in (self._title, self._hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        layout.addWidget(self.guide_button, 0, Qt.AlignmentFlag.AlignCenter)
        layout.addStretch(3)
        bridge.on(BooksChanged, self._books_changed)

    def _books_changed(self, notice: BooksChanged) -> None:
        self.guide_button.setVisible(not notice.books)
        if notice.books:
            self._title.setText(self.tr("Ask your books"))
            self._hint.setText(self.tr("In Chinese or English. Each claim links to its passage."))
        else:
            self._title.setText(self.tr("Drop books here"))
            self._hint.setText(self.tr("EPUB, PDF, Kindle, Word or text files, or whole folders."))
