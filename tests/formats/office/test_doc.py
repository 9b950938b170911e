import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from desktop.formats import ReadOptions, limits, read
from desktop.formats.office import libreoffice
from tests.formats.builders.office import compound
from tests.formats.samples import SIMPLIFIED, outline, refusal
from tests.processes import still_running

WORD_97 = compound("WordDocument", b"\xec\xa5")


@pytest.mark.skipif(not libreoffice.find(), reason="LibreOffice is not installed")
def test_a_document_is_read_through_libreoffice_with_no_fetching_and_no_litter(tmp_path, server):
    address, requests = server
    source = tmp_path / "渡船.html"
    picture = f'<img src="{address}/linked.png" width="50" height="50">'
    source.write_text(f'<meta charset="utf-8"><h1>渡船</h1><p>{SIMPLIFIED}{picture}', "utf-8")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["--headless", "--convert-to", "doc:MS Word 97", "--outdir", tmp_path / "books"]
    subprocess.run([libreoffice.find(), profile, *convert, source], check=True, capture_output=True)
    requests.clear()
    book = read(tmp_path / "books/渡船.doc")
    assert b"linked.png" in (tmp_path / "books/渡船.doc").read_bytes().replace(b"\0", b"")
    assert not requests
    assert (book.title, outline(book)) == ("渡船", [(1, "渡船")]) and SIMPLIFIED in book.text
    assert [path.name for path in (tmp_path / "books").iterdir()] == ["渡船.doc"]


def test_without_libreoffice_the_message_says_to_save_as_docx(tmp_path, monkeypatch):
    monkeypatch.setattr(libreoffice, "find", lambda: None)
    error = refusal(tmp_path, "a.doc", WORD_97)
    assert error.cause == "unsupported" and "save it as DOCX" in str(error)


def test_a_password_is_noticed_before_converting(tmp_path):
    content = compound("WordDocument", bytes(10) + b"\x00\x01")
    assert refusal(tmp_path, "a.doc", content).cause == "password"


@pytest.mark.parametrize(
    ("platform", "place"),
    [
        ("win32", "LibreOffice/program/soffice.exe"),
        ("darwin", "Applications/LibreOffice.app/Contents/MacOS/soffice"),
    ],
)
def test_it_is_looked_for_where_its_installers_put_it(tmp_path, monkeypatch, platform, place):
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    assert tmp_path / place in libreoffice.usual_places(platform)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_conversion_that_hangs_is_killed_with_its_children(tmp_path, monkeypatch):
    program = tmp_path / "soffice"
    program.write_text(f"#!/bin/sh\nsleep 3600 &\necho $! > '{tmp_path}/child'\nwait\n")
    program.chmod(0o755)
    monkeypatch.setattr(libreoffice, "find", lambda: program)
    children: list[psutil.Process] = []

    def watch(_: float) -> None:
        """The time is up once the child is there."""
        if (tmp_path / "child").exists() and (pid := (tmp_path / "child").read_text().strip()):
            children.append(psutil.Process(int(pid)))
            monkeypatch.setattr(limits, "CONVERSION_SECONDS", 0)

    assert refusal(tmp_path, "a.doc", WORD_97, ReadOptions(progress=watch)).cause == "limit"
    assert children and not still_running(children)
