import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from desktop.agent.trace import Answer
from desktop.app.library.importer import Importer
from desktop.app.library.library import Library
from desktop.app.library.purge import purge
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.reading.reader import Reader
from desktop.app.system import locks
from desktop.app.system.settings import Settings
from desktop.errors import ShuwenError
from desktop.formats.document import Column
from desktop.index.search.searcher import Searcher
from desktop.index.search.vectors import VectorStore
from desktop.index.store import schema
from tests.fakes import (
    BOOKS,
    HashEmbedder,
    InProcessParser,
    add_text,
    answer_of,
    found_files,
    read_queued,
)

OPF = """<package xmlns="http://www.idpf.org/2007/opf"><metadata
 xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Tides: A History</dc:title>
<dc:creator>Ada Finch</dc:creator></metadata></package>"""


def embed(library, embedder=None):
    embedder = embedder or HashEmbedder()
    Vectorizer(library).run(lambda: embedder)
    return embedder


def all_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_book_goes_from_queued_to_ready(library, tmp_path):
    (tmp_path / "keeper.md").write_text(BOOKS["keeper.md"], "utf-8")
    list(library.add([tmp_path]))
    states = [library.books()[0].status]
    (tmp_path / "keeper.md").unlink()  # The library has its own copy.
    for step in (read_queued, embed):
        step(library)
        states.append(library.books()[0].status)
    assert states == ["queued", "searchable", "ready"]
    assert (library.books()[0].title, library.books()[0].author) == (
        "The Lighthouse Keeper",
        "Agnes Quill",
    )


def test_the_same_content_is_never_added_twice(stocked, tmp_path):
    shutil.copy(tmp_path / "keeper.md", tmp_path / "copy.md")
    assert [added.already_there for added in stocked.add([tmp_path])] == [True] * 4
    assert len(stocked.books()) == 3


def test_a_changed_file_replaces_its_book_and_keeps_the_other_vectors(stocked, tmp_path):
    embed(stocked)
    old = stocked.find("keeper.md")
    (tmp_path / "keeper.md").write_text(BOOKS["keeper.md"].replace("Lisbon", "Oporto"), "utf-8")
    list(stocked.add([tmp_path / "keeper.md"]))
    assert found_files(stocked, "Lisbon") == ["keeper.md"]
    read_queued(stocked)
    assert (found_files(stocked, "Lisbon"), found_files(stocked, "Oporto")) == ([], ["keeper.md"])
    assert stocked.find("keeper.md").id == old.id
    (embedded,) = embed(stocked).embedded
    assert "Oporto" in embedded
    assert Vectorizer(stocked).reconcile() == []


def test_a_replacement_that_cannot_be_read_keeps_the_old_text(stocked, tmp_path):
    assert add_text(stocked, tmp_path / "keeper.md", "").status == "failed"
    assert found_files(stocked, "Lisbon") == ["keeper.md"]


def test_a_book_is_named_by_id_file_or_title(stocked, tmp_path):
    assert {
        stocked.find(name).id for name in ("1", "KEEPER.md", "the lighthouse keeper", "Lighthouse")
    } == {1}
    add_text(stocked, tmp_path / "more" / "keeper.md", "# Area 51\n\nAnother keeper.")
    with pytest.raises(ShuwenError, match="Several books"):
        stocked.find("keeper.md")
    with pytest.raises(ShuwenError, match="no book"):
        stocked.find("51")


def test_a_wrong_encoding_can_be_overridden(library, tmp_path):
    (tmp_path / "polish.txt").write_bytes("Zażółć gęślą jaźń.".encode("cp1250"))
    for encoding in (None, "cp1250"):
        list(library.add([tmp_path / "polish.txt"], encoding))
        read_queued(library)
    assert library.text(library.find("polish.txt")).strip() == "Zażółć gęślą jaźń."


def test_a_table_is_stored_typed_and_its_rows_are_found(library, tmp_path):
    text = 'id,"x""); DROP TABLE books;--",price\n007,Quince,1.5\n008,Medlar,2\n'
    book = add_text(library, tmp_path / "fruit.csv", text)
    (table,) = library.tables(book)
    assert table.columns[1:] == (
        Column('x"); DROP TABLE books;--', "text"),
        Column("price", "real"),
    )
    assert table.rows == (("007", "Quince", 1.5), ("008", "Medlar", 2.0))
    assert found_files(library, "medlar") == ["fruit.csv"]
    library.remove(book.id)
    purge(library)
    assert b"Medlar" not in all_bytes(library.folder)


