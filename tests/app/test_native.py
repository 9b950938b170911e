"""Native libraries that are missing, broken or built for another processor."""

import sys

import pytest

from desktop import paths
from desktop.app.system import machine, native
from desktop.app.system.native import TRIALS
from tests.cli.test_cli import run
from tests.inference.mock_server import calls, says
from tests.models.samples import encoder_files, write_folder, write_gguf


def test_doctor_really_runs_each_library(monkeypatch):
    monkeypatch.setattr(native, "TRIALS", TRIALS)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr(machine, "window_fault", lambda: None)
    told = run("doctor", status=1).stdout
    for line in ("llama.cpp: runs", "torch: runs", "LanceDB: runs", "window: can open"):
        assert f"ok     {line}" in told


@pytest.mark.parametrize(
    ("name", "trial", "told"),
    [
        ("torch", "import no_such_package", "torch is not installed. Run `python run.py setup`"),
        ("torch", "raise ImportError('a bad ELF header')", "a bad ELF header). Delete the folder"),
        ("LanceDB", "raise OSError('Windows Error 0xc000001d')", "LanceDB needs an instruction"),
        ("llama.cpp", "raise OSError('Windows Error 0xc000001d')", "or use a server"),
        pytest.param(
            "llama.cpp",
            "import signal; signal.raise_signal(signal.SIGILL)",
            "built for another processor",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal"),
        ),
    ],
)
def test_doctor_outlives_a_crash_and_names_the_remedy(monkeypatch, name, trial, told):
    monkeypatch.setattr(native, "TRIALS", {name: trial})
    lines = run("doctor", status=1).stdout.splitlines()
    assert told in next(line for line in lines if line.startswith(f"fault  {name}"))


@pytest.mark.parametrize("lacking", ["msvcp140.dll", "vcomp140.dll"])
def test_windows_without_the_visual_cpp_runtime_is_told_where_to_get_it(monkeypatch, lacking):
    def load(library):
        if library == lacking:
            raise FileNotFoundError(library)

    assert machine.runtime_fault("linux", load) is machine.runtime_fault("win32", str) is None
    fault = machine.runtime_fault("win32", load)
    monkeypatch.setattr(machine, "runtime_fault", lambda: fault)
    monkeypatch.setattr(native, "TRIALS", {"torch": "raise OSError('WinError 126')"})
    assert run("doctor", status=1).stdout.count("vc_redist.x64.exe") == 2


@pytest.mark.parametrize("lacking", ["torch", "lancedb"])
def test_what_could_not_be_installed_stops_nothing_else(
    stocked, tmp_path, monkeypatch, chat_server, lacking
):
    write_gguf(paths.models_folder() / "chat.gguf")
    write_folder(paths.models_folder() / "encoder", encoder_files())
    if lacking == "torch":
        ranker = encoder_files("BertForSequenceClassification")
        write_folder(paths.models_folder() / "ranker", ranker)
    for package in (lacking, "llama_cpp"):
        monkeypatch.setitem(sys.modules, package, None)

    (tmp_path / "new.txt").write_text("A heron stood there.")
    assert f"{lacking} is not installed" in run("add", tmp_path / "new.txt").stderr
    assert "heron" in run("search", "heron").stdout
    assert "llama_cpp is not installed" in run("ask", "Who?", status=1).stderr
    run("models", "server", chat_server.url)
    chat_server.replies += [calls("lighthouse built"), says("Edmund Harrow built it [S1].")]
    assert "[S1] The Lighthouse Keeper" in run("ask", "Who built the lighthouse?").stdout


def test_doctor_offers_the_recommended_model_while_a_fallback_is_in_use():
    write_folder(
        paths.models_folder() / "ms-marco-MiniLM-L6-v2",
        encoder_files("BertForSequenceClassification"),
    )
    assert "shuwen models get mmarco-mMiniLMv2" in run("doctor", status=1).stdout
