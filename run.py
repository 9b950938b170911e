"""Sets Shuwen up on the first start, then runs it.

    python run.py [ARGS]         run Shuwen; with no arguments, open the window
    python run.py test [ARGS]    run the tests

Only the standard library and Python 3.6's syntax are used, so that an old Python gets as far as
the version check.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Shuwen needs Python 3.11 or newer, and this is {sys.version.split()[0]}. "
        "Install a newer one from https://www.python.org/downloads/ and start again."
    )

import hashlib
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sysconfig
import time
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
LOCK = ROOT / "constraints.txt"
STAMP = VENV / "shuwen-installed.json"

TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
LLAMA_INDEX = "https://abetlen.github.io/llama-cpp-python/whl"
COMPILING = "llama.cpp will be compiled, which takes some minutes unless pip has done it before."
# GCC's _tile_loadconfig declares that it reads 8 of its 64 bytes, so the stores to the rest are
# optimised away, and llama.cpp dies at its first prompt on a processor with AMX.
AMX_FLAGS = "-fno-tree-dse -fno-dse"
GET_COMPILER = {
    "win32": 'install Visual Studio Build Tools with "Desktop development with C++"',
    "darwin": "run: xcode-select --install",
    "linux": "install g++ (Debian, Ubuntu: sudo apt install build-essential)",
}


class SetupError(Exception):
    """A failure whose message says what to do."""


@dataclass(frozen=True)
class Machine:
    system: str
    """As in sys.platform."""
    processor: str
    """What this Python was built for: x86_64, arm64 or something else."""
    macos: int = 0
    compiler: bool = False
    own_sources: bool = False
    """pip has been given an index or a folder of wheels."""
    amx_cache: str = ""
    """Where to keep a llama.cpp built with AMX_FLAGS, if one has yet to be installed."""


@dataclass(frozen=True)
class Step:
    """One `pip install`."""

    arguments: tuple[str, ...]
    before: str
    on_failure: str
    optional: bool = False
    """If it fails, the last step gets the package from pip's usual sources."""


def plan_install(machine: Machine, dependencies: Sequence[str], dev: bool) -> list[Step]:
    """What to ask of pip on this machine. It looks at nothing but its arguments."""
    require_supported(machine)
    project = Step(
        ("--constraint", LOCK.name, "-e", ".[dev]" if dev else "."),
        before="Installing Shuwen's packages. Later starts skip this.",
        on_failure="pip could not install Shuwen; its reason is above. Start again to resume, "
        "or see docs/install.md.",
    )
    makers = {"torch": _torch_step, "llama-cpp-python": _llama_step}
    if machine.own_sources and machine.compiler:
        makers = {}
        project = replace(project, before=f"{project.before}\nUsing pip's own sources. {COMPILING}")
    if machine.amx_cache:
        makers["llama-cpp-python"] = _amx_step
    named = [(re.split(r"[^\w.-]", requirement)[0], requirement) for requirement in dependencies]
    return [*(makers[name](machine, pin) for name, pin in named if name in makers), project]


def require_supported(machine: Machine) -> None:
    """Refuses the machines for which torch has no build, before anything is downloaded."""
    if machine.system not in GET_COMPILER or machine.processor not in ("x86_64", "arm64"):
        raise SetupError("Shuwen needs a 64-bit Python on Windows, macOS or Linux (x64 or Arm).")
    if (machine.system, machine.processor) == ("win32", "arm64"):
        raise SetupError("On Windows on Arm, install the x64 build of Python and start with that.")
    if (machine.system, machine.processor) == ("darwin", "x86_64"):
        raise SetupError(
            "Shuwen needs PyTorch, which is no longer made for Intel Macs. If this Mac has Apple "
            "silicon, this Python is an Intel build: install one from python.org and start again."
        )
    if machine.system == "darwin" and machine.macos < 14:
        raise SetupError("Shuwen needs PyTorch, which needs macOS 14 or newer. Update macOS.")


def _wheel_from(index: str, requirement: str) -> tuple[str, ...]:
    # Without --no-deps, the index could also supply packages that are not its makers'.
    return ("--no-deps", "--only-binary", ":all:", "--index-url", index, requirement)


def _torch_step(machine: Machine, requirement: str) -> Step:
    # Only on Linux is the usual build the CUDA one, of several gigabytes.
    usual_is_cpu = machine.system != "linux"
    advice = "Trying pip's usual sources." if usual_is_cpu else "Check the network and start again."
    return Step(
        _wheel_from(TORCH_INDEX, requirement),
        before="Getting the CPU build of PyTorch.",
        on_failure=f"PyTorch could not be had from {TORCH_INDEX}. {advice}",
        optional=usual_is_cpu,
    )


