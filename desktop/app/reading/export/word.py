"""Word files."""

import io
import re
from collections.abc import Sequence
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from desktop.app.reading.export.blocks import (
    Block,
    ExportAnswer,
    ExportHeading,
    Quote,
    Text,
    without_controls,
)
from desktop.app.reading.note_record import COLOURS

_LEFT_BOLD = re.compile(r"\*\*([^*\n]+)\*\*")
_RULES = ["emphasis", "list", "newline", "escape", "table", "heading", "blockquote", "backticks"]
_GREY, _RED = RGBColor(0x6A, 0x65, 0x5B), RGBColor(0xB3, 0x37, 0x2C)
_INDENT = 18


def as_word(blocks: Sequence[Block]) -> bytes:
    writer = _Writer(document := docx.Document())
    for block in blocks:
        writer.add(block)
    about = document.core_properties
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    document.save(file := io.BytesIO())
    return file.getvalue()


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._mark = ""
        # Adding to the end searches the whole body each time. Inserting before this does not.
        self._end = document.add_paragraph()
        styles = document.styles
        # The template says English, for which Word may draw Chinese with a Japanese font.
        for language in styles.element.xpath("w:docDefaults//w:lang"):
            language.set(qn("w:eastAsia"), "zh-CN")
        remark = styles.add_style("Remark", WD_STYLE_TYPE.PARAGRAPH)
        remark.base_style = styles["Normal"]
        remark.font.size, remark.font.color.rgb = Pt(9), _GREY
        quote = styles["Quote"]
        quote.font.italic = False  # Chinese has no italics.
        quote.paragraph_format.left_indent = Pt(_INDENT)
        quote.paragraph_format.space_after = Pt(2)
        quote.paragraph_format.keep_with_next = True

    def add(self, block: Block) -> None:
        match block:
            case ExportHeading(level, text):
                self._paragraph(" ".join(text.split()), f"Heading{level}")
            case Text(text, is_remark) if text.strip():
                self._paragraph(text, "Remark" if is_remark else "")
            case Quote(text, reference, colour):
                _bar(self._paragraph(text, "Quote"), COLOURS.get(colour, f"#{_GREY}"))
                self._paragraph(reference, "Remark").paragraph_format.left_indent = Pt(_INDENT)
            case ExportAnswer(markdown, mark):
                self._mark = mark
                tokens = MarkdownIt("zero").enable(_RULES).parse(without_controls(markdown))
                self._prose(SyntaxTreeNode(tokens))

    def _paragraph(self, text: str = "", style: str = "") -> Paragraph:
        """The style is set by its id, since finding one by its name takes a millisecond."""
        paragraph = self._end.insert_paragraph_before(without_controls(text).replace("\r\n", "\n"))
        paragraph._p.style = style or None
        return paragraph

    def _prose(self, node: SyntaxTreeNode, depth: int = 0) -> None:
        if node.type == "table":
            rows = [row.children for part in node.children for row in part.children]
            table = self._document.add_table(len(rows), len(rows[0]), "Table Grid")
            self._end._p.addprevious(table._tbl)
            for cells, row in zip(rows, table.rows, strict=True):
                for cell, target in zip(cells, row.cells, strict=True):
                    self._runs(target.paragraphs[0], cell, cell.type == "th")
            self._paragraph()
        elif node.type in ("paragraph", "heading"):
            paragraph = self._paragraph(_bullet(node))
            if depth:
                paragraph.paragraph_format.left_indent = Pt(_INDENT * depth)
                paragraph.paragraph_format.space_after = Pt(4)
            self._runs(paragraph, node, node.type == "heading")
        else:
            for child in node.children:
                self._prose(child, depth + (node.type in ("list_item", "blockquote")))

    def _runs(
        self, paragraph: Paragraph, node: SyntaxTreeNode, bold: bool, italic: bool = False
    ) -> None:
        for child in node.children:
            self._runs(paragraph, child, bold or node.type == "strong", italic or node.type == "em")
        if node.type.endswith("break"):
            paragraph.add_run("\n")
        elif node.type in ("text", "code_inline"):
            # CommonMark leaves 的**《书名》**已 as it is: punctuation stands inside the stars.
            for at, part in enumerate(_LEFT_BOLD.split(node.content)):
                for words in filter(None, re.split(f"({re.escape(self._mark)})", part)):
                    run = paragraph.add_run(words)
                    run.bold, run.italic = bold or at % 2 == 1 or None, italic or None
                    if words == self._mark:
                        run.font.color.rgb = _RED


def _bullet(node: SyntaxTreeNode) -> str:
    """A bullet is text, since Word's own numbers would run on from one list to the next."""
    item = node.parent
    if item is None or item.type != "list_item" or node.previous_sibling:
        return ""
    return f"{item.info}. " if item.info else "• "


def _bar(paragraph: Paragraph, colour: str) -> None:
    """python-docx has no borders."""
    line = {"w:val": "single", "w:sz": "24", "w:space": "8", "w:color": colour[1:]}
    borders = OxmlElement("w:pBdr")
    borders.append(OxmlElement("w:left", {qn(name): value for name, value in line.items()}))
    paragraph._p.get_or_add_pPr().append(borders)
