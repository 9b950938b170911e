"""Lists from a studied book."""

import re

import pytest

from desktop.agent.prompts import prompts_for
from desktop.app import Shuwen
from desktop.app.models.engine import Engine
from tests.agent.test_study import chapter, notes_of
from tests.fakes import (
    FlatReranker,
    NotingModel,
    ScriptedModel,
    add_text,
    answer_of,
    call,
    calling,
    searching,
)


@pytest.fixture
def shuwen(library, tmp_path, monkeypatch):
    monkeypatch.setattr(Engine, "_chat", lambda self: NotingModel())
    parts = [chapter("Ada", 30), chapter("Bram", 3), chapter("Cleo", 40)]
    add_text(library, tmp_path / "tides.md", "---\ntitle: Tides\n---\n\n" + "\n\n".join(parts))
    with Shuwen() as opened:
        yield opened


def pick(request):
    shown = request.messages[-1].content
    assert len(shown) < 1500
    return ", ".join(re.findall(r"\[(\d+)\] Bram rowed out on day 1", shown)) or "none"


def line(words, said=""):
    def write(request):
        before = request.messages[-1].content.partition(words)[0]
        return f"- {said or words} [{re.findall(r'S[0-9]+', before)[-1]}]."

    return write


def listed(shuwen, criterion, *replies, driver="stepwise", **options):
    """The answer, and the model that gave it."""
    shuwen.summary(1)
    picks = [pick] * -(-len({note.start for note in notes_of(shuwen)}) // 16)
    model = ScriptedModel(calling(call("scan_book", criterion=criterion)), *picks, *replies)
    return answer_of(shuwen.library, model, "Which trips?", driver=driver, **options), model


def test_a_list_is_drawn_from_the_notes_and_cites_the_text(shuwen):
    answer, model = listed(shuwen, "Bram's trips", line("Bram rowed out on day 1"))
    assert "read my notes on 100% of it" in answer.answer
    assert [citation.section for citation in answer.citations] == ["Bram"]
    assert all(shuwen.text(1)[e.start : e.end] == e.text and not e.gist for e in answer.evidence)
    assert "You draw up a list" in model.requests[-1].messages[0].content
    assert "case ::=" in model.requests[-1].grammar


class DayReranker(FlatReranker):
    def score(self, query, texts):
        return [float("on day 2." in text) for text in texts]


def test_a_list_has_the_text_behind_a_note_and_what_only_a_search_finds(shuwen):
    answer, _ = listed(shuwen, "39", "NOT FOUND", budget=1, reranker=DayReranker(0))
    assert not any("day 39" in note.text for note in notes_of(shuwen))
    shown = [item.text for item in answer.evidence]
    assert "Cleo rowed out on day 39." in shown, "only the sentence that matches"
    assert any("Bram rowed out on day 2." in text for text in shown)


def test_a_list_draws_on_every_scene_before_it_exhausts_one(shuwen):
    answer, _ = listed(shuwen, "grey sea, Ada", "NOT FOUND", budget=1)
    assert {item.section for item in answer.evidence} == {"Ada", "Bram", "Cleo"}


@pytest.mark.parametrize("driver", ["native", "stepwise"])
def test_a_list_that_is_partly_right_stands_with_its_marks(shuwen, driver):
    words = "Bram rowed out on day 1"
    lines = [line(words), line(words, "The queen drowned")]
    answer, _ = listed(
        shuwen, "Bram", lambda request: "\n".join(each(request) for each in lines), driver=driver
    )
    assert answer.status == "partial"
    assert [claim.split(" [")[0] for claim in answer.unsupported] == ["The queen drowned"]


def test_a_small_models_list_is_never_called_sure(shuwen):
    answer, _ = listed(shuwen, "Bram", line("Bram rowed out on day 1"), threshold=0)
    assert (answer.confidence, answer.unsupported) == ("unsure", ())


def test_a_capable_model_writes_its_list_in_its_own_conversation_and_may_go_on(shuwen):
    answer, _ = listed(shuwen, "Bram", searching("Cleo"), "NOT FOUND", driver="native")
    assert [c.name for r in answer.rounds for c in r.calls] == ["scan_book", "search_knowledge"]


def test_the_examples_of_a_scan_are_shown_only_once_a_book_is_studied(shuwen):
    def examples():
        model = ScriptedModel("Small talk: Hello.")
        answer_of(shuwen.library, model, "Hello")
        return repr(model.requests[0].messages[1 : model.requests[0].fixed])

    assert "search_knowledge" in examples() and "scan_book" not in examples()
    shuwen.summary(1)
    assert "scan_book" in examples()


@pytest.mark.parametrize(("language", "title"), [("en", "A Life at Sea"), ("zh", "海上记")])
def test_the_examples_tell_of_a_study_as_a_question_does(language, title):
    prompts = prompts_for(language, has=frozenset(["studies"]))
    told = prompts.text("studied", titles=title)
    assert sum(told in m.content for m in prompts.request("stepwise", "").messages) == 2
