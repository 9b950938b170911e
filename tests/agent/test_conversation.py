"""What a question inherits from the turns before it."""

from dataclasses import replace

import pytest

from desktop.agent.trace import Answer
from tests.fakes import ScriptedModel, answer_of, searching


def ask(library, question, *replies, history=(), context=8192, **options):
    model = ScriptedModel(*replies, context=context)
    return answer_of(library, model, question, history=history, driver="native", **options), model


@pytest.fixture
def first(stocked):
    return ask(stocked, "Who built it?", searching("lighthouse"), "Harrow built it [S1].")[0]


@pytest.mark.parametrize("reply", ["Hello!", "Which lighthouse do you mean?"])
def test_a_greeting_or_a_question_back_needs_no_search_and_says_so(stocked, first, reply):
    answer, _ = ask(stocked, "hello", reply, history=[first], threshold=0)
    assert (answer.answer, answer.status) == (reply, "partial")
    assert not (answer.citations or answer.unsupported or answer.evidence or answer.usage.calls)
    assert "model's own" in answer.notice


def test_a_rewording_keeps_the_citation(stocked, first):
    answer, model = ask(stocked, "Shorter, please.", "Harrow [S1].", history=[first])
    assert (answer.answer, answer.status) == ("Harrow [S1].", "answered")
    assert answer.citations == first.citations
    assert model.requests[0].messages[-2].content == first.answer


def test_new_evidence_is_numbered_after_the_old(stocked, first):
    said = "Harrow built it [S1]. He died in Lisbon [S2]."
    answer, _ = ask(stocked, "And then?", searching("Lisbon"), said, history=[first])
    assert (answer.answer, answer.status) == (said, "answered")
    assert [(item.id, item.call) for item in answer.evidence] == [("S1", 0), ("S2", 1)]


def test_stored_turns_that_share_an_id_are_told_apart(stocked, first):
    second, _ = ask(stocked, "The wall?", searching("pear"), "Wren planted it [S1].")
    answer, model = ask(stocked, "The first again.", "Harrow [S2].", history=[first, second])
    assert [m.content for m in model.requests[0].messages[-4::2]] == [
        "Harrow built it [S2].",
        "Wren planted it [S1].",
    ]
    assert answer.citations == (replace(first.citations[0], id="S2"),)


def test_evidence_from_outside_the_scope_is_not_recalled(stocked, first):
    scope = (stocked.find("orchard.md").id,)
    answer, model = ask(stocked, "Again.", "Harrow.", history=[first], books=scope)
    assert model.requests[0].messages[-2].content == "Harrow built it."
    assert not answer.citations


def test_whole_turns_are_kept_while_they_fit_and_the_rest_is_summarised_once(stocked):
    turns = [Answer(f"Question {n}?", f"Answer {n}. " * 40, "answered") for n in range(14)]
    _, roomy = ask(stocked, "Hi", "Hello!", history=turns, context=32_000)
    assert [m.content for m in roomy.requests[0].messages[-29:-1:2]] == [t.question for t in turns]

    answer, model = ask(stocked, "Hi", "We counted.", "Hello!", history=turns)
    summarised, asked = (" ".join(m.content for m in r.messages) for r in model.requests)
    assert all((turn.answer in summarised) != (turn.answer in asked) for turn in turns)
    assert "Before that: We counted." in asked and turns[-1].answer in asked

    later, model = ask(stocked, "Hi again", "Hello!", history=[*turns, answer])
    assert later.recap == replace(answer.recap, whole_turns=answer.recap.whole_turns + 1)
    assert any("We counted." in message.content for message in model.requests[0].messages)
