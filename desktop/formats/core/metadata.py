"""Title, author and language in Dublin Core, as EPUB, Calibre and office files write them."""

import re
from dataclasses import dataclass
from pathlib import Path

from desktop.formats.core.clean import clean_line
from desktop.formats.core.encoding import read_bytes
from desktop.formats.core.languages import language_code
from desktop.formats.core.markup import Element, attribute, find_all, parse_xml, text_of
from desktop.formats.document import FormatError, cannot_open

_PLACEHOLDERS = ("", "unknown", "untitled", "未知")
_NOT_A_TITLE = re.compile(
    r"^(untitled|unknown|无标题|未命名|microsoft (word|powerpoint) - |powerpoint )"
    r"|^((slide|幻灯片) 1|word document)$"
    r"|\.(docx?|pdf|dvi|tex|indd|qxd|rtf|txt|pptx?|odt|wps|e?ps)$|^[\W\d_]{5,}$|\ufffd",
    re.IGNORECASE,
)
_NOT_AN_AUTHOR = re.compile(
    r"unknown|admin(istrator)?|(microsoft office |windows )?user|owner|微软用户|windows ?用户"
    r"|python-docx|openpyxl|apache poi",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Metadata:
    """Each is empty where the file does not say. `language` is a code such as "zh"."""

    title: str = ""
    author: str = ""
    language: str = ""


def read_opf(path: Path) -> Metadata:
    """Reads the metadata.opf that Calibre keeps beside a book. Raises FormatError."""
    try:
        root = parse_xml(read_bytes(path))
    except OSError as error:
        raise cannot_open(error) from error
    if not find_all(root, "metadata"):
        raise FormatError("corrupt", "not_opf")
    return dublin_core(root)


def dublin_core(root: Element) -> Metadata:
    return Metadata(
        title=clean_line(_first_text(root, "title")),
        author=clean_line(", ".join(_authors(root))),
        language=language_code(_first_text(root, "language")),
    )


def plausible(metadata: Metadata) -> Metadata:
    """Leave out what office programs fill in unasked: a file's name, an account's name."""
    return Metadata(
        "" if _NOT_A_TITLE.search(metadata.title) else metadata.title,
        "" if _NOT_AN_AUTHOR.fullmatch(metadata.author) else metadata.author,
        metadata.language,
    )


def _first_text(root: Element, name: str) -> str:
    texts = map(text_of, find_all(root, name))
    return next((text for text in texts if text.lower() not in _PLACEHOLDERS), "")


def _authors(root: Element) -> list[str]:
    """Translators and illustrators are creators too, and count only where there is no author."""
    roles = {
        meta.get("refines", "").lstrip("#"): text_of(meta)
        for meta in find_all(root, "meta")
        if meta.get("property") == "role" and meta.get("refines")
    }
    creators = {
        text_of(creator): attribute(creator, "role") or roles.get(creator.get("id", ""), "aut")
        for creator in find_all(root, "creator")
        if text_of(creator).lower() not in _PLACEHOLDERS
    }
    return [name for name, role in creators.items() if role == "aut"] or list(creators)
