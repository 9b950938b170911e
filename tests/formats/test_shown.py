"""What the page shows, against what the file stores: each kind, in every format that has it."""

import pytest

from tests.formats.builders.epub import epub
from tests.formats.builders.office import docx, odt, paragraph, pptx, run
from tests.formats.builders.pdf import pdf, text
from tests.formats.samples import PNG, notes, paragraphs, read_bytes

WORD = {
    "sup": '<w:vertAlign w:val="superscript"/>',
    "sub": '<w:vertAlign w:val="subscript"/>',
    "s": "<w:strike/>",
    "symbol": '<w:rFonts w:ascii="Symbol"/>',
}
SLIDE = {
    "sup": '<a:rPr baseline="30000"/>',
    "sub": '<a:rPr baseline="-25000"/>',
    "s": '<a:rPr strike="sngStrike"/>',
    "symbol": '<a:rPr><a:latin typeface="Symbol"/></a:rPr>',
}
ODT = {
    "sup": 'style:text-position="super 58%"',
    "sub": 'style:text-position="-33% 58%"',
    "s": 'style:text-line-through-style="solid"',
    "symbol": 'style:font-name="Symbol1"',
}
RTF = {"sup": r"\super ", "sub": r"\sub ", "s": r"\strike ", "symbol": r"\f1 "}
CSS = (
    "<style>.sup {vertical-align: super} span.sub {vertical-align: sub}"
    ' .s {text-decoration: line-through} .symbol {font-family: "Symbol", serif}</style>'
)


def tagged(runs, **names):
    return "".join(f"<{names.get(k, k)}>{t}</{names.get(k, k)}>" if k else t for k, t in runs)


def slide(paragraphs):
    return pptx({"1.xml": f"<sp><txBody>{paragraphs}</txBody></sp>"})


def rtf(body):
    return r"{\rtf1{\fonttbl{\f0 Times;}{\f1\fcharset2 Symbol{\*\falt Arial};}}" + body + "}"


def as_odt(runs):
    styles = (
        f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
        for name, look in ODT.items()
    )
    spans = (f'<text:span text:style-name="{kind}">{words}</text:span>' for kind, words in runs)
    return odt(f"<text:p>{''.join(spans)}</text:p>", "".join(styles))


def as_pptx(runs):
    parts = (f"<a:r>{SLIDE.get(kind, '')}<a:t>{words}</a:t></a:r>" for kind, words in runs)
    return slide(f"<a:p>{''.join(parts)}</a:p>")


def as_pdf(runs):
    page, x = "", 72.0
    for kind, words in runs:
        size, y = {"sup": (7, 96), "sub": (7, 102)}.get(kind, (10, 100))
        width = 0.6 * size * len(words)
        page += text(words, x, y, size) + (f"{x} 695 {width} 0.5 re f\n" if kind == "s" else "")
        x += width
    return pdf([page])


WRITERS = {
    "a.html": lambda runs: "<html>" + tagged(runs).replace("symbol>", 'font face="Symbol">'),
    "a.epub": lambda runs: epub(
        {"1.xhtml": CSS + "".join(f'<span class="{kind}">{words}</span>' for kind, words in runs)}
    ),
    "a.docx": lambda runs: docx(paragraph("".join(run(t, WORD.get(k, "")) for k, t in runs))),
    "a.pptx": as_pptx,
    "a.odt": as_odt,
    "a.rtf": lambda runs: rtf("".join(f"{{{RTF.get(kind, '')}{words}}}" for kind, words in runs)),
    "a.fb2": lambda runs: (
        f"<FictionBook><body><p>{tagged(runs, s='strikethrough')}</p></body></FictionBook>"
    ),
    "a.md": tagged,
    "a.pdf": as_pdf,
}
RUNS = {
    "4 x 10⁻³ grams": [("", "4 x 10"), ("sup", "-"), ("sup", "3"), ("", " grams")],
    "reached 48.² Most": [("", "reached 48."), ("sup", "2"), ("", " Most")],
    "pure H₂O here": [("", "pure H"), ("sub", "2"), ("", "O here")],
    "grows as 2^(n+1) does": [("", "grows as 2"), ("sup", "n+1"), ("", " does")],
    "on the 21st day": [("", "on the 21"), ("sup", "st"), ("", " day")],
    "costs ~~40~~55 pounds": [("", "costs "), ("s", "40"), ("", "55 pounds")],
    "are ~~not ever~~ allowed": [("", "are "), ("s", "not "), ("s", "ever "), ("", "allowed")],
}


