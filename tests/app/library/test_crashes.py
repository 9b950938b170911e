import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import psutil

from desktop import formats
from desktop.app.library.importer import Importer
from desktop.app.library.library import Library
from desktop.app.library.parser import SILENCE_SECONDS, Parser
from desktop.app.library.vectorizer import Vectorizer
from desktop.index.search.vectors import VectorStore
from tests.fakes import BOOKS, HashEmbedder, read_queued
from tests.processes import still_running, workers

KILLS = 20
WRITES = {
    "create_library", "Path.replace", "Database.change", "Content.replace", "VectorStore.add",
    "LanceTable.add", "VectorStore.compact",
}  # fmt: skip


def treacherous_read(path, options):
    if path.stem == "crash":
        os._exit(139)
    if path.stem == "hang":
        time.sleep(3600)
    return formats.read(path, options)


class ImpatientParser(Parser):
    """Only with the file that hangs, since a busy machine is slow to read the others."""

    def parse(self, path, options, progress):
        self.silence = 1 if path.stem == "hang" else SILENCE_SECONDS
        return super().parse(path, options, progress)


def test_a_file_that_crashes_or_hangs_its_reader_fails_alone(library, tmp_path):
    for name in ("crash", "fine", "hang", "last"):
        (tmp_path / f"{name}.txt").write_text(f"This is {name}.")
    list(library.add([tmp_path]))
    Importer(library, parser=ImpatientParser(treacherous_read)).run()
    crash, fine, hang, last = library.books()
    assert (fine.status, last.status) == ("searchable", "searchable")
    assert "crashed" in crash.error
    assert "no progress" in hang.error
    library.retry(crash.id)
    Importer(library).run()
    assert library.find("crash.txt").status == "searchable"


def import_everything(library, books, before_embedding=lambda: None):
    list(library.add([books]))
    read_queued(library)
    before_embedding()
    embedder = HashEmbedder()
    Vectorizer(library).run(lambda: embedder)


def import_until_killed(folder, books, moment):
    """Is killed at one of the moments before and after each write to SQLite, LanceDB or a file."""
    steps = 0

    def step(frame, event, function):
        nonlocal steps
        if event.startswith("c_"):
            counts = function.__name__ in ("executemany", "sendfile")
        else:
            counts = frame.f_code.co_qualname in WRITES
        steps += counts
        if steps == moment:
            psutil.Process().kill()

    def import_unwatched():
        sys.setprofile(None)  # Under the profiler, LanceDB takes several times as long to load.
        import_module("lancedb")
        sys.setprofile(step)

    sys.setprofile(step)
    with Library(Path(folder)) as library:
        import_everything(library, Path(books), before_embedding=import_unwatched)
    print(steps)


def state(library):
    tables = ("blocks", "sections", "passages", "terms", "jobs")
    with library.db.writing() as db:
        db.execute("INSERT INTO terms_fts (terms_fts, rank) VALUES ('integrity-check', 1)")
    vectors = VectorStore(library.folder, "hash").inventory()
    return (
        library.books(),
        [library.db.rows(f"SELECT * FROM {table}") for table in tables],
        {book: sorted(ids) for book, ids in vectors.items()},
        {p.name: p.read_bytes() for p in (library.folder / "files").rglob("*") if p.is_file()},
    )


def test_an_import_killed_at_any_moment_resumes_to_the_same_library(tmp_path):
    books = tmp_path / "books"
    books.mkdir()
    (books / "keeper.md").write_text(BOOKS["keeper.md"], "utf-8")
    (books / "long.txt").write_text(
        "".join(f"Entry {n} says {'much ' * 60}.\n\n" for n in range(600))
    )

    def run(moment):
        folder = tmp_path / f"library{moment}"
        code = (
            "import sys; from tests.app.library.test_crashes import import_until_killed as f; "
            "f(sys.argv[1], sys.argv[2], int(sys.argv[3]))"
        )
        command = [sys.executable, "-c", code, str(folder), str(books), str(moment)]
        return folder, subprocess.run(command, capture_output=True, cwd=Path(__file__).parents[3])

    folder, clean = run(-1)
    assert clean.returncode == 0, clean.stderr
    with Library(folder) as library:
        expected = state(library)
    moments = {int(clean.stdout) * kill // (KILLS + 1) for kill in range(1, KILLS + 1)}
    assert len(moments) == KILLS
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(run, moments))
    for folder, killed in runs:
        assert killed.returncode != 0
        with Library(folder) as library:
            import_everything(library, books)
            assert state(library) == expected


def test_a_killed_command_leaves_no_process_behind(tmp_path):
    (tmp_path / "hang.txt").write_text("It is never read to its end.")
    code = (
        "from desktop.app.library import importer; from desktop.cli.main import main; "
        "from tests.app.library.test_crashes import Parser, treacherous_read; "
        "importer.Parser = lambda: Parser(treacherous_read); main()"
    )
    command = [sys.executable, "-c", code, "add", str(tmp_path / "hang.txt")]
    with subprocess.Popen(command, cwd=Path(__file__).parents[3]) as process:
        while not workers(process.pid):
            assert process.poll() is None
            time.sleep(0.05)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()

    assert not still_running(children)
