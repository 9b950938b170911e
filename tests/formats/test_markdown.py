import textwrap

import pytest

from tests.formats.samples import ENGLISH, SIMPLIFIED, outline, paragraphs, read_bytes, refusal


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("*a* **b** ~~c~~ `d_e` [f](https://example.org) ![g](g.png)", "a b ~~c~~ d_e f g"),
        ("他的**《渡船》**已出版", "他的《渡船》已出版"),
        ("2*3*4 is snake_case_name &amp; more", "2*3*4 is snake_case_name & more"),
        ("A List<String> or <your name>", "A List<String> or <your name>"),
        ("<Placeholder>\nstays", "<Placeholder> stays"),
        ("One<br>two <b>three</b><!-- note -->", "One\ntwo three"),
        ("<div>\n<p>Inside</p>\n</div>", "Inside"),
        ("<ruby>港<rt>gǎng</rt></ruby>口", "港口"),
        ("1791. A good year", "1791. A good year"),
        ("1791.", "1791."),
        ("``Out'' and ``Home''", "``Out'' and ``Home''"),
        ("- a\n- b\n  1. c\n\nafter", "a\nb\n1. c\n\nafter"),
        ("> quoted\n\n---\n\nnext", "quoted\n\nnext"),
        ("| a | b |\n|---|---|\n| 1 | *2* |\n\nafter", "a | b\n1 | 2\n\nafter"),
        ("```py\n# not a heading\nx = 1\n```", "# not a heading\nx = 1"),
        ("Said[^1].\n\n[^1]: Twice.", "Said[^1].\n\n[^1]: Twice."),
        ("[注]: 见上文", "[注]: 见上文"),
        ("[a][b]\n\n[b]: https://example.org", "a"),
        ("---\nOnly a rule above.\n\n---\nAnd below.", "Only a rule above.\n\nAnd below."),
    ],
)
def test_markup_goes_and_text_stays(tmp_path, source, text):
    assert read_bytes(tmp_path, "a.md", source).text == text


@pytest.mark.parametrize(("text", "width"), [(ENGLISH, 72), (SIMPLIFIED, 33)], ids=["en", "zh"])
def test_wrapped_lines_are_joined(tmp_path, text, width):
    assert read_bytes(tmp_path, "a.md", textwrap.fill(text, width)).text == text


def test_headings_are_sections_and_paragraphs(tmp_path):
    document = read_bytes(
        tmp_path, "a.md", "Ferry\n=====\nOne.\n### *Out* {#out}\nTwo.\n##归来\n三。"
    )
    assert paragraphs(document) == ["Ferry", "One.", "Out", "Two.", "归来", "三。"]
    assert outline(document) == [(1, "Ferry"), (2, "Out"), (2, "归来")]
    assert document.title == "Ferry"


def test_one_of_several_top_headings_is_no_title(tmp_path):
    assert read_bytes(tmp_path, "notes.md", "# A\n\nOne.\n\n# B\n\nTwo.").title == "notes"


@pytest.mark.parametrize(
    "front",
    [
        '---\ntitle: "Ferry: a tale"\nauthor:\n  - Ann\n  - Bo\nlang: en-GB\n---',
        '+++\ntitle = "Ferry: a tale"\nauthors = ["Ann", "Bo"]\n+++',
    ],
)
def test_front_matter(tmp_path, front):
    document = read_bytes(tmp_path, "a.md", f"{front}\n{ENGLISH}")
    assert (document.title, document.author, document.language) == (
        "Ferry: a tale",
        "Ann, Bo",
        "en",
    )
    assert document.text == ENGLISH


def test_header_fields_written_as_headings_are_no_sections(tmp_path):
    source = "# Title: Ferry\n\n## Author: Ann\n\n## Year: 1901\n\n---\n\n## Out\n\nOne."
    document = read_bytes(tmp_path, "a.md", source)
    assert (document.title, document.author, outline(document)) == ("Ferry", "Ann", [(1, "Out")])


def test_a_book_in_one_paragraph_loses_nothing(tmp_path):
    document = read_bytes(tmp_path, "a.md", "a *word* &amp; more\n" * 3000)
    assert document.text == " ".join(["a word & more"] * 3000)


def test_endless_nesting_is_refused(tmp_path):
    assert refusal(tmp_path, "a.md", "Text\n\n" + ">" * 500 + " deep").cause == "limit"


def test_front_matter_values_stay_text_and_invalid_front_matter_is_not_lost(tmp_path):
    document = read_bytes(tmp_path, "a.md", "---\ntitle: 1984\nauthor: {name: No}\n---\nWords.")
    assert (document.title, document.author, document.text) == ("1984", "No", "Words.")
    document = read_bytes(tmp_path, "a.md", "---\ntitle: Ferry: a tale\ndate: {{now}}\n---\nWords.")
    assert (document.title, document.sections) == ("Ferry: a tale", ())


def test_a_note_of_a_vault(tmp_path):
    source = (
        "---\naliases: Moon glaze\ntags: [clay, kiln]\n---\n# Glaze\n\n"
        "See [[Log 3|the log]], [[Ash#Washing]] and [[Grog#^b1]].![[pot.png]] "
        r"Keep `[[this]]`, [[1, 2]] and $a*b*\{c\}$ for $5 or *$6*."
    )
    book = read_bytes(tmp_path, "a.md", source)
    assert book.title == "Glaze"
    assert book.text == (
        "Glaze\n\naliases: Moon glaze\ntags: clay, kiln\n\nSee the log, Ash > Washing and Grog. "
        r"Keep [[this]], [[1, 2]] and $a*b*\{c\}$ for $5 or $6."
    )