def _llama_step(machine: Machine, requirement: str) -> Step:
    index = f"{LLAMA_INDEX}/{'metal' if machine.system == 'darwin' else 'cpu'}"
    no_compiler = (
        "There is no C++ compiler to build it with. Check the network and start again, "
        f"or {GET_COMPILER[machine.system]}"
    )
    advice = COMPILING if machine.compiler else no_compiler
    return Step(
        _wheel_from(index, requirement),
        before="Getting a prebuilt llama.cpp.",
        on_failure=f"A prebuilt llama.cpp could not be had from {index}. {advice}",
        optional=machine.compiler,
    )


def _amx_step(machine: Machine, requirement: str) -> Step:
    # pip's usual cache may hold a build without the flags, and so may the environment.
    return Step(
        (
            *("--no-deps", "--force-reinstall", "--cache-dir", machine.amx_cache),
            *("--config-settings", f"cmake.define.CMAKE_CXX_FLAGS={AMX_FLAGS}", requirement),
        ),
        before=f"This processor has AMX, for which GCC needs flags of its own. {COMPILING}",
        on_failure="llama.cpp could not be compiled; pip's reason is above. Start again to resume.",
    )


def miscompiles_amx(cpu_info: str, compiler_version: str) -> bool:
    return "amx_tile" in cpu_info.split() and "Free Software Foundation" in compiler_version


def _needs_amx_flags() -> bool:
    try:
        cpu_info = Path("/proc/cpuinfo").read_text("utf-8")
    except OSError:
        return False
    compiler = os.environ.get("CXX", "c++")
    return "amx" in cpu_info and miscompiles_amx(cpu_info, _output(compiler, "--version"))


def names_sources(pip_config: str) -> bool:
    """Whether the output of `pip config list` gives `pip install` somewhere to look."""
    setting = r"^(global|install|:env:)\.(index-url|extra-index-url|find-links)='[^']"
    return re.search(setting, pip_config, re.MULTILINE) is not None


def _this_machine() -> Machine:
    # On Windows, platform.machine() names the computer's processor even in an emulated Python.
    windows = sys.platform == "win32"
    built_for = sysconfig.get_platform().removeprefix("win-") if windows else platform.machine()
    processor = {"amd64": "x86_64", "aarch64": "arm64"}.get(built_for, built_for)
    macos = int(platform.mac_ver()[0].partition(".")[0] or 0)
    return Machine(sys.platform, processor, macos, _has_compiler())


def _has_compiler() -> bool:
    if sys.platform == "win32":
        installer = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio")
        tools = "Microsoft.VisualStudio.Component.VC.Tools.x86.x64"
        query = ("-products", "*", "-requires", tools, "-property", "installationPath")
        found = _output(installer / "Installer" / "vswhere.exe", *query)
    elif sys.platform == "darwin":
        # /usr/bin/c++ is always there, if only to offer the download of the real one.
        found = _output("xcode-select", "-p")
    else:
        found = shutil.which("c++") or shutil.which("g++") or shutil.which("clang++") or ""
    return bool(found)


def _has_own_sources() -> bool:
    if os.environ.get("SHUWEN_PREBUILT") == "1":
        return False
    return names_sources(_output(PYTHON, "-m", "pip", "config", "list"))


def _output(*command: str | Path) -> str:
    """What a command prints, or nothing if it is missing or fails."""
    try:
        result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return result.stdout.decode("utf-8", "replace").strip()


def _succeeds(*command: str | Path) -> bool:
    # Standard input and output belong to the Shuwen command that follows.
    return not subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def set_up(dev: bool) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted: dict[str, Any] = {
        "dependencies": project["dependencies"],
        "lock": hashlib.sha256(LOCK.read_bytes()).hexdigest(),
    }
    if dev:
        wanted["dev"] = project["optional-dependencies"]["dev"]
    if _needs_amx_flags():
        wanted["llama.cpp"] = AMX_FLAGS
    _point_at_this_checkout()
    if _is_installed(wanted):
        return
    with _only_installer():
        if not _is_installed(wanted):
            _install(wanted)


