"""Peak memory of the window and its workers, and their use of the CPU when nothing is asked.

    python benchmarks/footprint.py BOOK SCAN QUESTION...

It needs a display and the installed models. SCAN is a PDF that has no text layer.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import psutil
from peak import PeakMemory
from PySide6.QtCore import QEventLoop, QTimer
from window import run_until, window_on

from desktop import paths
from desktop.ui.main import Application
from desktop.ui.window import MainWindow

CALMING_SECONDS, IDLE_SECONDS = 15, 60


def peak(what: str, work: Callable[[], object]) -> None:
    with PeakMemory() as memory:
        work()
    print(f"{what}: {memory.resident / 1e9:.2f} GB", flush=True)


def index(window: MainWindow, file: Path) -> None:
    def is_done() -> bool:
        books = window.bridge.library.books
        return any(book.file == file.name and book.status in ("ready", "failed") for book in books)

    window.add_books([file])
    run_until(is_done)
    if error := window.bridge.library.books[-1].error:
        sys.exit(f"{file.name}: {error}")


def answer(window: MainWindow, questions: Sequence[str]) -> None:
    for question in questions:
        window.chat.composer.setPlainText(question)
        window.chat.send_button.click()
        turn = window.chat.transcript.turns[-1]
        run_until(turn.progress.isHidden)
        print(f"  {turn.answer.answer if turn.answer else turn.note.text()}")


def rest(seconds: int) -> None:
    """Unlike `run_until`, it has no timer of its own that ticks."""
    loop = QEventLoop()
    QTimer.singleShot(seconds * 1000, loop.quit)
    loop.exec()


def cpu_seconds() -> float:
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def main(book: str, scan: str, *questions: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ |= {"SHUWEN_MODELS": str(paths.models_folder()), "SHUWEN_HOME": name}
        with window_on(Application(), Path(name, "library")) as window:
            peak("indexing a book", lambda: index(window, Path(book)))
            peak("answering", lambda: answer(window, questions))
            peak("reading a scan, with the models loaded", lambda: index(window, Path(scan)))
            peak("afterwards", lambda: rest(CALMING_SECONDS))
            before = cpu_seconds()
            rest(IDLE_SECONDS)
            print(f"idle: {cpu_seconds() - before:.2f} s of CPU in {IDLE_SECONDS} s")


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
