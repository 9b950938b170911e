import ast
import json
import os
import queue
import shutil
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import replace
from importlib import metadata
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

import launcher
from launcher import SetupError, environment, install, machine, plan, progress, pythons
from launcher.plan import LLAMA, TORCH, Machine

PYPROJECT = tomllib.loads((launcher.ROOT / "pyproject.toml").read_text("utf-8"))
DEPENDENCIES = PYPROJECT["project"]["dependencies"]
WINDOWS = Machine("win32", "x86_64")
MAC = Machine("darwin", "arm64", macos=15)
LINUX = Machine("linux", "x86_64")


class Laptop:
    """Stands in for pip and the network. A command fails if `fails` says so of its text."""

    def __init__(self, monkeypatch, folder):
        self.machine, self.commands, self.fails = WINDOWS, [], lambda _command: False
        self.stamp = folder / "stamp.json"
        monkeypatch.setattr(install, "STAMP", self.stamp)
        monkeypatch.setattr(install, "succeeds", self._succeeds)
        monkeypatch.setattr(machine, "this_machine", lambda: self.machine)
        monkeypatch.setattr(machine, "has_own_sources", lambda: self.machine.own_sources)
        monkeypatch.setattr(machine, "needs_amx_flags", lambda: False)
        monkeypatch.setattr(machine, "lacks_visual_cpp", lambda: False)
        monkeypatch.setattr(environment, "is_there", lambda: True)
        monkeypatch.setattr(environment, "has", lambda _requirement: False)
        monkeypatch.setattr(environment, "make", lambda: None)
        monkeypatch.setattr(environment, "point_at_this_checkout", lambda: None)

    def _succeeds(self, _python, *words, env=None):
        self.commands.append(" ".join(words))
        return not self.fails(self.commands[-1])

    def start(self, **options):
        self.commands.clear()
        return install.set_up(**{"dev": False} | options)

    def sources_of(self, package):
        """Of each attempt to get it: an index, or pip's usual sources."""
        tried = [c.split() for c in self.commands if "--no-deps" in c and f" {package}==" in c]
        return [c[c.index("--index-url") + 1] if "--index-url" in c else "usual" for c in tried]


@pytest.fixture
def laptop(monkeypatch, tmp_path):
    return Laptop(monkeypatch, tmp_path)


@pytest.mark.parametrize(
    ("kind", "torch", "llama"),
    [
        (WINDOWS, "usual", f"{plan.LLAMA_INDEX}/cpu"),
        (MAC, "usual", f"{plan.LLAMA_INDEX}/metal"),
        (LINUX, plan.TORCH_INDEX, f"{plan.LLAMA_INDEX}/cpu"),
        (replace(MAC, compiler=True, own_sources=True), "usual", "usual"),
    ],
)
def test_a_first_start_installs_all_under_the_lock_and_tells_its_steps(
    laptop, capsys, kind, torch, llama
):
    laptop.machine = kind
    assert laptop.start() == []
    assert (laptop.sources_of(TORCH), laptop.sources_of(LLAMA)) == ([torch], [llama])
    *installs, trial = laptop.commands
    assert trial == "-m desktop.inference.local.trial"
    assert all("install --constraint constraints.txt" in command for command in installs)
    assert all(any(pin in c and "--no-deps" not in c for c in installs) for pin in DEPENDENCIES)
    told = capsys.readouterr().err
    assert all(f"[{step}/4]" in told for step in "1234")
    assert (laptop.start(), laptop.commands, capsys.readouterr().err) == ([], [], "")


@pytest.mark.parametrize(
    ("kind", "fix"), [(WINDOWS, "Build Tools"), (MAC, "xcode-select"), (LINUX, "g++")]
)
def test_without_github_shuwen_starts_and_llama_cpp_is_tried_again(laptop, capsys, kind, fix):
    laptop.machine, laptop.fails = kind, lambda command: plan.LLAMA_INDEX in command
    assert laptop.start() == [LLAMA]
    assert fix in capsys.readouterr().err
    assert (laptop.start(), laptop.commands) == ([LLAMA], [])
    assert "python run.py setup" in capsys.readouterr().err

    # A day later there is no network at all, and another day later there is a compiler.
    for fails, missing in ((lambda _command: True, [LLAMA]), (laptop.fails, [])):
        laptop.stamp.write_text(json.dumps(json.loads(laptop.stamp.read_text()) | {"at": 0}))
        laptop.fails, laptop.machine = fails, replace(kind, compiler=not missing)
        assert laptop.start() == missing
        assert not any("PySide6" in command for command in laptop.commands)
    assert laptop.sources_of(LLAMA)[-1] == "usual"


