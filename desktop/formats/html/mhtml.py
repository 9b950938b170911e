"""A web page saved in one file with its pictures, as a MIME message."""

import email
import posixpath
from pathlib import Path
from urllib.parse import unquote

from desktop.formats.core.draft import RawDocument
from desktop.formats.core.encoding import decode, read_bytes
from desktop.formats.document import FormatError
from desktop.formats.html.reader import page_draft
from desktop.formats.options import ReadOptions


class Parts:
    def __init__(self, data: bytes) -> None:
        self._parts = [
            (part, content)
            for part in email.message_from_bytes(data.lstrip(b"\xef\xbb\xbf \r\n")).walk()
            if isinstance(content := part.get_payload(decode=True), bytes)
        ]
        self._named = {
            name: content
            for part, content in self._parts
            for address in [unquote(str(part.get("Content-Location", "")))]
            for name in (
                posixpath.basename(address),
                address,
                f"cid:{str(part['Content-ID']).strip('<>')}",
            )
        }

    def of_type(self, media_type: str) -> list[bytes]:
        return [content for part, content in self._parts if part.get_content_type() == media_type]

    def at(self, address: str) -> bytes | None:
        """Browsers write whole addresses in the page, and Word relative ones."""
        return self._named.get(unquote(address)) or self._named.get(posixpath.basename(address))


def read(path: Path, options: ReadOptions) -> RawDocument:
    """The first page is the one that was saved. The others are its frames."""
    parts = Parts(read_bytes(path))
    if not (pages := parts.of_type("text/html")):
        raise FormatError("corrupt", "web_archive_damaged")
    sheets = [sheet.decode("utf-8", "replace") for sheet in parts.of_type("text/css")]
    return page_draft(decode(pages[0], options.encoding), options, sheets, parts.at)
