from tests.app.library.test_repairs import serial
from tests.fakes import add_text


def test_the_reader_takes_an_example_of_a_chapter_and_offers_encodings(start, library, tmp_path):
    book = add_text(library, tmp_path / "航海.txt", serial(4))
    user = start()
    page = user.go_to("library")
    user.click_row(page.view, 0)
    page.commands.read.trigger()
    text = user.window.reader.text
    user.wait(lambda: text.reading.book and text.reading.book.id == book.id)
    user.select("附记2")
    user.menu("Chapters look like this…")
    assert user.prompt().preview.toPlainText().split("\n")[-1] == "◆ 附记4"
    user.confirm()
    user.wait(lambda: text.reading.contents.sections[0].title == "◆ 附记1")
    user.menu("Encoding…")
    assert user.prompt().preview.toPlainText().startswith("★ 第1夜")
    user.prompt().reject()


def test_a_newer_copy_is_offered_as_an_update(start, library, tmp_path):
    add_text(library, tmp_path / "航海.txt", serial(4))
    add_text(library, tmp_path / "航海 (1).txt", serial(6))
    user = start()
    strip = user.window.update_strip
    user.see(strip.isVisible)
    user.click(strip.update_button)
    user.wait(lambda: [(b.id, b.file) for b in library.books()] == [(1, "航海 (1).txt")])
    user.wait(lambda: "水手6号" in library.text(library.find(1)) and not strip.isVisible())