def _is_installed(wanted: dict[str, Any]) -> bool:
    try:
        stamp = json.loads(STAMP.read_bytes())
        # The Python that the environment was made from may have been removed since.
        settings = (VENV / "pyvenv.cfg").read_text("utf-8")
    except (OSError, ValueError):
        return False
    bases = re.findall(r"^executable = (.+)$", settings, re.MULTILINE)
    has_python = PYTHON.exists() and all(Path(base).exists() for base in bases)
    return has_python and all(stamp.get(group) == pins for group, pins in wanted.items())


def _install(wanted: dict[str, Any]) -> None:
    machine = _this_machine()
    require_supported(machine)
    lacks_flags = "llama.cpp" in wanted and not _is_installed({"llama.cpp": AMX_FLAGS})
    STAMP.unlink(missing_ok=True)
    _make_venv()
    _forget_half_installed()
    machine = replace(machine, own_sources=_has_own_sources())
    if lacks_flags:
        cache = _output(PYTHON, "-m", "pip", "cache", "dir") or VENV
        machine = replace(machine, amx_cache=str(Path(cache, "shuwen-amx")))
    for step in plan_install(machine, wanted["dependencies"], "dev" in wanted):
        _say(step.before)
        if not _succeeds(PYTHON, "-m", "pip", "install", *step.arguments):
            if not step.optional:
                raise SetupError(step.on_failure)
            _say(step.on_failure)
    _point_at_this_checkout()
    STAMP.write_text(json.dumps(wanted), "utf-8")


def _make_venv() -> None:
    # venv copies the activation scripts last, so they show that it was not interrupted.
    finished = PYTHON.with_name("activate").exists()
    check = "import os, sys, pip, tomllib; print(os.path.exists(sys._base_executable))"
    if finished and _output(PYTHON, "-c", check) == "True":
        return
    _say(f"Making a Python environment in {VENV}.")
    if not _succeeds(sys.executable, "-m", "venv", "--clear", VENV):
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise SetupError(
            f"Python could not make {VENV}. Check that the folder can be written to. If the venv "
            f"module is missing, on Debian or Ubuntu run: sudo apt install python{version}-venv"
        )


def _in_site_packages(pattern: str) -> list[Path]:
    folder = "Lib/site-packages" if sys.platform == "win32" else "lib/python*/site-packages"
    return list(VENV.glob(f"{folder}/{pattern}"))


def _forget_half_installed() -> None:
    """pip takes a package with metadata for whole, but writes INSTALLER only after its files."""
    for metadata in _in_site_packages("*.dist-info"):
        if not (metadata / "INSTALLER").exists():
            shutil.rmtree(metadata)


def _point_at_this_checkout() -> None:
    """Makes the editable install's path to the checkout relative.

    The checkout can then be moved without pip. It also keeps a Chinese folder name out of a file
    that Python 3.11 reads in the locale's encoding, though it was written as UTF-8.
    """
    for link in _in_site_packages("*shuwen.pth"):
        relative = os.path.relpath(ROOT, link.parent).encode()
        if link.read_bytes() != relative:
            link.write_bytes(relative)


@contextmanager
def _only_installer() -> Iterator[None]:
    """Makes a second start wait. The lock is on this file, since .venv may be made anew."""
    with Path(__file__).open("rb") as file:
        if not _try_lock(file.fileno()):
            _say("Waiting for another start of Shuwen to finish installing.")
            while not _try_lock(file.fileno()):
                time.sleep(0.5)
        yield


def _try_lock(descriptor: int) -> bool:
    # A file system that has no locks raises something else, and must not stop the install.
    with suppress(OSError):
        try:
            if sys.platform == "win32":
                import msvcrt

                # Far past the end, because nobody else can read a locked byte.
                os.lseek(descriptor, 1 << 30, os.SEEK_SET)
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
    return True


def _hand_over(arguments: Sequence[str]) -> NoReturn:
    # -P: a stray numpy.py in the caller's folder must not be imported.
    command = [str(PYTHON), "-P", "-m", *arguments]
    if sys.platform == "win32":
        # exec would return to the prompt at once. Ctrl+C reaches the child, which decides.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: Sequence[str]) -> int:
    """Returns only if the set-up fails."""
    testing = list(arguments[:1]) == ["test"]
    try:
        set_up(dev=testing)
        if testing:
            os.chdir(ROOT)
        _hand_over(["pytest", *arguments[1:]] if testing else ["desktop", *arguments])
    except SetupError as error:
        _say(str(error))
    except OSError as error:
        _say(f"Shuwen could not be set up: {error}")
    except KeyboardInterrupt:
        _say("Set-up was interrupted. Start again to resume it.")
        return 130
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
