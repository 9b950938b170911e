import json
from dataclasses import replace

import pytest

from desktop import bundled, paths
from desktop.agent.options import AskOptions
from desktop.app.evaluation.question_sets import OwnQuestions, from_chat
from desktop.app.evaluation.runs import Evaluation
from desktop.app.models.choice import model_store
from desktop.app.models.engine import Engine
from desktop.errors import ShuwenError
from desktop.evaluation.drafting import draft
from desktop.evaluation.model_check import CHECK_QUESTIONS, DriverScore, ModelCheck
from desktop.evaluation.questions import Question, read_questions
from desktop.evaluation.scoring import is_found
from tests.cli.test_cli import run
from tests.fakes import ScriptedModel, searching
from tests.models.samples import write_gguf
from tests.ui.fakes import BUILT, evaluated_engine


@pytest.fixture
def scripted(stocked, monkeypatch):
    monkeypatch.setattr("desktop.app.models.engine.Engine", evaluated_engine)
    return stocked


def test_drafts_count_only_once_accepted(scripted, tmp_path):
    assert "no questions yet" in run("eval", status=1).output
    run("questions", "draft", "keeper.md", "--count", 9)
    drafts = json.loads(run("questions", "list", "--json").stdout)
    text = scripted.text(scripted.find("keeper.md"))
    assert drafts and all(d["points"][0]["quotes"][0] in text for d in drafts)
    assert {(d["accepted"], d["origin"]) for d in drafts} == {(False, "model-labelled")}
    assert "only drafts" in run("eval", status=1).output
    assert "no question 77" in run("questions", "accept", 1, 77, status=1).output
    run("questions", "accept", 1)
    saved = ("--save", tmp_path / "run.jsonl")
    report = json.loads(run("eval", "--json", "--html", tmp_path / "r.html", *saved).stdout)
    assert [question["id"] for question in report["questions"]] == [1]
    assert report["fixed"]["intervals"]["all"]["complete"] == [20.7, 100]
    assert drafts[0]["question"] in (tmp_path / "r.html").read_text("utf-8")
    printed = run("eval", *saved).stdout
    assert all(part in printed for part in ("median seconds", "95% interval", "at call 1"))
    run("questions", "remove", 1)
    assert len(OwnQuestions(scripted).all()) == len(drafts) - 1


@pytest.mark.parametrize(
    ("quote", "question", "answer", "kept"),
    [
        (BUILT, "Who built the lighthouse?", "Edmund Harrow.", True),
        (BUILT.replace("1841", "1851"), "Who built the lighthouse?", "Edmund Harrow", False),
        (BUILT, "Who built the lighthouse?", "Silas Wren", False),
        (BUILT, "Did Harrow build it?", "Harrow", False),
        (BUILT, "What did he build?", "lighthouse", False),
        (BUILT, "Who built the lighthouse?", "", False),
    ],
)
def test_a_draft_is_checked_against_the_book(stocked, quote, question, answer, kept):
    passages = stocked.content.passages(stocked.content.passage_ids(stocked.find("keeper.md").id))
    passage = next(passage for passage in passages.values() if BUILT in passage.text)
    reply = f"Quote: {quote}\nAnswer: {answer}\nQuestion: {question}"
    assert bool(draft(ScriptedModel(reply, grammar=False), passage, lambda: False)) == kept


def test_a_grammar_holds_a_draft_to_a_name_or_number_of_its_quote(stocked):
    passage = stocked.content.passage_at(stocked.find("keeper.md").id, 0)
    model = ScriptedModel(f" {BUILT}\nAnswer: 1841\nQuestion: When was the lighthouse built?")
    assert draft(model, passage, lambda: False).answers == ("1841",)
    assert '("Skerry Point" | "Edmund Harrow" | "1841")' in model.requests[0].grammar


def test_a_model_drafts_nothing_in_a_language_that_it_lacks(scripted):
    assert "cannot read" in run("questions", "draft", "灯塔记", status=1).output


def test_the_users_own_lines_survive_changes_and_damage(stocked):
    own = OwnQuestions(stocked)
    first = own.add(from_chat("Who?", "single", ["Harrow"], [("keeper.md", f"{BUILT} Yes.")]))
    assert first.points[0].quotes == (BUILT,)
    typed = '{"question": "Why?", "note": "mine"}\n'
    own.file.write_text(own.file.read_text("utf-8") + typed, "utf-8")
    own.change(first, replace(first, answers=("Edmund",)))
    assert own.add(Question("Who?", accepted=False)).answers == ("Edmund",)
    assert own.file.read_text("utf-8").endswith(typed)
    own.file.write_text(damaged := typed + "{cut", "utf-8")
    with pytest.raises(ShuwenError, match="line 2"):
        own.add(Question("When?"))
    assert own.file.read_text("utf-8") == damaged


