import textwrap

import pytest

from tests.formats.samples import ENGLISH, SIMPLIFIED, outline, paragraphs, read_bytes

LONG_ENGLISH = " ".join([ENGLISH] * 3)
LONG_CHINESE = SIMPLIFIED * 4


def wrapped_chinese(indent: str, every_line: str, line_end: str) -> str:
    text = indent + SIMPLIFIED * 2
    return line_end.join(every_line + text[at : at + 33] for at in range(0, len(text), 33))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n", "\n\n", "\r\r\n"])
@pytest.mark.parametrize("width", [45, 72, 100])
def test_wrapped_english_is_joined(tmp_path, width, line_end):
    paragraph = line_end.join(textwrap.wrap(ENGLISH, width))
    document = read_bytes(tmp_path, "a.txt", (line_end * 2).join([paragraph] * 3))
    assert paragraphs(document) == [ENGLISH] * 3


def test_indents_alone_mark_paragraphs(tmp_path):
    paragraph = textwrap.fill(ENGLISH, 72, initial_indent="    ")
    assert paragraphs(read_bytes(tmp_path, "a.txt", "\n".join([paragraph] * 3))) == [ENGLISH] * 3


@pytest.mark.parametrize(
    ("indent", "every_line", "line_end", "between"),
    [
        ("　　", "", "\n", "\n"),
        ("　　", "", "\n", "\n\n\n\n"),
        ("", "", "\r\n", "\r\n\r\n"),
        ("", "    ", "\n\n", "\n\n"),
        ("", "    ", "\n\n", "\n\n\n"),
    ],
)
def test_wrapped_chinese_is_joined_without_spaces(tmp_path, indent, every_line, line_end, between):
    source = between.join([wrapped_chinese(indent, every_line, line_end)] * 3)
    assert paragraphs(read_bytes(tmp_path, "a.txt", source)) == [SIMPLIFIED * 2] * 3


def test_one_line_a_paragraph_stays_so(tmp_path):
    lines = [SIMPLIFIED, "“你是谁？”", "“过路的。”", SIMPLIFIED]
    assert paragraphs(read_bytes(tmp_path, "a.txt", "\n".join(f"　　{x}" for x in lines))) == lines


@pytest.mark.parametrize(
    "lines",
    [
        "The tide goes out, the tide comes in,\nThe gulls are loud, the light is thin,\nAnd so on.",
        "江上孤舟夜，\n灯前故国心，\n潮来天欲晓",
        "- bread\n- salt\n- lamp oil",
    ],
)
def test_verse_and_lists_keep_their_lines(tmp_path, lines):
    prose = textwrap.fill(ENGLISH, 72)
    document = read_bytes(tmp_path, "a.txt", f"{prose}\n\n{lines}\n\n{prose}")
    assert paragraphs(document) == [ENGLISH, lines, ENGLISH]


@pytest.mark.parametrize(
    "titles",
    [
        ("第一回　渡船离港　孤女寻亲", "第二回　灯塔夜话　黄狗迎客"),
        ("第1章 出发", "第2章 你是谁？"),
        ("第一章出发", "第一百零二章归来"),
        ("卷一", "卷之二 海岛"),
        ("楔子", "第一节 出发"),
        ("CHAPTER IV", "CHAPTER V. The Island"),
        ("Chapter One", "Chapter Twenty-Two: Home"),
        ("I", "II"),
        ("THE FERRY", "THE ISLAND"),
    ],
)
def test_chapters_are_found(tmp_path, titles):
    body = LONG_ENGLISH if titles[0].isascii() else LONG_CHINESE
    document = read_bytes(tmp_path, "a.txt", "".join(f"{t}\n\n{body}\n\n\n" for t in titles))
    assert paragraphs(document) == [titles[0], body, titles[1], body]
    assert tuple(section.title for section in document.sections) == titles
    assert all(document.text.startswith(s.title, s.start) for s in document.sections)


