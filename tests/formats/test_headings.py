"""Chapters as downloaded novels really have them."""

import pytest

from desktop.formats import ReadOptions
from tests.formats.samples import ENGLISH, SIMPLIFIED, outline, read_bytes

PROSE = f"　　{SIMPLIFIED}\n" * 4
NAMES = ["离港", "夜航", "雾里的灯", "靠岸"]
HAN = "一二三四"


def novel(headings, prose=PROSE):
    return "".join(f"{heading}\n{prose}" for heading in headings)


@pytest.mark.parametrize(
    "shape",
    [
        "{n}.{name}", "{n:03} {name}", "{n:03}{name}", "{han}、{name}", "☆、第{n}章 {name}",
        "第{han}章{name}，快走！", "第{han}夜 {name}", "【{n}】{name}", "其{han} {name}",
        "VIP章节 第{n}章 {name}", "{n}.第{n}章 {name}", "Day {n}", "第{han}夜",
        "Episode {n}: {name}",
        "第一卷 海上 第{han}章 {name}",
    ],
)  # fmt: skip
def test_a_rising_series_of_any_shape_is_the_chapters(tmp_path, shape):
    titles = [shape.format(n=n, han=HAN[n - 1], name=name) for n, name in enumerate(NAMES, 1)]
    assert outline(read_bytes(tmp_path, "a.txt", novel(titles))) == [(1, t) for t in titles]


def test_a_list_inside_a_chapter_is_no_part_of_the_series(tmp_path):
    titles = [f"{n}.{name}" for n, name in enumerate(NAMES, 1)]
    text = novel(titles, f"{PROSE}1.缆绳\n2.灯油\n3.淡水\n{PROSE}")
    assert outline(read_bytes(tmp_path, "a.txt", text)) == [(1, title) for title in titles]


@pytest.mark.parametrize(
    "shape",
    [
        "Page {n}",
        "- {n} -",
        "第{n}页",
        "Figure {n}. A {name}",
        "[{n}] See the log of {name} for that day.",
    ],
)
def test_page_numbers_captions_and_footnotes_are_no_chapters(tmp_path, shape):
    lines = [shape.format(n=n, name=name) for n, name in enumerate(NAMES, 1)]
    assert read_bytes(tmp_path, "a.txt", novel(lines)).sections == ()


def test_repeats_and_sentences_start_no_section(tmp_path):
    prose = f"{PROSE}　　第一部电话是他装的\n{PROSE}　　第二部电话坏了\n{PROSE}　　第一场：平局。\n"
    volumes = ["上卷 海上", "上卷 海上", "下卷 岸上", "下卷 岸上"]
    headings = [
        f"{volume}\n第{n}章 {name}\n　　第{HAN[n - 1]}章 {name}"
        for n, (volume, name) in enumerate(zip(volumes, NAMES, strict=True), 1)
    ]
    assert outline(read_bytes(tmp_path, "a.txt", novel(headings, prose))) == [
        *[(1, "上卷 海上"), (2, "第1章 离港"), (2, "第2章 夜航")],
        *[(1, "下卷 岸上"), (2, "第3章 雾里的灯"), (2, "第4章 靠岸")],
    ]


def test_one_storys_chapters_stand_under_its_title(tmp_path):
    long = f"　　{SIMPLIFIED * 4}"
    parts = ["渡船", long, long, "灯塔", "第一章 点灯", long, "第二章 熄灯", long]
    parts += ["第三章 修灯", long, "归来", long]
    assert outline(read_bytes(tmp_path, "a.txt", "\n\n".join(parts))) == [
        *[(1, "渡船"), (1, "灯塔"), (2, "第一章 点灯"), (2, "第二章 熄灯")],
        *[(2, "第三章 修灯"), (1, "归来")],
    ]


def test_the_caption_of_a_list_is_no_chapter(tmp_path):
    items = "\n\n".join(f"{n}. For a ferry to the island." for n in range(1, 9))
    text = f"THE FERRY\n\n{ENGLISH}\n\n\nLIST OF SCHEMES\n\n{items}\n\n{ENGLISH}"
    assert outline(read_bytes(tmp_path, "a.txt", text)) == [(1, "THE FERRY")]


def test_the_users_example_decides(tmp_path):
    titles = [f"★ {name}" for name in NAMES]
    text = f"楔子\n{PROSE}{novel(titles)}"
    document = read_bytes(tmp_path, "a.txt", text, ReadOptions(chapter_example=titles[1]))
    assert outline(document) == [(1, title) for title in ["楔子", *titles]]


@pytest.mark.parametrize(
    ("name", "title", "author"),
    [
        ("《渡船》（精校版）作者：李安", "渡船", "李安"),
        ("【完结】渡船 作者：李安", "渡船", "李安"),
        ("渡船by李安", "渡船", "李安"),
        ("《渡船》(1)", "渡船", ""),
        ("读《渡船》有感", "读《渡船》有感", ""),
        ("Stand by Me", "Stand by Me", ""),
    ],
)
def test_a_files_name_gives_what_its_text_does_not(tmp_path, name, title, author):
    document = read_bytes(tmp_path, f"{name}.txt", PROSE)
    assert (document.title, document.author) == (title, author)
