"""Prose written for these tests, and short ways to read it back."""

from pathlib import Path

import pytest

from desktop.formats import Document, FormatError, ReadOptions, read

ENGLISH = (
    "The ferry left the harbour before dawn, and by the time the sun was up the passengers could "
    "no longer see the town. Martha stood at the rail with her father's letter in her pocket and "
    "wondered whether the island would be as small as he had always said that it was. Nobody on "
    "board seemed to know the lighthouse keeper, though all of them knew his dog."
)
SIMPLIFIED = (
    "渡船在天亮以前就离开了港口，等到太阳升起来的时候，船上的人已经看不见那座小城了。"
    "她站在栏杆旁边，口袋里装着父亲的来信，心里想着那个海岛是不是真的像他说的那样小。"
    "船上没有一个人认识看守灯塔的老人，可是大家都认识他养的那条黄狗和他门前的老树。"
)
TRADITIONAL = (
    "渡船在天亮以前就離開了港口，等到太陽升起來的時候，船上的人已經看不見那座小城了。"
    "她站在欄杆旁邊，口袋裡裝著父親的來信，心裡想著那個海島是不是真的像他說的那樣小。"
)
PNG = b"\x89PNG a map"
JAPANESE = "船は夜明け前に港を出た。日が昇るころには、もう町は見えなくなっていた。"


def read_bytes(
    folder: Path, name: str, content: bytes | str, options: ReadOptions | None = None
) -> Document:
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    document = read(path, options or ReadOptions())
    assert_well_formed(document)
    return document


def refusal(
    folder: Path, name: str, content: bytes | str, options: ReadOptions | None = None
) -> FormatError:
    with pytest.raises(FormatError) as caught:
        read_bytes(folder, name, content, options)
    return caught.value


def outline(document: Document) -> list[tuple[int, str]]:
    return [(section.level, section.title) for section in document.sections]


def marked(document: Document, kind: str) -> list[str]:
    return [document.text[m.start : m.end] for m in document.marks if m.kind == kind]


def notes(document: Document) -> list[tuple[str, str]]:
    """Each note, after the word at which its mark stands."""
    found = (mark for mark in document.marks if mark.kind == "note")
    return [(document.text[: mark.end].split()[-1], mark.target) for mark in found]


def pictures(document: Document) -> list[tuple[int, bytes]]:
    return [(m.start, document.pictures[m.target]) for m in document.marks if m.kind == "picture"]


def paragraphs(document: Document) -> list[str]:
    return document.text.split("\n\n")


def assert_well_formed(document: Document) -> None:
    text = document.text
    assert text and text == text.strip()
    assert not any(part in text for part in ("\0", "\r", "\xad", "\n\n\n"))
    assert text.encode("utf-8") and document.title.encode("utf-8")
    for marks in (document.sections, document.pages):
        starts = [mark.start for mark in marks]
        assert starts == sorted(starts)
        assert all(0 <= start < len(text) for start in starts)
    assert list(document.marks) == sorted(document.marks, key=lambda mark: mark.start)
    assert all(0 <= mark.start <= mark.end <= len(text) for mark in document.marks)
    assert {m.target for m in document.marks if m.kind == "picture"} == document.pictures.keys()
    assert all(not s.start or text[s.start - 2 : s.start] == "\n\n" for s in document.sections)
