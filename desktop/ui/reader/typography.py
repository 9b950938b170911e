"""How the user likes a book to be set, and the card on which they say so."""

import sys
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication, QFormLayout, QWidget

from desktop.app.workers.notices import SettingsChanged
from desktop.ui.bridge import Bridge
from desktop.ui.common.widgets import (
    CENTRE,
    Switch,
    button,
    choice,
    icon_button,
    label,
    lay_out,
    row,
    size_to_letters,
)
from desktop.ui.reader.cards import FloatingCard

_SMALLEST, _USUAL, _LARGEST = 8, 13, 32
_SPACINGS = {"tight": 1.35, "usual": 1.6, "loose": 1.95}
_MEASURES = {"narrow": 30, "usual": 38, "wide": 54}
"""These are in ems. The usual one holds about 70 letters, or 38 Chinese characters."""
_SERIFS = {"win32": ("Georgia", "SimSun"), "darwin": ("Georgia", "Songti SC")}
_KEYS = {"family": "font", "spacing": "spacing", "width": "measure", "script": "script"}


@dataclass(frozen=True)
class Typography:
    points: int = _USUAL
    family: str = "serif"
    """This is "serif", "sans", or the name of an installed font."""
    spacing: str = "usual"
    width: str = "usual"
    script: str = "printed"

    @property
    def leading(self) -> float:
        return _SPACINGS.get(self.spacing, _SPACINGS["usual"])

    @property
    def measure(self) -> int:
        return _MEASURES.get(self.width, _MEASURES["usual"])

    @property
    def zoom(self) -> float:
        return 1.12 ** min(self.points - _USUAL, 12)

    def font(self, is_chinese: bool) -> QFont:
        font = QFont(QApplication.font())
        families = font.families() or [font.family()]
        if self.family == "serif":
            other = QFontInfo(QFont("serif")).family(), "Noto Serif CJK SC"
            families = [*_SERIFS.get(sys.platform, other)]
        if is_chinese:  # Or its quotation marks and dashes would be the narrow Latin ones.
            families.reverse()
        font.setFamilies(([self.family] if self.family not in ("serif", "sans") else []) + families)
        font.setPointSize(self.points)
        return font


class Appearance(FloatingCard):
    changed = Signal()

    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge = bridge
        size = bridge.recalled("text size")
        chosen = {name: value for name, key in _KEYS.items() if (value := bridge.recalled(key))}
        self.typography = Typography(_allowed(int(size)) if size.isdecimal() else _USUAL, **chosen)
        self.switches: dict[str, Switch] = {}

    def zoom(self, step: int) -> None:
        self.typography = replace(self.typography, points=_allowed(self.typography.points + step))
        self._bridge.memory.setValue("text size", self.typography.points)
        if self.switches:
            self._size.setText(str(self.typography.points))
        self.changed.emit()

    def build(self) -> None:
        """It is built only when it is wanted, since listing the fonts takes time."""
        if self.switches:
            return
        families = {"serif": self.tr("Serif"), "sans": self.tr("Sans serif")}
        installed = (f for f in QFontDatabase.families() if not QFontDatabase.isPrivateFamily(f))
        families |= {family: family for family in installed}
        self.family = choice(self.tr("Font"), families, self.typography.family)
        size_to_letters(self.family, 0)
        self.family.currentIndexChanged.connect(
            lambda: self._choose("family", self.family.currentData())
        )
        self._size = label(str(self.typography.points), wrap=False)
        self._size.setAlignment(CENTRE)
        self.smaller_button = icon_button("smaller", self.tr("Smaller text"), lambda: self.zoom(-1))
        self.larger_button = icon_button("larger", self.tr("Larger text"), lambda: self.zoom(1))
        form = QFormLayout(labelAlignment=Qt.AlignmentFlag.AlignLeft)
        form.addRow(self.tr("Font"), self.family)
        form.addRow(self.tr("Size"), row(self.smaller_button, self._size, self.larger_button))
        usual = self.tr("Normal")
        spacings = {"tight": self.tr("Tight"), "usual": usual, "loose": self.tr("Loose")}
        widths = {"narrow": self.tr("Narrow"), "usual": usual, "wide": self.tr("Wide")}
        themes = {"light": self.tr("Light"), "paper": self.tr("Paper"), "dark": self.tr("Night")}
        scripts = {"printed": self.tr("As printed"), "simplified": "简", "traditional": "繁"}
        form.addRow(self.tr("Spacing"), self._switch("spacing", spacings))
        form.addRow(self.tr("Width"), self._switch("width", widths))
        form.addRow(self.tr("Theme"), self._switch("theme", themes))
        form.addRow(self.tr("Chinese"), self._switch("script", scripts))
        lay_out(self, form, 12)
        self.setFocusProxy(self.family)
        self._bridge.on(SettingsChanged, self._show_theme)

    def _switch(self, name: str, texts: dict[str, str]) -> Switch:
        self.switches[name] = Switch(
            {value: button(text) for value, text in texts.items()},
            lambda: self._choose(name, self.switches[name].value),
            getattr(self.typography, name, ""),
        )
        return self.switches[name]

    def _show_theme(self, notice: SettingsChanged) -> None:
        is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = notice.settings.theme
        self.switches["theme"].select(("light", "dark")[is_dark] if theme == "system" else theme)

    def _choose(self, name: str, value: str) -> None:
        if name == "theme":
            self._bridge.service.change_settings(theme=value)
            return
        self.typography = replace(self.typography, **{name: value})  # type: ignore[arg-type]
        self._bridge.memory.setValue(_KEYS[name], value)
        self.changed.emit()


def _allowed(points: int) -> int:
    return min(max(points, _SMALLEST), _LARGEST)
