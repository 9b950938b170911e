"""Real books and files, from ../shared where that is present."""

import json
import unicodedata
from pathlib import Path

import pytest

from desktop.formats import FormatError, ReadOptions, read
from desktop.formats.office import libreoffice
from tests.formats.samples import assert_well_formed

SHARED = Path(__file__).resolve().parents[3] / "shared"
ENTRIES = [
    pytest.param(manifest.parent / entry["file"], entry, id=entry["file"])
    for manifest in (SHARED / "books/manifest.jsonl", SHARED / "formats/manifest.jsonl")
    if manifest.exists()
    for entry in map(json.loads, manifest.read_text(encoding="utf-8").splitlines())
]

pytestmark = pytest.mark.skipif(not ENTRIES, reason="the sample books in ../shared are absent")


def squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize(("path", "entry"), ENTRIES)
def test_manifest_line_holds(path: Path, entry: dict) -> None:
    if path.suffix == ".doc" and not libreoffice.find():
        pytest.skip("LibreOffice is not installed")
    if cause := entry["expect_refusal"]:
        with pytest.raises(FormatError) as caught:
            read(path)
        assert caught.value.cause == cause
        if "password" not in entry:
            return
    document = read(path, ReadOptions(password=entry.get("password")))
    assert_well_formed(document)
    text = squeezed(document.text)
    assert [phrase for phrase in entry["expect"] if squeezed(phrase) not in text] == []
    assert [phrase for phrase in entry.get("expect_absent", ()) if squeezed(phrase) in text] == []
    assert document.warnings == ()
