import ast
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import run
from run import Machine, SetupError, plan_install

PYPROJECT = tomllib.loads((run.ROOT / "pyproject.toml").read_text("utf-8"))
DEPENDENCIES = PYPROJECT["project"]["dependencies"]
WINDOWS = Machine("win32", "x86_64")
MAC = Machine("darwin", "arm64", macos=15)
LINUX = Machine("linux", "x86_64")
SUPPORTED = [WINDOWS, MAC, LINUX, Machine("linux", "arm64")]


def plan(machine: Machine, dev: bool = False, **changes: bool) -> dict[str, run.Step]:
    """The steps, by the name of what each installs."""
    steps = plan_install(replace(machine, **changes), DEPENDENCIES, dev)
    return {step.arguments[-1].partition("==")[0]: step for step in steps}


@pytest.mark.parametrize("machine", SUPPORTED)
@pytest.mark.parametrize(
    ("own_sources", "compiler"), [(False, False), (False, True), (True, False)]
)
def test_laptop_gets_prebuilt_wheels_before_the_project(machine, own_sources, compiler):
    steps = plan(machine, own_sources=own_sources, compiler=compiler)
    assert list(steps) == ["llama-cpp-python", "torch", "."]
    flavour = "metal" if machine is MAC else "cpu"
    indexes = {"llama-cpp-python": f"{run.LLAMA_INDEX}/{flavour}", "torch": run.TORCH_INDEX}
    for name, index in indexes.items():
        *options, pin = steps[name].arguments
        assert options == ["--no-deps", "--only-binary", ":all:", "--index-url", index]
        assert pin in DEPENDENCIES
    assert steps["."].arguments == ("--constraint", "constraints.txt", "-e", ".")


@pytest.mark.parametrize("machine", SUPPORTED)
def test_own_sources_and_a_compiler_add_no_index(machine):
    (step,) = plan(machine, dev=True, own_sources=True, compiler=True).values()
    assert step.arguments == ("--constraint", "constraints.txt", "-e", ".[dev]")
    assert "some minutes" in step.before


@pytest.mark.parametrize(
    ("machine", "fix"), [(WINDOWS, "Build Tools"), (MAC, "xcode-select"), (LINUX, "g++")]
)
def test_missing_wheel_is_compiled_or_names_the_compiler_to_get(machine, fix):
    assert plan(machine, compiler=True)["llama-cpp-python"].optional
    without = plan(machine)["llama-cpp-python"]
    assert not without.optional
    assert fix in without.on_failure


@pytest.mark.parametrize("own_sources", [False, True])
def test_with_amx_llama_cpp_is_built_anew_with_flags_and_a_cache_of_its_own(own_sources):
    steps = plan(LINUX, compiler=True, own_sources=own_sources, amx_cache="/cache/amx")
    assert next(iter(steps)) == "llama-cpp-python"
    assert steps["llama-cpp-python"].arguments[:-1] == (
        "--no-deps", "--force-reinstall", "--cache-dir", "/cache/amx",
        "--config-settings", "cmake.define.CMAKE_CXX_FLAGS=-fno-tree-dse -fno-dse",
    )  # fmt: skip
    assert not steps["llama-cpp-python"].optional


def test_only_gcc_on_a_processor_with_amx_needs_the_flags():
    gcc, clang = "c++ 12.2.0\nCopyright (C) 2022 Free Software Foundation, Inc.", "clang version 16"
    assert run.miscompiles_amx("flags : avx2 amx_bf16 amx_tile amx_int8", gcc)
    assert not run.miscompiles_amx("flags : avx2 amx_bf16 amx_tile amx_int8", clang)
    assert not run.miscompiles_amx("flags : avx2 avx512f", gcc)


def test_linux_never_falls_back_to_the_cuda_build():
    assert [plan(m)["torch"].optional for m in (WINDOWS, MAC, LINUX)] == [True, True, False]


@pytest.mark.parametrize("compiler", [False, True])
@pytest.mark.parametrize("own_sources", [False, True])
@pytest.mark.parametrize(
    ("machine", "message"),
    [
        (Machine("darwin", "x86_64", macos=15), "Intel Macs"),
        (Machine("darwin", "arm64", macos=13), "macOS 14"),
        (Machine("win32", "arm64"), "x64 build of Python"),
        (Machine("win32", "win32"), "64-bit"),
        (Machine("freebsd14", "x86_64"), "Windows, macOS or Linux"),
    ],
)
def test_machine_that_torch_does_not_serve_is_told_so(machine, message, own_sources, compiler):
    with pytest.raises(SetupError, match=message):
        plan(machine, own_sources=own_sources, compiler=compiler)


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
    assert run.names_sources(config) is expected


def test_old_python_reaches_the_version_message(monkeypatch):
    tree = ast.parse(Path(run.__file__).read_text("utf-8"), feature_version=(3, 6))
    code = compile(tree, "run.py", "exec")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"Python 3\.11 or newer"):
        patch.setattr(sys, "version_info", (3, 9, 6))
        patch.setitem(sys.modules, "tomllib", None)
        exec(code, {})


def test_failure_to_make_the_environment_names_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(run, "_succeeds", lambda *_: False)
    with pytest.raises(SetupError, match=r"apt install python3\.\d+-venv"):
        run._make_venv()


def test_only_one_start_installs_at_a_time(tmp_path):
    (tmp_path / "run.py").touch()
    with (tmp_path / "run.py").open() as first, (tmp_path / "run.py").open() as second:
        assert run._try_lock(first.fileno())
        assert not run._try_lock(second.fileno())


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


def start(checkout: Path, *arguments: str, starter: str = "run.py"):
    program = sys.executable if starter == "run.py" else "sh"
    return subprocess.run(
        [program, checkout / starter, *arguments],
        cwd=checkout.parent,
        env={**os.environ, "PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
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
        shutil.copy(run.ROOT / name, checkout)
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

    # The tests need more packages, and an install that was killed has left half of one.
    half = next(checkout.rglob("site-packages")) / "half-1.dist-info"
    half.mkdir()
    tests = start(checkout, "test", "-k", "x")
    assert (tests.returncode, tests.stdout) == (0, "pytest -k x\n")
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

    # Changed dependencies call pip again, and its failure is not stamped as success.
    changed = PROJECT["pyproject.toml"].replace("dependencies = []", 'dependencies = ["more"]')
    (checkout / "pyproject.toml").write_text(changed.replace('"backend"', '"missing"'))
    failed = start(checkout)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "pip could not install" in failed.stderr
    assert not (checkout / ".venv" / run.STAMP.name).exists()
