"""Colours, the style sheet, and labels that never take text for markup."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QLabel

from desktop.bundled import RESOURCES

PLAIN = Qt.TextFormat.PlainText


@dataclass(frozen=True)
class Colours:
    page: str
    side: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str
    problem: str
    highlight: str


_LIGHT = Colours(
    "#ffffff", "#f6f4ef", "#e0dcd2", "#22201c", "#6d685e",
    "#1f6f6b", "#ffffff", "#e3efed", "#b3372c", "#ffe58a",
)  # fmt: skip
_DARK = Colours(
    "#1d1e20", "#26272a", "#3b3d41", "#e9e7e2", "#a29f97",
    "#62bdb6", "#10201f", "#283a3a", "#f08b80", "#6b5a14",
)  # fmt: skip


def colours() -> Colours:
    is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return _DARK if is_dark else _LIGHT


def follow_system(app: QApplication) -> None:
    app.setStyle("Fusion")
    _apply(app)
    app.styleHints().colorSchemeChanged.connect(lambda _scheme: _apply(app))


def label(text: str = "", role: str = "", selectable: bool = False) -> QLabel:
    """A wrapping label. Left alone, QLabel guesses that some text is HTML and loads its images."""
    widget = QLabel(text, textFormat=PLAIN, wordWrap=True)
    widget.setProperty("role", role)
    if selectable:
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def _apply(app: QApplication) -> None:
    chosen = colours()
    palette = QPalette(QColor(chosen.side), QColor(chosen.page))
    for role, colour in {
        QPalette.ColorRole.Base: chosen.page,
        QPalette.ColorRole.Text: chosen.text,
        QPalette.ColorRole.WindowText: chosen.text,
        QPalette.ColorRole.ButtonText: chosen.text,
        QPalette.ColorRole.PlaceholderText: chosen.muted,
        QPalette.ColorRole.Link: chosen.accent,
        QPalette.ColorRole.Highlight: chosen.accent,
        QPalette.ColorRole.HighlightedText: chosen.on_accent,
    }.items():
        palette.setColor(role, QColor(colour))
    app.setPalette(palette)
    sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen)))
