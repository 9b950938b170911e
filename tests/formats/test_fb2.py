import pytest

from desktop.formats import SUFFIXES
from tests.formats.builders.epub import zipped
from tests.formats.samples import outline, paragraphs, read_bytes

BOOK = """<?xml version="1.0" encoding="windows-1251"?>
<FictionBook xmlns:l="http://www.w3.org/1999/xlink"><description><title-info>
<author><first-name>Анна</first-name><last-name>Ли</last-name></author>
<book-title>Паром</book-title><coverpage><image l:href="#c"/></coverpage><lang>ru</lang>
</title-info><document-info><author><nickname>scanner</nickname></author></document-info>
</description><body><section><title><p>Часть</p><p>первая</p></title>
<section><title><p>Утро</p></title><p>Он ушёл<a l:href="#n" type="note">[1]</a> в море.</p>
<poem><title><p>Песня</p></title><stanza><v>раз</v><v>два</v></stanza></poem></section></section>
</body><body name="notes"><section id="n"><title><p>1</p></title><p>Рано.</p></section></body>
<binary id="c">Y292
ZXI</binary></FictionBook>""".encode("cp1251")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.fb2", BOOK), ("a.fb2.zip", zipped({"b.FB2": BOOK}))],
    ids=["bare", "zip"],
)
def test_a_book_with_verse_notes_and_a_cover(tmp_path, name, content):
    book = read_bytes(tmp_path, name, content)
    assert name.endswith(tuple(SUFFIXES)) and not book.warnings
    assert paragraphs(book)[2:] == ["Он ушёл в море.", "Песня", "раз\nдва", "1", "Рано."]
    assert outline(book) == [(1, "Часть первая"), (2, "Утро")]
    assert (book.title, book.author, book.language, book.cover) == (
        "Паром",
        "Анна Ли",
        "ru",
        b"cover",
    )


def test_a_cut_is_reported(tmp_path):
    book = read_bytes(tmp_path, "a.fb2", BOOK[: BOOK.index(b"<poem>")])
    assert book.text.endswith("в море.") and "cut short" in book.warnings[0]
