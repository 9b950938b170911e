"""Each fault ends with a clear message, a Shuwen that works, and nothing lost."""

import ast
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from desktop import paths
from desktop.app import Shuwen
from desktop.app.library.library import Library
from desktop.app.library.vectorizer import Vectorizer
from desktop.app.models.choice import model_store
from desktop.app.system import logs, machine
from desktop.cli.main import shuwen
from desktop.errors import ShuwenError
from tests.cli.test_cli import ROOT, run
from tests.fakes import BOOKS, EchoingModel, HashEmbedder, add_text
from tests.inference.mock_server import calls, says
from tests.models.samples import encoder_files, write_folder, write_gguf
from tests.namespaces import CANNOT, run_unshared

SECRET = "Edmund Harrow"


def test_a_model_too_large_for_memory_is_refused_before_it_is_loaded(stocked, monkeypatch):
    model = write_gguf(paths.models_folder() / "huge.gguf")
    monkeypatch.setattr("desktop.inference.memory.total_memory", lambda: 2**30)
    told = run("ask", "Who built it?", status=1).stderr
    assert "huge.gguf needs at least 2.0 GB of memory, and this computer has 1.0 GB" in told
    assert "Harrow" in run("search", "mason").stdout
    assert model.exists()


def test_a_model_that_is_cut_short_or_cannot_be_loaded_is_named(stocked):
    model = write_gguf(paths.models_folder() / "odd.gguf")
    assert "odd.gguf cannot be loaded" in run("ask", "Who built it?", status=1).stderr
    model.write_bytes(model.read_bytes()[:-40])
    assert "odd.gguf is cut short or damaged" in run("doctor", status=1).stdout
    assert "Harrow" in run("ask", "Who built the lighthouse?").stdout