@pytest.mark.parametrize("expected", RUNS)
@pytest.mark.parametrize("name", WRITERS)
def test_raised_lowered_and_struck_text(tmp_path, name, expected):
    assert read_bytes(tmp_path, name, WRITERS[name](RUNS[expected])).text == expected


@pytest.mark.parametrize("name", ["a.html", "a.epub", "a.docx", "a.pptx", "a.odt", "a.rtf"])
def test_letters_in_the_symbol_font(tmp_path, name):
    runs = [("", "50 "), ("symbol", "m"), ("", "g at 5 k"), ("symbol", "W")]
    assert read_bytes(tmp_path, name, WRITERS[name](runs)).text == "50 μg at 5 kΩ"


def test_inserted_symbols(tmp_path):
    signs = [("Symbol", "F0B1"), ("Symbol", "00A3"), ("Symbol", "F0F2"), ("Wingdings", "F0FC")]
    signs += [("Wingdings 2", "F052"), ("Unheard Of", "F041")]
    runs = "".join(f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>' for font, code in signs)
    runs += r'<w:r><w:instrText>SYMBOL 176 \f "Symbol"</w:instrText></w:r>'
    assert read_bytes(tmp_path, "a.docx", docx(paragraph(runs))).text == "±≤∫✓☑\ufffd°"
    body = r"20{\f1\'b1}2 {\f1\u-3987\'6d}g{\field{\*\fldinst SYMBOL 176 \\f " '"Symbol"}}'
    assert read_bytes(tmp_path, "a.rtf", rtf(body)).text == "20±2 μg°"


def test_each_struck_sentence_is_marked_also_through_a_style(tmp_path):
    styles = '<w:style w:styleId="Old"><w:rPr><w:dstrike/></w:rPr></w:style>'
    body = paragraph(run("No dogs. No cats.") + run(" Fish.", '<w:dstrike w:val="0"/>'), "Old")
    book = read_bytes(tmp_path, "a.docx", docx(body, styles=styles))
    assert book.text == "~~No dogs.~~ ~~No cats.~~ Fish."


def test_a_rule_of_a_chart_or_under_a_word_strikes_nothing(tmp_path):
    page = text("North side", 72, 100) + "20 695 500 0.5 re f 72 690 30 0.5 re f"
    assert read_bytes(tmp_path, "a.pdf", pdf([page])).text == "North side"


def test_a_reviewer_strikes_out_words_of_a_pdf(tmp_path):
    corners = "96 700 114 700 96 690 114 690"
    mark = f"/Subtype /StrikeOut /Rect [96 690 114 700] /QuadPoints [{corners}]"
    content = pdf([text("are not allowed", 72, 100)], annotations=[mark])
    assert read_bytes(tmp_path, "a.pdf", content).text == "are ~~not~~ allowed"


def test_a_space_that_takes_no_room_after_a_ligature(tmp_path):
    page = "BT /A 10 Tf 72 700 Td [(the fl ) 600 (ood of sci-fi novels)] TJ ET"
    assert read_bytes(tmp_path, "a.pdf", pdf([page])).text == "the flood of sci-fi novels"


def mathml(source):
    return "".join(part if part[0] == "<" else f"<mi>{part}</mi>" for part in source.split())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("2 <mfrac> 3 4 </mfrac>", "2 3/4"),
        ("<mfrac> 1 2 </mfrac> x", "(1/2)x"),
        ("<mfrac> <mrow> a + b </mrow> <mrow> 2 c </mrow> </mfrac> = 1", "(a+b)/(2c)=1"),
        ("<msqrt> p + q </msqrt> + <mroot> 8 3 </mroot> x", "√(p+q)+∛8 x"),
        ("<msup> <mfrac> a b </mfrac> 2 </msup>", "(a/b)²"),
        ("<msubsup> x i <mrow> n + 1 </mrow> </msubsup>", "x_i^(n+1)"),
        ("<mfenced> a b </mfenced>", "(a,b)"),
        ("<semantics> x <annotation> y </annotation> </semantics>", "x"),
    ],
)
def test_mathml(tmp_path, source, expected):
    math = f"<math>{mathml(source)}</math>"
    assert read_bytes(tmp_path, "a.epub", epub({"1.xhtml": f"So {math}"})).text == f"So {expected}"
    frame = '<draw:frame><draw:object href="./Object 1"/><draw:image href="x"/></draw:frame>'
    content = odt(f"<text:p>So {frame}</text:p>", **{"Object 1/content.xml": math})
    assert read_bytes(tmp_path, "a.odt", content).text == f"So {expected}"


