from tests.formats.builders.office import odt
from tests.formats.samples import outline, paragraphs, read_bytes, refusal


def test_headings_lists_tables_and_metadata(tmp_path):
    styles = (
        '<style:style style:name="P1" style:parent-style-name="Heading_20_2"/>'
        '<text:list-style style:name="L1"><text:number text:level="1" style:num-format="1"'
        ' style:num-suffix="."/></text:list-style>'
    )
    items = "<text:list-item><text:p>Go<text:s/>on</text:p></text:list-item>" * 2
    cells = "<table:table-cell><text:p>a</text:p></table:table-cell>" * 2
    body = (
        '<text:h text:outline-level="1">Out</text:h><text:p text:style-name="P1">Fares</text:p>'
        f'<text:list text:style-name="L1">{items}</text:list>'
        f"<table:table><table:table-row>{cells}</table:table-row></table:table>"
    )
    book = read_bytes(tmp_path, "a.odt", odt(body, styles))
    assert paragraphs(book) == ["Out", "Fares", "1. Go on\n2. Go on", "a | a"]
    assert outline(book) == [(1, "Out"), (2, "Fares")]
    assert (book.title, book.author) == ("The Ferry", "Ann")


def test_numbers_go_on_across_lists_and_through_the_outline(tmp_path):
    levels = (
        '<text:level text:level="1" style:num-format="I"/>'
        '<text:level text:level="2" style:num-format="a" text:display-levels="2"/>'
    )
    styles = (
        f'<text:list-style style:name="L">{levels}</text:list-style>'
        f"<text:outline-style>{levels}</text:outline-style>"
    )
    item = "<text:list-item><text:p>x</text:p></text:list-item>"
    body = (
        '<text:h text:outline-level="1">x</text:h><text:h text:outline-level="2">x</text:h>'
        f'<text:list text:style-name="L">{item}</text:list>'
        f'<text:list text:style-name="L" text:continue-numbering="true">{item}'
        f"<text:list-item><text:list>{item}</text:list></text:list-item></text:list>"
        f'<text:list text:style-name="L">{item}</text:list>'
    )
    book = read_bytes(tmp_path, "a.odt", odt(body, styles))
    assert book.text.split()[::2] == ["I", "I.a", "I", "II", "II.a", "I"]


def test_notes_follow_their_paragraph_and_deletions_are_left_out(tmp_path):
    note = (
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>{}</text:p></text:note-body></text:note>"
    )
    body = (
        "<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>"
        "<text:bibliography-entry-template>: , ,</text:bibliography-entry-template>"
        f"<text:p>On{note.format('First.')} <text:date>Monday</text:date>{note.format('Second.')}."
        "</text:p>"
    )
    assert paragraphs(read_bytes(tmp_path, "a.odt", odt(body))) == [
        "On Monday.",
        "First.",
        "Second.",
    ]


def test_an_encrypted_document(tmp_path):
    content = odt("", **{"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"})
    assert refusal(tmp_path, "a.odt", content).cause == "password"
