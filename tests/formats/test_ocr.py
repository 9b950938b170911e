import io
import math
import os
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from PIL import Image

from desktop.errors import Cancelled
from desktop.formats import ReadOptions
from desktop.formats.ocr import engine
from desktop.formats.ocr.engine import Box
from tests.formats.builders.pdf import PICTURE, pdf, prose, song, text
from tests.formats.samples import ENGLISH, SIMPLIFIED, paragraphs, read_bytes, refusal

SMUDGE = PICTURE.replace("/W 1", "/W 2").replace("80>", "80ff>")
# The font has no glyphs, so a rule keeps the page from being blank.
NONSENSE = "72 72 400 2 re f\n" + prose("".join(chr(0xE000 + ord(c)) for c in ENGLISH), width=40)
FONTS = [
    Path("/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"),
    Path("C:/Windows/Fonts/simsun.ttc"),
    Path("/System/Library/Fonts/Supplemental/Songti.ttc"),
]
SENTENCE = SIMPLIFIED[: SIMPLIFIED.index("。") + 1]


def chinese_scan(degrees: float) -> bytes:
    """A text PDF, rendered and saved as a picture. PDFium draws it in a font of the system's."""
    lines = "".join(
        song(line, 30, 40 + 22 * n, 14) for n, line in enumerate(textwrap.wrap(SENTENCE, 14))
    )
    source = pdfium.PdfDocument(pdf([lines]))
    picture = source[0].render(scale=2, crop=(0, 680, 350, 0)).to_pil().convert("L")
    source.close()
    buffer = io.BytesIO()
    picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255).save(
        buffer, "PDF", resolution=144
    )
    return buffer.getvalue()


@pytest.mark.skipif(not any(map(Path.exists, FONTS)), reason="no Chinese font is installed")
@pytest.mark.parametrize("degrees", [2, 90])
def test_a_chinese_scan_is_read_with_no_network(tmp_path, monkeypatch, degrees):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr(engine, "LONGEST_SIDE", 700)
    book = read_bytes(tmp_path, "a.pdf", chinese_scan(degrees))
    assert (book.text, book.language, book.warnings, attempts) == (SENTENCE, "zh", (), [])
    assert book.cover.startswith(b"\xff\xd8")


def test_starting_ocr_leaves_the_environment_and_qt_alone():
    script = """
import os
from desktop.formats.ocr import engine
before = dict(os.environ)
engine.load()
assert dict(os.environ) == before | {"ORT_DISABLE_TELEMETRY": "1"}
from PySide6.QtWidgets import QApplication
print(QApplication([]).platformName())
"""
    root = Path(__file__).resolve().parents[2]
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=root, env=env, text=True)
    assert output.strip() == "offscreen"


def lines(words: str, x: float = 100, angle: float = 0, confidence: float = 0.99) -> list[Box]:
    """A column of boxes in pixels, of uneven heights, on a page that is turned by `angle`."""
    boxes = []
    for index, line in enumerate(textwrap.wrap(words, 35)):
        length, y = 15 * len(line), 300 + 36 * index
        turned = complex(x + length / 2, y) * complex(math.cos(angle), math.sin(angle))
        boxes.append(
            Box(line, confidence, (turned.real, turned.imag), length, 30 + index % 3 * 4, angle)
        )
    return boxes


@pytest.fixture
def replies(monkeypatch) -> list[list[Box]]:
    """What OCR finds on each page that it is given, in turn."""
    queue: list[list[Box]] = []

    def recognise(_picture, report):
        report(0.5)
        return queue.pop(0)

    monkeypatch.setattr(engine, "recognise", recognise)
    return queue


def test_only_pictures_and_nonsense_go_to_ocr(tmp_path, replies):
    replies += [lines("A scan."), lines("A stamped scan."), lines("Mended.")]
    pages = [prose(ENGLISH), SMUDGE, SMUDGE + "\n" + text("3", 300, 750), "", NONSENSE]
    seen: list[float] = []
    book = read_bytes(tmp_path, "a.pdf", pdf(pages), ReadOptions(progress=seen.append))
    assert paragraphs(book) == [ENGLISH, "A scan.", "A stamped scan.", "Mended."]
    assert [page.number for page in book.pages] == [1, 2, 3, 5] and not book.warnings
    assert len({fraction for fraction in seen if 0.3 < fraction < 0.85}) >= 6


