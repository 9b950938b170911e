import ast
import copy
import json
import pickle
import string
from functools import cache
from pathlib import Path

import pytest

from desktop.errors import ShuwenError
from desktop.language import cjk_count
from desktop.phrases import Phrase, from_column, to_column, translated, wordings

SOURCE = Path(__file__).parents[1] / "desktop"
PACKAGES = sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))


@cache
def nodes():
    return [
        (path.relative_to(SOURCE), node)
        for path in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call | ast.ClassDef | ast.Constant)
    ]


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_phrase_has_chinese_with_the_same_values():
    for code, wording in wordings().items():
        assert wording.keys() == {"en", "zh"}, code
        assert fields(wording["en"]) == fields(wording["zh"]), code
        words = "".join(text for text, *_ in string.Formatter().parse(wording["en"]))
        assert cjk_count(wording["zh"]) or not any(map(str.isalpha, words)), code


def test_each_phrase_stands_once_and_is_used():
    english = [wording["en"] for wording in wordings().values()]
    assert [text for text in english if english.count(text) > 1] == []
    written = {node.value for _, node in nodes() if isinstance(node, ast.Constant)}
    assert wordings().keys() - written == set()


@pytest.mark.parametrize("package", PACKAGES)
def test_errors_are_raised_by_code_with_their_values(package):
    classes = [node for _, node in nodes() if isinstance(node, ast.ClassDef)]
    makers = {"Phrase", "ShuwenError"}
    for _ in range(3):
        makers |= {each.name for each in classes if makers & {*map(ast.unparse, each.bases)}}
    faults = []
    for path, call in nodes():
        is_maker = isinstance(call, ast.Call) and ast.unparse(call.func) in makers and call.args
        if not is_maker or path.parts[0] != package:
            continue
        code, given = call.args[-1], {keyword.arg for keyword in call.keywords}
        if isinstance(code, ast.JoinedStr | ast.BinOp):
            faults.append(f"{path}:{call.lineno} words its own message")
        elif isinstance(code, ast.Constant) and code.value not in wordings():
            faults.append(f"{path}:{call.lineno} has no known code")
        elif isinstance(code, ast.Constant) and fields(wordings()[code.value]["en"]) != given:
            faults.append(f"{path}:{call.lineno} gives other values than its phrase has")
    assert faults == []


def nested():
    inner = ShuwenError("does_not_exist", path=Path("{a}.txt"))
    return ShuwenError("about_file", name="b", fault=inner)


@pytest.mark.parametrize(
    "carry",
    [
        lambda error: str(pickle.loads(pickle.dumps(error))),
        lambda error: copy.deepcopy(str(error)),
        lambda error: from_column(to_column(str(error))),
    ],
)
def test_a_phrase_keeps_its_code_between_processes_and_in_storage(carry):
    carried = carry(nested())
    assert carried == "b: {a}.txt does not exist."
    assert translated(carried, "zh") == "b：{a}.txt 不存在。"


def test_english_that_was_stored_without_a_code_still_shows():
    assert translated(from_column('"Words of another time."'), "zh") == "Words of another time."
    gone = {"code": "no_longer_known", "values": {}, "text": "It failed."}
    assert from_column(json.dumps(gone)) == "It failed."


def test_live_text_is_never_taken_for_a_phrase():
    assert translated("a.txt does not exist.", "zh") == "a.txt does not exist."
    assert translated(Phrase("does_not_exist", path="a.txt"), "zh") == "a.txt 不存在。"
    assert str(ShuwenError("A program's own words.")) == "A program's own words."