@pytest.mark.parametrize("compiler", [False, True])
def test_a_llama_cpp_for_another_processor_is_taken_out_and_compiled(laptop, capsys, compiler):
    laptop.machine = replace(WINDOWS, compiler=compiler)
    laptop.fails = lambda command: "trial" in command and "usual" not in laptop.sources_of(LLAMA)
    assert laptop.start() == ([] if compiler else [LLAMA])
    assert sum("uninstall" in command for command in laptop.commands) == 1
    told = capsys.readouterr().err
    assert "another processor" in told and ("Ollama" in told) != compiler


def test_a_missing_visual_cpp_runtime_is_named_at_each_start(laptop, capsys, monkeypatch):
    monkeypatch.setattr(machine, "lacks_visual_cpp", lambda: True)
    laptop.fails = lambda command: "trial" in command
    for _ in range(2):
        assert laptop.start() == []
        assert "vc_redist.x64.exe" in capsys.readouterr().err


@pytest.mark.parametrize("own_sources", [False, True])
@pytest.mark.parametrize("nvidia", [False, True])
def test_linux_takes_the_cuda_build_only_with_such_a_gpu(laptop, own_sources, nvidia):
    laptop.machine = replace(LINUX, own_sources=own_sources, compiler=True, nvidia=nvidia)
    laptop.fails = lambda command: plan.TORCH_INDEX in command or "+cpu" in command
    assert laptop.start() == ([] if nvidia else [TORCH, "sentence-transformers"])
    taken = [command for command in laptop.commands if not laptop.fails(command)]
    assert any("torch" in command or "sentence-" in command for command in taken) == nvidia


def test_only_a_package_that_shuwen_cannot_do_without_stops_the_start(laptop):
    laptop.fails = lambda command: "rapidocr" in command
    assert laptop.start() == ["rapidocr"]
    with pytest.raises(SetupError, match="The tests need rapidocr"):
        laptop.start(dev=True)
    laptop.fails = lambda command: "jieba" in command
    with pytest.raises(SetupError, match="could not install jieba;"):
        laptop.start(anew=True)
    assert not laptop.stamp.exists()


def test_with_amx_llama_cpp_is_built_once_with_flags_and_a_cache_of_its_own(laptop, monkeypatch):
    monkeypatch.setattr(machine, "needs_amx_flags", lambda: True)
    monkeypatch.setattr(machine, "amx_cache", lambda: "/amx")
    monkeypatch.setattr(environment, "has", lambda _requirement: True)
    build = "--force-reinstall --cache-dir /amx --config-settings cmake.define.CMAKE_CXX_FLAGS=-fno"
    for builds in (1, 0):
        laptop.start(anew=True)
        assert sum(build in command for command in laptop.commands) == builds


def test_only_gcc_on_a_processor_with_amx_needs_the_flags():
    gcc, clang = "c++ 12.2.0\nCopyright (C) 2022 Free Software Foundation, Inc.", "clang version 16"
    assert machine.miscompiles_amx("flags : avx2 amx_bf16 amx_tile amx_int8", gcc)
    assert not machine.miscompiles_amx("flags : avx2 amx_bf16 amx_tile amx_int8", clang)
    assert not machine.miscompiles_amx("flags : avx2 avx512f", gcc)


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (Machine("darwin", "x86_64", macos=15), "Intel Macs"),
        (Machine("darwin", "arm64", macos=13), "macOS 14"),
        (Machine("freebsd14", "x86_64"), "Windows, macOS or Linux"),
    ],
)
def test_machine_that_torch_does_not_serve_is_told_so(laptop, kind, message):
    laptop.machine = kind
    with pytest.raises(SetupError, match=message):
        laptop.start()
    assert laptop.commands == []


def test_windows_is_told_of_a_path_that_torchs_files_would_make_too_long():
    def folder(length):
        return PureWindowsPath("C:\\".ljust(length, "x"), ".venv")

    short_paths = replace(WINDOWS, long_paths=False)
    plan.require_supported(short_paths, folder(63))
    plan.require_supported(WINDOWS, folder(200))
    with pytest.raises(SetupError, match="7 characters too long"):
        plan.require_supported(short_paths, folder(70))


def test_the_length_that_is_allowed_for_is_that_of_torchs_files():
    longest = max(len(str(file)) for file in metadata.files("torch"))
    assert longest + len("/Lib/site-packages/") <= plan._LONGEST_INSTALLED


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("", False),
        ("global.timeout='60'\r\nglobal.index-url='https://mirror.example/simple'\r\n", True),
        (":env:.find-links='/wheels'", True),
        ("download.index-url='https://mirror.example/simple'", False),
        ("global.extra-index-url=''", False),
    ],
)
def test_own_sources_are_read_from_pips_configuration(config, expected):
    assert machine.names_sources(config) is expected


