"""The window's language."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from desktop.app.system.settings import Language
from desktop.bundled import RESOURCES
from desktop.phrases import translated

TRANSLATIONS = RESOURCES / "translations"
_LOCALES = {"en": "en", "zh": "zh_CN"}


def spoken(language: Language) -> str:
    if language != "system":
        return language
    preferred = next(iter(QLocale.system().uiLanguages()), "")
    return "zh" if preferred.startswith("zh") else "en"


def localised(text: str) -> str:
    return translated(text, current_language())


def current_language() -> str:
    return QCoreApplication.translate("Language", "en", "its code: en or zh")


class Translation:
    """English has a file too, for its plurals."""

    def __init__(self) -> None:
        self._installed: list[QTranslator] = []

    def choose(self, language: Language) -> None:
        self.remove()
        own_words = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for name, folder in (("qtbase", own_words), ("shuwen", str(TRANSLATIONS))):
            translator = QTranslator()
            if translator.load(f"{name}_{_LOCALES[spoken(language)]}", folder):
                QCoreApplication.installTranslator(translator)
                self._installed.append(translator)

    def remove(self) -> None:
        while self._installed:
            QCoreApplication.removeTranslator(self._installed.pop())