def test_without_avx2_nothing_that_needs_it_is_loaded(stocked, tmp_path, monkeypatch, chat_server):
    embedder = HashEmbedder("encoder")
    Vectorizer(stocked).run(lambda: embedder)  # On another computer.
    write_gguf(paths.models_folder() / "chat.gguf")
    write_folder(paths.models_folder() / "encoder", encoder_files())
    assert model_store().active("embed").spec.name == "encoder"
    monkeypatch.setattr(machine.platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(machine, "_has_avx2", lambda: False)
    for crashing in ("lancedb", "llama_cpp", "desktop.inference.local.llama"):
        monkeypatch.setitem(sys.modules, crashing, None)

    (tmp_path / "new.txt").write_text("A heron stood there.")
    assert "lacks AVX2" in run("add", tmp_path / "new.txt").stderr
    assert "heron" in run("search", "heron").stdout
    for command in (["ask", "Who?"], ["search", "x", "--mode", "vector"], ["index"], ["doctor"]):
        assert "lacks AVX2" in run(*command, status=1).output
    run("remove", "orchard.md")
    run("purge")
    assert not (stocked.folder / "vectors").exists()
    run("models", "server", chat_server.url)
    chat_server.replies += [calls("lighthouse built"), says("Edmund Harrow built it [S1].")]
    assert "[S1] The Lighthouse Keeper" in run("ask", "Who built the lighthouse?").stdout


def fill_and_lock_a_disk(disk, books):
    def mount(*options):
        done = subprocess.run(["mount", *options, disk], capture_output=True, text=True)
        if done.returncode:
            print(f"A disk cannot be mounted here: {done.stderr}", file=sys.stderr)
            sys.exit(CANNOT)

    def files():
        return [book["file"] for book in json.loads(run("books", "--json").stdout)]

    def can_be_read():
        for command in (["search", "mason"], ["text", 1], ["ask", "Who was a mason?"]):
            assert "Harrow" in run(*command).stdout
        run("backup", books)

    mount("-t", "tmpfs", "-o", "size=4m", "small")
    os.environ["SHUWEN_LIBRARY"] = f"{disk}/library"
    with Library() as library:
        add_text(library, Path(books, "keeper.md"), BOOKS["keeper.md"])
    (long := Path(books, "long.txt")).write_text("".join(f"Line {n}.\n\n" for n in range(30_000)))
    room = os.statvfs(disk)
    Path(disk, "filler").write_bytes(bytes(room.f_bavail * room.f_frsize - 45_000))
    assert "No space left" in run("add", long, "--keyword-only", status=1).stderr
    assert "cannot be saved: its disk is full" in run("backup", status=1).stderr
    assert files() == ["keeper.md"]
    with suppress(OSError), Path(disk, "filler").open("ab", buffering=0) as filler:
        while filler.write(bytes(512)):
            pass
    can_be_read()
    Path(disk, "filler").unlink()

    mount("-o", "remount,ro")
    assert "read-only" in run("add", long, status=1).stderr.lower()
    assert "read-only" in run("remove", 1, status=1).stderr
    can_be_read()
    mount("-o", "remount,rw")
    assert "Harrow" in run("search", "mason").stdout


def test_a_disk_that_is_full_and_then_read_only(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    run_unshared("mount", fill_and_lock_a_disk, disk, tmp_path)


def test_an_answer_is_withdrawn_if_its_book_is_removed_while_it_is_written(request, stocked):
    shuwen = Shuwen()
    request.addfinalizer(shuwen.close)
    shuwen.engine._chat = EchoingModel
    with pytest.raises(ShuwenError, match="removed meanwhile"):
        for event in shuwen.ask("Who built the lighthouse?"):
            if "Harrow" in getattr(event, "text", ""):
                stocked.remove(1)
    assert shuwen.answer("Who planted the pear wall?").citations[0].file == "orchard.md"


def test_control_characters_in_an_error_do_not_reach_the_terminal(stocked):
    for command in (["text", "\x1b[2J"], ["restore", "\x1b]0;x\x07"], ["books", "\x1b[2J"]):
        assert "\x1b" not in CliRunner().invoke(shuwen, command, color=True).output


@pytest.mark.parametrize("name", ["settings.json", "server.json"])
def test_deeply_nested_json_is_a_damaged_file(stocked, tmp_path, monkeypatch, caplog, name):
    monkeypatch.setenv("SHUWEN_HOME", str(tmp_path))  # Damage is reported once for each file.
    (tmp_path / name).write_text("[" * 100_000)
    assert "Harrow" in run("search", "mason").stdout
    assert name in caplog.text


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs /dev/full.")
def test_output_to_a_full_disk_is_an_error(stocked):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "desktop", "text", "1"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=ROOT)
    told = "Error: The output cannot be written: No space left on device.\n"
    assert (done.returncode, done.stderr) == (1, told)


def fail_in_every_way(secret):
    import logging

    from desktop.app.system.processes import Child
    from desktop.app.workers.tasks import reported

    logs.start_logging()
    for error in (KeyError(secret), ShuwenError(secret), ExceptionGroup(secret, [OSError(secret)])):
        with reported(lambda _failure: None):
            error.add_note(secret)
            raise error from ValueError(secret)
    logging.getLogger("a.library").warning(f"cannot parse {secret}")
    logging.getLogger("desktop.x").info("Read %s in %d ms", secret, 12)
    assert not Child(fail, secret).finished_well()
    fail(None, secret)


def fail(_pipe, secret):
    raise RuntimeError(secret)


def test_the_log_tells_where_but_never_what(tmp_path, monkeypatch):
    monkeypatch.setenv("SHUWEN_HOME", str(tmp_path))
    code = f"from {__name__} import fail_in_every_way; fail_in_every_way({SECRET!r})"
    subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT)
    log = logs.log_file().read_text("utf-8")
    for part in ("KeyError", "ValueError", "app/test_faults.py:", "a.library", "Read … in 12 ms"):
        assert part in log
    assert (log.count("RuntimeError"), log.count("ended with status 1")) == (2, 1)
    assert "Harrow" not in log
    assert str(ROOT) not in log


def test_every_log_call_has_a_literal_template():
    templates = [
        call.args[0]
        for path in (ROOT / "desktop").rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and ast.unparse(call.func).startswith("_log.")
    ]
    assert {type(template) for template in templates} == {ast.Constant}


def test_the_log_rotates_and_may_be_unwritable(tmp_path, monkeypatch):
    code = (
        "import logging; from desktop.app.system import logs; logs.FILE_BYTES = 2000; "
        "logs.start_logging(); [logging.getLogger('desktop.x').info('%d', n) for n in range(400)]"
    )
    (tmp_path / "a file").touch()
    for home in ("a file", "home"):
        monkeypatch.setenv("SHUWEN_HOME", str(tmp_path / home))
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT)
        assert (done.returncode, done.stderr) == (0, b"")
    sizes = [file.stat().st_size for file in logs.log_file().parent.iterdir()]
    assert (len(sizes), max(sizes) < 2100) == (logs.OLDER_FILES + 1, True)
    assert logs.log_file().read_text().endswith(" 399\n")


def test_a_process_with_no_console_gets_streams():
    code = (
        "import sys; sys.stdout = sys.stderr = None; from desktop.app.system import logs; "
        "logs.start_logging(); sys.stderr.write('书')"
    )
    assert subprocess.call([sys.executable, "-c", code], cwd=ROOT) == 0
