import ast
import re
import shutil
from xml.etree import ElementTree

import pytest

from desktop.phrases import Phrase
from desktop.ui.common.language import Translation, localised
from tests.ui.translations import FOLDER, LANGUAGES, ROOT, release, update

ADVICE = "Run `python -m tests.ui.translations`, translate, and run it again."
SHOWING = {
    "label", "button", "icon_button", "search_field", "choice", "say", "tell", "Row", "Done",
    "Prompt", "Page", "QCheckBox", "QAction", "addAction", "addMenu", "addItem", "setText",
    "setToolTip", "setAccessibleName", "setPlaceholderText", "setWindowTitle", "setInformativeText",
}  # fmt: skip


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_string_is_translated_and_compiled(tmp_path, language):
    source = FOLDER / f"shuwen_{language}.ts"
    update(language, fresh := shutil.copy(source, tmp_path))
    for message in ElementTree.parse(fresh).iter("message"):
        english, translation = message.findtext("source"), message.find("translation")
        assert translation.get("type") is None, f"“{english}” is not translated. {ADVICE}"
        for form in translation.findall("numerusform") or [translation]:
            fields = [sorted(re.findall(r"\{.*?\}", text)) for text in (english, form.text)]
            assert fields[0] == fields[1]
    release(fresh, compiled := tmp_path / "fresh.qm")
    assert compiled.read_bytes() == source.with_suffix(".qm").read_bytes(), ADVICE


def test_no_widget_is_given_words_that_skip_translation():
    untranslated = [
        (path.name, argument.value)
        for path in (ROOT / "desktop" / "ui").rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in SHOWING
        for argument in call.args
        if isinstance(argument, ast.Constant) and re.match("[A-Z][a-z]", repr(argument.value)[1:])
    ]
    assert untranslated == [("window.py", "Shuwen 书问")]


def test_messages_from_below_are_translated_with_their_parts(qapp):
    translation = Translation()
    translation.choose("zh")
    try:
        nested = Phrase("not_fetched", name="X", cause=Phrase("hub_unreachable", host="hub.test"))
        assert localised(nested) == "无法获取 X：无法连接 hub.test。"
        assert localised("Something {new}.") == "Something {new}."
    finally:
        translation.remove()
