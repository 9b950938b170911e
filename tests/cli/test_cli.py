import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from desktop.agent.trace import Answer
from desktop.app.system.machine import window_fault
from desktop.cli.main import shuwen
from desktop.evaluation.questions import Point, Question
from desktop.evaluation.scoring import is_found, is_right
from tests.fakes import BOOKS

ROOT = Path(__file__).parents[2]


def run(*arguments, status=0):
    result = CliRunner().invoke(shuwen, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_bad_files_are_named_and_the_others_are_kept(tmp_path):
    files = {
        "good.md": BOOKS["keeper.md"].encode(),
        "empty.txt": b"",
        "cut.epub": b"PK\x03\x04 cut off",
        "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(64),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    result = run("add", *(tmp_path / name for name in [*files, "absent.txt"]), status=1)
    assert all(
        name in result.stderr for name in ("empty.txt", "cut.epub", "photo.png", "absent.txt")
    )
    listed = json.loads(run("books", "--json").stdout)
    assert [book["cause"] for book in listed] == [None, "empty", "corrupt", "unsupported"]
    assert listed[0].keys() >= {"id", "title", "author", "file", "status", "error"}
    assert "Already there" in run("add", tmp_path / "good.md", "--keyword-only").stdout


def test_a_hit_is_a_span_of_the_text(stocked, tmp_path):
    (tmp_path / "queries").write_text("mason\r\n\r\n石匠\r\n", "utf-16")
    lines = run(
        "search", "--queries", tmp_path / "queries", "--json", "--top", 1
    ).stdout.splitlines()
    assert [json.loads(line)["query"] for line in lines] == ["mason", "石匠"]
    for line in lines:
        (hit,) = json.loads(line)["hits"]
        assert hit.keys() >= {"book", "file", "section", "page", "start", "end", "text", "score"}
        assert run("text", hit["file"]).stdout[hit["start"] : hit["end"]] == hit["text"]


def test_the_json_of_an_answer(stocked):
    answer = json.loads(run("ask", "Who was a mason?", "--json", "--book", "keeper.md").stdout)
    assert answer["status"] == "partial"
    for record, keys in [
        (answer["citations"][0], "id book file section page start end quote"),
        (answer["evidence"][0], "id file text call"),
        (answer["rounds"][0], "input thinking calls execution result ms"),
        (answer["usage"], "calls prompt_tokens cached_tokens output_tokens ms"),
    ]:
        assert record.keys() >= set(keys.split())


def test_trace_prints_the_stages(stocked):
    assert "keyword: 1 in" in run("ask", "Who was a mason?", "--trace").stdout


def test_one_bad_line_keeps_its_place(stocked, tmp_path):
    (tmp_path / "questions").write_text("???\nWho was a mason?\n")
    lines = run(
        "ask", "--questions", tmp_path / "questions", "--json", status=1
    ).stdout.splitlines()
    assert ["error" in json.loads(line) for line in lines] == [True, False]


def test_remove_then_purge(stocked):
    run("remove", "Orchard Notes")
    assert json.loads(run("search", "pear", "--json").stdout)["hits"] == []
    assert run("purge").stdout == "Books purged: 1\n"


def test_index_catches_up_with_a_watched_folder(tmp_path):
    run("watch", "add", tmp_path, "--keyword-only")
    (tmp_path / "late.txt").write_text("It came late.")
    assert "Added late" in run("index", "--keyword-only").stdout
    assert run("watch", "list").stdout.strip() == str(tmp_path.resolve())


@pytest.mark.parametrize(
    ("arguments", "status", "told"),
    [
        (["ask", "Why?"], 1, "library is empty"),
        (["ask"], 2, "Give either"),
        (["search", " "], 1, "empty"),
        (["search", "x", "--top", "0"], 2, "--top"),
        (["text", "Ulysses"], 1, "no book"),
        (["models", "add", __file__], 1, "GGUF"),
        (["doctor"], 1, "models get"),
        (["eval", __file__], 1, "line 1"),
    ],
)
def test_errors_name_their_cause(arguments, status, told):
    assert told in run(*arguments, status=status).output


def test_output_is_utf8_whatever_the_console_is(stocked):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "desktop", "text", "灯塔记"]
    output = subprocess.run(command, capture_output=True, env=environment, cwd=ROOT).stdout
    assert output == stocked.text(stocked.find("灯塔记")).encode()


def test_eval_scores_search_by_type(stocked, tmp_path):
    questions = [
        {"question": "Who was a mason?", "points": [{"quotes": ["trained as a mason"]}]},
        {
            "question": "pear wall",
            "type": "open",
            "points": [{"quotes": ["Silas"]}, {"quotes": ["hive"]}],
        },
    ]
    (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, questions)))
    summary = json.loads(run("eval", tmp_path / "set.jsonl", "--json").stdout)["search"]["summary"]
    assert [summary[kind]["R@5"] for kind in ("single", "open", "all")] == [100, 50, 75]
    assert summary["all"]["within 3000"] == 66.7


@pytest.mark.parametrize(
    ("said", "right"),
    [
        ("Ann Lee [S1].", True),
        ("Ann Lee, before Bo Ray.", True),
        ("Bo Ray came before Ann Lee.", False),
        ("Joann Lee.", False),
    ],
)
def test_of_alternatives_the_accepted_one_must_come_first(said, right):
    question = Question("Who was born first, Bo Ray or Ann Lee?", answers=("Ann Lee",))
    assert is_right(question, Answer("", said, "answered")) == right


def test_a_hit_with_its_heading_comes_from_its_passage():
    point = Point(passages=("He was born in 1900, in a small town. He died there.",))
    assert is_found(point, ["Bo Ray\n\nHe was born in 1900, in a small town."])
    assert not is_found(point, ["He was born"])


def test_a_window_that_cannot_open_says_how_to_mend_it():
    def load(name):
        if "cursor" in name:
            raise OSError

    assert "no display" in window_fault("linux", {}, load)
    assert window_fault("linux", {"DISPLAY": ":0"}, load).endswith("apt install libxcb-cursor0")
    assert window_fault("linux", {"WAYLAND_DISPLAY": "w"}, load) is None
    assert window_fault("win32", {}, load) is None
