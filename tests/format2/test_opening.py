"""A library of format 2. Every later version has to pass this with the same home.zip."""

import shutil
from pathlib import Path

import pytest

from desktop.app import Shuwen
from desktop.app.library.backup import restore_backup
from desktop.app.system.settings import Settings
from desktop.index.people.store import PeopleStore
from tests.agent.test_study import chapter
from tests.fakes import BOOKS, add_text

TIDES = "---\ntitle: Tides\n---\n\n" + "\n\n".join(chapter(n, 4) for n in ("Ada", "Bram", "Cleo"))


@pytest.fixture
def old(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("home.zip"), tmp_path)
    monkeypatch.setenv("SHUWEN_HOME", str(tmp_path))
    monkeypatch.delenv("SHUWEN_LIBRARY")
    with Shuwen() as shuwen:
        shuwen.library.db.check()
        yield shuwen


def assert_tides_is_whole(shuwen):
    library, text = shuwen.library, shuwen.text("tides.md")
    (note,) = shuwen.notes.list("tides.md")
    assert (text[note.start : note.end], note.text) == ("Bram rowed out on day 2.", "His third day")
    place = text.index("Bram rowed out on day 1")
    assert (library.catalog.position(1), library.read_up_to(1)) == (place, place + 300)
    (bookmark,) = library.places.bookmarks(1)
    assert text[bookmark.start :].startswith("Ada rowed out on day 3")
    assert [choice.name for choice in PeopleStore(library.db).choices(1)] == ["Cleo"]
    summary = shuwen.studies.stored(shuwen.studies.subject("tides.md"))
    assert [each.coverage for each in summary.sections if each.summary] == [1, 1, 1]
    assert all(text[c.start : c.end] == c.quote for c in summary.sections[1].citations)
    assert "Bram rowed out on day 0" in summary.sections[1].summary


def test_its_notes_study_limit_and_settings(old):
    assert [book.file for book in old.books()] == ["tides.md", "keeper.md", "灯塔.md"]
    assert_tides_is_whole(old)
    assert old.summary("tides.md").coverage == 1
    assert (Settings.load().budget, Settings.load().study_when_idle) == (4, True)


def test_they_follow_a_change_of_the_text(old, tmp_path):
    old.library.catalog.move(1, tmp_path / "tides.md")
    add_text(old.library, tmp_path / "tides.md", TIDES.replace("## Ada", "A motto.\n\n## Ada"))
    assert_tides_is_whole(old)


def test_its_conversation_its_saved_answer_and_its_lost_note(old, tmp_path):
    (turn,) = old.library.conversations.answers(1)
    saved, lost = old.notes.list("keeper.md")
    assert saved.citations == turn.citations and turn.confidence is None
    assert (lost.lost, lost.quote) == (True, "Nobody drowned that night.")
    old.library.catalog.move(2, tmp_path / "keeper.md")
    add_text(old.library, tmp_path / "keeper.md", BOOKS["keeper.md"])
    assert not any(note.lost for note in old.notes.list("keeper.md"))


def test_the_note_of_a_purged_book_returns_with_it(old, tmp_path):
    (note,) = old.notes.of_removed_books()
    assert (note.book, note.file, note.text) == ("Orchard Notes", "orchard.md", "Purged since")
    book = add_text(old.library, tmp_path / "renamed.md", BOOKS["orchard.md"])
    (back,) = old.notes.list(book.id)
    assert old.text(book.id)[back.start : back.end] == "Thirty thousand bees"


def test_a_study_that_was_left_empty_is_made_anew(old):
    assert old.studies.state(old.studies.subject("灯塔.md")).share == 0


def test_the_copy_from_before_the_migration_can_be_restored(old):
    folder = old.library.folder
    old.notes.remove(1)
    old.close()
    restore_backup(folder, folder / "backups" / "before-format-3.sqlite")
    with Shuwen(folder) as restored:
        assert_tides_is_whole(restored)
        assert (folder / restored.library.catalog.origin(1).stored).is_file()