@pytest.fixture
def calibre_book(tmp_path):
    folder = tmp_path / "Calibre Library" / "Ada Finch" / "Tides (1)"
    (folder / "data").mkdir(parents=True)
    for name, content in {
        "metadata.opf": OPF,
        "cover.jpg": "a picture",
        "Tides - Ada Finch.txt": "The tide turns twice a day.",
        "Tides - Ada Finch.html": "<p>The tide turns twice a day.</p>",
        "data/notes.txt": "My own notes.",
        "../../metadata.db": "Calibre's own",
    }.items():
        (folder / name).write_text(content, "utf-8")
    return folder


def test_a_calibre_library_imports_as_its_books(library, calibre_book):
    for _ in range(2):
        assert [added.error for added in library.add([calibre_book.parents[1]])] == [None]
        read_queued(library)
        (calibre_book / "Tides - Ada Finch.md").write_text("The tide turns.", "utf-8")
    assert len(list(library.add(calibre_book.glob("*.*")))) == 1
    (book,) = library.books()
    assert (book.title, book.author) == ("Tides: A History", "Ada Finch")
    assert library.content.cover(book.id) == b"a picture"


def test_another_format_stands_in_for_one_that_cannot_be_read(library, calibre_book):
    (calibre_book / "Tides - Ada Finch.epub").write_bytes(b"PK\x03\x04 cut off")
    list(library.add([calibre_book]))
    read_queued(library)
    assert "twice a day" in library.text(library.find("Tides: A History"))


def test_a_purge_takes_a_removed_book_off_the_disk(stocked, tmp_path):
    embedder = embed(stocked)
    vector = embedder.embed_query(embedder.embedded[0]).tobytes()
    assert vector in all_bytes(stocked.folder)
    stocked.remove(stocked.find("keeper.md").id)
    assert purge(stocked) == 1
    left = all_bytes(stocked.folder)
    assert [
        trace for trace in (b"Dunmore", b"dunmor", b"Agnes", b"keeper.md", vector) if trace in left
    ] == []
    assert (tmp_path / "keeper.md").exists()
    assert (
        Searcher(stocked.db, embedder).search("pear", "vector").hits[0].passage.section == "Pears"
    )


def test_a_purge_does_not_run_beside_an_import(stocked):
    with locks.lease(stocked.folder, "read"), pytest.raises(ShuwenError, match="Another Shuwen"):
        purge(stocked)


def test_a_citation_outlives_a_change_and_a_purge(stocked, tmp_path):
    answer = answer_of(stocked, None, "Who was a mason?")
    conversation = stocked.conversations.save(None, answer)
    citation = answer.citations[0]
    add_text(stocked, tmp_path / "keeper.md", BOOKS["keeper.md"].replace("112", "a great many"))
    moved = Reader(stocked).open(citation).reading
    assert moved.book
    assert moved.text[slice(*moved.span)] == citation.quote
    stocked.remove(citation.book_id)
    purge(stocked)
    assert stocked.conversations.answers(conversation) == [answer]
    assert Reader(stocked).open(citation).reading.text == citation.quote


def test_a_copied_library_works(stocked, tmp_path):
    embedder = embed(stocked)
    stocked.conversations.save(None, Answer("Why?", "", "not_found"))
    stocked.close()
    with Library(shutil.move(stocked.folder, tmp_path / "别处 elsewhere")) as moved:
        (tmp_path / "keeper.md").unlink()
        moved.retry(1)
        read_queued(moved)
        assert embed(moved).embedded == []
        assert Searcher(moved.db, embedder).search("mason", "vector").hits[0].passage.book.id == 1
        assert [found.title for found in moved.conversations.latest_first()] == ["Why?"]


def lose_some(folder, store):
    store.drop_outdated(1, range(2, 9))


def double_some(folder, store):
    store.add(1, [1], ["x"], HashEmbedder().embed_passages(["x"]))


def add_orphans(folder, store):
    store.add(99, [999], ["x"], HashEmbedder().embed_passages(["x"]))


def delete_folder(folder, store):
    shutil.rmtree(folder / "vectors")


def damage_files(folder, store):
    for path in (folder / "vectors").rglob("data/*"):
        path.write_bytes(b"damaged")


def damage_manifests(folder, store):
    for path in (folder / "vectors").rglob("*.manifest"):
        path.write_bytes(b"damaged" * 9)


