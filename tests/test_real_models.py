"""The whole path, with the smallest real model of each role."""

import json

import pytest

from tests.fakes import BOOKS
from tests.test_cli import run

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
        "keyword", "vector", "fusion", "sift", "rerank", "sentences",
    ]  # fmt: skip
    assert first["prompt_tokens"] - first["cached_tokens"] < 40
    assert "112 steps" in answer["evidence"][0]["text"]
    # What so small a model writes differs between processors, so only its form is checked.
    assert answer["rounds"][1]["output_tokens"] > 0
    assert bool(answer["citations"]) == (answer["status"] != "not_found")
    for citation in answer["citations"]:
        text = run("text", citation["file"]).stdout
        assert text[citation["start"] : citation["end"]] == citation["quote"]
        assert f"[{citation['id']}]" in answer["answer"]