def in_xml(node):
    if isinstance(node, str):
        return f"<m:r><m:t>{node}</m:t></m:r>"
    if node[0].endswith("hr"):
        return f'<m:{node[0]} m:val="{node[1]}"/>'
    return f"<m:{node[0]}>{''.join(map(in_xml, node[1:]))}</m:{node[0]}>"


def in_rtf(node):
    if isinstance(node, str):
        return rf"{{\mr\mscr0 {node}}}"
    return rf"{{\m{node[0]} {''.join(map(in_rtf, node[1:]))}}}"


@pytest.mark.parametrize(
    ("node", "expected"),
    [
        (("f", ("num", "a+b"), ("den", "c")), "(a+b)/c"),
        (("rad", ("deg",), ("e", "p+q")), "√(p+q)"),
        (("sSup", ("e", ("d", ("e", "w+h"))), ("sup", "2")), "(w+h)²"),
        (("d", ("dPr", ("begChr", "["), ("endChr", ")")), ("e", "0,1")), "[0,1)"),
        (("nary", ("sub", "0"), ("sup", "n"), ("e", "x")), "∫₀^n x"),
        (("m", ("mr", ("e", "1"), ("e", "2")), ("mr", ("e", "3"), ("e", "4"))), "1, 2; 3, 4"),
    ],
)
def test_office_equations(tmp_path, node, expected):
    math = in_xml(("oMath", node))
    files = {
        "a.docx": docx(paragraph(math)),
        "a.pptx": slide(f"<a:p>{math}</a:p>"),
        "a.rtf": rtf(rf"{{\mmath{{\*\moMath {in_rtf(node)}}}}}"),
    }
    assert {read_bytes(tmp_path, *file).text for file in files.items()} == {expected}


def test_an_equation_that_cannot_be_read_is_owned_up_to(tmp_path):
    body = paragraph(run("So") + '<w:r><w:object><OLEObject ProgID="Equation.3"/></w:object></w:r>')
    assert "MathType" in read_bytes(tmp_path, "a.docx", docx(body)).warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.html", '<ol><li value="11">a<li>b<li value="20">c</ol>', "11. a\n12. b\n20. c"),
        ("a.html", '<ol reversed type="I"><li>a<li>b</ol>', "II. a\nI. b"),
        ("a.html", '<ol start="3" style="list-style: lower-alpha"><li>x</ol>', "c. x"),
        ("a.html", '<ol style="list-style-type: none"><li>7. x</ol>', "7. x"),
        ("a.md", "1. a\n1. b\n1. c\n7. d", "1. a\n2. b\n3. c\n7. d"),
        (
            "a.pptx",
            slide(
                '<a:p><a:pPr><a:buAutoNum type="arabicParenR" startAt="11"/></a:pPr>'
                "<a:r><a:t>a</a:t></a:r></a:p>" * 2
            ),
            "11) a\n12) a",
        ),
    ],
    ids=range(6),
)
def test_list_numbers(tmp_path, name, content, expected):
    assert read_bytes(tmp_path, name, content).text == expected


def word_field(data):
    return f"<w:r><w:fldChar><w:ffData>{data}</w:ffData></w:fldChar></w:r>"


