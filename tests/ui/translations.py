"""Brings the translation files up to date with the source: python -m tests.ui.translations"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "resources" / "translations"
LANGUAGES = {"en": ["-pluralonly"], "zh_CN": []}


def update(language: str, target: Path) -> None:
    sources = sorted(str(path) for path in (ROOT / "desktop" / "ui").rglob("*.py"))
    options = ["-no-obsolete", "-locations", "none", "-target-language", language]
    _run("lupdate", *sources, *options, *LANGUAGES[language], "-ts", str(target))


def release(source: Path, target: Path) -> None:
    _run("lrelease", str(source), "-qm", str(target))


def _run(tool: str, *arguments: str) -> None:
    program = Path(sys.executable).with_name(f"pyside6-{tool}")
    subprocess.run([program, "-silent", *arguments], check=True)


if __name__ == "__main__":
    for name in LANGUAGES:
        update(name, FOLDER / f"shuwen_{name}.ts")
        release(FOLDER / f"shuwen_{name}.ts", FOLDER / f"shuwen_{name}.qm")
