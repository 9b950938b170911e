import json
from dataclasses import replace

import pytest

from desktop.app import Shuwen, ShuwenError
from desktop.app.library.backup import restore_backup
from tests.cli.test_cli import run
from tests.fakes import add_text
from tests.ui.fakes import full_answer

TEXT = (
    "# Economy\n\nThrift is a great revenue. He said so twice.\n\n"
    "# Sounds\n\nThe whistle of the train is heard. He said so twice. Then he slept.\n"
)


@pytest.fixture
def shuwen(tmp_path):
    with Shuwen() as opened:
        add_text(opened.library, tmp_path / "pond.md", TEXT)
        yield opened


def mark(shuwen, words, book="pond", **more):
    start = shuwen.text(book).rindex(words)
    return shuwen.notes.add(book, start, start + len(words), **more)


def test_notes_are_listed_in_the_order_of_the_book(shuwen):
    mark(shuwen, "The whistle", colour="Blue")
    mark(shuwen, "Thrift", text="节俭")
    assert [(n.section, n.quote, n.text, n.colour) for n in shuwen.notes.list("pond")] == [
        ("Economy", "Thrift", "节俭", "yellow"),
        ("Sounds", "The whistle", "", "blue"),
    ]


def test_a_note_is_changed_removed_and_restored(shuwen):
    note = mark(shuwen, "Thrift", text="first")
    assert shuwen.notes.change(note.id, colour="green").text == "first"
    changed = shuwen.notes.change(note.id, text="second")
    assert (changed.text, changed.colour) == ("second", "green")
    shuwen.notes.remove(note.id)
    assert shuwen.notes.list() == []
    assert shuwen.notes.restore(note.id) == changed


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda notes: notes.add("pond", -1, 4), "is outside"),
        (lambda notes: notes.add("pond", 4, 4000), "is outside"),
        (lambda notes: notes.add("pond", 4, 10**30), "is outside"),
        (lambda notes: notes.add("pond", 4, 4), "is empty"),
        (lambda notes: notes.add("pond", 0, 4, colour="plaid"), "Choose from yellow"),
        (lambda notes: notes.add("pond", 0, 4, "a" * 100_001), "100,000 characters"),
        (lambda notes: notes.remove(7), "no note 7"),
        (lambda notes: notes.restore(10**30), "no note 1000"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(shuwen, call, said):
    with pytest.raises(ShuwenError, match=said):
        call(shuwen.notes)
    assert shuwen.notes.list() == []


def test_a_search_matches_every_word_in_either_script(shuwen):
    note = mark(shuwen, "Thrift", text="節儉是美德")
    mark(shuwen, "The whistle", text="节日")
    assert shuwen.notes.list(containing="THRIFT 节俭") == [note]


def test_notes_follow_a_changed_file_and_a_lost_one_is_kept_until_its_words_return(
    shuwen, tmp_path
):
    mark(shuwen, "He said so twice.")
    mark(shuwen, "Thrift is a great revenue.", text="mine")
    changed = TEXT.replace("Thrift is a great revenue.", "Spend.").replace("Sounds", "Noises")
    add_text(shuwen.library, tmp_path / "pond.md", "# Preface\n\nHe said so twice.\n\n" + changed)
    lost, moved = shuwen.notes.list()
    assert (lost.lost, lost.is_highlight, lost.text) == (True, False, "mine")
    assert (lost.quote, lost.section) == ("Thrift is a great revenue.", "Economy")
    assert (moved.start, moved.section) == (shuwen.text("pond").rindex("He said so"), "Noises")

    add_text(shuwen.library, tmp_path / "pond.md", TEXT + "\nThe end.")
    text = shuwen.text("pond")
    assert [text[note.start : note.end] for note in shuwen.notes.list()] == [
        lost.quote,
        moved.quote,
    ]


def test_notes_outlive_a_purge_and_return_to_their_book(shuwen, tmp_path):
    note = mark(shuwen, "Thrift", text="mine")
    shuwen.notes.remove(mark(shuwen, "train", text="deleted words").id)
    shuwen.remove("pond")
    assert shuwen.notes.list("pond.md") == [replace(note, book_id=None)]
    assert f"Notes kept for {note.book}: 1" in run("purge").stdout
    assert shuwen.notes.of_removed_books() == [replace(note, book_id=None)]
    assert b"deleted words" not in (shuwen.library.folder / "library.sqlite").read_bytes()

    add_text(shuwen.library, tmp_path / "other" / "pond.md", "Another book on Thrift, by name.")
    assert len(shuwen.notes.of_removed_books()) == 1
    book = add_text(shuwen.library, tmp_path / "renamed.md", TEXT)
    (back,) = shuwen.notes.list(book.id)
    assert (back.id, back.start, back.end, back.file) == (note.id, note.start, note.end, book.file)


def test_a_purge_erases_notes_only_when_told_to(shuwen, tmp_path):
    add_text(shuwen.library, tmp_path / "stays.md", "This book stays.")
    mark(shuwen, "Thrift")
    stays = mark(shuwen, "book", "stays.md")
    shuwen.remove("pond")
    shuwen.purge()
    assert len(shuwen.notes.list()) == 2
    assert "Notes erased" in run("purge", "--erase-notes").stdout
    assert shuwen.notes.list() == [stays]


def test_a_backup_holds_the_notes(shuwen, tmp_path):
    note = mark(shuwen, "Thrift", text="mine")
    restore_backup(tmp_path / "new", shuwen.backup(tmp_path / "all.zip"))
    with Shuwen(tmp_path / "new") as restored:
        assert restored.notes.list() == [note]


def test_an_answer_is_saved_with_its_citations_and_marks(stocked):
    answer = full_answer(stocked)
    with Shuwen() as shuwen:
        note = shuwen.notes.save(answer)
        assert (note.file, note.section, note.is_highlight) == ("keeper.md", "The Light", False)
        assert note.answer == replace(answer, evidence=(), rounds=())
        uncited = replace(answer, citations=())
        assert shuwen.notes.save(uncited).book_id is None
        assert shuwen.notes.save(uncited, "orchard.md").file == "orchard.md"
        shuwen.purge(erase_notes=True)
        assert len(shuwen.notes.list()) == 3
        with pytest.raises(ShuwenError, match="no text to save"):
            shuwen.notes.save(replace(answer, answer=""))


def test_the_commands(shuwen, tmp_path):
    start = shuwen.text("pond").index("Thrift")
    given = ("pond.md", start, start + 6, "--text", "-节俭", "--colour", "green")
    id_ = json.loads(run("notes", "add", *given, "--json").stdout)["id"]
    wanted = {"id": id_, "book": shuwen.books()[0].title, "file": "pond.md", "section": "Economy"}
    wanted |= {"start": start, "end": start + 6, "quote": "Thrift", "text": "-节俭"}
    (listed,) = json.loads(run("notes", "list", "pond", "--json").stdout)
    assert listed.items() >= (wanted | {"colour": "green"}).items()
    run("notes", "change", id_, "--text", "second\x1b[2J")
    assert "second\ufffd" in run("notes", "list").stdout
    run("notes", "export", "--to", tmp_path / "notes.md")
    assert "> Thrift" in (tmp_path / "notes.md").read_text("utf-8")
    run("notes", "remove", id_)
    assert json.loads(run("notes", "list", "--json").stdout) == []
    run("notes", "restore", id_)
    assert "is outside" in run("notes", "add", "pond", -5, 3, status=1).stderr
    assert "no book" in run("notes", "list", "absent", status=1).stderr
