import struct

import pytest

from tests.formats.builders.kindle import COVER, HUFFMAN, NONE, PALMDOC, database, kf8_records, mobi
from tests.formats.samples import ENGLISH, SIMPLIFIED, outline, paragraphs, read_bytes, refusal

PROSE = f"<html><body><p>{ENGLISH}</p><p>{SIMPLIFIED}</p><p>Hmmmmmmmmmmmm</p></body></html>"
CHAPTERS = {"Out": f"<p>{ENGLISH}</p><p>Away.</p>", "回家": f"<p>{SIMPLIFIED}</p><p>完。</p>"}


def without_files() -> bytes:
    records = kf8_records(CHAPTERS)
    first = next(n for n, record in enumerate(records) if record.startswith(b"INDX"))
    records[first] = records[first][:24] + bytes(4) + records[first][28:]
    return database(records)


@pytest.mark.parametrize("compression", [NONE, PALMDOC, HUFFMAN])
def test_each_compression_gives_the_same_book(tmp_path, compression):
    book = read_bytes(tmp_path, "a.mobi", mobi(PROSE.encode(), compression))
    assert paragraphs(book) == [ENGLISH, SIMPLIFIED, "Hmmmmmmmmmmmm"]
    assert (book.title, book.author, book.cover) == ("The Ferry", "Ann Lee", COVER)


@pytest.mark.parametrize(
    ("text", "encoding"), [("Un café “noir”, s’il vous plaît", "cp1252"), (SIMPLIFIED, "gbk")]
)
def test_a_western_label_holds_only_where_the_bytes_fit_it(tmp_path, text, encoding):
    content = mobi(f"<p>{text}</p>".encode(encoding), code_page=1252)
    assert read_bytes(tmp_path, "a.mobi", content).text == text


def test_the_index_gives_nested_sections(tmp_path):
    html = PROSE.encode()
    inside_a_tag = html.index(SIMPLIFIED.encode()) - 1
    content = mobi(html, contents=[("Part", 12, 0), ("回家", inside_a_tag, 1), ("Out", 12, 1)])
    book = read_bytes(tmp_path, "a.mobi", content)
    assert outline(book) == [(1, "Part"), (2, "Out"), (2, "回家")]
    assert book.text[book.sections[2].start :].startswith(SIMPLIFIED)


def test_a_page_of_links_stands_in_for_the_index(tmp_path):
    parts = [
        "<guide><reference type='toc' filepos=0000000100 /></guide>",
        "<a filepos=0000000200><b>Out</b></a><br><a filepos=0000000300>Home</a>",
        "<mbp:pagebreak/><p>Away<a filepos=0000000001><sup>1</sup></a>.</p>",
        "<mbp:pagebreak/><p>Back.</p>",
    ]
    book = read_bytes(tmp_path, "a.mobi", mobi("".join(p.ljust(100) for p in parts).encode()))
    assert [(s.title, book.text[s.start :][:5]) for s in book.sections] == [
        ("Out", "Away."),
        ("Home", "Back."),
    ]


def test_kf8_files_are_put_together_without_their_style_sheets(tmp_path):
    book = read_bytes(tmp_path, "a.azw3", database(kf8_records(CHAPTERS)))
    assert paragraphs(book) == [ENGLISH, "Away.", SIMPLIFIED, "完。"]
    assert outline(book) == [(1, "Out"), (1, "回家")]


def test_a_combined_file_is_read_once_from_its_better_half(tmp_path):
    newer = kf8_records(CHAPTERS)
    book = read_bytes(tmp_path, "a.mobi", mobi(b"<p>Old.</p>", newer=newer))
    assert paragraphs(book) == [ENGLISH, "Away.", SIMPLIFIED, "完。"] and book.cover == COVER
    assert read_bytes(tmp_path, "a.mobi", mobi(b"<p>Old.</p>", newer=newer[:2])).text == "Old."


def test_a_palmdoc_is_plain_text(tmp_path):
    header = struct.pack(">H6xHH4x", NONE, 1, 4096)
    content = database([header, b"One.\n\nTwo."], b"TEXtREAd")
    assert paragraphs(read_bytes(tmp_path, "a.prc", content)) == ["One.", "Two."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (mobi(PROSE.encode(), encryption=2), "drm"),
        (b"\xeaDRMION" + bytes(100), "drm"),
        (mobi(PROSE.encode())[:600], "corrupt"),
        (without_files(), "corrupt"),
        (mobi(b"%MOP</x>"), "unsupported"),
        (b"CONT\x02\x00" + bytes(100), "unsupported"),
    ],
    ids=["drm", "kfx drm", "cut short", "no files", "print replica", "kfx"],
)
def test_refusals(tmp_path, content, cause):
    error = refusal(tmp_path, "a.azw", content)
    assert error.cause == cause and "Kindle" in str(error)
