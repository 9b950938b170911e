import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

from desktop.errors import Cancelled
from desktop.formats import SUFFIXES, FormatError, ReadOptions, limits, read
from desktop.phrases import translated
from tests.formats.builders.epub import epub, zipped
from tests.formats.builders.kindle import mobi
from tests.formats.builders.office import (
    compound,
    docx,
    odt,
    paragraph,
    pptx,
    shape,
    sheet,
    xls,
    xlsx,
)
from tests.formats.builders.pdf import pdf, prose
from tests.formats.samples import ENGLISH, read_bytes, refusal

BOOKS = {
    "a.txt": ENGLISH.encode(),
    "a.md": f"*{ENGLISH}*".encode(),
    "a.html": f"<!DOCTYPE html><p>{ENGLISH}".encode(),
    "a.epub": epub({"a.xhtml": ENGLISH}),
    "a.pdf": pdf([prose(ENGLISH)]),
    "a.docx": docx(paragraph(ENGLISH)),
    "a.pptx": pptx({"one.xml": shape(ENGLISH)}),
    "a.odt": odt(f"<text:p>{ENGLISH}</text:p>"),
    "a.rtf": rf"{{\rtf1 {ENGLISH}}}".encode(),
    "a.fb2": f"<FictionBook><body><p>{ENGLISH}</p></body></FictionBook>".encode(),
    "a.mobi": mobi(f"<p>{ENGLISH}</p>".encode()),
    "a.xlsx": xlsx({"Notes": sheet([[ENGLISH]])}),
    "a.xls": xls({(0, 0): ENGLISH}),
    "a.csv": b"Name,Price,Sold\nTea,1.5,2024-01-31\nCoffee,2,2024-02-01\n",
}


def test_importing_the_package_loads_no_parser():
    script = "import sys, desktop.formats; print(*sys.modules)"
    root = Path(__file__).resolve().parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).split()
    parsers = {"lxml", "pypdfium2", "markdown_it", "cchardet", "python_calamine", "numpy"}
    assert not parsers & set(loaded)


def test_a_folder_scan_picks_up_only_what_can_be_read():
    assert {Path(name).suffix for name in BOOKS} <= SUFFIXES
    assert ".png" not in SUFFIXES


@pytest.mark.parametrize("name", ["book.txt", "BOOK.MD", "book"])
@pytest.mark.parametrize("actual", sorted(BOOKS.keys() - {"a.txt", "a.md", "a.csv"}))
def test_content_outweighs_the_name(tmp_path, name, actual):
    assert read_bytes(tmp_path, name, BOOKS[actual]).text == ENGLISH


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (zipped({"book.txt": ENGLISH}), "archive"),
        (compound("PowerPoint Document", b""), "PPTX"),
        (zipped({"content.xml": "<a/>", "mimetype": "opendocument.spreadsheet"}), "XLSX"),
        (b'<?xml version="1.0"?>\n<rss>', "XML"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "image"),
        (random.Random(1).randbytes(3000), "not a text file"),
        (b"\x7fELF\x02\x01\x01" + bytes(9) + bytes(range(256)), "not a text file"),
    ],
    ids=range(7),
)
def test_other_formats_are_named_and_never_read_as_text(tmp_path, content, word):
    error = refusal(tmp_path, "a.txt", content)
    assert error.cause == "unsupported" and word in str(error)


@pytest.mark.parametrize("name", ["a.pdf", "a.epub", "a.docx", "a.mobi"])
def test_a_failed_download_is_not_taken_for_the_book(tmp_path, name):
    error = refusal(tmp_path, name, "<html><body>Please sign in</body></html>")
    assert error.cause == "corrupt" and "web page" in str(error)


@pytest.mark.parametrize("content", [b"", b" \n\t\n", b"\xef\xbb\xbf"], ids=range(3))
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_empty_files(tmp_path, name, content):
    assert refusal(tmp_path, name, content).cause == "empty"


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_what_is_not_a_file(tmp_path, name):
    with pytest.raises(FormatError) as caught:
        read(tmp_path / name)
    assert caught.value.cause == "unreadable"


def test_an_oversized_text_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 100)
    assert refusal(tmp_path, "a.txt", ENGLISH).cause == "limit"


@pytest.mark.parametrize("name", BOOKS)
def test_progress_rises_to_one(tmp_path, name):
    seen: list[float] = []
    read_bytes(tmp_path, name, BOOKS[name], ReadOptions(progress=seen.append))
    assert seen == sorted(seen) and (seen[0], seen[-1]) == (0, 1)


def test_the_progress_function_can_stop_the_read(tmp_path):
    def stop(fraction: float) -> None:
        if fraction:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_bytes(tmp_path, "a.pdf", BOOKS["a.pdf"], ReadOptions(progress=stop))
    assert read_bytes(tmp_path, "a.pdf", BOOKS["a.pdf"]).text == ENGLISH


@pytest.mark.parametrize("name", BOOKS)
def test_damage_gives_a_document_or_a_refusal_with_a_known_cause(tmp_path, name):
    chance = random.Random(name)
    for _ in range(60):
        content = bytearray(BOOKS[name])
        for _ in range(chance.choice([1, 3, 30])):
            content[chance.randrange(len(content))] = chance.randrange(256)
        try:
            read_bytes(tmp_path, name, bytes(content))
        except FormatError as error:
            assert "Error:" not in str(error)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.txt", "About %PDF-1.4 " + "% % " * 500),
        ("a.txt", "a" + " " * 300_000 + "b"),
        ("a.html", "<div class=menu>" * 900 + "<a>x</a>" * 3000 + "</div>" * 900 + "kept"),
    ],
    ids=["signature", "spaces", "menus"],
)
def test_repetitive_input_does_not_hang(tmp_path, name, source):
    assert read_bytes(tmp_path, name, source).text.endswith(source.strip()[-1])


def test_a_refusal_keeps_its_cause_and_its_code_between_processes(tmp_path):
    error = pickle.loads(pickle.dumps(refusal(tmp_path, "a.pdf", b"<html>Sign in</html>")))
    assert (error.cause, str(error)) == ("corrupt", "This is not a PDF file: it is a web page.")
    assert translated(str(error), "zh") == "这不是 PDF 文件，而是网页。"


def test_a_warning_keeps_its_code_and_has_clean_values(tmp_path):
    data = b'Item,Cost\nTea,1\nJam,2\nHam,"so\nso"\n'
    (warning,) = read_bytes(tmp_path, "a.csv", data).warnings
    assert translated(warning, "zh").startswith("表格“a”：“Cost”列按文本保留：“so so”")
