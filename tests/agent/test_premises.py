"""Questions that the evidence contradicts."""

import pytest

from desktop.agent.premises import contradiction
from desktop.agent.trace import Evidence
from tests.fakes import ScriptedModel, answer_of

BUILT = "Edmund Harrow built the first lighthouse in 1841, to the joy of the licensed pilots."


def passage(text, section=""):
    return Evidence(
        id="S1",
        book="Lights",
        book_id=1,
        file="lights.md",
        revision="",
        section=section,
        page=None,
        start=0,
        end=len(text),
        text=text,
        call=1,
    )


@pytest.mark.parametrize(
    "question",
    [
        "Who did not build the lighthouse in 1841?",
        "Who built the lighthouse in 1814?",
        "Who built the last lighthouse?",
        "Whose lighthouse was the joy of the unlicensed pilots?",
    ],
)
def test_a_sentence_that_is_nearly_the_question_contradicts_it(question):
    assert contradiction(question, [passage(f"The coast was dark. {BUILT}")]) == BUILT


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Who built the first lighthouse in 1841?", BUILT),
        ("Why didn't Edmund Harrow build a lighthouse sooner?", BUILT),
        ("What did Edmund Harrow build so that pilots would not drown?", BUILT),
        ("Who built the lighthouse in chapter 3?", BUILT),
        ("Who built a lighthouse in the 1840s?", BUILT),
        ("Who built a lighthouse in the 1800's?", BUILT),
        ("Which ship sank off Senn in 1902?", BUILT),
        ("Who built the last lighthouse?", f"{BUILT} The last was his son's."),
        ("Which pilots were unlicensed?", "The pilots of Senn were not licensed."),
        ("Who did not pay the harbour dues?", "Peter Lund refused the harbour dues."),
        ("Who built the lighthouse in 1841?", "Harrow built a lighthouse in 1850. Lund built a "
         "lighthouse in 1841."),
    ],
)  # fmt: skip
def test_other_words_or_another_matter_are_no_contradiction(question, text):
    assert contradiction(question, [passage(text)]) == ""


def test_a_year_in_the_heading_counts():
    assert contradiction("Who built the lighthouse in 1814?", [passage(BUILT, "1814")]) == ""


@pytest.mark.parametrize("flow", ["agent", "fixed"])
def test_the_trace_quotes_the_book_and_the_model_is_not_asked(stocked, flow):
    question = "Who built the lighthouse at Skerry Point in 1914?"
    model = ScriptedModel(f" One fact: it.\n1. {question}\n")
    answer = answer_of(stocked, model, question, flow=flow, budget=1)
    assert answer.status == "not_found"
    assert "built by Edmund Harrow in 1841." in answer.rounds[-1].thinking
    assert len(model.requests) == 1
