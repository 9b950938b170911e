"""Which Pythons Shuwen's packages are made for, and how to come by one."""

import os
import platform
import sys
import sysconfig
from pathlib import Path

from launcher import ROOT, SetupError, base_python, output, say, succeeds

VERSIONS = ("3.11", "3.12", "3.13", "3.14")
"""torch and numpy, as locked, have no wheels for later ones. The tests run on the first."""
FETCHED = ROOT / ".python"
_UV = "uv==0.13.15"
_ASK = "from launcher.pythons import suits; print(suits())"


def suits() -> bool:
    return (
        "{}.{}".format(*sys.version_info) in VERSIONS
        and platform.python_implementation() == "CPython"
        and sys.maxsize > 2**32
        and sysconfig.get_platform() != "win-arm64"
        and not sysconfig.get_config_var("Py_GIL_DISABLED")
    )


def works(*command: object) -> bool:
    return output(*command, "-E", "-c", _ASK) == "True"


def another() -> "list[str]":
    """The command for one that suits: of those installed, or else fetched into the checkout."""
    found = _find()
    if found:
        return found
    need = (
        f"Shuwen needs a standard 64-bit Python from {VERSIONS[0]} to {VERSIONS[-1]} (on Windows, "
        f"the x64 build), and this is {platform.python_version()} for {sysconfig.get_platform()}."
    )
    say(f"{need}\nFetching Python {VERSIONS[0]} into {FETCHED}, for Shuwen alone.")
    _fetch()
    found = _find()
    if not found:
        raise SetupError(
            f"{need} None could be fetched. Install Python 3.13 from "
            "https://www.python.org/downloads/ (it can stand beside this one) and start again."
        )
    return found


def candidates(system: str) -> "list[list[str]]":
    pattern = "cpython-*/python.exe" if system == "win32" else "cpython-*/bin/python3"
    own = [[str(path)] for path in (base_python(), *sorted(FETCHED.glob(pattern))) if path]
    if system == "win32":
        return [*own, *(["py", f"-{version}"] for version in VERSIONS), ["python"]]
    # A double click does not give the path that a terminal has.
    home = os.environ.get("HOME", "")
    folders = ("", "/opt/homebrew/bin/", "/usr/local/bin/", f"{home}/.local/bin/")
    named = [[f"{folder}python{version}"] for version in VERSIONS for folder in folders]
    pyenv = Path(os.environ.get("PYENV_ROOT") or f"{home}/.pyenv")
    kept = (path for v in VERSIONS for path in pyenv.glob(f"versions/{v}.*/bin/python"))
    return [*own, *named, *([str(path)] for path in kept)]


def _find() -> "list[str]":
    return next((command for command in candidates(sys.platform) if works(*command)), [])


def _fetch() -> None:
    """uv fetches it, and checks what it downloads against hashes of its own."""
    windows, tools = sys.platform == "win32", FETCHED / "uv"
    pip = (sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--only-binary", ":all:")
    if succeeds(*pip, "--target", tools, _UV):
        wanted = f"cpython-{VERSIONS[0]}-windows-x86_64-none" if windows else VERSIONS[0]
        private = ("--install-dir", FETCHED, "--no-bin", "--no-registry", "--no-cache")
        succeeds(
            tools / "bin" / ("uv.exe" if windows else "uv"), "python", "install", *private, wanted
        )
