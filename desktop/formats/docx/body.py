"""The paragraphs and tables of one part of a Word document, with tracked changes accepted."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from desktop.formats.docx.lists import Lists
from desktop.formats.docx.properties import Styles, is_on, value
from desktop.formats.draft import LINE, PARAGRAPH, Block, Heading
from desktop.formats.grid import Cell, table_blocks
from desktop.formats.markup import Element, child, local_name
from desktop.formats.styles import can_be_heading

_NOT_TEXT = frozenset({"del", "movefrom", "rt", "ppr", "rpr", "sdtpr", "sectpr", "tcpr"})
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
# A formula's structure is markup, without which one half would read as 12.
_OPERATORS = {"den": "/", "sup": "^", "sub": "_"}
_REFERENCES = frozenset(
    {"footnotereference", "endnotereference", "commentreference", "relids", "chart"}
)


@dataclass(frozen=True)
class Body:
    """`referred_to` gives the note, diagram or inserted file that an element names."""

    styles: Styles
    lists: Lists
    referred_to: Callable[[Element], Iterator[Block]]

    def blocks(self, container: Element) -> Iterator[Block]:
        after_item = False
        for element in _parts(container, ("p", "tbl", "altchunk")):
            name = local_name(element)
            if name == "p":
                after_item = yield from self._paragraph(element, after_item)
                continue
            yield from self._table(element) if name == "tbl" else self.referred_to(element)
            after_item = False

    def _table(self, table: Element) -> Iterator[Block]:
        return table_blocks(
            [Cell(list(self.blocks(cell))) for cell in _parts(row, ("tc",))]
            for row in _parts(table, ("tr",))
            if child(row, "trpr", "del") is None
        )

    def _paragraph(self, paragraph: Element, after_item: bool) -> Generator[Block, None, bool]:
        """Notes and text boxes follow the paragraph. Returns whether it ends on a list's item."""
        asides: list[Element] = []
        text = inline_text(paragraph, asides)
        is_item = False
        if text.strip():
            label = self.lists.next_label(*self.styles.list_place(paragraph))
            text = f"{label or ''} {text}"
            level = self.styles.heading_level(paragraph) if can_be_heading(text) else 0
            is_item = not level and (label is not None or self.styles.is_contents_entry(paragraph))
            joint = LINE if is_item and after_item else PARAGRAPH
            yield Block(text, (Heading(level, text),) if level else (), joint=joint)
        for aside in asides:
            is_box = local_name(aside) == "txbxcontent"
            yield from self.blocks(aside) if is_box else self.referred_to(aside)
        return is_item and not asides


def inline_text(element: Element, asides: list[Element]) -> str:
    """Adds to `asides` what is anchored in the text but is not part of its sentences."""
    text = ""
    for part in element:
        name = local_name(part)
        if name == "t":
            text += part.text or ""
        elif name in _CHARACTERS:
            text += _CHARACTERS[name]
        elif name == "txbxcontent" or name in _REFERENCES:
            asides.append(part)
        elif _is_shown(part, name) and (inner := inline_text(part, asides)):
            is_power = text[-1:].isdigit() and inner.isdigit() and _is_raised(part)
            text += ("^" if is_power else _OPERATORS.get(name, "")) + inner
    return text


def _is_raised(run: Element) -> bool:
    return value(run, "rpr", "vertalign") == "superscript"


def _is_shown(element: Element, name: str) -> bool:
    if name == "r":
        return not is_on(element, "rpr", "vanish")
    return name not in _NOT_TEXT


def _parts(container: Element, names: tuple[str, ...]) -> Iterator[Element]:
    """Looks through the wrappers that may stand around them: content controls, insertions."""
    for element in container:
        name = local_name(element)
        if name in names:
            yield element
        elif _is_shown(element, name):
            yield from _parts(element, names)
