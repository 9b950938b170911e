"""Which passages a small model is shown, and which of its answers are set aside."""

from dataclasses import replace

import pytest

from tests.fakes import FlatReranker, ScriptedModel, add_text, answer_of

PLAN = " One fact: it."
WHO = "Who built the lighthouse?"


class Hesitant(ScriptedModel):
    """Has this log-probability for a refusal."""

    def __init__(self, refusing, *replies):
        super().__init__(PLAN, *replies)
        self.refusing = refusing

    def stream(self, request, cancelled):
        completion = yield from super().stream(request, cancelled)
        return replace(completion, logits=(self.refusing,)) if request.watched else completion


def ask(library, question, model, relevance):
    return answer_of(library, model, question, reranker=FlatReranker(relevance), budget=1)


@pytest.mark.parametrize(
    ("question", "refusing", "relevance", "status"),
    [
        (WHO, -6, -4, "answered"),
        (WHO, -1.5, -4, "not_found"),
        (WHO, -1.5, 7, "answered"),
        ("Who built the lighthouse at Skerry Point?", -6, -4, "answered"),
        ("Who built the lighthouse at Zanzibar?", -6, -4, "not_found"),
        ("Who built the lighthouse at Skery Point?", -6, -4, "answered"),
        ("Who built the lighthouse without pay?", -4, -4, "not_found"),
    ],
)
def test_doubt_is_weighed_against_the_match(stocked, question, refusing, relevance, status):
    answer = ask(stocked, question, Hesitant(refusing, "Edmund Harrow [S1]."), relevance)
    assert answer.status == status
    set_aside = "Set aside as a guess: Edmund Harrow." in answer.rounds[-1].thinking
    assert set_aside == (status == "not_found")


def test_a_hesitant_refusal_of_a_close_match_is_overruled(stocked):
    model = Hesitant(-1, "NOT FOUND", "Edmund Harrow.")
    assert ask(stocked, WHO, model, 7).answer == "Edmund Harrow [S1]."
    assert model.requests[-1].grammar


def test_a_sure_refusal_stands(stocked):
    assert ask(stocked, WHO, Hesitant(-0.05, "NOT FOUND"), 9).status == "not_found"


@pytest.mark.parametrize(
    ("question", "reply", "status"),
    [
        ("For how much was the pear wall planted?", "The pear wall was planted.", "not_found"),
        ("What was planted, the pear wall or the hive?", "The pear wall was planted.", "answered"),
    ],
)
def test_repeating_the_question_answers_only_a_choice(stocked, question, reply, status):
    assert answer_of(stocked, ScriptedModel(PLAN, reply), question, budget=1).status == status


@pytest.fixture
def story(library, tmp_path):
    openings = [
        "Morning came.",
        "We sailed.",
        "A dog swam out.",
        "We named him Tar.",
        "Night fell.",
    ]
    text = "\n\n".join(f"{opening} {'The sea was grey. ' * 22}" for opening in openings)
    add_text(library, tmp_path / "story.txt", text)
    return library


def test_an_unsure_hit_comes_with_its_neighbours_in_the_books_order(story):
    model = ScriptedModel(PLAN, "Tar.")
    assert ask(story, "What was the dog called?", model, 1).answer == "Tar [S2]."
    shown = model.requests[-1].messages[-1].content
    assert 0 < shown.index("We sailed.") < shown.index("A dog") < shown.index("We named")


def test_a_sure_hit_comes_alone(story):
    answer = ask(story, "What swam out?", ScriptedModel(PLAN, "A dog."), 6)
    assert len(answer.evidence) == 1


def test_the_best_passage_is_read_last(stocked):
    model = ScriptedModel(PLAN, "In Lisbon.")
    answer_of(stocked, model, "Where had Edmund Harrow died?")
    shown = model.requests[-1].messages[-1].content
    assert shown.index("[S2]") < shown.index("[S1]") < shown.index("Lisbon")
