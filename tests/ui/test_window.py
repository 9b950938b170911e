"""The real window, with its real worker processes. Only the models are scripted."""

import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QInputMethodEvent, QTextDocument
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop.agent.trace import Answer
from desktop.ui import markup
from desktop.ui.bridge import Bridge
from desktop.ui.window import MainWindow
from tests.fakes import BOOKS, add_text, answer_of, scripted_engine

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support")

PATIENCE = 90_000
LEFT = Qt.MouseButton.LeftButton
BUILT = "The lighthouse at Skerry Point was built by Edmund Harrow in 1841."


@pytest.fixture
def start(qtbot, library):
    """Opens the window. Called again, it is a restart."""
    running = []

    def quit_():
        while running:
            window, bridge = running.pop()
            window.close()
            bridge.close()

    def start():
        quit_()
        bridge = Bridge(library, scripted_engine)
        window = MainWindow(bridge)
        qtbot.addWidget(window)
        window.show()
        running.append((window, bridge))
        return window

    yield start
    quit_()
    assert not workers()


def workers():
    return [child for child in psutil.Process().children() if "spawn_main" in str(child.cmdline())]


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = (
        Qt.DropAction.CopyAction | Qt.DropAction.MoveAction,
        data,
        LEFT,
        Qt.KeyboardModifier.ShiftModifier,
    )
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(500, 300), *how))
    QApplication.sendEvent(window, event := QDropEvent(QPointF(500, 300), *how))
    assert event.dropAction() == Qt.DropAction.CopyAction


def wait_for_books(qtbot, window, *states):
    model = window.library.model
    qtbot.waitUntil(lambda: tuple(book.status for book in model.books) == states, timeout=PATIENCE)


def ask(qtbot, window, question):
    qtbot.keyClicks(window.chat.composer, question)
    qtbot.keyClick(window.chat.composer, Qt.Key.Key_Return)
    return window.chat.transcript.turns[-1]


def wait_for_the_end(qtbot, window):
    qtbot.waitUntil(lambda: window.chat.send_button.text() == "Ask", timeout=PATIENCE)


def plain(label):
    document = QTextDocument()
    document.setHtml(label.text())
    return document.toPlainText()


def click_first_source(qtbot, window, turn):
    qtbot.waitUntil(lambda: turn.sources.isVisible() and turn.sources.width() > 200)
    qtbot.mouseClick(turn.sources, LEFT, pos=QPoint(12, turn.sources.fontMetrics().height() // 2))
    qtbot.waitUntil(window.reader.isVisible)
    (highlight,) = window.reader.text.extraSelections()
    return highlight.cursor.selection().toPlainText()


def test_drop_ask_open_the_trace_follow_a_citation_and_restart(qtbot, start, tmp_path):
    (tmp_path / "keeper.md").write_text(BOOKS["keeper.md"], "utf-8")
    window = start()
    drop(window, tmp_path / "keeper.md")
    wait_for_books(qtbot, window, "ready")

    turn = ask(qtbot, window, "When was Skerry Point built?")
    qtbot.waitUntil(
        lambda: turn.text.text().startswith("The") and not turn.answer, timeout=PATIENCE
    )
    assert turn.trace.topLevelItemCount() == 2
    wait_for_the_end(qtbot, window)
    assert plain(turn.text) == BUILT[:-1] + " [S1]."

    first, closed = turn.trace.topLevelItem(0), turn.trace.height()
    assert "Searched “When was Skerry Point built?”" in first.text(0)
    qtbot.mouseClick(turn.trace.viewport(), LEFT, pos=turn.trace.visualItemRect(first).center())
    parts = [first.child(row).text(0).split(":")[0] for row in range(1, first.childCount())]
    assert parts == ["Input", "Thinking", "Calls", "Execution", "Result"]
    assert turn.trace.height() > 3 * closed
    assert click_first_source(qtbot, window, turn) == BUILT

    answer = turn.answer
    window = start()
    qtbot.waitUntil(lambda: bool(window.chat.transcript.turns))
    assert window.chat.transcript.turns[0].answer == answer
    assert window.chat.transcript.turns[0].trace.topLevelItemCount() == 2
    assert window.conversations.view.item(0).text() == "When was Skerry Point built?"


def test_stop_and_a_killed_worker_leave_a_working_window(qtbot, start, stocked):
    window = start()
    turn = ask(qtbot, window, "Tell me slowly about Skerry")
    qtbot.waitUntil(turn.trace.isVisible, timeout=PATIENCE)
    qtbot.mouseClick(window.chat.send_button, LEFT)
    wait_for_the_end(qtbot, window)
    assert turn.answer.status == "stopped"

    turn = ask(qtbot, window, "Again slowly, Skerry")
    qtbot.waitUntil(turn.trace.isVisible, timeout=PATIENCE)
    workers()[0].kill()
    wait_for_the_end(qtbot, window)
    assert "ended unexpectedly" in turn.note.text()

    window.chat.composer.clear()
    turn = ask(qtbot, window, "Skerry?")
    wait_for_the_end(qtbot, window)
    assert turn.answer.status == "answered"


def test_bad_input_gets_a_message(qtbot, start, tmp_path, monkeypatch):
    window = start()
    chat = window.chat
    for text, told in [(" ", "empty"), ("why " * 9000, "too long")]:
        chat.composer.setPlainText(text)
        qtbot.mouseClick(chat.send_button, LEFT)
        assert told in chat.problem.text()
        assert chat.composer.toPlainText() == text

    chat.composer.clear()
    turn = ask(qtbot, window, "Why?")
    wait_for_the_end(qtbot, window)
    assert "library is empty" in turn.note.text()
    assert chat.composer.toPlainText() == "Why?"

    (tmp_path / "empty.txt").touch()
    drop(window, tmp_path / "empty.txt", tmp_path / "absent.txt")
    wait_for_books(qtbot, window, "failed")
    assert "absent.txt: There is no such file" in window.problems.text()
    window.library.view.selectAll()
    assert "empty" in window.library.detail.text()
    assert window.library.retry_button.isVisible()

    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (__file__, ""))
    qtbot.mouseClick(chat.model_card.file_button, LEFT)
    qtbot.waitUntil(lambda: "GGUF" in window.problems.text())


def test_the_guide_is_offered_and_a_removal_can_be_undone(qtbot, start):
    window = start()
    qtbot.mouseClick(window.chat.welcome.guide_button, LEFT)
    wait_for_books(qtbot, window, "ready", "ready")
    assert [book.language for book in window.library.model.books] == ["en", "zh"]
    window.library.view.selectAll()
    qtbot.mouseClick(window.library.remove_button, LEFT)
    wait_for_books(qtbot, window)
    qtbot.mouseClick(window.library.undo_button, LEFT)
    wait_for_books(qtbot, window, "ready", "ready")


def test_the_window_follows_a_watched_folder_and_another_process(
    qtbot, start, library, tmp_path, monkeypatch
):
    (shelf := tmp_path / "shelf").mkdir()
    window = start()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(shelf))
    window.library.watch_action.trigger()
    qtbot.waitUntil(window.library.unwatch_menu.isEnabled)
    (shelf / "new.txt").write_text("A new book.")
    wait_for_books(qtbot, window, "ready")
    add_text(library, tmp_path / "other.txt", "From elsewhere.")
    (shelf / "new.txt").unlink()
    qtbot.waitUntil(
        lambda: [b.file for b in window.library.model.books] == ["other.txt"], timeout=PATIENCE
    )


