"""Keyword search finds what was typed."""

import pytest

from desktop.app.reading.matched_words import highlighted
from desktop.index.book.finding import places_in
from desktop.index.search.searcher import Searcher
from tests.fakes import add_text, found_files

TEXTS = {
    "c.txt": "The clock is written in C, for its small chip.",
    "plus.txt": "The server is C++17. C++ is fast, and C++ is what we know.",
    "sharp.txt": "The till is C#. C# prints bills, and C# is what we hired for.",
    "rule.txt": "Rule 3.2.1 is on oil, of which the store holds a good many barrels in winter.",
    "longer.txt": "See 3.2.1.4 and 1.3.2.1.",
    "turned.txt": "Rules 1.2.3 and 2.3.1: 3, 2, 1.",
    "bin.txt": "Bin 7-12-A holds screws of every length, and a few that nobody has measured.",
    "other.txt": "Bins 12-7-A and 7-12-B, a 7 and a 12.",
    "arabic.txt": "ذَهَبَ الصَّيَّادُ إِلَى البَحْرِ",
    "hebrew.txt": "בְּרֵאשִׁית בָּרָא אֱלֹהִים",
    "note.html": "<p>It was lined in 1871<sup>3</sup> with gravel<sup>4</sup>, 9 km<sup>2</sup>.",
}


@pytest.fixture
def shelf(library, tmp_path):
    for name, text in TEXTS.items():
        add_text(library, tmp_path / name, text)
    return library


def test_the_passage_with_exactly_that_comes_first(shelf):
    firsts = {
        "C": "c.txt",
        "c++": "plus.txt",
        "Ｃ＃": "sharp.txt",
        "3.2.1": "rule.txt",
        "7-12-a": "bin.txt",
        "7–12–A": "bin.txt",
        "الصياد": "arabic.txt",
        "الصَّيَّادُ": "arabic.txt",
        "בראשית": "hebrew.txt",
        "1871": "note.html",
        "gravel": "note.html",
        "km2": "note.html",
    }
    assert {query: found_files(shelf, query)[0] for query in firsts} == firsts
    assert found_files(shelf, "C") == ["c.txt"]


def test_the_terms_of_version_1_are_still_found(library, tmp_path):
    add_text(library, tmp_path / "old.txt", "C++ 3.2.1 בָּרָא")
    library.db.change("UPDATE terms SET body = 'c 3 2 1 ב ר א'")
    for query in ("C++", "3.2.1", "בָּרָא"):
        assert found_files(library, query) == ["old.txt"]


def test_such_words_are_highlighted_and_found_whole(shelf):
    for query, word in (("C#", "C#"), ("الصياد", "الصَّيَّادُ")):
        passage = Searcher(shelf.db).search(query, "keyword", 1).hits[0].passage
        (found,) = highlighted(query, [passage])
        assert {passage.text[slice(*span)] for span in found.marks} == {word}
    text = TEXTS["arabic.txt"]
    assert [text[slice(*span)] for span in places_in(text, "الصياد")] == ["الصَّيَّادُ"]