@pytest.mark.parametrize("degrees", [0, -3, 90, 180])
def test_columns_are_read_in_order_however_the_page_lies(tmp_path, replies, degrees):
    angle, second = math.radians(degrees), ENGLISH.replace("ferry", "barge")
    replies.append(lines(second, 700, angle) + lines(ENGLISH, 100, angle))
    assert paragraphs(read_bytes(tmp_path, "a.pdf", pdf([SMUDGE]))) == [ENGLISH, second]


def test_a_cover_alone_does_not_start_ocr_but_a_scanned_first_page_does(tmp_path, replies):
    rest = [prose(ENGLISH)] * 20
    replies.append(lines("A letter."))
    book = read_bytes(tmp_path, "a.pdf", pdf([SMUDGE.replace("80ff", "2060"), *rest]))
    assert book.pages[0].number == 2 and not book.warnings
    book = read_bytes(tmp_path, "a.pdf", pdf([SMUDGE.replace("80ff", "d0ff"), *rest]))
    assert book.text.startswith("A letter.")


def test_pages_that_cannot_be_made_out_are_named(tmp_path, replies):
    blur = lines(ENGLISH, confidence=0.3)
    replies += [blur, blur, [], [], blur]
    book = read_bytes(tmp_path, "a.pdf", pdf([prose(ENGLISH), SMUDGE, SMUDGE, SMUDGE, NONSENSE]))
    pictures, nonsense = book.warnings
    assert book.text == ENGLISH and "pages 2-3." in pictures and "page 5." in nonsense
    assert "OCR cannot make out" in str(refusal(tmp_path, "a.pdf", pdf([SMUDGE])))


def test_a_stopped_read_resumes_but_not_for_another_file(tmp_path, replies):
    scan = pdf([SMUDGE] * 3)

    def stop_at_the_third(fraction: float) -> None:
        if not replies and fraction > 0.55:
            raise Cancelled

    folder = tmp_path / "not/yet/made"
    replies += [lines("One."), lines("Two.")]
    with pytest.raises(Cancelled):
        read_bytes(
            tmp_path, "a.pdf", scan, ReadOptions(progress=stop_at_the_third, checkpoint=folder)
        )
    max(folder.iterdir()).write_text('[{"text": "cut sh')
    replies += [lines("Two again."), lines("Three.")]
    book = read_bytes(tmp_path, "a.pdf", scan, ReadOptions(checkpoint=folder))
    assert paragraphs(book) == ["One.", "Two again.", "Three."]
    replies.append(lines("Other."))
    assert (
        read_bytes(tmp_path, "a.pdf", pdf([SMUDGE]), ReadOptions(checkpoint=folder)).text
        == "Other."
    )


@pytest.mark.skipif(not any(map(Path.exists, FONTS)), reason="no Chinese font is installed")
@pytest.mark.parametrize("shift", [(8, 8), (4, 4)], ids=["corner", "centre"])
def test_a_vertical_scan_keeps_its_stops(tmp_path, monkeypatch, shift):
    words = "渡船离开了港口。太阳升起来，小城不见了。她站在栏杆旁边。"
    page = ""
    for index, character in enumerate(words):
        right, up = shift if character in "。，" else (0, 0)
        page += song(character, 70 - 24 * (index // 15) + right, 30 + 15 * (index % 15) - up, 14)
    with pdfium.PdfDocument(pdf([page])) as source:
        picture = source[0].render(scale=3, crop=(0, 520, 480, 0)).to_pil().convert("L")
    picture.save(buffer := io.BytesIO(), "PDF", resolution=216)
    monkeypatch.setattr(engine, "LONGEST_SIDE", 800)
    assert "".join(read_bytes(tmp_path, "a.pdf", buffer.getvalue()).text.split()) == words
