import inspect
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from pathlib import Path

import pytest

import desktop.app
from desktop.agent.agent import Agent
from desktop.app import Draft, Finished, Shuwen, ShuwenError
from desktop.app.library.guide import guide_library
from desktop.app.models.engine import Engine
from desktop.app.system import locks
from desktop.index.search.searcher import Searcher
from tests.fakes import BOOKS, HashEmbedder, ScriptedModel, searching

DOCS = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
(EXAMPLE,) = re.findall(r"```python\n(.*?)```", DOCS, re.DOTALL)
BUILT = "The lighthouse at Skerry Point was built by Edmund Harrow"


@pytest.fixture
def model(monkeypatch):
    model = ScriptedModel(searching("lighthouse"), f"{BUILT} [S1].")
    model.spec = replace(model.spec, driver="native")
    monkeypatch.setattr(Engine, "agent", lambda self: Agent(Searcher(self.library.db), model))
    return model


@pytest.fixture
def shuwen(stocked):
    with Shuwen() as opened:
        yield opened


def test_a_question_in_another_language_first_gets_the_books_vectors(shuwen, monkeypatch):
    embedder = HashEmbedder(synonyms={"灯塔": "lighthous"})
    monkeypatch.setattr(Engine, "embedder", lambda self: embedder)
    events = [*shuwen.ask("Who built the lighthouse?", books="灯塔.md")]
    assert "first indexed by meaning" in events[0].round.thinking
    assert "望海灯塔" in events[-1].answer.citations[0].quote
    assert [book.status for book in shuwen.books()] == ["searchable", "searchable", "ready"]


def test_the_example_streams_an_answer(model, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLE, {})
    lines = capsys.readouterr().out.splitlines()
    assert lines[:2] == ["light.txt is in the library", f"light.txt, 0 to 58: {BUILT}."]
    assert "Round 1: search_knowledge" in lines
    assert sum(line.startswith("So far: The") for line in lines) > 1
    assert lines[-2:] == [f"answered: {BUILT} [S1].", f"[S1] light: {BUILT}."]


def test_the_released_example_runs_once_as_a_script_without_a_main_guard_or_a_model(tmp_path):
    released = Path(__file__).parents[1] / "format1" / "example.py"
    done = subprocess.run([sys.executable, released], capture_output=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(b"light.txt is in the library") == 1
    assert f"[S1] light: {BUILT}.".encode() in done.stdout


def test_the_docs_name_all_that_is_public_and_nothing_else():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", DOCS, re.MULTILINE))
    assert {*rows, "Shuwen", "ShuwenError"} == set(desktop.app.__all__)
    for name, listed in rows.items():
        has = {field.name for field in fields(getattr(desktop.app, name))}
        assert set(re.findall(r"\w+", listed)) <= has

    def bare(method):
        signature = inspect.signature(method)
        _self, *rest = (p.replace(annotation=p.empty) for p in signature.parameters.values())
        return str(inspect.Signature(rest)).replace("'", '"')

    members = inspect.getmembers(Shuwen, inspect.isfunction)
    methods = {name: bare(method) for name, method in members if not name.startswith("_")}
    assert dict(re.findall(r"^\| `(\w+)(\(.*?\))` \|", DOCS, re.MULTILINE)) == methods


def test_importing_loads_no_model_library():
    code = """
import sys
from desktop.app import Shuwen
print({"torch", "llama_cpp", "lancedb", "PySide6", "pydantic"} & {*sys.modules})
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.splitlines() == ["set()"]


def test_each_file_has_its_outcome(tmp_path, monkeypatch):
    embedder = HashEmbedder()
    monkeypatch.setattr(Engine, "embedder", lambda self: embedder)
    (tmp_path / "good.md").write_text(BOOKS["keeper.md"], "utf-8")
    (tmp_path / "empty.txt").touch()
    with Shuwen() as shuwen:
        empty, good, absent = shuwen.add(tmp_path, tmp_path / "absent.txt", keyword_only=True)
        assert (good.error, "empty" in empty.error, "no such" in absent.error) == (None, True, True)
        assert [book.status for book in shuwen.books()] == ["failed", "searchable"]
        (again,) = shuwen.add(str(tmp_path / "good.md"))
        assert (again.book_id, again.already_there) == (good.book_id, True)
        assert "mason" in shuwen.search("mason", mode="vector")[0].text


def test_books_are_named_singly_or_in_a_list(shuwen):
    def files(books):
        return {hit.file for hit in shuwen.search("pear mason", books=books)}

    assert files(None) == files([1, "Orchard"]) == {"keeper.md", "orchard.md"}
    assert files("Orchard Notes") == files(2) == {"orchard.md"}
    assert files([]) == set()
    shuwen.remove("orchard.md")
    assert files(None) == {"keeper.md"}


@pytest.mark.parametrize(
    ("arguments", "told"),
    [({"mode": "fuzzy"}, "no mode"), ({"top": 0}, "1 or more"), ({"books": "Emma"}, "no book")],
)
def test_a_mistake_is_named(shuwen, arguments, told):
    with pytest.raises(ShuwenError, match=told):
        shuwen.search("mason", **arguments)


def test_closing_the_events_stops_the_answer_and_frees_the_library(shuwen, stocked, model):
    events = shuwen.ask("Who built the lighthouse?")
    assert not isinstance(next(e for e in events if isinstance(e, Draft | Finished)), Finished)
    events.close()
    with locks.lease(stocked.folder, "answering") as free:
        assert free


def test_an_answer_keeps_to_its_books_and_sees_the_history(shuwen, model):
    first = shuwen.answer("Who built the lighthouse?", books="keeper.md")
    assert {citation.file for citation in first.citations} == {"keeper.md"}
    model.replies, model.requests = [searching("lighthouse"), f"{BUILT} [S1]."], []
    shuwen.answer("When was that?", history=[first])
    assert any(first.question in message.content for message in model.requests[0].messages)


def test_a_book_can_be_added_while_an_answer_is_open(stocked, tmp_path):
    (tmp_path / "new.txt").write_text("A heron stood there.")
    with Shuwen() as shuwen:
        events = shuwen.ask("Who built the lighthouse?")
        next(events)
        assert shuwen.add(tmp_path / "new.txt", keyword_only=True)[0].error is None
        assert [*events][-1].answer.citations


def test_a_new_thread_for_each_call_leaks_no_connection(stocked):
    with Shuwen() as shuwen:
        for _ in range(20):
            with ThreadPoolExecutor(1) as thread:
                assert len(thread.submit(shuwen.books).result()) == 3
        assert len(shuwen.library.db._opened) == 2


@pytest.mark.parametrize(
    ("question", "file"), [("How many?", "shuwen-guide.md"), ("多少次？", "shuwen-guide-zh.md")]
)
def test_a_question_about_the_guide_gets_the_one_in_its_language(question, file):
    with guide_library(question) as folder, Shuwen(folder) as shuwen:
        assert [book.file for book in shuwen.books()] == [file]
