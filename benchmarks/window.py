"""The real window with the real models: peak memory, and the longest stall of its event loop.

    python benchmarks/window.py [FOLDER OF BOOKS] [SCREENSHOT.png]

It drops an English and a Chinese book, waits for the English one's vectors, and asks two questions
while the other is being embedded.
"""

import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from time import perf_counter

from peak import PeakMemory
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from desktop.app.library import Library
from desktop.ui import theme
from desktop.ui.bridge import Bridge
from desktop.ui.window import MainWindow

BOOKS = ("franklin-autobiography.md", "三国演义.txt")
QUESTIONS = (
    "How much did Franklin's wife pay for the China bowl and silver spoon?",
    "What was the trade of the man who invented Hadley's Quadrant?",
)
TICK_MS = 20


def run_until(done: Callable[[], object]) -> float:
    """Run the event loop. Returns the longest time by which a tick came late, in ms."""
    loop, timer, last, longest = QEventLoop(), QTimer(interval=TICK_MS), perf_counter(), 0.0

    def tick() -> None:
        nonlocal last, longest
        longest, last = max(longest, perf_counter() - last), perf_counter()
        if done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return longest * 1000 - TICK_MS


def settle() -> None:
    end = perf_counter() + 1
    run_until(lambda: perf_counter() > end)


def main() -> None:
    books = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "books"
    theme.follow_system(QApplication([]))
    with (
        tempfile.TemporaryDirectory() as folder,
        Library(Path(folder)) as library,
        PeakMemory() as memory,
        closing(Bridge(library)) as bridge,
    ):
        window = MainWindow(bridge)
        window.show()
        settle()
        bridge.service.add([books / name for name in BOOKS])
        stalls = [run_until(lambda: any(b.status == "ready" for b in window.library.model.books))]
        for question in QUESTIONS:
            window.conversations.start_new()
            window.chat.composer.setPlainText(question)
            window.chat.send_button.click()
            turn = window.chat.transcript.turns[-1]
            stalls.append(run_until(lambda t=turn: t.answer))
            print(f"{question}\n  {turn.answer.answer} ({turn.answer.usage.ms / 1000:.0f} s)")
        print(f"peak memory of all processes: {memory.resident / 1e9:.2f} GB")
        print(f"longest stall of the window: {max(stalls):.0f} ms")
        if sys.argv[2:]:
            turn.cited.emit(turn.answer.citations[0])
            turn.trace.topLevelItem(1).setExpanded(True)
            settle()
            window.grab().save(sys.argv[2])


if __name__ == "__main__":
    main()
