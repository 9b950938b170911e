"""What is lost or damaged is noticed, and what a kill leaves behind is cleared."""

import os
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from desktop import formats
from desktop.app.library.backup import back_up
from desktop.app.library.importer import Importer
from desktop.app.library.library import Library
from desktop.app.library.parser import Parser
from desktop.app.library.purge import purge
from desktop.app.library.watching import Watching
from desktop.errors import ShuwenError
from tests.cli.test_cli import ROOT, run
from tests.fakes import read_queued


def test_a_library_of_watched_books_that_has_lost_its_file_says_so(tmp_path):
    (tmp_path / "a.txt").write_text("Apples ripen.")
    with Library() as library:
        Watching(library).watch(tmp_path)
        Watching(library).sync()
    (library.folder / "library.sqlite").unlink()
    for command in ("books", "backup"):
        assert "library.sqlite is missing" in run(command, status=1).stderr


def test_no_purge_runs_during_a_backup(stocked):
    def meanwhile():
        stocked.remove(1)
        with pytest.raises(ShuwenError, match="backup is being made"):
            purge(stocked)

    with zipfile.ZipFile(back_up(stocked, cancelled=meanwhile)) as backup:
        assert any(name.endswith("keeper.md") for name in backup.namelist())


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_what_a_killed_backup_or_restore_left_is_cleared(tmp_path, command):
    (tmp_path / "a.txt").write_text("Apples ripen.")
    with Library() as library:
        list(library.add([tmp_path / "a.txt"]))
        saved = back_up(library, tmp_path / "other disk" / "saved.zip")
    code = (
        "import os; from desktop.app.library import backup; from desktop.cli.main import main; "
        "backup._is_sound = lambda _: os._exit(9); main()"
    )
    assert subprocess.call([sys.executable, "-c", code, command, saved], cwd=ROOT) == 9

    def left():
        return [*saved.parent.glob(".shuwen-*"), *library.folder.rglob(".shuwen-*")]

    assert left()
    run("purge")
    assert not left()


@pytest.mark.parametrize("damage", [b"Lisb0n", b"Lis\0\0\0", b"Lis\xffon"])
def test_damaged_text_is_noticed_and_read_again(stocked, damage):
    text = stocked.text(stocked.find("keeper.md"))
    with closing(sqlite3.connect(stocked.folder / "library.sqlite")) as db, db:
        stored = text.encode().replace(b"Lisbon", damage)
        db.execute("UPDATE blocks SET text = CAST(? AS TEXT) WHERE book_id = 1", [stored])
    for command in (["text", 1], ["search", "mason"], ["backup"], ["doctor", "--no-repair"]):
        assert "stored text is damaged" in run(*command, status=1).output
    assert "mended keeper.md" in run("doctor", status=1).stdout  # No model is installed.
    assert run("text", 1).stdout.strip() == text


def dying_read(path, options):
    """Is killed as often as the book says."""
    count = path.with_suffix(".kills")
    count.write_text(count.read_text() + "x" if count.exists() else "x")
    if len(count.read_text()) <= int(path.read_text()):
        os.kill(os.getpid(), signal.SIGKILL)
    return formats.read(path, options)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL.")
def test_a_reader_that_is_killed_is_started_again_and_the_book_is_not_blamed(library, tmp_path):
    for kills in (1, 2):
        (tmp_path / f"{kills}.txt").write_text(str(kills))
    list(library.add([tmp_path]))
    Importer(library, parser=Parser(dying_read)).run()
    once, twice = library.books()
    assert (once.error, twice.cause) == (None, "killed") and "lack of memory" in twice.error
    assert "Added 2" in run("index", "--keyword-only").stdout


def test_a_huge_heading_is_not_stored_with_every_passage(library, tmp_path):
    (tmp_path / "a.md").write_text(f"# {'word ' * 22_000}\n\n" + "A line.\n\n" * 6000)
    list(library.add([tmp_path / "a.md"]))
    read_queued(library)
    assert library.db.value("SELECT max(length(section)) FROM passages") == 300
    assert library.text(library.books()[0]).count("word") == 22_000
