import pytest

from tests.formats.builders.office import STRICT_WORD, WORD, compound, docx, paragraph, run
from tests.formats.samples import outline, paragraphs, read_bytes, refusal


def style(key: str, name: str, more: str = "") -> str:
    return f'<w:style w:styleId="{key}"><w:name w:val="{name}"/>{more}</w:style>'


def level(depth: int, kind: str, pattern: str) -> str:
    return (
        f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{kind}"/><w:lvlText w:val="{pattern}"/></w:lvl>'
    )


def item(text: str, list_id: int, depth: int = 0) -> str:
    place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(text, properties=place)


def row(*cells: str, properties: str = "") -> str:
    content = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{content}</w:tr>"


@pytest.mark.parametrize("namespace", [WORD, STRICT_WORD])
def test_headings_by_name_outline_level_or_inheritance(tmp_path, namespace):
    styles = (
        style("a3", "Title")
        + style("1", "heading 1")
        + style("x", "标题 2")
        + style("mine", "Mine", '<w:basedOn w:val="x"/>')
        + style(
            "toc", "TOC Heading", '<w:basedOn w:val="1"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>'
        )
        + style("loop", "Loop", '<w:basedOn w:val="loop"/>')
    )
    body = "".join(paragraph(key.upper(), key) for key in ("a3", "toc", "1", "x", "mine", "loop"))
    body += paragraph("Own", properties='<w:outlineLvl w:val="0"/>')
    book = read_bytes(tmp_path, "a.docx", docx(body, namespace=namespace, styles=styles))
    assert outline(book) == [(1, "1"), (2, "X"), (2, "MINE"), (1, "Own")]
    assert (book.title, book.author) == ("A3", "Ann Lee")


def test_automatic_numbers_are_spelled_out(tmp_path):
    levels = level(0, "chineseCounting", "第%1条") + level(1, "lowerRoman", "(%2)")
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        f'<w:num w:numId="2"><w:abstractNumId w:val="0"/>{restart}</w:num>'
    )
    places = [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0)]
    book = read_bytes(
        tmp_path, "a.docx", docx("".join(item("x", *p) for p in places), numbering=numbering)
    )
    labels = ["第一条", "(i)", "(ii)", "第二条", "(i)", "第十一条", "第十二条"]
    assert book.text.split()[::2] == labels


def test_tracked_changes_are_accepted_and_hidden_text_is_left_out(tmp_path):
    runs = (
        f"{run('A ')}<w:ins>{run('new ')}</w:ins><w:moveFrom>{run('moved ')}</w:moveFrom>"
        f"<w:del><w:r><w:delText>old</w:delText></w:r></w:del>{run('hidden', '<w:vanish/>')}"
        "<w:r><w:instrText>PAGE</w:instrText></w:r>"
        f"<w:r><w:ruby><w:rt>{run('chuán')}</w:rt><w:rubyBase>{run('船')}</w:rubyBase></w:ruby></w:r>"
    )
    table = f"<w:tbl>{row('a', 'b')}{row('c', 'd', properties='<w:del/>')}{row('e', 'f')}</w:tbl>"
    body = f"<w:sdt><w:sdtContent>{paragraph(runs)}</w:sdtContent></w:sdt>{table}"
    assert paragraphs(read_bytes(tmp_path, "a.docx", docx(body))) == ["A new 船", "a | b\ne | f"]


def test_notes_and_text_boxes_follow_their_paragraph_once(tmp_path):
    box = f"<w:txbxContent>{paragraph('Box.')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<mc:AlternateContent>{both}</mc:AlternateContent>"
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = paragraph(f"{run('One')}{mark}<w:r>{both}</w:r>{run(' sentence.')}") + paragraph("End.")
    notes = f'<w:footnote w:id="2">{paragraph(run("Note.") + mark)}</w:footnote>'
    content = docx(body, footnotes=notes, header=paragraph("Ferry Ltd"), footer=paragraph("3"))
    expected = ["One sentence.", "Note.", "Box.", "End.", "Ferry Ltd"]
    assert paragraphs(read_bytes(tmp_path, "a.docx", content)) == expected


def test_powers_and_fractions_do_not_run_together(tmp_path):
    half = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
    runs = run("10") + run("3", '<w:vertAlign w:val="superscript"/>') + run(" and ")
    runs += f"<m:oMath>{half}</m:oMath>"
    assert read_bytes(tmp_path, "a.docx", docx(paragraph(runs))).text == "10³ and 1/2"


def test_a_web_page_wrapped_by_an_exporter(tmp_path):
    content = docx('<w:altChunk r:id="aFChunk.xml"/>', aFChunk="<p>Inside.</p>")
    assert read_bytes(tmp_path, "a.docx", content).text == "Inside."


def test_an_encrypted_document(tmp_path):
    assert refusal(tmp_path, "a.docx", compound("EncryptedPackage", b"")).cause == "password"
