import pytest

from desktop.app import Shuwen, ShuwenError

TEXT = (
    "# Economy\n\nThrift is a great revenue. He said so twice.\n\n"
    "# Sounds\n\nThe whistle of the train is heard. He said so twice. Then he slept.\n"
)


@pytest.fixture
def shuwen(tmp_path):
    (tmp_path / "pond.md").write_text(TEXT, "utf-8")
    with Shuwen() as opened:
        opened.add(tmp_path / "pond.md", keyword_only=True)
        yield opened


def mark(shuwen, words, book="pond", **more):
    start = shuwen.text(book).rindex(words)
    return shuwen.notes.add(book, start, start + len(words), **more)


def test_notes_are_listed_in_the_order_of_the_book(shuwen):
    mark(shuwen, "The whistle", colour="Blue")
    mark(shuwen, "Thrift", text="节俭")
    assert [(n.section, n.quote, n.text, n.colour) for n in shuwen.notes.list("pond")] == [
        ("Economy", "Thrift", "节俭", "yellow"),
        ("Sounds", "The whistle", "", "blue"),
    ]


def test_a_note_is_changed_removed_and_restored(shuwen):
    note = mark(shuwen, "Thrift", text="first")
    assert shuwen.notes.change(note.id, colour="green").text == "first"
    changed = shuwen.notes.change(note.id, text="second")
    assert (changed.text, changed.colour) == ("second", "green")
    shuwen.notes.remove(note.id)
    assert shuwen.notes.list() == []
    assert shuwen.notes.restore(note.id) == changed


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda notes: notes.add("pond", -1, 4), "is outside"),
        (lambda notes: notes.add("pond", 4, 4000), "is outside"),
        (lambda notes: notes.add("pond", 4, 10**30), "is outside"),
        (lambda notes: notes.add("pond", 4, 4), "is empty"),
        (lambda notes: notes.add("pond", 0, 4, colour="plaid"), "Choose from yellow"),
        (lambda notes: notes.add("pond", 0, 4, "a" * 100_001), "100,000 characters"),
        (lambda notes: notes.remove(7), "no note 7"),
        (lambda notes: notes.restore(10**30), "no note 1000"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(shuwen, call, said):
    with pytest.raises(ShuwenError, match=said):
        call(shuwen.notes)
    assert shuwen.notes.list() == []