@pytest.mark.parametrize(
    ("lines", "options", "status", "told"),
    [
        ('{"question": "Who?"}\n{"question": " "}', (), 1, "line 2: The question is empty"),
        ('{"question": "Who?"}', ("--lang", "fr"), 1, "No question"),
        ('{"question": "Who?"}', ("--html", "absent/r.html"), 1, "folder does not exist"),
        ('{"question": "Who?"}', ("--html", "set.jsonl"), 2, "would overwrite"),
    ],
)
def test_mistakes_are_told_before_any_work(tmp_path, monkeypatch, lines, options, status, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set.jsonl").write_text(lines)
    assert told in run("eval", "set.jsonl", *options, status=status).output


def test_a_saved_run_keeps_whole_answers_only(stocked, tmp_path):
    engine, file, question = evaluated_engine(stocked), tmp_path / "run", Question("pear wall")

    def first_step(cancelled=lambda: False):
        evaluation = Evaluation(stocked, lambda: engine)
        return next(evaluation.answers([question], ["agent"], AskOptions(), file, cancelled))

    assert first_step(lambda: True) is None
    answer = first_step().answer
    engine.ask = None
    assert first_step().answer == answer
    assert "Silas Wren" in answer.answer


def test_the_check_picks_the_driver_and_skips_a_language(scripted):
    paths.models_folder().mkdir(exist_ok=True)
    write_gguf(paths.models_folder() / "mine.gguf")
    assert model_store().active("chat").spec.driver == "stepwise"
    report = json.loads(run("models", "check", "--json").stdout)
    assert [(t["asked"], t["right"]) for t in report["tallies"]] == [(8, 4), (8, 0)]
    assert report["skipped"] == ["zh"]
    assert model_store().active("chat").spec.driver == "native"


def test_the_check_needs_a_model_and_a_right_answer():
    assert "No chat model" in run("models", "check", status=1).output
    assert (
        ModelCheck("M", 2, (), (DriverScore("native", 1), DriverScore("stepwise", 1))).best is None
    )
    tied = (DriverScore("native", 1, 1, 1, 9), DriverScore("stepwise", 1, 1, 1, 4))
    assert ModelCheck("M", 2, (), tied).best == "stepwise"


@pytest.mark.parametrize(
    ("guessed", "odds", "threshold"),
    [
        (0, ((1, True), (-2, True)), None),
        (2, ((3, True), (2, True), (1.5, False), (1, True), (-1, False)), 1.5),
        (2, ((9, False), *[(3, True)] * 7, (0.5, False)), 0.5),
        (1, (), 0.25),
    ],
    ids=["never guesses", "ranks well", "one slip", "gives no odds"],
)
def test_the_check_finds_the_threshold(guessed, odds, threshold):
    tallies = (DriverScore("native", 1, 1, guessed=guessed, odds=odds), DriverScore("stepwise", 1))
    assert ModelCheck("M", 2, (), tallies).calibrated(0.25) == threshold


def test_an_unchanged_prompt_is_not_completed_again_and_keeps_its_cost(
    stocked, monkeypatch, tmp_path
):
    now = [0.0]

    def slowly(_request):
        now[0] += 30
        return "Edmund Harrow [S1]."

    model = ScriptedModel(slowly, 2.0, searching("Who built the lighthouse?"))
    monkeypatch.setattr("desktop.timing.perf_counter", lambda: now[0])
    monkeypatch.setattr(Engine, "_chat", lambda self: model)
    asked = {"question": "Who built the lighthouse?", "answers": ["Harrow"]}
    (file := tmp_path / "set.jsonl").write_text(json.dumps(asked), "utf-8")
    flows = ("--flow", "fixed", "--flow", "agent", "--cache", tmp_path / "cache.db")
    report = json.loads(run("eval", file, *flows, "--json").stdout)
    assert len(model.requests) == 4
    for flow in ("fixed", "agent"):
        scores = report[flow]["summary"]["all"]
        assert (scores["right and sure"], scores["wrong but sure"], scores["unsure"]) == (100, 0, 0)
        assert scores["seconds"] == 30 and report[flow]["intervals"]["all"]["right of sure"]


def test_the_bundled_questions_quote_the_guide():
    guides = {path.name: path.read_text("utf-8") for path in bundled.GUIDE}
    for question in read_questions(CHECK_QUESTIONS):
        assert all(is_found(point, [guides[question.books[0]]]) for point in question.points)
