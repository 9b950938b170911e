"""Asks for a file, and exports into it in the background."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QPushButton, QWidget

from desktop.app import Answer, Shuwen
from desktop.app.reading import export
from desktop.ui.bridge import Bridge, Done
from desktop.ui.common.dialogs import save_as
from desktop.ui.common.language import current_language
from desktop.ui.common.widgets import drop_down


def export_menu(opener: QPushButton, kinds: Mapping[str, str], run: Callable[[str], None]) -> None:
    """`kinds` gives each file ending its name, and `run` gets the chosen ending."""
    menu = drop_down(opener)
    for ending, kind in kinds.items():
        menu.addAction(f"{kind}…", partial(run, ending))


def export_to_file(
    parent: QWidget,
    bridge: Bridge,
    name: str,
    ending: str,
    write: Callable[[Shuwen, Path, str], object],
) -> None:
    """`write` is also given the window's language."""
    title, language = QCoreApplication.translate("Notes", "Export"), current_language()
    if path := save_as(parent, title, name, export.NOTE_FILES[ending], ending):
        saved = Done(QCoreApplication.translate("Notes", "Saved {0}").format(path.name))
        bridge.read(lambda shuwen: write(shuwen, path, language), lambda _: bridge.tell(saved))


def export_answers(
    parent: QWidget,
    bridge: Bridge,
    title: str,
    ending: str,
    answers: Callable[[Shuwen], Sequence[Answer]],
) -> None:
    def write(shuwen: Shuwen, path: Path, language: str) -> None:
        shuwen.exports.conversation(path, title, answers(shuwen), language)

    export_to_file(parent, bridge, title, ending, write)
