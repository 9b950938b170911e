import pytest

from tests.formats.samples import outline, paragraphs, read_bytes


def rtf(body: str, head: str = r"\ansi") -> bytes:
    return (r"{\rtf1" + head + " " + body + "}").encode("latin-1")


def escaped(text: str, encoding: str) -> str:
    return "".join(rf"\'{byte:02x}" for byte in text.encode(encoding))


@pytest.mark.parametrize(
    ("head", "body", "expected"),
    [
        (r"\ansicpg936", escaped("渡船", "gbk"), "渡船"),
        (r"\ansicpg936", "渡船".encode("gbk").decode("latin-1"), "渡船"),
        (r"\ansicpg936", "\\'b6\r\n\\'c9", "渡"),
        (r"\ansicpg932", r"\'95\\", "表"),
        (
            r"\ansicpg1252{\fonttbl{\f1\fcharset136 M;}}",
            r"\'e9{\f1" + escaped("燈塔", "big5") + "}",
            "é燈塔",
        ),
        (r"\deff1{\fonttbl\f0\fcharset0 A;\f1\fcharset204 B;}", escaped("да", "cp1251"), "да"),
        (
            r"\ansicpg936{\fonttbl{\f0\fcharset0 A;}}",
            r"\f0 caf\'e9s\tab " + escaped("渡船", "gbk"),
            "cafés 渡船",
        ),
        (r"\mac", r"caf\'8e", "café"),
        (r"\ansi", r"\uc2\u28193\'b6\'c9\uc0\u-32199 !", "渡船!"),
        (r"\ansi", r"\u-10179?\u-8704?x\u-10179?", "😀x"),
    ],
    ids=range(10),
)
def test_code_pages_and_unicode(tmp_path, head, body, expected):
    assert read_bytes(tmp_path, "a.rtf", rtf(body, head)).text == expected


def test_what_is_not_text_is_left_out(tmp_path):
    body = (
        r"{\colortbl;\red0;}{\*\unknown no}A{\pict\bin3 }{\ }{\v no}{\deleted no} "
        r"{\field{\*\fldinst HYPERLINK no}{\fldrslt link}} \{b\}\-c\~d"
    )
    assert read_bytes(tmp_path, "a.rtf", rtf(body)).text == "A link {b}c d"


def test_headings_tables_and_notes(tmp_path):
    head = r"{\stylesheet{Normal;}{\s1 heading 1;}{\s7\outlinelevel1 Mine;}}"
    body = (
        r"\pard\s1 Out\par\pard One{\footnote\pard Note.} sentence.\par\s7 Fares\par"
        r"\pard\intbl a\cell b\cell\row\pard\intbl c\par d\cell e\cell\row\pard End."
    )
    book = read_bytes(tmp_path, "a.rtf", rtf(body, head))
    assert paragraphs(book) == ["Out", "One sentence.", "Note.", "Fares", "a | b\nc d | e", "End."]
    assert outline(book) == [(1, "Out"), (2, "Fares")]


def test_the_title_is_taken_in_unicode(tmp_path):
    head = r"{\info{\upr{\title ??}{\*\ud{\title \u28193?\u-32199?}}}{\author Ann}{\operator Bo}}"
    book = read_bytes(tmp_path, "a.doc", rtf("Text.", head))
    assert (book.title, book.author, book.text) == ("渡船", "Ann", "Text.")


def test_a_stray_brace_loses_nothing_and_a_cut_is_reported(tmp_path):
    assert read_bytes(tmp_path, "a.rtf", rtf("One} two") + b"\0junk").text == "One two"
    book = read_bytes(tmp_path, "a.rtf", rtf(r"{\b One} two")[:-1])
    assert book.text == "One two" and "cut short" in book.warnings[0]
