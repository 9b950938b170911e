"""What run.py does, with the standard library alone.

This module, `start` and `pythons` keep to Python 3.6, so that an old Python can find a newer one.
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
LOCK = ROOT / "constraints.txt"
STAMP = VENV / "shuwen-installed.json"


class SetupError(Exception):
    """A failure whose message says what to do."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def output(*command: object) -> str:
    """Return what a command prints, or nothing if it is missing or fails."""
    quiet = subprocess.DEVNULL
    try:
        data = subprocess.check_output([*map(str, command)], cwd=ROOT, stdin=quiet, stderr=quiet)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return data.decode("utf-8", "replace").strip()


def succeeds(*command: object, env: "dict[str, str] | None" = None) -> bool:
    # Standard input and output belong to the Shuwen command that follows.
    words = [*map(str, command)]
    return not subprocess.call(
        words, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr
    )


def base_python() -> str:
    try:
        lines = (VENV / "pyvenv.cfg").read_text("utf-8", "replace").splitlines()
    except OSError:
        return ""
    return next((line.partition(" = ")[2] for line in lines if line.startswith("executable =")), "")
