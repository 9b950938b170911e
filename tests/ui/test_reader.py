import shutil
from itertools import pairwise

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QTextCursor

from desktop.app.library.importer import CHECKPOINTS_FOLDER
from desktop.app.library.intake import FILES_FOLDER
from desktop.app.reading.opening import find_in_text
from desktop.formats.ocr.checkpoint import Checkpoint
from desktop.formats.ocr.engine import Box
from desktop.index.collections import Scope
from tests.fakes import add_text, read_queued
from tests.formats.pdf_builder import PICTURE, column, pdf
from tests.ui.fakes import BUILT, answer_citing, citation_of

LINES = [
    "The keeper climbed the tower at dusk, as he had done for years.",
    "He trimmed the wick and wound the clock. A ship stood in to-",
    "wards the reef with no lights. He rang the bell until morning,",
    "when the fog lifted and the ship was nowhere to be seen at all.",
]


@pytest.fixture
def long_book(library, tmp_path):
    chapters = (
        f"## Chapter {n}\n\n" + "".join(f"Line {n}.{k} of 𠮷野家 goes on.\n\n" for k in range(60))
        for n in range(30)
    )
    return add_text(library, tmp_path / "long.md", "".join(chapters))


def open_first_book(user):
    page = user.go_to("library")
    user.click_row(page.view, 0)
    user.press("Return")
    user.wait(user.window.reader.isVisible)
    return user.window.reader


def test_the_highlight_lands_after_rare_characters(start, library, long_book):
    quote = "Line 22.40 of 𠮷野家 goes on."
    library.save_turn(None, answer_citing(citation_of(library, "long.md", quote)))
    user = start()
    assert user.read(user.last_turn().sources[0]) == quote
    reader = user.window.reader
    assert reader.place.line == "Chapter 22"
    assert len(reader.text.toPlainText()) < len(library.text(long_book)) / 2
    user.window.resize(1100, 600)
    user.click(reader.larger_button)
    assert user.highlighted() == quote


def test_contents_find_size_and_the_last_position(start, library, long_book):
    user = start()
    reader = open_first_book(user)
    user.click(reader.contents_button)
    user.click_row(reader.contents, 9)
    assert reader.place.line == "Chapter 9"

    user.press("Ctrl+F")
    user.type(reader.find_bar.field, "line 12.5")
    user.wait(lambda: reader.find_bar.count.text() == "1 of 11")
    user.press("Shift+Return")
    assert reader.find_bar.count.text() == "11 of 11"
    assert user.highlighted(-1) == "Line 12.5"
    user.type(reader.find_bar.field, "(absent")
    user.wait(lambda: reader.find_bar.count.text() == "No match")
    user.press("Esc")
    assert not reader.find_bar.isVisible()

    size = reader.text.font().pointSize()
    user.press("Ctrl+=")
    assert reader.text.font().pointSize() == size + 1
    left_at = reader.text.place
    reader = open_first_book(start())
    assert (reader.text.place, reader.text.font().pointSize()) == (left_at, size + 1)


def test_paging_passes_through_the_whole_book_both_ways(qapp, start, library, long_book):
    user = start()
    text = open_first_book(user).text
    for key, end in (("PgDown", "Line 29.59"), ("PgUp", "Chapter 0")):
        places = [-1, text.place]
        while places[-1] != places[-2]:
            user.press(key)
            qapp.processEvents()
            places.append(text.place)
        steps = [abs(after - before) for before, after in pairwise(places[1:])]
        assert max(steps) < 1000
        assert end in text.toPlainText()


def test_selected_words_begin_a_question_about_their_book(start, stocked):
    user = start()
    reader = open_first_book(user)
    assert reader.text.find("一百一十二级台阶")
    user.click(reader.ask_button)
    chat = user.window.chat
    assert chat.isVisible()
    assert chat.composer.toPlainText() == "“一百一十二级台阶”\n"
    assert chat.scope.scope == Scope(books=(3,))
    reader.text.moveCursor(QTextCursor.MoveOperation.Start)
    assert not reader.ask_button.isVisible()


def test_a_citation_of_a_removed_book_shows_its_quote(start, stocked):
    stocked.save_turn(None, answer_citing(citation_of(stocked, "keeper.md", BUILT)))
    stocked.remove(1)
    user = start()
    user.read(user.last_turn().sources[0])
    assert user.window.reader.text.toPlainText() == BUILT
    assert "no longer has" in user.window.reader.note.text()


@pytest.mark.parametrize("scanned", [False, True])
def test_a_citation_is_marked_on_the_printed_page(start, library, tmp_path, scanned):
    """Line n lies 100 + 12n points down, and a letter is 6 wide. OCR has left the same places."""
    file = tmp_path / "log.pdf"
    file.write_bytes(
        pdf(["".join(column(LINES[:1])), PICTURE if scanned else "".join(column(LINES))])
    )
    list(library.add([file]))
    boxes = [
        Box(line, 0.99, (72 + 3 * len(line), 97 + 12 * n), 6 * len(line), 12, 0)
        for n, line in enumerate(LINES)
    ]
    kept = library.folder / CHECKPOINTS_FOLDER / library.catalog.origin(1).sha256[:16]
    Checkpoint(kept, file).save(2, boxes)
    read_queued(library)
    text = library.text(library.find("1"))
    quote = text[text.index("A ship") : text.index(" He rang")]
    library.save_turn(None, answer_citing(citation_of(library, "1", quote)))

    user = start()
    reader = user.window.reader
    assert user.last_turn().sources[0].detail == "p. 2"
    user.read(user.last_turn().sources[0])
    user.click(reader.form.buttons["page"])
    sheet = reader.pages.sheet
    user.wait(lambda: sheet.marks)

    def is_marked(line, words):
        place = QPointF(72 + 6 * LINES[line].index(words) + 9, 97 + 12 * line) * sheet.width() / 612
        return any(mark.boundingRect().contains(place) for mark in sheet.marks)

    assert [is_marked(1, "ship"), is_marked(2, "reef")] == [True, True]
    assert not any([is_marked(0, "tower"), is_marked(1, "wick"), is_marked(2, "bell")])
    user.click(reader.back_button)
    user.wait(lambda: sheet.picture.number == 1)
    assert (sheet.marks, reader.share.text()) == ([], "1 / 2")

    if not scanned:
        reader.dismiss()
        user.wait(lambda: not shutil.rmtree(library.folder / FILES_FOLDER))
        user.read(user.last_turn().sources[0])
        user.wait(lambda: "does not exist" in reader.pages.note.text())


def test_find_crosses_scripts_and_the_stretches_it_searches_in():
    text = "x" * 99_999 + "關羽 " + "y" * 99_997 + "It’s"
    assert [text[a:b] for a, b in find_in_text(text, "关羽")] == ["關羽"]
    assert [text[a:b] for a, b in find_in_text(text, "IT'S")] == ["It’s"]
