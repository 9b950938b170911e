"""A small model's answer is ended where it begins to repeat itself."""

import pytest

from desktop.agent.drivers.repetition import is_repeating, repetition_start
from tests.fakes import ScriptedModel, answer_of, searching

BUILT = "Edmund Harrow built it [S1]."
STEPS = "The tower has many steps [S1]."


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (f"{BUILT} {BUILT} {BUILT} Edmund", BUILT),
        (f"{BUILT} {STEPS} " * 3, f"{BUILT} {STEPS}"),
        (f"1. {BUILT}\n2. {BUILT}\n3. {BUILT}", f"1. {BUILT}"),
        ("灯塔是他建的[S1]。" * 4, "灯塔是他建的[S1]。"),
    ],
)
def test_an_answer_ends_where_it_begins_to_go_round(stocked, written, kept):
    model = ScriptedModel(searching("lighthouse"), written)
    answer = answer_of(stocked, model, "Who built it?")
    assert (answer.answer, answer.is_cut) == (kept, True)
    assert any(model.requests[-1].until(written[:end]) for end in range(len(written)))


@pytest.mark.parametrize(
    "sentence", ["The lighthouse was built by Edmund Harrow. ", "这座灯塔是陆青山亲手建造的。"]
)
def test_an_answer_with_no_ids_may_go_round_too(sentence):
    assert not is_repeating(sentence * 2) and is_repeating(sentence * 3)
    assert repetition_start(sentence * 9) == len(sentence)


@pytest.mark.parametrize(
    "written",
    [
        f"{BUILT} {STEPS} {BUILT}",
        "Was it lit? No. Was it manned? No. Was it sold? No.",
        "".join(f"## {book}\nThis book does not say who built it.\n" for book in "ABCD"),
        "He sang:\n\n" + "> Row, boys, row, for the tide is on the turn.\n" * 3 + "\n[S1]",
        f"<think>{BUILT} {BUILT} {BUILT}",
    ],
)
def test_a_second_telling_a_refrain_and_thinking_may_go_on(written):
    assert not any(is_repeating(written[:end]) for end in range(len(written) + 1))
