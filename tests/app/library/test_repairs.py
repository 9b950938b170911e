"""Other chapters, another encoding or a newer file for a book, with its notes kept."""

import json

import pytest

from desktop.app import Shuwen, ShuwenError
from tests.cli.test_cli import run
from tests.formats.builders.pdf import pdf, prose
from tests.formats.samples import ENGLISH, SIMPLIFIED


def serial(count):
    return "".join(
        f"★ 第{n}夜\n　　水手{n}号说：{SIMPLIFIED * 2}\n◆ 附记{n}\n　　{SIMPLIFIED}\n"
        for n in range(1, count + 1)
    )


@pytest.fixture
def shuwen():
    with Shuwen() as opened:
        yield opened


def added(shuwen, path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return shuwen.add(path, keyword_only=True)[0].book_id


def mark(shuwen, words):
    (match,) = shuwen.find(words, books=1).matches
    return shuwen.notes.add(1, match.start, match.end)


def test_chosen_chapters_last_through_a_new_reading_and_notes_follow(shuwen, tmp_path):
    added(shuwen, tmp_path / "a.txt", serial(4))
    mark(shuwen, "水手3号")
    series = json.loads(run("chapters", 1, "--json").stdout)
    assert {(each["value"], each["count"]) for each in series} >= {("★ 第1夜", 4), ("◆ 附记1", 4)}
    run("chapters", 1, "--like", "◆ 附记2")
    assert shuwen.notes.list()[0].section == "◆ 附记2"
    added(shuwen, tmp_path / "a.txt", serial(5))
    assert [section.title for section in shuwen.sections(1)] == [f"◆ 附记{n}" for n in range(1, 6)]
    run("add", "--keyword-only", "--chapters-like", "★ 第1夜", tmp_path / "a.txt")
    assert [(note.quote, note.section) for note in shuwen.notes.list()] == [("水手3号", "★ 第3夜")]
    with pytest.raises(ShuwenError, match="no series of lines"):
        shuwen.repairs.set_chapters(1, "Canto 9")


def test_the_other_encodings_are_previewed(shuwen, tmp_path):
    (path := tmp_path / "a.txt").write_bytes(SIMPLIFIED.encode("gbk"))
    shuwen.add(path, keyword_only=True, encoding="cp1251")
    offered = {each.value: each.preview for each in shuwen.repairs.encodings(1)}
    assert SIMPLIFIED.startswith(offered["gb18030"][0]) and "utf-8" not in offered
    shuwen.repairs.set_encoding(1, "gb18030")
    shuwen.indexing.read()
    assert shuwen.text(1) == SIMPLIFIED


def test_a_newer_copy_is_offered_and_takes_the_notes(shuwen, tmp_path):
    added(shuwen, tmp_path / "航海.txt", serial(4))
    mark(shuwen, "水手3号")
    added(shuwen, tmp_path / "航海 (2).txt", ENGLISH)
    (newer := tmp_path / "航海 (1).txt").write_text(f"序\n{SIMPLIFIED}\n{serial(6)}", "utf-8")
    assert "--update" in run("add", "--keyword-only", newer).stderr
    assert [book.newer_copy_of for book in shuwen.books()] == [None, None, 1]
    run("add", "--keyword-only", "--update", newer)
    shuwen.purge()
    assert [(book.id, book.file) for book in shuwen.books()] == [
        (1, newer.name),
        (2, "航海 (2).txt"),
    ]
    assert shuwen.books()[0].title == "航海"
    (note,) = shuwen.notes.list()
    assert shuwen.text(1)[note.start : note.end] == "水手3号" and "水手6号" in shuwen.text(1)
    assert shuwen.repairs.encodings(1)  # The purge has left its file.


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("half-way", "half‑way"), ("no--never", "no—never"), ("no—never", "no--never"),
        ("well... yes", "well… yes"), ("well… yes", "well. . . yes"), ("好...走", "好……走"),
        ("安娜·李", "安娜•李"), ("安娜•李", "安娜・李"),
    ],
)  # fmt: skip
def test_find_takes_the_keyboards_marks_for_the_books(shuwen, tmp_path, typed, printed):
    added(shuwen, tmp_path / "a.md", f"Then: {printed}, and so on.")
    assert [match.text for match in shuwen.find(typed).matches] == [printed]


def test_a_printed_page_number_is_the_one_that_is_cited(shuwen, tmp_path):
    labels = "/PageLabels << /Nums [0 << /S /r /St 14 >> 1 << /S /D /St 141 >>] >>"
    pages = [prose(f"The {word} rose. {ENGLISH}") for word in ("heron", "curlew")]
    added(shuwen, tmp_path / "a.pdf", pdf(pages, catalog=labels))
    notes = [mark(shuwen, "heron"), mark(shuwen, "curlew")]
    assert [(note.page, note.page_label) for note in notes] == [(1, "xiv"), (2, "141")]
    shuwen.notes.export(to=tmp_path / "notes.md")
    assert "p. xiv" in (tmp_path / "notes.md").read_text("utf-8")
