"""Whatever happens to the files, each has one book, and no book that was copied in is lost."""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from desktop.app.library.library import Library
from desktop.app.library.watching import Watching
from tests.cli.test_cli import run
from tests.fakes import read_queued

NAMES = st.sampled_from([f"{letter}.txt" for letter in "abcd"])


class Shelf(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.folder = self.root / "shelf"
        self.folder.mkdir()
        self.library = Library(self.root / "library")
        self.numbers = count(1)
        self.is_watched = False
        self.copied = set()
        """The texts that must stay."""
        self.met = set()
        self.last_seen = {}

    def teardown(self):
        self.library.close()
        shutil.rmtree(self.root)

    def files(self):
        return {path.name: path.read_text() for path in self.folder.iterdir()}

    def put(self, files):
        """Each file gets a time of its own, however quickly it is written."""
        before = self.files()
        for name, text in files.items():
            if text is None:
                (self.folder / name).unlink(missing_ok=True)
            elif text != before.get(name):
                (self.folder / name).write_text(text)
                os.utime(self.folder / name, (1, next(self.numbers)))

    @rule(name=NAMES)
    def write(self, name):
        self.put({name: f"Text {next(self.numbers)}."})

    @rule(name=NAMES)
    def delete(self, name):
        self.put({name: None})

    @rule(old=NAMES, new=NAMES, how=st.sampled_from(["rename", "swap", "copy"]))
    def move(self, old, new, how):
        files = self.files()
        if old in files:
            left = {"rename": None, "swap": files.get(new), "copy": files[old]}[how]
            self.put({old: left} | {new: files[old]})

    @rule()
    def add_the_folder(self):
        list(self.library.add([self.folder]))
        self.looked_at(self.files(), copies=True)

    @rule(name=NAMES)
    def add_a_file(self, name):
        if text := self.files().get(name):
            list(self.library.add([self.folder / name]))
            self.looked_at({name: text}, copies=True)

    @rule()
    def watch(self):
        Watching(self.library).watch(self.folder)
        self.is_watched = True
        self.index()

    @precondition(lambda self: self.is_watched)
    @rule()
    def index(self):
        Watching(self.library).sync(remove_missing=True)
        self.looked_at(self.files(), copies=False)

    def looked_at(self, files, copies):
        """New text in a file is an edit of what was there, unless that is now in another file."""
        present = set(self.files().values())
        read_queued(self.library)
        texts = [self.library.text(book) for book in self.library.books()]
        for name, text in files.items():
            for earlier in self.last_seen.setdefault(name, set()) - present:
                if text not in self.met and earlier in self.copied and earlier not in texts:
                    self.copied ^= {earlier}
                    self.copied |= {text}
            self.last_seen[name] |= {text}
        self.met = set(texts)
        self.copied |= set(files.values()) if copies else set()
        assert all(texts.count(text) == 1 for text in files.values())
        assert self.copied <= set(texts)


TestShelf = Shelf.TestCase
TestShelf.settings = settings(
    max_examples=60,
    stateful_step_count=25,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def shelved(folder, names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / f"{name}.txt").write_text(f"The text of {name}.")
    return folder


def added(library, *paths):
    list(library.add(paths))
    read_queued(library)
    return {library.text(book)[12:-1]: book.file for book in library.books()}


def test_chapters_that_are_renamed_down_by_one_keep_their_books(library, tmp_path):
    folder = shelved(tmp_path / "F", ["ch1", "ch2", "ch3"])
    added(library, folder)
    for number in (2, 3):
        (folder / f"ch{number}.txt").replace(folder / f"ch{number - 1}.txt")
    assert added(library, folder) == {"ch1": "ch1.txt", "ch2": "ch1.txt", "ch3": "ch2.txt"}
    (folder / "ch1.txt").write_text("The text of new.")
    assert added(library, folder) == {"ch1": "ch1.txt", "new": "ch1.txt", "ch3": "ch2.txt"}


def test_a_new_file_under_a_renamed_ones_name_is_a_new_book(library, tmp_path):
    folder = shelved(tmp_path / "F", ["a"])
    added(library, folder)
    (folder / "a.txt").rename(folder / "old.txt")
    (folder / "a.txt").write_text("The text of b.")
    assert added(library, folder / "a.txt") == {"a": "old.txt", "b": "a.txt"}


def test_a_book_that_was_added_and_is_watched_follows_an_edit_and_stays_a_copy(library, tmp_path):
    folder = shelved(tmp_path / "F", ["a"])
    run("add", folder, "--keyword-only")
    run("watch", "add", folder, "--keyword-only")
    (folder / "a.txt").write_text("The text of a, edited.")
    run("index", "--keyword-only")
    (folder / "a.txt").unlink()
    run("index", "--keyword-only")
    assert added(library) == {"a, edited": "a.txt"}


@pytest.mark.parametrize(("books", "gone"), [(3, 3), (12, 10)])
def test_losing_many_watched_files_at_once_is_asked_about(library, tmp_path, books, gone):
    folder = shelved(tmp_path / "drive", range(books))
    Watching(library).watch(folder)
    Watching(library).sync()
    read_queued(library)
    for number in range(gone):
        (folder / f"{number}.txt").unlink()
    told = run("index", "--keyword-only", status=1).stderr
    assert f"The files of {gone} books are missing" in told and "--remove-missing" in told
    assert len(library.books()) == books
    assert "Removed 0.txt" in run("index", "--keyword-only", "--remove-missing").stdout
    assert len(library.books()) == books - gone


@pytest.mark.parametrize("others", [2, 400])
def test_a_stray_metadata_file_hides_no_book(library, tmp_path, others):
    folder = shelved(tmp_path / "F", ["Emma - Austen", *range(others)])
    (folder / "metadata.opf").write_text("<package/>")
    assert [each.error for each in library.add([folder])] == [None] * (others + 1)
    assert len(library.books()) == others + 1
