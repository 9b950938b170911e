"""The parts of a DOCX or PPTX package. Names match in any namespace, so Strict OOXML works."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from posixpath import basename, dirname, join

from desktop.formats import limits
from desktop.formats.core.archive import Archive, resolve
from desktop.formats.core.draft import Block
from desktop.formats.core.markup import (
    Element,
    attribute,
    children,
    empty,
    find_all,
    local_name,
    parse_xml,
    text_of,
)
from desktop.formats.core.metadata import Metadata, dublin_core, plausible
from desktop.formats.document import FormatError
from desktop.formats.office.drawing import drawing_paragraphs


@dataclass(frozen=True)
class Relationship:
    """`kind` is the last word of a relationship's type, such as "footnotes"."""

    kind: str
    path: str


class OfficePackage:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self._unpacked = 0

    def read(self, path: str) -> bytes:
        self._unpacked += self.archive.size(path)
        limits.check_size(self._unpacked, limits.TEXT_BYTES, "size_of_unpacked_text")
        return self.archive.read(path)

    def xml(self, path: str) -> Element:
        root = parse_xml(self.read(path))
        for alternatives in find_all(root, "alternatecontent"):
            _choose(alternatives)
        return root

    def links(self, path: str) -> dict[str, Relationship]:
        """Links to outside the file, and to parts that it lacks, are left out."""
        listing = join(dirname(path), "_rels", f"{basename(path)}.rels")
        if not self.archive.size(listing):
            return {}
        found = {
            link.get("Id", ""): Relationship(basename(link.get("Type", "")), resolve(path, target))
            for link in find_all(self.xml(listing), "relationship")
            if (target := link.get("Target")) and link.get("TargetMode") != "External"
        }
        return {key: link for key, link in found.items() if self.archive.size(link.path)}

    def main_path(self, usual: str) -> str:
        return next(iter(paths(self.links(""), "officeDocument")), usual)

    def metadata(self) -> Metadata:
        path = next(iter(paths(self.links(""), "core-properties")), "docProps/core.xml")
        try:
            return plausible(dublin_core(self.xml(path)))
        except FormatError:
            return Metadata()

    def thumbnail(self) -> bytes | None:
        found = paths(self.links(""), "thumbnail")
        usable = [path for path in found if path.lower().endswith((".jpeg", ".jpg", ".png"))]
        return self.archive.optional(usable[0]) if usable else None

    def drawing_blocks(self, element: Element, links: dict[str, Relationship]) -> Iterator[Block]:
        for key in dict.fromkeys(map(str, element.values())):
            if key in links and links[key].kind in ("diagramData", "chart"):
                yield from drawing_paragraphs(self.xml(links[key].path))


def paths(links: dict[str, Relationship], *kinds: str) -> list[str]:
    return list(dict.fromkeys(link.path for link in links.values() if link.kind in kinds))


def relationship_id(element: Element) -> str:
    """Return the `r:id`, which may stand beside a plain `id`."""
    return next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")


def picture_path(element: Element, links: Mapping[str, Relationship]) -> str:
    if local_name(element) not in ("blip", "imagedata"):
        return ""
    link = links.get(attribute(element, "embed") or relationship_id(element))
    return link.path if link else ""


def _choose(alternatives: Element) -> None:
    """A text box is stored twice, for new programs and for old."""
    options = children(alternatives, "choice") + children(alternatives, "fallback")
    chosen = next((option for option in options if text_of(option)), None)
    for option in options:
        if option is not (options[0] if chosen is None else chosen):
            empty(option)
