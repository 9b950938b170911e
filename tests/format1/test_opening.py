"""A library of format 1. Every later version has to pass this with the same home.zip."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from desktop.app.evaluation.question_sets import OwnQuestions
from desktop.app.library.intake import digest
from desktop.app.library.library import Library
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.reading.reader import Reader
from desktop.app.system.settings import Settings
from desktop.cli.main import shuwen
from desktop.errors import ShuwenError
from desktop.index.records import ReadSoFar
from desktop.index.search.searcher import Searcher
from desktop.index.store.database import Database
from desktop.phrases import Phrase, translated
from tests.fakes import HashEmbedder, found_files, read_queued


@pytest.fixture
def old(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("home.zip"), tmp_path)
    monkeypatch.setenv("SHUWEN_HOME", str(tmp_path))
    monkeypatch.delenv("SHUWEN_LIBRARY")
    with Library() as library:
        library.db.check()
        yield library


def test_its_books_and_their_files(old):
    assert [(book.title, book.author, book.status) for book in old.books()] == [
        ("The Lighthouse Keeper", "Agnes Quill", "ready"),
        ("Notes from an Orchard", "Silas Wren", "ready"),
        ("灯塔记", "", "ready"),
        ("harvest", "", "ready"),
        ("ferry", "", "ready"),
        ("queued", "", "queued"),
    ]
    for book in old.books():
        origin = old.catalog.origin(book.id)
        assert digest(old.folder / origin.stored) == origin.sha256
    keeper, ferry = Reader(old).open(old.find(1)).reading, Reader(old).open(old.find(5)).reading
    assert (keeper.book.tags, keeper.span[0]) == (("sea", "灯塔"), 40)
    assert old.places.read_so_far() == {1: ReadSoFar(40 / len(keeper.text), None)}
    assert "The Storm" in [section.title for section in keeper.contents.sections]
    assert ferry.page_at(ferry.text.index("Osric")) == 2
    assert [(c.name, c.books) for c in old.collections.all()] == [("Lighthouses", {1, 3})]


def test_its_table(old):
    (table,) = old.tables(old.find("harvest.csv"))
    assert [column.name for column in table.columns] == ["Fruit", "Kilos", "Picked"]
    assert [list(row) for row in table.rows] == [
        ["Pear", 120, "2024-09-01"],
        ["Plum", 45.5, "2024-08-15"],
    ]


def test_it_is_searched_without_being_indexed_again(old):
    assert found_files(old, "masons") == ["keeper.md"]
    assert found_files(old, "石匠") == ["灯塔.md"]
    assert Vectorizer(old).reconcile(repair=False) == []
    (hit,) = Searcher(old.db, HashEmbedder()).search("oldest hive bees", "vector", top=1).hits
    assert hit.passage.section == "Bees"


def test_its_removed_book_comes_back_and_its_job_is_done(old):
    assert found_files(old, "heron otter") == []
    old.catalog.restore(old.catalog.removed()[0])
    read_queued(old)
    assert sorted(found_files(old, "heron otter")) == ["queued.txt", "removed.txt"]


def test_its_conversation_with_citations_and_traces(old):
    (conversation,) = old.conversations.latest_first("陆青山")
    assert old.conversations.latest_first("陸青山") == [conversation] and conversation.turn == 1
    assert old.collections.resolve(conversation.scope) == (1, 3)
    english, chinese = old.conversations.answers(conversation.id)
    assert (english.status, english.unsupported) == ("partial", ("He was rich.",))
    assert english.citations[1].quote == "language | count\nen | 2"
    assert english.rounds[0].execution[0].stages[1].candidates[0].dropped == "below the top 5"
    assert chinese.answer == "是陆青山建造的[S1]。"
    assert chinese.rounds[0].calls[0].arguments == {"query": "灯塔 建造"}
    assert chinese.evidence[0].text in chinese.rounds[0].result
    for citation in (english.citations[0], *chinese.citations):
        book = old.find(citation.file)
        assert book.revision == citation.revision
        assert old.text(book)[citation.start : citation.end] == citation.quote
    old.conversations.save(conversation.id, chinese)
    assert old.conversations.answers(conversation.id) == [english, chinese, chinese]


def test_its_settings_and_questions(old):
    settings = Settings.load()
    assert (settings.budget, settings.instructions, settings.context) == (4, "请简短。", 4096)
    assert (settings.theme, settings.language) == ("dark", "zh")
    assert [question.answers for question in OwnQuestions(old).all()] == [("Edmund Harrow",)]


def test_its_books_are_offered_a_better_reading_and_lose_nothing_by_it(old):
    def run(*arguments):
        return CliRunner().invoke(shuwen, ["--library", str(old.folder), *arguments]).output

    texts = [old.text(book) for book in old.books()[:5]]
    assert "read 5 of the books" in run("index", "--keyword-only")
    assert "index --reread" in run("doctor")
    assert run("index", "--keyword-only", "--reread").count("Read again:") == 5
    assert "--reread" not in run("index", "--keyword-only")
    assert [old.text(book) for book in old.books()[:5]] == texts
    assert (old.catalog.position(1), old.find(1).tags) == (40, ("sea", "灯塔"))


def test_it_is_backed_up_before_it_is_migrated(old):
    with closing(sqlite3.connect(old.folder / "backups" / "before-format-2.sqlite")) as kept:
        assert kept.execute("PRAGMA user_version").fetchone() == (1,)
        assert kept.execute("SELECT count(*) FROM books").fetchone() == (7,)


def test_what_it_stored_in_english_shows_in_chinese(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("home.zip"), tmp_path)
    with closing(sqlite3.connect(tmp_path / "library" / "library.sqlite")) as db, db:
        db.execute("UPDATE books SET error = 'The file is empty.' WHERE id = 1")
        db.execute("""UPDATE books SET error = 'It was "odd".' WHERE id = 2""")
    with Library(tmp_path / "library") as library:
        errors = [translated(book.error, "zh") for book in library.books()[:2]]
        (conversation,) = library.conversations.latest_first()
        outcome = library.conversations.answers(conversation.id)[0].rounds[0].outcome
    assert errors == [translated(Phrase("file_empty"), "zh"), 'It was "odd".']
    assert (outcome.code, outcome) == ("went_on", "went on: 1 new, 5 calls left")


def test_on_a_disk_that_cannot_be_written_it_is_read_and_left_as_it_is(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("home.zip"), tmp_path)
    file, probe = tmp_path / "library" / "library.sqlite", Database._probe
    before = file.read_bytes()

    def read_only(db):
        return setattr(db, "_unwritable", "read_only") if db.folder == file.parent else probe(db)

    monkeypatch.setattr(Database, "_probe", read_only)
    with Library(file.parent) as library:
        assert found_files(library, "masons") == ["keeper.md"]
        with pytest.raises(ShuwenError, match="read-only"):
            library.remove(1)
    assert file.read_bytes() == before
