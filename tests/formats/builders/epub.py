"""Writes small zip and EPUB files."""

import io
import zipfile
from collections.abc import Mapping

_CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="OPS/book.opf"/></rootfiles></container>'
)


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def page(body: str) -> str:
    return (
        '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml"'
        f' xmlns:epub="http://www.idpf.org/2007/ops"><head><title/></head><body>{body}</body></html>'
    )


def epub(
    chapters: Mapping[str, str | bytes | None],
    metadata: str = "",
    items: str = "",
    files: Mapping[str, str | bytes] | None = None,
    prolog: str = "",
) -> bytes:
    """A chapter is the inside of its body, or raw bytes, or None to be listed but absent."""
    manifest = "".join(
        f'<item id="c{index}" href="{name}" media-type="application/xhtml+xml"/>'
        for index, name in enumerate(chapters)
    )
    spine = "".join(f'<itemref idref="c{index}"/>' for index in range(len(chapters)))
    package = (
        f'{prolog}<package xmlns="http://www.idpf.org/2007/opf"'
        ' xmlns:opf="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<metadata>{metadata}</metadata><manifest>{manifest}{items}</manifest>"
        f"<spine>{spine}</spine></package>"
    )
    pages = {
        f"OPS/{name}": page(body) if isinstance(body, str) else body
        for name, body in chapters.items()
        if body is not None
    }
    frame = {"mimetype": "application/epub+zip", "META-INF/container.xml": _CONTAINER}
    return zipped({**frame, "OPS/book.opf": package, **pages, **(files or {})})


def encryption(*paths: str) -> dict[str, str]:
    entries = "".join(
        f'<EncryptedData><CipherData><CipherReference URI="{path}"/></CipherData></EncryptedData>'
        for path in paths
    )
    return {"META-INF/encryption.xml": f"<encryption>{entries}</encryption>"}
