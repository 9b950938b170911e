"""Books that an earlier version read, and EPUBs that are folders."""

import io
import shutil
import zipfile
from types import SimpleNamespace

import pytest

from desktop.app import Shuwen
from desktop.app.library.intake import digest
from desktop.app.reading.reader import Reader
from desktop.formats import Document
from desktop.index.book.chunking import chunk
from desktop.phrases import translated
from tests.fakes import found_files
from tests.formats.builders.epub import epub
from tests.formats.builders.pdf import pdf, prose
from tests.formats.samples import ENGLISH

DOSE = "Each tray got 50 μg of powder, or 4 × 10⁻³ of it, at 20±2 degrees for ~~40~~55 days."
OLD_DOSE = "Each tray got 50 g of powder, or 4 × 10-3 of it, at 202 degrees for 4055 days."


@pytest.fixture
def shuwen():
    with Shuwen() as opened:
        yield opened


def add_as_before(shuwen, path, content, old_text):
    """Adds the file, and gives its book the text that an earlier version made of it."""
    path.write_bytes(content)
    (added,) = shuwen.add(path, keyword_only=True)
    document = Document(old_text, path.stem)
    shuwen.library.content.replace(added.book_id, document, chunk(document))
    shuwen.library.pending.queue(added.book_id, "embed")
    shuwen.library.db.change("UPDATE books SET readers_version = 1 WHERE id = ?", [added.book_id])
    return shuwen.library.find(added.book_id)


def test_the_place_and_the_citations_outlast_the_better_reading(shuwen, tmp_path):
    filler = "".join(f"On day {n} nothing had come up.\n\n" for n in range(200))
    old = f"Trial\n\n{filler}{OLD_DOSE}\n\n{filler}"
    new = f"Trial\n\n{ENGLISH}\n\n{filler}{DOSE}\n\n{filler}"
    book = add_as_before(shuwen, tmp_path / "trial.txt", new.encode(), old)
    library, start = shuwen.library, old.index(OLD_DOSE)
    library.catalog.keep_position(book.id, start)
    library.catalog.rename(book.id, "My trial", "Me")
    assert book.outdated and found_files(library, "powder") == ["trial.txt"]

    (again,) = shuwen.reread(keyword_only=True)
    assert (again.id, again.title, again.outdated) == (book.id, "My trial", False)
    assert shuwen.reread(keyword_only=True) == []
    assert library.catalog.position(book.id) == new.index(DOSE)

    def opened(quote, at):
        place = SimpleNamespace(book="", book_id=book.id, revision=book.revision)
        reading = Reader(library)._place(
            SimpleNamespace(**vars(place), start=at, end=at + 1), quote
        )
        return reading.kind, reading.span

    assert opened(OLD_DOSE, start) == ("book", (new.index(DOSE), new.index(DOSE) + len(DOSE)))
    twice = "On day 150 nothing had come up."
    assert opened(twice, old.rindex(twice))[1][0] == new.rindex(twice)
    assert opened("Each tray got a lid of glass, and stood in the dark.", start)[0] == "quote"


def test_a_book_that_cannot_be_read_again_stays_as_it_was(shuwen, tmp_path):
    content = pdf([prose(ENGLISH)], password="tide")
    book = add_as_before(shuwen, tmp_path / "locked.pdf", content, "The earlier words.")
    assert book.awaits_rereading
    for _ in range(2):
        (kept,) = shuwen.reread(keyword_only=True)
    assert (kept.status, kept.outdated, kept.awaits_rereading) == ("searchable", True, False)
    (warning,) = kept.warnings
    assert translated(warning, "zh") == "无法重新读取，仍保留原来的文字。这个 PDF 需要密码。"
    assert shuwen.text(book.id) == "The earlier words."

    (again,) = shuwen.reread(keyword_only=True, password="tide")
    assert (shuwen.text(book.id), again.warnings, again.outdated) == (ENGLISH, (), False)


def unpack(folder, words):
    zipfile.ZipFile(io.BytesIO(epub({"1.xhtml": words, "2.xhtml": "The end."}))).extractall(folder)
    return folder


def test_an_epub_that_is_a_folder_is_one_book(shuwen, tmp_path):
    folder = unpack(tmp_path / "Books" / "Ferry.epub", ENGLISH)
    (added,) = shuwen.add(folder, keyword_only=True)
    assert (added.error, shuwen.text("Ferry")) == (None, f"{ENGLISH}\n\nThe end.")
    (folder / "iTunesMetadata.plist").write_text("Read on Monday")
    assert [each.already_there for each in shuwen.add(folder.parent, keyword_only=True)] == [True]
    origin = shuwen.library.catalog.origin(added.book_id)
    assert digest(shuwen.library.folder / origin.stored) == origin.sha256


def test_such_a_folder_is_followed_where_it_is_watched(shuwen, tmp_path):
    folder = unpack(tmp_path / "Books" / "Ferry.epub", "At dawn.")
    shuwen.folders.watch(folder.parent)
    shuwen.indexing.catch_up()
    unpack(folder, "Not before noon.")
    shuwen.indexing.catch_up()
    assert [shuwen.text(book.id) for book in shuwen.books()] == ["Not before noon.\n\nThe end."]
    shutil.rmtree(folder)
    assert shuwen.indexing.catch_up().synced.removed == ("Ferry.epub",)
