import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop.index.book.anchors import Anchor, Change

REFRAIN = "The same long line is sung again, and then it is sung once more by all of them. "


def span_in(marked):
    """The text without its braces, and the span that they enclose."""
    found = re.search(r"\{(.*)\}", marked, re.DOTALL)
    return re.sub("[{}]", "", marked), found and (found.start(), found.end() - 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One. {Two.} Three.", "A preface. One. {Two.} Three."),
        ("One. {Two stands once.} Three.", "All else is new, {Two stands once.} And more."),
        ('He said {"it\'s a long\nway"}, and left.', "He said {“it’s a long way”}, and left."),
        ("See {the ﬁrst exam-\nple} here.", "Now see {the first example} here."),
        ("太史公曰：{韓信者，淮陰人也。}始為布衣", "序。太史公曰：{韩信者,淮阴人也.}始为布衣"),
        (
            "In the morning he said no. At nightfall he said {no}. Then he slept.",
            "No, no. In the morning he said no. At nightfall he said {no}. Then he slept.",
        ),
        (
            f"{REFRAIN * 3}{{{REFRAIN}}}{REFRAIN * 3}",
            f"{'A preface. ' * 30}{REFRAIN * 3}{{{REFRAIN}}}{REFRAIN * 3}",
        ),
        ("One. {* * *} Two.", "Zero. One. {* * *} Two."),
        # These are lost.
        (
            "Words before it. {Some things are in our power, and others not.} Words after it.",
            "Words before it. Some things are not in our power, and others not. Words after it.",
        ),
        (f"{REFRAIN * 3}{{{REFRAIN}}}{REFRAIN * 3}", REFRAIN * 6),
        (
            "Words before it. {Some things are in our power.} Words after it.",
            "Words before it. Nothing at all is up to us here. Words after it.",
        ),
        (
            "In the morning he said no. At nightfall it was {no} again, and he slept.",
            "In the morning he said no.",
        ),
    ],
)
def test_a_quote_is_found_again_or_lost(old, new):
    (old, was), (new, wanted) = span_in(old), span_in(new)
    found = Change(old, new).follow(Anchor.at(old, *was))
    assert (None if found.lost else (found.start, found.end)) == wanted
    assert found.quote == old[slice(*was)]


def test_a_quote_that_was_cut_never_settles_on_its_twin_and_returns_after_an_undo():
    first, second = (
        "At dawn she said I love you and left.\n",
        "At dusk she said I love you again.\n",
    )
    whole, cut = first + second, first.replace("I love you ", "") + second
    anchor = marked = Anchor.at(whole, 17, 27)
    for old, new in ((whole, cut), (cut, f"A preface.\n{cut}")):
        anchor = Change(old, new).follow(anchor)
        assert anchor.lost
    anchor = Change(new, whole).follow(anchor)
    assert (anchor.start, anchor.end) == (marked.start, marked.end)


def test_only_a_better_reading_of_the_same_file_may_change_the_words():
    old, was = span_in("Before it. {Some things are in our power, and others not.} After it.")
    new, now = span_in("Before it. {Some things are in our power,12 and others not.} After it.")
    assert Change(old, new).follow(Anchor.at(old, *was)).lost
    assert Change(old, new, is_same_file=True).follow(Anchor.at(old, *was)) == Anchor.at(new, *now)


@given(st.text("ab 韓。", min_size=1, max_size=200), st.text("xy\n", max_size=99), st.data())
def test_a_preface_only_moves_a_quote(text, preface, data):
    start = data.draw(st.integers(0, len(text) - 1))
    anchor = Anchor.at(text, start, data.draw(st.integers(start + 1, len(text))))
    found = Change(text, preface + text).follow(anchor)
    assert (found.start, found.quote) == (len(preface) + start, anchor.quote)