def test_models_that_cannot_be_had_are_each_named(qtbot, start, hub):
    card = start().chat.model_card
    qtbot.waitUntil(card.isVisible)
    assert "Qwen3-4B" in card.text.text()
    assert not hub.requests
    qtbot.mouseClick(card.download_button, LEFT)
    qtbot.waitUntil(
        lambda: "No chat model could be fetched" in card.causes.text(), timeout=PATIENCE
    )
    assert "SmolLM2-1.7B" in card.causes.text()
    qtbot.waitUntil(card.download_button.isVisible)


def test_the_highlight_lands_after_rare_characters(qtbot, start, library, tmp_path):
    add_text(library, tmp_path / "rare.txt", "𠮷野家的𠮷。" * 9000 + "\n\n" + "石匠住在山下。" * 22)
    answer = answer_of(library, None, "石匠住在哪里？")
    library.save_turn(None, answer)
    window = start()
    qtbot.waitUntil(lambda: bool(window.chat.transcript.turns))
    assert (
        click_first_source(qtbot, window, window.chat.transcript.turns[0])
        == answer.citations[0].quote
    )
    assert (window.reader.earlier_button.isEnabled(), window.reader.later_button.isEnabled()) == (
        True,
        False,
    )


def test_enter_does_not_send_while_an_input_method_composes(qtbot, start):
    composer = start().chat.composer
    QApplication.sendEvent(composer, QInputMethodEvent("ni hao", []))
    with qtbot.assertNotEmitted(composer.submitted):
        qtbot.keyClick(composer, Qt.Key.Key_Return)


def test_text_from_a_model_brings_no_markup(qapp):
    text = '<img src="x.png"> ![a](x.png) [b](file:x) <a href="cite:S1">c</a> [S4] 的**《书》**已'
    html = markup.answer_html(Answer("", text, "answered"))
    assert "<img" not in html
    assert "<a" not in html
    assert "<b>《书》</b>" in html


def test_the_windows_process_imports_no_model_library(stocked):
    code = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from desktop.cli.main import shuwen
from desktop.ui.window import MainWindow

def ask(window, show=MainWindow.show):
    show(window)
    window.chat.saved.connect(QApplication.quit)
    window.chat.composer.setPlainText("陆青山是谁？")
    QTimer.singleShot(0, window.chat.send_button.click)

MainWindow.show = ask
shuwen([], standalone_mode=False)
heavy = "torch llama_cpp lancedb sentence_transformers transformers pyarrow jieba".split()
print([name for name in heavy if name in sys.modules])
"""
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, cwd=Path(__file__).parents[2]
    )
    assert done.stdout.strip() == b"[]", done.stderr
    assert stocked.turns(1)[0].citations
