import random

import pytest

from desktop.formats import limits
from tests.formats.builders.epub import encryption, epub, page, zipped
from tests.formats.samples import ENGLISH, SIMPLIFIED, outline, paragraphs, read_bytes, refusal

NOISE = random.Random(1).randbytes(2000)
CHAPTERS = {
    "a.xhtml": "<h1>I</h1><p>Out.</p><h2>Aside</h2><p>Gulls.</p>",
    "b.xhtml": '<p>Still out.</p><p><a id="home"/>Home at last.</p>',
}
NAV = page(
    '<nav epub:type="page-list"><ol><li><a href="../a.xhtml">1</a></li></ol></nav>'
    '<nav epub:type="toc"><ol><li><a href="../a.xhtml">The Voyage</a>'
    '<ol><li><a href="../b.xhtml#home">Home</a></li></ol></li></ol></nav>'
)
NCX = (
    '<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap><navPoint>'
    '<navLabel><text>The&nbsp;Voyage</text></navLabel><content src="../a.xhtml"/><navPoint>'
    '<navLabel><text>Home</text></navLabel><content src="../b.xhtml#home"/>'
    "</navPoint></navPoint></navMap></ncx>"
)


@pytest.mark.parametrize(
    ("kind", "contents"),
    [('properties="nav"', NAV), ('media-type="application/x-dtbncx+xml"', NCX)],
    ids=["nav", "ncx"],
)
def test_contents_give_the_sections(tmp_path, kind, contents):
    book = epub(
        CHAPTERS, items=f'<item id="t" href="x/toc" {kind}/>', files={"OPS/x/toc": contents}
    )
    document = read_bytes(tmp_path, "a.epub", book)
    assert outline(document) == [(1, "The Voyage"), (2, "Aside"), (2, "Home")]
    assert document.text[document.sections[-1].start :] == "Home at last."


def test_headings_stand_in_for_missing_contents(tmp_path):
    book = epub(CHAPTERS, items='<item id="t" href="gone" properties="nav"/>')
    assert outline(read_bytes(tmp_path, "a.epub", book)) == [(1, "I"), (2, "Aside")]


@pytest.mark.parametrize(
    ("meta", "properties"), [('<meta name="cover" content="p"/>', ""), ("", "cover-image")]
)
def test_metadata_and_cover(tmp_path, meta, properties):
    book = epub(
        CHAPTERS,
        metadata="<dc:title>Salt & Rope</dc:title><dc:creator>Ann</dc:creator>"
        f'<dc:creator opf:role="trl">Bo</dc:creator><dc:language>en-US</dc:language>{meta}',
        items=f'<item id="p" href="p.png" media-type="image/png" properties="{properties}"/>',
        files={"OPS/p.png": b"picture"},
    )
    document = read_bytes(tmp_path, "a.epub", book)
    assert (document.title, document.author, document.language) == ("Salt & Rope", "Ann", "en")
    assert document.cover == b"picture"


@pytest.mark.parametrize(
    ("declared", "text", "language"),
    [
        ("en", SIMPLIFIED, "zh"),
        ("zh-CN", ENGLISH, "en"),
        ("und", ENGLISH, "en"),
        ("sv", "Hej", "sv"),
    ],
    ids=range(4),
)
def test_text_overrules_a_plainly_wrong_language(tmp_path, declared, text, language):
    book = epub({"a.xhtml": text}, metadata=f"<dc:language>{declared}</dc:language>")
    assert read_bytes(tmp_path, "a.epub", book).language == language


def test_links_match_names_in_spite_of_escapes_and_case(tmp_path):
    book = epub({"Text/%E4%B8%80%20A.xhtml": None}, files={"OPS/text/一 a.xhtml": page("Found.")})
    assert read_bytes(tmp_path, "a.epub", book).text == "Found."


def test_ill_formed_xhtml_loses_no_text(tmp_path):
    book = epub({"a.xhtml": "<p>Salt & rope&hellip; <i>one</p><p>1 < 2</div><p>three"})
    assert paragraphs(read_bytes(tmp_path, "a.epub", book)) == [
        "Salt & rope… one",
        "1 < 2",
        "three",
    ]


@pytest.mark.parametrize("chapter", [None, NOISE, b""], ids=["missing", "noise", "empty"])
def test_one_broken_chapter_is_a_warning(tmp_path, chapter):
    book = epub({"a.xhtml": "One.", "b.xhtml": chapter, "c.xhtml": "Three."})
    document = read_bytes(tmp_path, "a.epub", book)
    assert paragraphs(document) == ["One.", "Three."]
    assert ["b.xhtml" in warning for warning in document.warnings] == [True]


@pytest.mark.parametrize(
    "files",
    [encryption("OPS/b.xhtml"), {"META-INF/rights.xml": "<rights/>"}],
    ids=["listed", "rights"],
)
def test_drm_is_refused_though_the_title_page_is_open(tmp_path, files):
    book = epub({"a.xhtml": "Title page", "b.xhtml": NOISE}, files=files)
    assert refusal(tmp_path, "a.epub", book).cause == "drm"


def test_obfuscated_fonts_are_not_drm(tmp_path):
    book = epub({"a.xhtml": "Open."}, files={**encryption("OPS/f.otf"), "OPS/f.otf": NOISE})
    document = read_bytes(tmp_path, "a.epub", book)
    assert (document.text, document.warnings) == ("Open.", ())


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        (epub({"a.xhtml": NOISE}), "corrupt"),
        (epub({"a.xhtml": '<img src="1.png"/>'}), "empty"),
        (epub(CHAPTERS)[:-200], "corrupt"),
        (zipped({"META-INF/container.xml": "<container/>"}), "corrupt"),
    ],
    ids=["noise", "pictures", "cut", "no package"],
)
def test_a_book_with_nothing_to_read_is_refused(tmp_path, book, cause):
    assert refusal(tmp_path, "a.epub", book).cause == cause


def test_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 100_000)
    book = epub({f"{number}.xhtml": "a " * 20_000 for number in range(3)})
    assert refusal(tmp_path, "a.epub", book).cause == "limit"


def test_only_plain_entities_are_filled_in(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("OUTSIDE")
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    prolog = f'<!DOCTYPE x [<!ENTITY out SYSTEM "{outside.as_uri()}"><!ENTITY e0 "ha">{nested}]>'
    words = "&e0; &out; &e9;"
    chapter = f"{prolog}<html><body>{words}</body></html>".encode()
    book = epub({"a.xhtml": chapter}, metadata=f"<dc:title>{words}</dc:title>", prolog=prolog)
    document = read_bytes(tmp_path, "a.epub", book)
    assert document.text == document.title == "ha &out; &e9;"
