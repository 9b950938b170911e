"""Births and deaths are read and compared by the program."""

import pytest

from desktop.agent.drivers.lives import date_asked, steps_to_compare
from tests.fakes import ScriptedModel, add_text, answer_of

BORN, DIED = "When was Nora Vane born?", "When did Nora Vane die?"


@pytest.mark.parametrize(
    ("question", "text", "date"),
    [
        (BORN, "Nora Vane (1790–1851) was a writer.", "1790"),
        (DIED, "Dame Nora J. Vane (May 3, 1790 – June 4, 1851) was a writer.", "June 4, 1851"),
        (
            DIED,
            "Nora Vane (Tell, 3 May 1790 – Senn, 4 June 1851), a Lund, was rich.",
            "4 June 1851",
        ),
        (BORN, "Lives\n\nNora van der Vane (born Holt; c. 1790) is a writer.", "c. 1790"),
        (DIED, "Nora Vane (born Holt; died 1851) was a writer.", "1851"),
        ("What is the date of death of Odo II?", "Odo II of Senn (790–851) was a prince.", "851"),
        (DIED, "Nora Vane (born 1990) is a writer.", None),
        (BORN, "Nora Vane (1854) is a novel.", None),
        (BORN, "Nora Vane (r. 1790–1851) was a queen.", None),
        (BORN, "Nora Vane married Peter Lund (1790–1851), who was a cooper.", None),
        (BORN, "Nora Vane's son (1820–1851) was a cooper.", None),
        (BORN, "Ilsa Vane (1790–1851) was a writer.", None),
        ("When was Odo born?", "Odo II (790–851) was a prince.", None),
        ("When was Odo born?", "Odo (90–51 BC) was a prince.", None),
        ("Where was Nora Vane born?", "Nora Vane (1790–1851) was a writer.", None),
    ],
)
def test_a_date_is_read_only_from_the_persons_own_brackets(question, text, date):
    span = date_asked(question, text)
    assert (span and text[slice(*span)]) == date


@pytest.mark.parametrize(
    ("asked", "first"),
    [
        ("Who is younger", "When was Vane born?"),
        ("Who died last", "When did Vane die?"),
        ("Which book has the older author", "When was the author of Vane born?"),
        ("Which ship's owner died earlier", "When did the owner of Vane die?"),
        ("Who died younger", None),
        ("Who was older on leaving home", None),
        ("Who was first", None),
        ("Which town has the older church", None),
        ("Which is older", None),
    ],
)
def test_only_a_comparison_of_lives_is_planned(asked, first):
    assert next(iter(steps_to_compare(f"{asked}, Vane or Lund?")), None) == first


@pytest.fixture
def lives(library, tmp_path):
    add_text(library, tmp_path / "a.txt", "Nora J. Vane (1790–1871) was a Danish writer. She sang.")
    add_text(library, tmp_path / "b.txt", "Peter Lund (1801–1850) was a Danish sailmaker.")
    return library


def test_two_deaths_are_compared_and_cited(lives):
    answer = answer_of(lives, ScriptedModel(), "Who died first, Nora Vane or Peter Lund?")
    assert answer.answer == "Peter Lund: 1850 [S2], against 1871 [S1] for Nora Vane."
    assert answer.citations[0].quote == "Nora J. Vane (1790–1871) was a Danish writer."


def test_one_name_found_twice_means_yes(lives):
    plan = " Separate facts: each one's people.\n1. What was Nora Vane?\n2. What was Peter Lund?"
    model = ScriptedModel(plan, "Danish", "Danish")
    answer = answer_of(lives, model, "Were Nora Vane and Peter Lund of the same nation?")
    assert answer.answer == "Yes: Danish [S1] in the one case, and Danish [S2] in the other."
