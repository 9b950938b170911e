"""The whole path, with the smallest real model of each role."""

import json

import pytest

from desktop.app.models.choice import model_store
from desktop.inference.encoders import LocalClaimChecker
from tests.cli.test_cli import run
from tests.fakes import BOOKS, ScriptedModel, add_text, answering, events_of, searching

pytestmark = pytest.mark.real_models


def test_add_search_and_ask(real_models, tmp_path):
    for name, text in BOOKS.items():
        (tmp_path / name).write_text(text, "utf-8")
    run("add", tmp_path)
    run("doctor")

    hits = json.loads(run("search", "蜂箱里有多少蜜蜂", "--json", "--mode", "vector").stdout)[
        "hits"
    ]
    assert hits[0]["section"] == "Bees"

    answer = json.loads(run("ask", "How many steps has the tower?", "--json").stdout)
    first = answer["rounds"][0]
    assert first["thinking"]
    assert [stage["name"] for stage in first["execution"][0]["stages"] if stage["count"]] == [
        "keyword", "vector", "fusion", "sift", "rerank", "follow names", "passages",
    ]  # fmt: skip
    assert first["prompt_tokens"] - first["cached_tokens"] < 40
    assert answer["status"] != "not_found" and "112" in answer["answer"]
    assert any("112 steps" in citation["quote"] for citation in answer["citations"])
    for citation in answer["citations"]:
        text = run("text", citation["file"]).stdout
        assert text[citation["start"] : citation["end"]] == citation["quote"]
        assert f"[{citation['id']}]" in answer["answer"]


def test_the_real_checker_goes_by_meaning(real_models, library, tmp_path):
    book = "Ada Finch lent the schoolmaster her pony, and he rode it over the moor to Senn."
    add_text(library, tmp_path / "moor.txt", book)
    checker = LocalClaimChecker(model_store().active("check"))
    for claim, is_right in [
        ("He travelled to Senn on a small horse", True),
        ("教师骑着小马去了 Senn", True),
        ("The schoolmaster never rode the pony", False),
        ("He sailed to Senn", False),
    ]:
        model = ScriptedModel(searching("schoolmaster"), *[answering(f"{claim} [S1].")] * 2)
        events = events_of(
            library,
            model,
            "How did the schoolmaster travel?",
            checker=checker,
            driver="native",
            budget=1,
        )
        assert (not events[-1].answer.unsupported) == is_right, claim
