"""FictionBook 2, bare or zipped. Its elements are renamed to those of HTML."""

import base64
import zipfile
from pathlib import Path

from desktop.formats import limits
from desktop.formats.archive import Archive
from desktop.formats.document import FormatError
from desktop.formats.draft import Draft
from desktop.formats.encoding import decode, read_bytes
from desktop.formats.html_text import heading_tag, html_text
from desktop.formats.markup import (
    Element,
    attribute,
    child,
    children,
    empty,
    find_all,
    local_name,
    parse_xml,
    text_of,
)
from desktop.formats.options import ReadOptions
from desktop.formats.recognise import fiction_books
from desktop.formats.sections import with_numbered_chapters
from desktop.language import cjk_count
from desktop.phrases import Phrase

_TAGS = {
    **{name: name for name in ("p", "table", "tr", "td", "th", "sup")},
    **dict.fromkeys(("section", "stanza", "poem", "epigraph", "cite", "title", "body"), "div"),
    **dict.fromkeys(("subtitle", "text-author", "date", "annotation", "empty-line"), "p"),
    "v": "dd",
}
_LONGEST_NOTE_MARK = 8


def read(path: Path, options: ReadOptions) -> Draft:
    decoded = decode(_source(path), options.encoding)
    root = parse_xml(decoded.text)
    if not (bodies := find_all(root, "body")):
        raise FormatError("corrupt", "fb2_damaged")
    about = child(root, "description", "title-info")
    blurbs = [] if about is None else children(about, "annotation")
    for index, body in enumerate(bodies):
        _to_html(body, is_notes=index > 0 and body.get("name") in ("notes", "comments"))
    for blurb in blurbs:
        _to_html(blurb, is_notes=True)
    parts = blurbs + bodies
    blocks = [
        block
        for index, part in enumerate(parts)
        for block in html_text(part, options.part(index, len(parts)).report).blocks
    ]
    is_whole = "</fictionbook" in decoded.text[-1000:].lower()
    return Draft(
        with_numbered_chapters(blocks),
        title=_field(about, "book-title"),
        author="" if about is None else ", ".join(map(_name, children(about, "author"))),
        language=_field(about, "lang"),
        cover=_cover(root, child(about, "coverpage", "image")),
        warnings=decoded.warnings + (() if is_whole else (Phrase("file_cut_short"),)),
    )


def _source(path: Path) -> bytes:
    if not zipfile.is_zipfile(path):
        return read_bytes(path)
    with zipfile.ZipFile(path) as file:
        return Archive(file).read(fiction_books(file)[0])


def _field(parent: Element | None, name: str) -> str:
    found = child(parent, name)
    return "" if found is None else text_of(found)


def _name(author: Element) -> str:
    first, middle, last = (_field(author, f"{part}-name") for part in ("first", "middle", "last"))
    if len(last) <= 2 and cjk_count(last + first) == len(last + first) > 0:
        return last + first
    return " ".join(filter(None, (first, middle, last))) or _field(author, "nickname")


def _to_html(body: Element, is_notes: bool) -> None:
    for link in find_all(body, "a"):
        if link.get("type") == "note" and len(text_of(link)) <= _LONGEST_NOTE_MARK:
            empty(link)
    for element, tag in [(element, _tag(element, is_notes)) for element in body.iter()]:
        element.tag = tag
        element.attrib.clear()


def _tag(element: Element, is_notes: bool) -> str:
    """A title is a heading if it is a section's, but not a poem's or a note's."""
    name = local_name(element)
    if name == "title":
        parents = [local_name(parent) for parent in element.iterancestors()]
        if parents[0] == ("body" if is_notes else "section"):
            return heading_tag(parents.count("section"))
    return _TAGS.get(name, "span")


def _cover(root: Element, image: Element | None) -> bytes | None:
    key = None if image is None else attribute(image, "href").lstrip("#")
    for binary in children(root, "binary") if key else ():
        if binary.get("id") == key:
            try:
                data = base64.b64decode(f"{binary.text or ''}==")
            except ValueError:
                return None
            return data if 0 < len(data) <= limits.COVER_BYTES else None
    return None