def test_the_time_left_follows_from_what_pip_has_downloaded(monkeypatch):
    assert progress.progress_line(10**8, 5 * 10**8, 90).endswith("about 6 minutes left.")
    lines = queue.SimpleQueue()
    monkeypatch.setattr(progress, "say", lines.put)
    monkeypatch.setattr(progress, "EVERY_SECONDS", 0.01)
    with progress.watched_folder(8_000_000) as folder:
        Path(folder, "whole").write_bytes(bytes(2_000_000))
        Path(folder, "pip-unpack-x").mkdir()
        Path(folder, "whole").rename(Path(folder, "pip-unpack-x", "a.whl"))
        assert "2 of about 8 MB" in lines.get()


@pytest.mark.parametrize(
    "name", ["run", *(f"launcher/{n}" for n in ("__init__", "start", "pythons"))]
)
def test_an_old_python_can_read_what_finds_a_newer_one(name):
    tree = ast.parse((launcher.ROOT / f"{name}.py").read_text("utf-8"), feature_version=(3, 6))
    hints = [
        getattr(node, field, None) for node in ast.walk(tree) for field in ("annotation", "returns")
    ]
    assert not any(isinstance(hint, ast.Subscript | ast.BinOp) for hint in hints)


@pytest.mark.parametrize(
    ("version", "built_for", "suits"),
    [
        ((3, 14, 1), "win-amd64", True),
        ((3, 15, 0), "win-amd64", False),
        ((3, 9, 6), "macosx-14.0-arm64", False),
        ((3, 13, 0), "win-arm64", False),
    ],
)
def test_which_pythons_suit(monkeypatch, version, built_for, suits):
    monkeypatch.setattr(pythons, "sys", SimpleNamespace(version_info=version, maxsize=2**63))
    monkeypatch.setattr(pythons.sysconfig, "get_platform", lambda: built_for)
    assert pythons.suits() is suits


@pytest.mark.parametrize(
    ("system", "program"), [("win32", "python.exe"), ("darwin", "bin/python3")]
)
def test_a_python_is_fetched_if_none_suits_or_the_one_to_get_is_named(
    monkeypatch, tmp_path, system, program
):
    fetched, commands = tmp_path / "cpython-3.11.9-any" / program, []
    monkeypatch.setattr(pythons, "sys", SimpleNamespace(platform=system, executable="python"))
    monkeypatch.setattr(pythons, "FETCHED", tmp_path)
    monkeypatch.setattr(pythons, "works", lambda *command: command == (str(fetched),))
    monkeypatch.setattr(pythons, "succeeds", lambda *_command: False)
    with pytest.raises(SetupError, match=r"from 3\.11 to 3\.14.*Install Python 3\.13 from https"):
        pythons.another()

    def succeeds(*command):
        commands.append(command)
        if "--install-dir" in command:
            fetched.parent.mkdir(parents=True)
            fetched.touch()
        return True

    monkeypatch.setattr(pythons, "succeeds", succeeds)
    assert pythons.another() == pythons.another() == [str(fetched)]
    assert len(commands) == 2 and ("x86_64" in commands[1][-1]) == (system == "win32")


@pytest.fixture
def venv(monkeypatch, tmp_path):
    """One that looks whole."""
    folder = tmp_path / ".venv"
    (folder / "bin").mkdir(parents=True)
    for name in ("pyvenv.cfg", "bin/python", "bin/activate"):
        (folder / name).touch()
    monkeypatch.setattr(environment, "VENV", folder)
    monkeypatch.setattr(environment, "PYTHON", folder / "bin/python")
    monkeypatch.setattr(environment, "output", lambda *_: "pip 26")
    monkeypatch.setattr(environment, "succeeds", lambda *_: False)
    monkeypatch.setattr(pythons, "works", lambda *_: True)
    environment.make()
    return folder


def test_an_environment_from_a_python_that_does_not_suit_is_made_anew(venv, monkeypatch):
    monkeypatch.setattr(pythons, "works", lambda *_: False)
    with pytest.raises(SetupError, match=r"apt install python3\.\d+-venv"):
        environment.make()


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a symbolic link")
def test_on_macos_an_environment_that_icloud_hid_moves_to_a_folder_that_it_leaves(
    venv, monkeypatch
):
    commands = []
    monkeypatch.setattr(environment, "sys", SimpleNamespace(platform="darwin", executable="python"))
    monkeypatch.setattr(environment, "_is_hidden", lambda path: ".venv" in path.resolve().parts)
    monkeypatch.setattr(environment, "succeeds", lambda *command: commands.append(command) or True)
    assert not environment.is_there()
    environment.make()
    assert commands[0][-1].resolve() == venv.resolve() == venv.parent.resolve() / "venv.nosync"


def test_only_one_start_installs_at_a_time(tmp_path):
    (tmp_path / "run.py").touch()
    with (tmp_path / "run.py").open() as first, (tmp_path / "run.py").open() as second:
        assert environment.try_lock(first.fileno())
        assert not environment.try_lock(second.fileno())