def rtf_field(data):
    return rf"{{\field{{\*\fldinst FORM{{\*\formfield{{{data}}}}}}}{{\fldrslt }}}}"


def odt_field(kind, *settings):
    params = "".join(f'<param name="{name}" value="{value}"/>' for name, value in settings)
    return f'<fieldmark type="vnd.{kind}">{params}</fieldmark>'


WIDGET = "/Subtype /Widget /T ({0}) /Rect [{0} 690 {1} 700] {2}"
FORMS = {
    "a.html": '<input type="checkbox" checked> Soup <input type="radio"> Pie <select>'
    '<option>Early<option selected>Late</select><input type="hidden" value="x">',
    "a.docx": docx(
        paragraph(
            word_field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')
            + run(" Soup ")
            + word_field('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>')
            + run(" Pie ")
            + word_field(
                '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Early"/>'
                '<w:listEntry w:val="Late"/></w:ddList>'
            )
        )
    ),
    "a.rtf": rtf(
        rtf_field(r"\fftype1\ffres25\ffdefres1")
        + " Soup "
        + rtf_field(r"\fftype1\ffres0")
        + " Pie "
        + rtf_field(r"\fftype2\ffres1{\*\ffname x}{\*\ffl Early}{\*\ffl Late}")
    ),
    "a.odt": odt(
        '<office:forms><checkbox id="c" current-state="checked" label="Soup"/></office:forms>'
        f'<text:p><draw:control draw:control="c"/>{odt_field("FORMCHECKBOX")} Pie '
        + odt_field(
            "FORMDROPDOWN",
            ("Dropdown_ListEntry", "Early"),
            ("Dropdown_ListEntry", "Late"),
            ("Dropdown_Selected", 1),
        )
        + "</text:p>"
    ),
    "a.pdf": pdf(
        [text("Soup", 85, 100) + text("Pie", 135, 100)],
        annotations=[
            WIDGET.format(72, 82, "/FT /Btn /V /Yes /AS /Yes /AP << /N << /Yes 5 0 R >> >>"),
            WIDGET.format(122, 132, "/FT /Btn /V /Off /AS /Off /AP << /N << /Yes 5 0 R >> >>"),
            WIDGET.format(160, 200, "/FT /Ch /Ff 131072 /V (2) /Opt [[(1) (Early)] [(2) (Late)]]"),
            WIDGET.format(210, 250, "/FT /Tx /V (hidden) /F 2"),
        ],
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_form_shows_its_ticks_and_choices(tmp_path, name):
    assert read_bytes(tmp_path, name, FORMS[name]).text == "☒ Soup ☐ Pie Late"


def test_what_was_typed_on_a_pdf_follows_its_label(tmp_path):
    typed = [
        WIDGET.format(120, 300, "/FT /Tx /V (Bean Growers)"),
        "/Subtype /FreeText /Rect [120 650 300 662] /Contents (Leeks)",
    ]
    content = pdf([text("Club:", 72, 100) + text("Crop:", 72, 140)], annotations=typed)
    assert paragraphs(read_bytes(tmp_path, "a.pdf", content)) == [
        "Club: Bean Growers",
        "Crop: Leeks",
    ]


def word_cell(words, merge=""):
    return f"<w:tc><w:tcPr>{merge}</w:tcPr>{paragraph(words)}</w:tc>"


def slide_cell(words, merge=""):
    return f"<a:tc {merge}><a:txBody><a:p><a:r><a:t>{words}</a:t></a:r></a:p></a:txBody></a:tc>"


def odt_cell(words, merge=""):
    return f"<table:table-cell {merge}><text:p>{words}</text:p></table:table-cell>"


def rows(tag, *lines):
    return "".join(f"<{tag}>{''.join(line)}</{tag}>" for line in lines)


COVERED = "<table:covered-table-cell/>"
MARKUP = "<table>{}</table>".format(
    rows(
        "tr",
        '<td rowspan="2">East</td><td>Leeks</td><td>4</td>',
        "<td>Beans</td><td>6</td>",
        '<td colspan="2">All</td><td>10</td>',
    )
)
MERGED = {
    "a.html": MARKUP,
    "a.md": MARKUP,
    "a.fb2": f"<FictionBook><body>{MARKUP}</body></FictionBook>",
    "a.docx": docx(
        "<w:tbl>{}</w:tbl>".format(
            rows(
                "w:tr",
                [word_cell("East", '<w:vMerge w:val="restart"/>'), *map(word_cell, ["Leeks", "4"])],
                [word_cell("", "<w:vMerge/>"), word_cell("Beans"), word_cell("6")],
                [word_cell("All", '<w:gridSpan w:val="2"/>'), word_cell("10")],
            )
        )
    ),
    "a.pptx": pptx(
        {
            "1.xml": "<graphicFrame><graphic><graphicData><a:tbl>"
            + rows(
                "a:tr",
                map(slide_cell, ["East", "Leeks", "4"]),
                [slide_cell("old", 'vMerge="1"'), slide_cell("Beans"), slide_cell("6")],
                [slide_cell("All"), slide_cell("", 'hMerge="1"'), slide_cell("10")],
            )
            + "</a:tbl></graphicData></graphic></graphicFrame>"
        }
    ),
    "a.odt": odt(
        "<table:table>{}</table:table>".format(
            rows(
                "table:table-row",
                [odt_cell("East", 'table:number-rows-spanned="2"'), *map(odt_cell, ["Leeks", "4"])],
                [COVERED, odt_cell("Beans"), odt_cell("6")],
                [odt_cell("All", 'table:number-columns-spanned="2"'), COVERED, odt_cell("10")],
            )
        )
    ),
    "a.rtf": rtf(
        r"\trowd\clvmgf\cellx10\cellx20\cellx30\intbl East\cell Leeks\cell 4\cell\row"
        r"\trowd\clvmrg\cellx10\cellx20\cellx30\intbl\cell Beans\cell 6\cell\row"
        r"\trowd\cellx20\cellx30\intbl All\cell 10\cell\row\pard"
    ),
}


@pytest.mark.parametrize("name", MERGED)
def test_merged_cells_keep_the_columns(tmp_path, name):
    expected = "East | Leeks | 4\nEast | Beans | 6\nAll | | 10"
    assert read_bytes(tmp_path, name, MERGED[name]).text == expected


@pytest.mark.parametrize(
    "mark",
    [
        '<img class="duokan-footnote" src="a.png" alt="船是杉木打的。"/>',
        '<a epub:type="noteref" href="#"><img zy-footnote="船是杉木打的。" src="a.png"/></a>',
        '<span data-wr-footernote="船是杉木打的。"/>',
    ],
    ids=range(3),
)
def test_a_note_in_an_attribute_follows_its_paragraph(tmp_path, mark):
    chapters = {"1.xhtml": f"<p>渡船{mark}开了。</p><p>天黑了。</p>"}
    book = read_bytes(tmp_path, "a.epub", epub(chapters, files={"OPS/a.png": PNG}))
    assert paragraphs(book) == ["渡船开了。", "船是杉木打的。", "天黑了。"]
    assert (notes(book), book.pictures) == ([("渡船", "船是杉木打的。")], {})


def test_a_book_of_pictures_has_a_warning(tmp_path):
    files = {f"OPS/{n}.png": PNG + bytes([n]) for n in range(3)}
    images = [f'<img src="{n}.png"/>' for n in range(3)]
    licence = "All rights are reserved. " * 100
    by_pages = {"0.xhtml": licence} | {f"p{n}.xhtml": image for n, image in enumerate(images)}
    for chapters in (by_pages, {"1.xhtml": "A story" + "".join(images)}):
        (warning,) = read_bytes(tmp_path, "a.epub", epub(chapters, files=files)).warnings
        assert "mostly pictures" in warning


def test_a_link_on_the_line_is_raised_only_if_it_is_a_note(tmp_path):
    body = (
        '见第<a href="#c">3</a>章, Fig.<a href="#f">2</a>, in 1871.<a href="#a">4</a> '
        'at dawn<a href="#fn5">5</a>'
    )
    book = read_bytes(tmp_path, "a.html", f"<p>{body}")
    assert book.text == "见第3章, Fig.2, in 1871.⁴ at dawn⁵"
