import pytest

from desktop.formats import ReadOptions
from tests.formats.samples import (
    ENGLISH,
    JAPANESE,
    SIMPLIFIED,
    TRADITIONAL,
    read_bytes,
    refusal,
)

FRENCH = "L’été dernier, nous sommes allés à la mer, où le garçon a trouvé un cœur en pierre."
RUSSIAN = "Паром вышел из гавани ещё до рассвета, и когда взошло солнце, города уже не было видно."
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
CASES = [
    *((text, encoding) for text in (ENGLISH, SIMPLIFIED, JAPANESE) for encoding in UNICODE),
    (SIMPLIFIED, "gbk"),
    (SIMPLIFIED + "𠮷", "gb18030"),
    (TRADITIONAL, "gb18030"),
    (TRADITIONAL, "big5"),
    (JAPANESE, "shift_jis"),
    (JAPANESE, "euc_jp"),
    (JAPANESE, "iso2022_jp"),
    (FRENCH, "cp1252"),
    ("Größe und Übermaß", "latin-1"),
    ("A small café", "cp1252"),
    (RUSSIAN, "cp1251"),
    ("你好，世界", "big5"),
    ("联通", "utf-8"),
    (ENGLISH, "utf-16-be"),
    (f"{ENGLISH * 1000} A small café.", "utf-8"),
    (
        "A kikötőből hajnal előtt indult a hajó, a fűzfák közül senki sem nézett utána.",
        "cp1250",
    ),
    (
        "Vapur şafaktan önce ayrıldı ve güneş doğduğunda kasaba artık görünmüyordu.",
        "cp1254",
    ),
    ("המעבורת יצאה מהנמל לפני עלות השחר, וכשזרחה השמש כבר לא ראו את העיר.", "cp1255"),
]


@pytest.mark.parametrize(("text", "encoding"), CASES, ids=[f"{e}-{len(t)}" for t, e in CASES])
def test_encoding_is_detected(tmp_path, text, encoding):
    document = read_bytes(tmp_path, "a.txt", text.encode(encoding))
    assert (document.text, document.warnings) == (text, ())


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("fault", ["stray", "lost"])
def test_a_damaged_byte_costs_a_little_text_and_gives_a_warning(tmp_path, encoding, fault):
    line = f"{SIMPLIFIED}\n".encode(encoding)
    middle = line[:-1] + b"\xa0\n" if fault == "stray" else line[:-2] + b"\n"
    document = read_bytes(tmp_path, "a.txt", line * 4 + middle + line * 4)
    assert document.text.count(SIMPLIFIED) >= 8
    assert "1 character" in document.warnings[0]


def test_chinese_after_many_pages_of_english_is_read(tmp_path):
    data = f"{ENGLISH}\n\n".encode() * 80 + SIMPLIFIED.encode("gbk") * 3
    assert read_bytes(tmp_path, "a.txt", data).text.endswith(SIMPLIFIED)


def test_the_mark_of_gb18030_and_a_few_accents_in_english_are_read(tmp_path):
    assert (
        read_bytes(tmp_path, "a.txt", f"\ufeff{TRADITIONAL}".encode("gb18030")).text == TRADITIONAL
    )
    data = (f"{ENGLISH} " * 50 + "A café at Trèves.").encode("cp1252")
    assert read_bytes(tmp_path, "b.txt", data).text.endswith("A café at Trèves.")


def test_override_beats_detection(tmp_path):
    options = ReadOptions(encoding="iso-8859-2")
    assert read_bytes(tmp_path, "a.txt", "Łódź".encode("iso-8859-2"), options).text == "Łódź"


def test_override_means_the_superset_of_its_name(tmp_path):
    options = ReadOptions(encoding="GB2312")
    assert read_bytes(tmp_path, "a.txt", TRADITIONAL.encode("gbk"), options).text == TRADITIONAL


@pytest.mark.parametrize("encoding", ["klingon", "hex", "utf-8"])
def test_an_override_that_cannot_be_right_is_named(tmp_path, encoding):
    error = refusal(tmp_path, "a.txt", SIMPLIFIED.encode("gbk"), ReadOptions(encoding=encoding))
    assert encoding in str(error)


@pytest.mark.parametrize("padding", [b"\0", b"\x1a"], ids=["nul", "dos"])
def test_padding_at_the_end_is_ignored(tmp_path, padding):
    assert read_bytes(tmp_path, "a.txt", ENGLISH.encode() + padding).text == ENGLISH


def test_terminal_colour_codes_are_not_text(tmp_path):
    assert read_bytes(tmp_path, "a.txt", f"\x1b[1;32m{ENGLISH}\x1b[0m").text == ENGLISH
