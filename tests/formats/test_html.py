from email.message import EmailMessage

import pytest

from tests.formats.samples import (
    ENGLISH,
    PNG,
    SIMPLIFIED,
    TRADITIONAL,
    outline,
    read_bytes,
    refusal,
)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>one\n  <i>tw</i>o<p>three<br>four", "one two\n\nthree\nfour"),
        ("<p>渡船离\n  开港口</p>", "渡船离开港口"),
        ("a<script>b</script><style>c</style><!-- d -->e<p hidden>f</p>", "ae"),
        ("<script src='a.js'/><p>kept</p>", "kept"),
        ("<ruby>港<rp>(</rp><rt>gǎng</rt><rp>)</rp></ruby>口", "港口"),
        ("light&shy;house &amp; dog&nbsp;&#8212;", "lighthouse & dog —"),
        ('har<span class="pagenum">[Pg 12]</span>bour', "harbour"),
        ('the <span epub:type="pagebreak">xii</span>sea<a role="doc-noteref">3</a>.', "the sea."),
        ('<p class="pagebreak">It was late, and she slept.</p>', "It was late, and she slept."),
        ('<p class="pagebreak">The end</p>', "The end"),
        ("10<sup>3</sup> on the 4<sup>th</sup>", "10³ on the 4th"),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>d", "3. a\nb\n4. c\n\nd"),
        ("<table><tr><th>a<th>b<tr><td><p>1</p><td>2</table>", "a | b\n1 | 2"),
        ("<table><tr><td><h2>A</h2><p>b<td><p>c</table>", "A\n\nb\n\nc"),
        ("<pre>a\nb</pre>", "a\nb"),
        ("a</body></html><p>b", "a\n\nb"),
        ("<nav><a>Home</a></nav><ul class='top-menu'><li><a>Shop</a></ul><p>a</p>", "a"),
        (f"<nav><a>Home</a><p>{ENGLISH}", f"Home\n\n{ENGLISH}"),
        (f"<p>Cookies?</p><main><p>{ENGLISH}</p></main>", ENGLISH),
    ],
    ids=lambda value: value[:24],
)
def test_text_is_laid_out_as_a_browser_would(tmp_path, body, text):
    assert read_bytes(tmp_path, "a.html", f"<html><body>{body}</body></html>").text == text


def test_metadata_and_headings(tmp_path):
    document = read_bytes(
        tmp_path,
        "a.html",
        '<html lang="fr-CA"><title>Le bac</title><meta name="Author" content="Anne">'
        "<h2>Un<br>jour</h2>Oui.<h4>Deux</h4>Non.",
    )
    assert (document.title, document.author, document.language) == ("Le bac", "Anne", "fr")
    assert outline(document) == [(1, "Un jour"), (2, "Deux")]


@pytest.mark.parametrize(
    ("declared", "actual", "text"),
    [
        ("gb2312", "gbk", TRADITIONAL),
        ("gb2312", "utf-8", SIMPLIFIED),
        ("utf-8", "gbk", SIMPLIFIED),
        ("utf-8", "big5", TRADITIONAL),
        ("utf-8", "utf-16", SIMPLIFIED),
        ("utf-16", "utf-8", SIMPLIFIED),
        ("iso-8859-2", "iso-8859-2", "Łódź"),
    ],
    ids=lambda value: value[:10],
)
def test_a_declared_encoding_counts_only_where_it_fits(tmp_path, declared, actual, text):
    source = f'<html><meta charset="{declared}"><p>{text}'
    assert read_bytes(tmp_path, "a.html", source.encode(actual)).text == text


def test_chapters_are_found_in_a_page_without_headings(tmp_path):
    source = f"<p><b>第一章 出发</b><p>{SIMPLIFIED}<p><b>第二章 归来</b><p>{SIMPLIFIED}"
    assert outline(read_bytes(tmp_path, "a.html", source)) == [
        (1, "第一章 出发"),
        (1, "第二章 归来"),
    ]


def test_depth_is_limited_and_never_cut_silently(tmp_path):
    assert read_bytes(tmp_path, "a.html", "<div>" * 900 + "deep").text == "deep"
    assert refusal(tmp_path, "a.html", "shallow" + "<div>" * 5000 + "deep").cause == "limit"


@pytest.mark.parametrize(
    ("encoding", "transfer"), [("utf-8", "quoted-printable"), ("gbk", "base64")]
)
def test_a_page_saved_in_one_file(tmp_path, encoding, transfer):
    page = '<html><title>渡船</title><h1>出门</h1><img src="files/a.png"><p class="s">旧</p>'
    saved = EmailMessage()
    saved["From"] = "<Saved by Blink>"
    saved.set_content(page + SIMPLIFIED, subtype="html", charset=encoding, cte=transfer)
    saved.add_related(".s {text-decoration: line-through}", subtype="css")
    saved.add_related("<p>An advertisement</p>", subtype="html")
    saved.add_related(PNG, "image", "png", headers=["Content-Location: file:///C:/files/a.png"])
    book = read_bytes(tmp_path, "a.mht", bytes(saved))
    assert (book.title, book.text) == ("渡船", f"出门\n\n~~旧~~\n\n{SIMPLIFIED}")
    assert list(book.pictures.values()) == [PNG]
    assert "page is missing" in str(refusal(tmp_path, "b.mht", "MIME-Version: 1.0\n\nNothing"))
