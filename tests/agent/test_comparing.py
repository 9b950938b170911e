"""The program, not the model, compares two findings."""

import pytest

from desktop.agent.drivers.comparing import Choice


@pytest.mark.parametrize(
    ("question", "findings", "winner"),
    [
        ("Who was born first, Vane or Lund?", ["3 May 1790", "June 2, 1790"], "Vane"),
        ("Who died later, Vane or Lund?", ["12 May 1790", "13 May 1790"], "Lund"),
        ("Who is younger, Vane or Lund?", ["1790", "4 April 1801"], "Lund"),
        ("Who was younger on leaving, Vane or Lund?", ["twelve", "about 17 years old"], "Vane"),
        ("Which is longer, the Senn or the Tell?", ["1,200 miles", "900 miles"], "the Senn"),
        ("Which had fewer members, the club or the choir?", ["fifty", "thirty"], "the choir"),
        ("灯塔和石桥哪个更早？", ["1841年", "1790年"], "石桥"),
        ("灯塔和石桥哪个更高？", ["三十米", "十二米"], "灯塔"),
        ("Who was born first, Vane or Lund?", ["1790", "May 1790"], None),
        ("Who was born first, Vane or Lund?", ["1200 BC", "1100 BC"], None),
        ("Who was born first, Vane or Lund?", ["1790", "Whitcombe"], None),
        ("Which cost more, the boat or the watch?", ["2 pounds", "9 shillings"], None),
        ("Who was kinder, Vane or Lund?", ["1790", "1801"], None),
    ],
)
def test_only_like_things_are_compared(question, findings, winner):
    choice = Choice.of(question)
    won = choice.winner(findings)
    assert (None if won is None else choice.sides[won]) == winner


def test_a_step_belongs_to_the_side_that_it_names():
    choice = Choice.of("Which is older, Tell Abbey or Tell Bridge?")
    steps = ["When was Tell Bridge built?", "How old is Tell Abbey?", "Where is Tell?"]
    assert [*map(choice.side_of, steps)] == [1, 0, None]
