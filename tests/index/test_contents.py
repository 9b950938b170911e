"""Every part of Shuwen sees the same tree of sections."""

from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop.app import Shuwen
from tests.fakes import add_text

PROSE = "The ferry crossed the grey river again, and nobody on board said a word. "
TITLES = ["Preface", "Chapter 1", "Chapter 2", "Chapter 3", "I.", "II.", "The Ferry", "Part One"]


def book_of(headings, sentences=6):
    return "".join(
        f"{'#' * level} {title}\n\nmark{number}x. {PROSE * sentences}\n\n"
        for number, (level, title) in enumerate(headings, 1)
    )


@pytest.fixture
def shuwen(library):
    with Shuwen(library.folder) as opened:
        yield opened


@settings(
    max_examples=15,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.tuples(st.integers(1, 3), st.sampled_from(TITLES)), min_size=2, max_size=7))
def test_every_surface_gives_the_same_section_for_the_same_number(tmp_path, headings):
    with Shuwen(mkdtemp(dir=tmp_path)) as shuwen:
        book = add_text(shuwen.library, tmp_path / "book.md", book_of(headings))
        sections = shuwen.sections(1)
        assert [section.title for section in sections] == [title for _, title in headings]
        assert shuwen.reader.open(book).reading.contents.sections == sections
        for section in sections:
            number, word = section.number, f"mark{section.number}x"
            for tool, key in (("read_section", "section"), ("outline", "chapter")):
                passages = shuwen.tools.call(tool, {"book": 1, key: number}, None).passages
                assert section.start <= passages[0].start < passages[-1].end <= section.end
            summary = shuwen.studies.stored(shuwen.studies.subject(1, number))
            assert (summary.title, summary.start) == (section.title, section.start)
            (hit,) = shuwen.search(word, mode="keyword", books=1, section=number, top=1)
            (match,) = shuwen.find(word).matches
            note = shuwen.notes.add(1, match.start, match.end)
            assert word in hit.text
            assert hit.section == match.section == note.section == section.path
            assert shuwen.sections(1, up_to=match.end)[-1].path == section.path
        for chapter in shuwen.tools.call("outline", {"book": 1}, None).chapters:
            assert chapter.path == sections[chapter.number - 1].path


def test_a_label_is_the_path_and_text_names_a_chapter_as_the_book_does(shuwen, tmp_path):
    headings = [(1, "Contents"), (1, "Preface"), (1, "Book One"), (2, "Chapter 1")]
    headings += [(2, "Chapter 2"), (1, "Book Two"), (2, "Chapter 1"), (1, "Index")]
    add_text(shuwen.library, tmp_path / "book.md", book_of(headings))
    sections = shuwen.sections(1)
    assert [section.kind for section in sections] == ["front", *["body"] * 6, "back"]
    assert sections[6].path == "Book Two · Chapter 1"
    for name, word in [("2", "mark5x"), (2, "mark2x"), ("Book Two · Chapter 1", "mark7x")]:
        assert word in shuwen.tools.call("read_section", {"section": name}, None).passages[0].text


def test_a_book_without_headings_is_read_by_its_parts(shuwen, tmp_path):
    add_text(shuwen.library, tmp_path / "book.txt", f"{PROSE * 6}\n\n" * 100)
    second = shuwen.sections(1)[1]
    first = shuwen.tools.call("read_section", {"section": "Part 2"}, None).passages[0]
    assert (first.start, first.section) == (second.start, "Part 2")