@pytest.mark.parametrize(
    "harm", [lose_some, double_some, add_orphans, delete_folder, damage_files, damage_manifests]
)
def test_drift_between_the_stores_is_found_and_repaired(stocked, harm):
    embedder = embed(stocked)
    whole = VectorStore(stocked.folder, "hash").inventory()
    harm(stocked.folder, VectorStore(stocked.folder, "hash"))
    assert Searcher(stocked.db, embedder).search("mason").hits[0].passage.book.id == 1
    assert Vectorizer(stocked).reconcile(repair=False) == Vectorizer(stocked).reconcile() != []
    embed(stocked)
    now = VectorStore(stocked.folder, "hash").inventory()
    assert {book: sorted(ids) for book, ids in now.items()} == whole


def test_keywords_work_while_vectors_are_rebuilt(stocked):
    embed(stocked)
    Vectorizer(stocked).forget()
    other = HashEmbedder("other")
    assert Searcher(stocked.db, other).search("mason").hits
    assert len(embed(stocked, other).embedded) == 8
    assert stocked.db.meta("embedder") == "other"


def test_background_work_gives_way_to_an_answer(stocked):
    embedder = HashEmbedder()
    worker = threading.Thread(target=embed, args=(stocked, embedder))
    with locks.answering(stocked.folder):
        worker.start()
        worker.join(1)
        assert embedder.embedded == []
    worker.join()
    assert len(embedder.embedded) == 8


def test_two_users_of_one_library_each_see_the_whole(tmp_path):
    def use(number):
        with Library(tmp_path / "new") as library:
            for book in range(5):
                path = tmp_path / f"{number}-{book}.txt"
                path.write_text(f"Book {number} {book}.", "utf-8")
                list(library.add([path]))
                Importer(library, parser=InProcessParser()).run()

    threads = [threading.Thread(target=use, args=(number,)) for number in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    with Library(tmp_path / "new") as library:
        assert [book.status for book in library.books()] == ["searchable"] * 15


def test_each_migration_is_backed_up_first(stocked, monkeypatch):
    steps = [lambda db, n=n: db.execute(f"CREATE TABLE added{n} (x)") for n in (2, 3)]
    monkeypatch.setattr("desktop.index.store.database.MIGRATIONS", [*schema.MIGRATIONS, *steps])
    with Library() as migrated:
        assert len(migrated.books()) == 3
    versions = []
    for backup in sorted((stocked.folder / "backups").iterdir()):
        with closing(sqlite3.connect(backup)) as old:
            versions += old.execute("PRAGMA user_version").fetchone()
    assert versions == [len(schema.MIGRATIONS), len(schema.MIGRATIONS) + 1]


def test_a_failed_migration_changes_nothing(stocked, monkeypatch):
    def failing(db):
        db.execute("DELETE FROM books")
        db.execute("not SQL")

    monkeypatch.setattr("desktop.index.store.database.MIGRATIONS", [*schema.MIGRATIONS, failing])
    with pytest.raises(ShuwenError, match="cannot be opened"):
        Library()
    assert len(stocked.books()) == 3


@pytest.mark.parametrize("told", ["newer version", "damaged"])
def test_a_library_that_cannot_be_used_is_left_untouched(stocked, told):
    stocked.db.change("PRAGMA user_version = 99")
    stocked.close()
    if told == "damaged":
        (stocked.folder / "library.sqlite").write_bytes(b"not SQLite" * 999)
    before = all_bytes(stocked.folder)
    with pytest.raises(ShuwenError, match=told):
        Library()
    assert all_bytes(stocked.folder) == before


def test_a_full_disk_loses_nothing_and_the_import_resumes(stocked, tmp_path):
    (tmp_path / "long.txt").write_text("".join(f"Line {n} of many.\n\n" for n in range(9000)))
    list(stocked.add([tmp_path / "long.txt"]))
    stocked.db.value(f"PRAGMA max_page_count = {stocked.db.value('PRAGMA page_count') + 5}")
    with pytest.raises(ShuwenError, match="is full"):
        read_queued(stocked)
    with Library() as reopened:
        assert found_files(reopened, "mason") == ["keeper.md"]
        read_queued(reopened)
        assert found_files(reopened, "8999") == ["long.txt"]


@pytest.mark.parametrize(
    ("text", "budget"), [('\ufeff{"budget": 3}', 3), ('{"budget": -1}', 6), ("{", 6)]
)
def test_bad_settings_fall_back_with_a_warning(tmp_path, monkeypatch, caplog, text, budget):
    monkeypatch.setenv("SHUWEN_HOME", str(tmp_path))
    (tmp_path / "settings.json").write_text(text, "utf-8")
    assert Settings.load().budget == budget
    assert ("is ignored" in caplog.text) == (budget == 6)
