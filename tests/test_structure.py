"""Rules of the source's layout that the import linter cannot state."""

import ast
import re
from collections import Counter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "desktop"
FILES = {path: path.read_text("utf-8") for path in SOURCE.rglob("*.py")}


def test_the_window_and_the_commands_use_no_store_or_model_of_shuwens():
    front = [path for path in FILES if path.relative_to(SOURCE).parts[0] in ("ui", "cli")]
    inner = re.compile(r"shuwen(\(\))?\.(library|engine)\b")
    assert [path.name for path in front if inner.search(FILES[path])] == []


def test_no_class_name_is_defined_twice():
    tops = (node for text in FILES.values() for node in ast.parse(text).body)
    names = Counter(node.name for node in tops if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