# A project that real pip installs with no network: its build backend is in its own folder.
PROJECT = {
    "pyproject.toml": """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
[project]
name = "shuwen"
version = "1"
dependencies = []
[project.optional-dependencies]
dev = []
""",
    "constraints.txt": "",
    "backend.py": """
import os, zipfile
def build_editable(folder, config_settings=None, metadata_directory=None):
    name, info = "shuwen-1-py3-none-any.whl", "shuwen-1.dist-info/"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("_editable_impl_shuwen.pth", os.getcwd())
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: shuwen\\nVersion: 1")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr(info + "RECORD", "")
    return name
""",
    "desktop/__main__.py": """
import os, sys
print(os.path.basename(os.getcwd()), *sys.argv[1:], sys.stdin.read())
sys.exit(3)
""",
    "pytest.py": "import sys; print('pytest', *sys.argv[1:])",
}


def start(checkout: Path, *arguments: str, starter: str = "run.py", posing=None):
    program = [sys.executable] if starter == "run.py" else ["sh"]
    if posing:
        posed = f"import runpy, sys; sys.version_info = {posing}; del sys.argv[0]"
        program += ["-c", f"{posed}; runpy.run_path(sys.argv[0], run_name='__main__')"]
    own = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": checkout.parent.as_uri(), "PYTHONPATH": ""}
    return subprocess.run(
        [*program, checkout / starter, *arguments],
        cwd=checkout.parent,
        env={**os.environ, **own, "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        input="typed",
        capture_output=True,
        text=True,
        errors="replace",
    )


def test_life_of_a_checkout(tmp_path):
    """One story, because making the environment is what takes the time."""
    checkout = tmp_path / "caller" / "my 书问"
    (checkout / "desktop").mkdir(parents=True)
    for name, text in PROJECT.items():
        (checkout / name).write_text(text)
    for name in ("run.py", "Shuwen.command"):
        shutil.copy(launcher.ROOT / name, checkout)
    shutil.copytree(launcher.ROOT / "launcher", checkout / "launcher")
    expected = (3, "caller ask two words typed\n")

    # An earlier start was stopped while it made the environment.
    (checkout / ".venv").mkdir()
    (checkout / ".venv" / "pyvenv.cfg").touch()
    first = start(checkout, "ask", "two words")
    assert (first.returncode, first.stdout) == expected, first.stderr
    assert "Successfully installed" in first.stderr

    # Later starts are silent, wherever the checkout is now.
    checkout = checkout.rename(checkout.with_name("moved"))
    for starter in ["run.py"] if sys.platform == "win32" else ["run.py", "Shuwen.command"]:
        later = start(checkout, "ask", "two words", starter=starter)
        assert (later.returncode, later.stdout, later.stderr) == (*expected, "")

    # A Python that does not suit hands over to the one that the environment was made from.
    later = start(checkout, "ask", "two words", posing=(3, 15, 0))
    assert (later.returncode, later.stdout, later.stderr) == (*expected, "")

    # The tests need more packages, and an install that was killed has left half of one.
    half = next(checkout.rglob("site-packages")) / "half-1.dist-info"
    half.mkdir()
    tests = start(checkout, "test", "-k", "x")
    assert tests.returncode == 0
    assert tests.stdout.startswith("pytest ") and tests.stdout.endswith(" -k x\n")
    assert "Successfully installed" in tests.stderr and "Making" not in tests.stderr
    assert not half.exists()
    assert start(checkout).stderr == ""

    # A changed lock calls pip again, which obeys it.
    (checkout / "constraints.txt").write_text("shuwen==2")
    refused = start(checkout)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "shuwen==2" in refused.stderr
    (checkout / "constraints.txt").write_text("shuwen==1")
    assert "Successfully installed" in start(checkout).stderr

    # Of two new dependencies, one cannot be had, and Shuwen can do without it.
    with zipfile.ZipFile(checkout.parent / "more-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("more-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: more\nVersion: 1")
        wheel.writestr("more-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("more-1.dist-info/RECORD", "")
    changed = PROJECT["pyproject.toml"].replace("ies = []", 'ies = ["rapidocr==0", "more"]')
    (checkout / "pyproject.toml").write_text(changed)
    partly = start(checkout, "ask", "two words")
    assert (partly.returncode, partly.stdout) == expected
    assert "installed more-1" in partly.stderr and "without reading scans" in partly.stderr

    # A failure of pip is not stamped as success.
    (checkout / "pyproject.toml").write_text(changed.replace('"backend"', '"missing"'))
    failed = start(checkout, "setup")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "pip could not install" in failed.stderr
    assert not (checkout / ".venv" / launcher.STAMP.name).exists()
