"""Renames the elements of an OpenDocument text to those of HTML, to be laid out as a page."""

import zipfile
from pathlib import Path

from lxml import etree

from desktop.formats import limits
from desktop.formats.archive import Archive
from desktop.formats.document import FormatError, office_password
from desktop.formats.draft import Draft
from desktop.formats.html_text import heading_tag, html_text
from desktop.formats.markup import (
    Element,
    attribute,
    child,
    empty,
    find_all,
    local_name,
    number,
    parse_xml,
    text_of,
)
from desktop.formats.metadata import Metadata, dublin_core, plausible
from desktop.formats.odt.labels import write_labels
from desktop.formats.options import ReadOptions
from desktop.formats.sections import with_numbered_chapters
from desktop.formats.styles import heading_level, is_title

_TAGS = {
    "p": "p",
    "line-break": "br",
    "list": "ul",
    "list-item": "li",
    "table": "table",
    "table-row": "tr",
    "table-cell": "td",
    "covered-table-cell": "td",
    "note-body": "div",
    "text-box": "div",
}
_NOT_TEXT = frozenset({
    "tracked-changes", "note-citation", "ruby-text", "creator", "date", "creator-initials",
    "title", "desc", "binary-data", "forms", "script", "number",
})  # fmt: skip
_ASIDES = ("note-body", "annotation", "text-box", "custom-shape")
_MANIFEST = "META-INF/manifest.xml"


def read(path: Path, options: ReadOptions) -> Draft:
    with zipfile.ZipFile(path) as file:
        archive = Archive(file)
        total = sum(map(archive.size, ("content.xml", "styles.xml", "meta.xml")))
        limits.check_size(total, limits.TEXT_BYTES, "size_of_unpacked_text")
        if archive.size(_MANIFEST) and b"encryption-data" in archive.read(_MANIFEST):
            raise office_password()
        root = parse_xml(archive.read("content.xml"))
        shared = _optional(archive, "styles.xml")
        metadata = _metadata(_optional(archive, "meta.xml"))
        cover = archive.optional("Thumbnails/thumbnail.png")
    if (body := child(root, "body")) is None:
        raise FormatError("corrupt", "document_damaged")
    styles = _Styles(root)
    titles = (text_of(p) for p in find_all(body, "p") if is_title(styles.name(p)))
    title = metadata.title or next(filter(None, titles), "")
    write_labels(body, shared, root)
    _to_html(body, styles)
    return Draft(
        with_numbered_chapters(html_text(body, options.report).blocks),
        title=title,
        author=metadata.author,
        language=metadata.language,
        cover=cover,
    )


def _optional(archive: Archive, name: str) -> Element:
    return parse_xml(archive.read(name)) if archive.size(name) else etree.Element("absent")


def _metadata(root: Element) -> Metadata:
    """Here dc:creator is whoever saved the file last."""
    found = dublin_core(root)
    first = next(filter(None, map(text_of, find_all(root, "initial-creator"))), found.author)
    return plausible(Metadata(found.title, first, found.language))


class _Styles:
    def __init__(self, content: Element) -> None:
        # Direct formatting makes an automatic style, whose parent is the one that was chosen.
        self._chosen = {
            attribute(style, "name"): attribute(style, "parent-style-name")
            for style in find_all(content, "style")
        }

    def name(self, paragraph: Element) -> str:
        own = attribute(paragraph, "style-name")
        return (self._chosen.get(own) or own).replace("_20_", " ")


def _to_html(body: Element, styles: _Styles) -> None:
    for element in list(body.iter()):
        name = local_name(element)
        if name.endswith("-template") or (name in _NOT_TEXT and not _is_field(element)):
            empty(element)
        elif name in ("s", "tab"):
            element.text = " "
    # From the last to the first, so that each lands before those that were moved earlier.
    for aside in reversed([e for e in body.iter() if local_name(e) in _ASIDES]):
        _move_after_paragraph(aside)
    for element, tag in [(element, _tag(element, styles)) for element in body.iter()]:
        element.tag = tag
        element.attrib.clear()
    for paragraph in body.iterfind(".//li/p"):
        paragraph.tag = "dd"


def _is_field(element: Element) -> bool:
    """In running text these names show the title or the date, rather than describe a comment."""
    return local_name(element) in ("title", "date", "creator") and ":text:" in str(element.tag)


def _move_after_paragraph(aside: Element) -> None:
    """A note or a text box would otherwise cut its sentence in two."""
    paragraph = next((e for e in aside.iterancestors() if local_name(e) in ("p", "h")), None)
    if paragraph is not None:
        moved = etree.Element("text-box")
        moved.extend(list(aside))
        paragraph.addnext(moved)
        aside.tag = "span"


def _tag(element: Element, styles: _Styles) -> str:
    name = local_name(element)
    if name == "h":
        level = max(1, number(element, "outline-level"))
    else:
        level = heading_level(styles.name(element)) if name == "p" else 0
    return heading_tag(level) if level else _TAGS.get(name, "span")