@pytest.mark.parametrize(
    "line",
    ["第三回合，他便输了。", "第二章里已经说过", "Chapter 3 shows why.", "Part of it is true."],
)
def test_a_sentence_about_a_chapter_is_no_heading(tmp_path, line):
    assert read_bytes(tmp_path, "a.txt", f"{ENGLISH}\n\n{line}\n\n{ENGLISH}").sections == ()


@pytest.mark.parametrize("entry", ["{}\n", "{}\n\n", "{} ........ 7\n", "{}\n  What happens.\n\n"])
@pytest.mark.parametrize("preface", ["", f"{LONG_ENGLISH}\n\n"], ids=["direct", "preface"])
def test_a_contents_list_gives_no_sections(tmp_path, entry, preface):
    titles = ["Chapter 1. Out", "Chapter 2. Away", "Chapter 3. Home"]
    contents = "".join(map(entry.format, titles))
    book = "".join(f"{title}\n\n{LONG_ENGLISH}\n\n" for title in titles)
    document = read_bytes(tmp_path, "a.txt", f"Contents\n\n{contents}\n{preface}{book}")
    assert [s.start for s in document.sections] == [document.text.rindex(t) for t in titles]


def test_short_chapters_that_start_over_in_each_part_are_kept(tmp_path):
    part = "Chapter 1\n\nShe left.\n\nChapter 2\n\nShe came back.\n\n"
    document = read_bytes(tmp_path, "a.txt", f"PART ONE\n\n{part}PART TWO\n\n{part}")
    chapters = [(2, "Chapter 1"), (2, "Chapter 2")]
    assert outline(document) == [(1, "PART ONE"), *chapters, (1, "PART TWO"), *chapters]


def test_a_title_under_a_bare_number_joins_it(tmp_path):
    document = read_bytes(tmp_path, "a.txt", f"CHAPTER I.\nThe Ferry\n\n{ENGLISH}")
    assert outline(document) == [(1, "CHAPTER I. The Ferry")]


def test_chinese_stories_are_found_by_their_bare_titles(tmp_path):
    source = f"渡船\n\n　　{LONG_CHINESE}\n\n灯\n\n　　一\n\n　　{LONG_CHINESE}"
    assert outline(read_bytes(tmp_path, "a.txt", source)) == [(1, "渡船"), (1, "灯"), (2, "一")]


@pytest.mark.parametrize(
    ("header", "title", "author"),
    [
        ("Title: The Ferry\nAuthor: Ann Lee", "The Ferry", "Ann Lee"),
        ("书名：《渡船》\n作者：李安", "渡船", "李安"),
        ("《渡船》 作者：李安", "渡船", "李安"),
        ("The Ferry\n\nby Ann Lee", "my book", "Ann Lee"),
        (f"{LONG_ENGLISH}\n\nTitle: Captain", "my book", ""),
    ],
    ids=range(5),
)
def test_title_and_author(tmp_path, header, title, author):
    document = read_bytes(tmp_path, "my book.txt", f"{header}\n\n{ENGLISH}")
    assert (document.title, document.author) == (title, author)


def test_cleaning_keeps_chinese_punctuation(tmp_path):
    source = "ﬁne soft\xadly zero\u200bwidth e\u0301\xa0x：⼈⺠，（⻓江）！"
    assert (
        read_bytes(tmp_path, "a.txt", source).text == "fine softly zerowidth é x：人民，（长江）！"
    )


def test_aozora_readings_and_notes_are_dropped(tmp_path):
    assert (
        read_bytes(tmp_path, "a.txt", "［＃２字下げ］｜港《みなと》を出た。").text == "港を出た。"
    )


def test_chapters_with_a_name_and_no_number(tmp_path):
    titles = [
        "楔子 雪夜",
        "第一章 出门",
        "终章：归来",
        "番外一 算盘",
        "番外：猫",
        "番外之旧事",
        "后记 写在最后",
    ]
    prose = (
        f"{SIMPLIFIED}\n前言不搭后语\n番外的事，以后再说。\n后记 是他写的。\n"
        + f"{SIMPLIFIED}\n" * 3
    )
    book = read_bytes(tmp_path, "a.txt", "".join(f"{title}\n{prose}" for title in titles))
    assert [section.title for section in book.sections] == titles
