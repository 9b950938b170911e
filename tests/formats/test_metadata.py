from pathlib import Path

import pytest

from desktop.formats import FormatError
from desktop.formats.core.metadata import Metadata, read_opf


def opf(folder: Path, fields: str) -> Path:
    path = folder / "metadata.opf"
    path.write_text(
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:opf="urn:opf" '
        f'xmlns:dc="http://purl.org/dc/elements/1.1/">{fields}</metadata></package>',
        encoding="utf-8",
    )
    return path


def test_calibre_metadata(tmp_path: Path) -> None:
    path = opf(
        tmp_path,
        '<dc:title>呐喊</dc:title><dc:creator opf:role="aut">鲁迅</dc:creator>'
        '<dc:creator opf:role="trl">Somebody</dc:creator><dc:language>zho</dc:language>',
    )
    assert read_opf(path) == Metadata("呐喊", "鲁迅", "zh")


def test_placeholders_count_as_absent(tmp_path: Path) -> None:
    path = opf(tmp_path, "<dc:creator>Unknown</dc:creator><dc:language>und</dc:language>")
    assert read_opf(path) == Metadata()


@pytest.mark.parametrize("content", [None, b"", b"not XML", b"<html/>"])
def test_a_missing_or_damaged_file_is_refused(tmp_path: Path, content: bytes | None) -> None:
    path = tmp_path / "metadata.opf"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(FormatError) as caught:
        read_opf(path)
    assert caught.value.cause == ("unreadable" if content is None else "corrupt")
