import pytest

from desktop.app.library.watching import Watching
from tests.fakes import found_files, read_queued


@pytest.fixture
def shelf(library, tmp_path):
    folder = tmp_path / "shelf"
    (folder / "sub").mkdir(parents=True)
    (folder / "a.txt").write_text("Apples ripen.")
    (folder / "sub" / "b.txt").write_text("Berries ripen.")
    Watching(library).watch(folder)
    assert synced(library) == {1: "a.txt", 2: "b.txt"}
    return folder


def synced(library):
    """A new Watching each time, as after a restart."""
    Watching(library).sync()
    read_queued(library)
    return {book.id: book.file for book in library.books()}


def test_watched_files_are_not_copied(library, shelf):
    assert not (library.folder / "files").exists()


def test_new_changed_moved_and_deleted_files(library, shelf):
    (shelf / "c.txt").write_text("Cherries ripen.")
    (shelf / "a.txt").write_text("Apricots ripen later.")
    (shelf / "sub" / "b.txt").rename(shelf / "moved.txt")
    assert synced(library) == {1: "a.txt", 2: "moved.txt", 3: "c.txt"}
    assert (found_files(library, "apples"), found_files(library, "apricots")) == ([], ["a.txt"])
    for name in ("a.txt", "c.txt", "moved.txt"):
        (shelf / name).unlink()
    assert synced(library) == {1: "a.txt", 2: "moved.txt", 3: "c.txt"}
    assert sorted(Watching(library).sync(remove_missing=True).removed) == [
        "a.txt",
        "c.txt",
        "moved.txt",
    ]
    assert synced(library) == {}


def test_a_deleted_file_that_comes_back_is_the_same_book(library, shelf):
    (shelf / "a.txt").unlink()
    assert synced(library) == {2: "b.txt"}
    (shelf / "again.txt").write_text("Apples ripen.")
    assert synced(library) == {1: "again.txt", 2: "b.txt"}


def test_a_copy_is_no_second_book_and_takes_over_from_the_original(library, shelf):
    (shelf / "copy.txt").write_text("Apples ripen.")
    assert synced(library) == {1: "a.txt", 2: "b.txt"}
    (shelf / "a.txt").unlink()
    assert synced(library) == {1: "copy.txt", 2: "b.txt"}


def test_files_that_swap_names_keep_their_books(library, shelf):
    (shelf / "a.txt").write_text("Berries ripen.")
    (shelf / "sub" / "b.txt").write_text("Apples ripen.")
    assert synced(library) == {1: "b.txt", 2: "a.txt"}


def test_a_file_moved_between_watched_folders_keeps_its_book(library, shelf, tmp_path):
    (tmp_path / "other").mkdir()
    Watching(library).watch(tmp_path / "other")
    (shelf / "a.txt").rename(tmp_path / "other" / "z.txt")
    assert synced(library) == {1: "z.txt", 2: "b.txt"}


def test_a_book_that_the_user_removed_stays_removed(library, shelf):
    library.remove(1)
    (shelf / "a.txt").rename(shelf / "z.txt")
    assert synced(library) == {2: "b.txt"}


@pytest.mark.parametrize("leaves_a_mount_point", [False, True])
def test_an_unplugged_drive_removes_nothing(library, shelf, tmp_path, leaves_a_mount_point):
    shelf.rename(tmp_path / "away")
    if leaves_a_mount_point:
        shelf.mkdir()
    assert synced(library) == {1: "a.txt", 2: "b.txt"}
    assert found_files(library, "apples") == ["a.txt"]
    if leaves_a_mount_point:
        shelf.rmdir()
    (tmp_path / "away" / "a.txt").unlink()
    (tmp_path / "away").rename(shelf)
    assert synced(library) == {2: "b.txt"}


def test_a_book_whose_drive_left_before_it_was_read_is_read_later(library, shelf, tmp_path):
    (shelf / "c.txt").write_text("Cherries ripen.")
    Watching(library).sync()
    shelf.rename(tmp_path / "away")
    read_queued(library)
    (tmp_path / "away").rename(shelf)
    synced(library)
    assert found_files(library, "cherries") == ["c.txt"]


def test_unwatching_keeps_the_books(library, shelf):
    Watching(library).unwatch(shelf)
    (shelf / "a.txt").unlink()
    assert synced(library) == {1: "a.txt", 2: "b.txt"}
