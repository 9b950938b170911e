"""The text of an HTML tree, as a browser would lay it out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from lxml import etree

from desktop.formats.draft import LINE, PARAGRAPH, Block, Heading
from desktop.formats.grid import LAYOUT_CELL_LENGTH
from desktop.formats.lines import is_unspaced, wrap_joint
from desktop.formats.markup import Element, parse_html, text_of


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NOT_TEXT = _words(
    "title script style template noscript rt rp rtc select datalist button iframe noembed audio"
    " video canvas annotation annotation-xml desc metadata"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LINES = _words("li tr dt dd text")
_BLOCKS = _words(
    "address article aside blockquote body caption center details div dl fieldset figcaption"
    " figure footer form header hgroup hr legend main nav ol p pre section summary table ul"
) | {*_HEADINGS, *_LINES}
_PAGE_MARKS = _words("pagebreak doc-pagebreak pagenum pageno pagenumber page-number linenum lnum")
_NOTE_LINKS = _words("noteref doc-noteref backlink doc-backlink mw-editsection mw-cite-backlink")
_PAGE_MARK = re.compile(r"\W*(?:page|pg|p)?\W*(?:\d{1,5}|[ivxlc]+)?\W*", re.IGNORECASE)
_LONGEST_MARK = 20
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")
_BREAK = "\r"
"""Stands for <br> until the line ends of the source, which mean nothing, are gone."""
_REPORT_EVERY = 5000


@dataclass(frozen=True)
class HtmlText:
    """`anchors` gives the index of the block at or after each id."""

    blocks: list[Block] = field(default_factory=list)
    anchors: dict[str, int] = field(default_factory=dict)


def html_text(root: Element, report: Callable[[float], None] = lambda _: None) -> HtmlText:
    layout = _Layout()
    total = sum(1 for _ in root.iter())
    # Not recursive: unclosed tags nest a page deeper than Python's stack goes.
    walk = etree.iterwalk(root, events=("start", "end"))
    skipped = None
    for count, (event, element) in enumerate(walk):
        if count % _REPORT_EVERY == 0:
            report(count / total / 2)
        if event == "end":
            if element is not skipped:
                layout.close(element)
            layout.write(element.tail if element is not root else None)
        elif _is_text(element):
            layout.open(element)
        else:
            layout.anchor(element)
            skipped = element
            walk.skip_subtree()
    layout.end_block(PARAGRAPH)
    return layout.result


def fragment_blocks(source: str) -> list[Block]:
    return html_text(parse_html(source)).blocks


def heading_tag(level: int) -> str:
    """For a reader that renames its elements to those of HTML."""
    return f"h{min(max(1, level), len(_HEADINGS))}"


def _is_text(element: Element) -> bool:
    if element.tag in _NOT_TEXT:
        return False
    if not element.attrib:
        return True
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        return False
    kinds = (
        " ".join(element.get(name, "") for name in ("class", "epub:type", "role")).lower().split()
    )
    if not _NOTE_LINKS.isdisjoint(kinds):
        return _length(element) > _LONGEST_MARK
    if _PAGE_MARKS.isdisjoint(kinds) or element.tag in _HEADINGS:
        return True
    # The same names are given to whole paragraphs that begin a page.
    return _length(element) > _LONGEST_MARK or not _PAGE_MARK.fullmatch(text_of(element))


class _Layout:
    """Gathers inline text into blocks."""

    def __init__(self) -> None:
        self.result = HtmlText()
        self._parts: list[str] = []
        self._joint = PARAGRAPH
        self._marker = ""
        self._preformatted = 0
        self._counters: list[int | None] = []
        # Headings and rows of data stay in one block, whatever is inside them.
        self._whole: Element | None = None

    def anchor(self, element: Element) -> None:
        for name in (element.get("id"), element.get("name")):
            if name:
                self.result.anchors.setdefault(name, len(self.result.blocks))

    def write(self, text: str | None) -> None:
        if text:
            self._parts.append(text.replace("\n", _BREAK) if self._preformatted else text)

    def open(self, element: Element) -> None:
        tag = element.tag
        if self._whole is not None:
            self._open_inside_whole(element)
        elif tag in _BLOCKS or tag in ("td", "th"):
            self._open_block(element)
        elif tag == "br":
            self._parts.append(_BREAK)
        if tag == "sup" and self._parts and self._parts[-1][-1].isdigit():
            # 10<sup>3</sup> is not 103.
            self.write("^" if (element.text or "")[:1].isdigit() or len(element) else None)
        self.anchor(element)
        self.write(element.text)

    def _open_inside_whole(self, element: Element) -> None:
        if element.tag in ("td", "th"):
            self._parts.append(" | " if element.getprevious() is not None else " ")
        elif element.tag in _BLOCKS or element.tag == "br":
            self._parts.append(" ")

    def _open_block(self, element: Element) -> None:
        tag = element.tag
        nested_list = tag in ("ol", "ul") and bool(self._counters)
        self.end_block(LINE if tag in _LINES or nested_list else PARAGRAPH)
        is_heading = tag in _HEADINGS and _length(element) < LAYOUT_CELL_LENGTH
        if is_heading or (tag == "tr" and _is_data_row(element)):
            self._whole = element
        elif tag == "pre":
            self._preformatted += 1
        elif tag in ("ol", "ul"):
            start = element.get("start", "1")
            self._counters.append(int(start[:9]) if tag == "ol" and start.isdecimal() else None)
        elif tag == "li" and self._counters and (number := self._counters[-1]) is not None:
            self._marker = f"{number}. "
            self._counters[-1] = number + 1

    def close(self, element: Element) -> None:
        tag = element.tag
        if self._whole is not None and element is not self._whole:
            self.write(" " if tag in _BLOCKS else None)
        elif tag in _BLOCKS:
            level = _HEADINGS.get(tag, 0) if self._whole is not None else 0
            self._whole = None
            if tag == "pre":
                self._preformatted -= 1
            elif tag in ("ol", "ul"):
                self._counters.pop()
            self.end_block(LINE if tag in _LINES or self._counters else PARAGRAPH, level)
            if tag == "li":
                self._marker = ""

    def end_block(self, joint: str, level: int = 0) -> None:
        """`joint` goes before the next block. With no text since the last, the wider one wins."""
        text = _SPACE.sub(_collapse, "".join(self._parts)).replace(_BREAK, "\n").strip()
        self._parts = []
        if not text.strip("| "):
            self._joint = max(self._joint, joint, key=len)
            return
        headings = (Heading(level, text),) if level else ()
        self.result.blocks.append(Block(self._marker + text, headings, joint=self._joint))
        self._joint, self._marker = joint, ""


def _collapse(match: re.Match[str]) -> str:
    """A line end in the source is a space, but not in the middle of Chinese."""
    source, start, end = match.string, match.start(), match.end()
    before, after = source[max(0, start - 3) : start], source[end : end + 3]
    return wrap_joint(before, after) if "\n" in match[0] and is_unspaced(before + after) else " "


def _length(element: Element) -> int:
    return len(text_of(element))


def _is_data_row(row: Element) -> bool:
    """Old pages use a table to lay out the whole text."""
    if next(row.iterdescendants("table", "pre", *_HEADINGS), None) is not None:
        return False
    return len(row) > 1 and all(_length(cell) < LAYOUT_CELL_LENGTH for cell in row)
