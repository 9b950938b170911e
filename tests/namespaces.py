"""Runs a test's function in Linux namespaces of its own: with no network, or with its own disks."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CANNOT = 77
"""The exit status of a function that finds the namespace unfit."""


def run_unshared(kind, function, *arguments):
    """`kind` is "net" or "mount". The arguments arrive as text."""
    unshare = ["unshare", "--map-root-user", f"--{kind}"]
    if (
        not shutil.which("unshare")
        or subprocess.run([*unshare, "true"], capture_output=True).returncode
    ):
        pytest.skip(f"a {kind} namespace cannot be made here: it needs Linux and unshare")
    module, name = function.__module__, function.__name__
    code = f"import sys; from {module} import {name}; {name}(*sys.argv[1:])"
    command = [*unshare, sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    if done.returncode == CANNOT:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stderr
    return done.stdout
