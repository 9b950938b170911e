import itertools
import json
import shutil
import threading
import zipfile
from pathlib import Path

import pytest

from desktop.app.library import backup
from desktop.app.library.library import Library
from desktop.app.library.vectorizer import Vectorizer
from desktop.errors import Cancelled, ShuwenError
from desktop.index.search.vectors import VectorStore
from desktop.index.store.damage import LibraryDamaged
from tests.cli.test_cli import run
from tests.fakes import HashEmbedder, add_text, damage_table, found_files
from tests.ui.fakes import full_answer


def embed(library):
    embedder = HashEmbedder()
    Vectorizer(library).run(lambda: embedder)


def contents(folder):
    """Without locks, and SQLite's files that come and go with its connections."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        file.relative_to(folder): file.read_bytes()
        for file in files
        if not file.name.endswith((".lock", "-shm", "-wal"))
    }


def state(library):
    vectors = VectorStore(library.folder, "hash").inventory()
    copies = [contents(library.folder / name) for name in ("files", "evaluation")]
    return library.books(), library.conversations.answers(1), vectors, copies


def test_a_restore_gives_the_library_back_and_keeps_what_it_replaces(stocked, tmp_path):
    embed(stocked)
    stocked.conversations.save(None, full_answer(stocked))
    (stocked.folder / "evaluation").mkdir()
    (stocked.folder / "evaluation" / "questions.jsonl").write_text("{}")
    saved = state(stocked)
    run("backup")
    add_text(stocked, tmp_path / "later.txt", "A heron came later.")
    later = state(stocked)
    stocked.close()
    kept = run("restore").stdout.splitlines()[-1].partition("kept in ")[2]
    with Library() as restored, Library(Path(kept)) as replaced:
        assert (state(restored), state(replaced)) == (saved, later)
        assert found_files(restored, "heron mason") == ["keeper.md"]


def test_a_backup_is_whole_while_books_are_added_and_embedded(stocked, tmp_path):
    written, done = threading.Semaphore(0), threading.Event()

    def write():
        with Library() as other:
            for number in itertools.takewhile(lambda _: not done.is_set(), itertools.count()):
                add_text(other, tmp_path / f"{number}.txt", f"Heron number {number}.")
                written.release()
                embed(other)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        files = [written.acquire() and backup.back_up(stocked, tmp_path) for _ in range(4)]
    finally:
        done.set()
        writer.join()
    for file in files:
        run("--library", folder := file.with_suffix(""), "restore", file)
        with Library(folder) as restored:
            books = [book for book in restored.books() if book.revision]
            assert len(books) > 3
            assert all((folder / restored.catalog.origin(b.id).stored).is_file() for b in books)
            embed(restored)
            assert Vectorizer(restored).reconcile(repair=False) == []


def test_a_library_that_is_open_is_not_replaced(stocked, monkeypatch):
    monkeypatch.setattr(backup, "_CLOSING_SECONDS", 0)
    run("backup")
    stocked.remove(1)
    assert "has this library open" in run("restore", status=1).stderr
    assert len(stocked.books()) == 2


def flip_a_byte(file):
    data = bytearray(file.read_bytes())
    data[2000] ^= 0xFF
    file.write_bytes(data)


def holding(content):
    def write(file):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("library.sqlite", content)

    return write


def from_the_future(file):
    with Library(file.parent / "future") as future:
        future.db.change("PRAGMA user_version = 99")
    holding((future.folder / "library.sqlite").read_bytes())(file)


@pytest.mark.parametrize(
    ("harm", "told"),
    [
        (Path.unlink, "does not exist"),
        (lambda file: file.write_bytes(file.read_bytes()[:-500]), "cut short"),
        (flip_a_byte, "is damaged"),
        (holding("Not SQLite. " * 99), "is damaged"),
        (holding(""), "is damaged"),
        (from_the_future, "newer version"),
    ],
)
def test_a_bad_backup_changes_nothing(stocked, tmp_path, harm, told):
    harm(file := backup.back_up(stocked, tmp_path / "saved.zip"))
    stocked.close()
    before = contents(stocked.folder)
    assert told in run("restore", file, status=1).stderr
    assert contents(stocked.folder) == before


def test_a_restore_that_fails_midway_puts_everything_back(stocked, tmp_path, monkeypatch):
    file = backup.back_up(stocked)
    add_text(stocked, tmp_path / "later.txt", "A heron came later.")
    stocked.close()
    before, rename, renames = contents(stocked.folder), Path.rename, itertools.count()

    def failing(source, target):
        if next(renames) == 3:
            raise PermissionError(13, "In use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(ShuwenError, match="cannot be restored: In use"):
        backup.restore_backup(stocked.folder, file)
    assert contents(stocked.folder) == before


def test_a_backup_overwrites_only_a_backup_and_only_when_it_is_complete(stocked, tmp_path):
    assert "is no backup" in run("backup", tmp_path / "keeper.md", status=1).stderr
    assert "part of the library" in run("backup", stocked.folder / "files", status=1).stderr
    assert "No backup" in run("restore", status=1).stderr
    file = backup.back_up(stocked, tmp_path / "saved.zip")
    before = contents(tmp_path)
    stocked.remove(1)
    with pytest.raises(Cancelled):
        backup.back_up(stocked, file, cancelled=lambda: True)
    assert contents(tmp_path) == before
    run("backup", file)
    assert contents(tmp_path) != before


@pytest.mark.parametrize(
    "harm",
    [
        lambda file: file.write_bytes(b"Not SQLite. " * 999),
        lambda file: file.write_bytes(file.read_bytes()[:9000]),
        lambda file: file.write_bytes(b""),
        Path.unlink,
        lambda file: damage_table(file, "books"),
    ],
)
def test_a_damaged_file_is_reported_and_left_and_a_backup_is_offered(stocked, tmp_path, harm):
    file = backup.back_up(stocked, tmp_path / "saved.zip")
    stocked.close()
    harm(stocked.folder / "library.sqlite")
    before = contents(stocked.folder)
    for command in (["books"], ["doctor"], ["backup", file], ["add", tmp_path / "keeper.md"]):
        assert "To go back to saved.zip" in run(*command, status=1).stderr
    assert contents(stocked.folder) == before
    run("restore")
    assert len(json.loads(run("books", "--json").stdout)) == 3
    (kept,) = stocked.folder.glob("backups/replaced-*")
    assert contents(kept) == {k: v for k, v in before.items() if k.parts[0] != "backups"}


@pytest.mark.parametrize("finder", [["doctor"], ["backup"], ["text", "1"]])
def test_once_damage_is_found_the_file_is_only_read(stocked, tmp_path, finder):
    stocked.close()
    sound = shutil.copy(file := stocked.folder / "library.sqlite", tmp_path)
    before = damage_table(file, "blocks")
    assert "is damaged. It was left as it is. No backup" in run(*finder, status=1).output
    with Library() as library:
        assert len(library.books()) == 3
        with pytest.raises(LibraryDamaged):
            library.remove(1)
    assert file.read_bytes() == before
    assert not list(stocked.folder.rglob("*.zip"))
    shutil.copy(sound, file)
    run("remove", "1")
