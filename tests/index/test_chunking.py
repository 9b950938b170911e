from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop.formats import Document, Page, SectionStart
from desktop.index.book.chunking import PASSAGE_WEIGHT, chunk
from desktop.index.text.sentences import sentences
from desktop.index.text.terms import index_terms, query_terms
from desktop.language import question_language, weight

PIECES = [
    "word ", "Mr. ", "It ends. ", "Why?” ", ", ", "; ", "\n\n", "\n", "天下大势", "。", "，", "！”",
    "𠮷", "x" * 170, "字" * 70, "—", "a b c d e f g h " * 9, "\u3000",
]  # fmt: skip


@st.composite
def documents(draw):
    text = "".join(draw(st.lists(st.sampled_from(PIECES), max_size=300)))
    starts = st.lists(st.integers(0, len(text)), max_size=6).map(sorted)
    sections = tuple(SectionStart(at, 1, f"Part {n}") for n, at in enumerate(draw(starts)))
    pages = tuple(Page(at, n) for n, at in enumerate([0, *draw(starts)], 1))
    return Document(text, "Title", sections=sections, pages=pages)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(documents())
def test_passages_cover_the_text_in_order_and_fit(document):
    chunks, text = chunk(document), document.text
    assert "".join("".join(text[c.start : c.end] for c in chunks).split()) == "".join(text.split())
    assert all(before.end <= after.start for before, after in pairwise(chunks))
    for c in chunks:
        assert 0 < weight(text[c.start : c.end]) <= PASSAGE_WEIGHT
        assert c.page == max(page.number for page in document.pages if page.start <= c.start)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(documents())
def test_sentences_cover_the_text(document):
    text = document.text
    assert "".join("".join(text[a:b] for a, b in sentences(text)).split()) == "".join(text.split())


def test_stored_spans_are_exact(library):
    book = library.db.change("INSERT INTO books (title, file, source, sha256) VALUES (1, 1, 1, 1)")

    @settings(derandomize=True, deadline=None, max_examples=60, database=None)
    @given(documents(), st.integers(1, 12))
    def check(document, times):
        document = Document(document.text * times, "Title")
        library.content.replace(book, document, chunks := chunk(document))
        stored = library.content.passages(library.content.passage_ids(book)).values()
        assert library.content.text(book) == document.text
        assert [p.text for p in stored] == [document.text[c.start : c.end] for c in chunks]

    check()


def test_passages_end_with_sentences_and_stay_in_their_section():
    body = "This sentence is of a quite ordinary length for prose. " * 20
    text = f"Book\n\nOne\n\n{body}\n\nTwo\n\nShort."
    sections = (
        SectionStart(0, 1, "Book"),
        SectionStart(6, 2, "One"),
        SectionStart(text.index("Two"), 2, "Two"),
    )
    chunks = chunk(Document(text, "Title", sections=sections))
    assert [c.section for c in chunks] == ["One", "One", "One", "Two"]
    assert all(text[c.end - 1] == "." for c in chunks)


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. J. Smith paid 3.50 for it, e.g. in coin.", "“Why?” he asked.", "So did I."],
        ["It was I.", "Lieutenant I. V. Harrow came next."],
        ["玄德曰：“善！”", "遂同行。", "何也？"],
    ],
)
def test_sentence_ends(expected):
    text = " ".join(expected)
    assert [text[a:b] for a, b in sentences(text)] == expected


@pytest.mark.parametrize(
    ("a", "b"), [("關羽", "关羽"), ("ＣＡＦÉ", "cafe"), ("running", "runs"), ("Holmes’s", "Holmes")]
)
def test_spellings_that_match(a, b):
    assert index_terms(a) == index_terms(b)


def test_a_query_of_only_common_words_is_still_searched():
    assert query_terms("Who was the keeper?") == ["keeper"]
    assert query_terms("to be") == ["to", "be"]


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("Who killed 华雄?", "en"),
        ("Sherlock Holmes 住在哪里？", "zh"),
        ("Summarise 《三国演义》", "en"),
        ("The Way to Wealth 讲了什么", "zh"),
        ("《呐喊》", "zh"),
    ],
)
def test_question_language(question, language):
    assert question_language(question) == language
