"""What is about someone else is kept from the model."""

import pytest

from desktop.agent.subjects import in_books_that_know, names_nobody
from desktop.index.search import Searcher
from tests.fakes import ScriptedModel, add_text, answer_of

CHAIN = " First find the builder.\n1. Who built the lighthouse?\n2. Where did #1 die?"
WHERE = "Where did the builder of the lighthouse die?"


@pytest.mark.parametrize(
    ("query", "files"),
    [
        ("What was Marlowe's first job?", {"broker.txt", "工作.txt"}),
        ("What was Fenwick's first job?", {"Fenwick.txt", "工作.txt"}),
        ("What was Ozymandias's first job?", {"broker.txt", "Fenwick.txt", "工作.txt"}),
        ("What was his first job?", {"broker.txt", "Fenwick.txt", "工作.txt"}),
    ],
)
def test_a_book_that_lacks_the_name_gives_way(library, tmp_path, query, files):
    add_text(library, tmp_path / "broker.txt", "They call me Marlowe. My first job was at a bank.")
    add_text(library, tmp_path / "Fenwick.txt", "My first job was dipping candles.")
    add_text(
        library, tmp_path / "工作.txt", "我的第一份工作，也就是 job，是在码头上替人家搬运货物。"
    )
    searcher = Searcher(library.db)
    hits = searcher.search("job", "keyword").hits
    assert {hit.passage.book.file for hit in in_books_that_know(searcher, query, hits)} == files


def test_the_last_step_is_not_shown_another_persons_entry(library, tmp_path):
    entries = [
        "# One\n\nThe lighthouse was built by Edmund Harrow.",
        "# Two\n\nHarrow went to Lisbon to die.",
        "# Three\n\nSilas Wren, a gardener, went to Oslo to die.",
    ]
    add_text(library, tmp_path / "lives.md", "\n\n".join(entries))
    model = ScriptedModel(CHAIN, "Edmund Harrow", "In Lisbon.")
    answer = answer_of(library, model, WHERE)
    assert any("Oslo" in item.text for item in answer.evidence)
    shown = model.requests[-1].messages[-1].content
    assert "Lisbon" in shown
    assert "Oslo" not in shown


def test_a_finding_does_not_end_in_a_dangling_word(library, tmp_path):
    text = "Edmund Harrow was the man who built the lighthouse. He died in Lisbon."
    add_text(library, tmp_path / "light.txt", text)
    answer = answer_of(library, ScriptedModel(CHAIN, "Edmund Harrow was the", "In Lisbon."), WHERE)
    assert answer.rounds[1].calls[0].arguments["query"] == "Where did Edmund Harrow die?"


def test_a_chain_does_not_go_on_from_a_nameless_finding(library, tmp_path):
    add_text(library, tmp_path / "tulip.txt", "The merchant saw a sailor eat a bulb as an onion.")
    question = "What did the sailor who ate a bulb take it for?"
    plan = " First find the sailor who ate a bulb.\n1. Who ate a bulb?"
    answer = answer_of(library, ScriptedModel(plan, "The merchant", "An onion."), question)
    assert answer.rounds[1].calls[0].arguments["query"] == question


@pytest.mark.parametrize(
    ("question", "finding", "is_nameless"),
    [
        ("Who ate it?", "The latter", True),
        ("Who ate it?", "the Duke of Senn", False),
        ("Who ate it?", "孔乙己", False),
        ("What did he eat?", "a bulb", False),
    ],
)
def test_only_a_person_needs_a_name(question, finding, is_nameless):
    assert names_nobody(question, finding) == is_nameless


def test_a_second_try_stays_in_the_book_that_has_the_names(library, tmp_path):
    add_text(library, tmp_path / "manor.txt", "Helen Marsh lived at the manor.")
    add_text(library, tmp_path / "life.txt", "Helen took me to the grammar school at eight.")
    question = "Where was Helen Marsh taught?"
    replies = f" One fact: where.\n1. {question}", "NOT FOUND", " Other words.\nsearch: school"
    answer = answer_of(library, ScriptedModel(*replies), question)
    assert answer.rounds[1].calls[0].arguments == {"query": "school", "book": "manor"}
    assert answer.status == "not_found"
