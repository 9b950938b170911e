"""Markdown that shows the same in CommonMark and in Obsidian, which adds syntax of its own."""

import re
from collections.abc import Sequence

from desktop.app.reading.export.blocks import (
    Block,
    ExportAnswer,
    ExportHeading,
    Quote,
    Text,
    without_controls,
)

# Addresses, and Obsidian's wiki links, tags, comments, highlights, formulas and footnotes.
_ANYWHERE = r"(?<=\w):(?=//)|(?<=www)\.|(?<=\w)@(?=\w)|#(?=[^\s#])|(?<=%)%|(?<==)=|\$|\^(?=[\w\[])"
_MARKUP = re.compile(rf"[\\`*\[\]<|#~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[-+=>]|{_ANYWHERE}")
_LISTED = re.compile(r"^\d+(?=[.)](?: |$))")
_LINKING = re.compile(rf"\\.|((?<=\])[(:]|(?<=[!\[])\[|{_ANYWHERE})")
_ANGLE = re.compile(r"(\\\\)|\\?<")
_TAB = 4
_FENCE = re.compile(r"`{3,}|~{3,}")


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks))) + "\n"


def _block(block: Block) -> str:
    match block:
        case ExportHeading(level, text):
            return f"{'#' * level} {_literal(text)}"
        case Text(text, is_remark):
            return f"*{_literal(text)}*" if is_remark and text.strip() else _lines(text)
        case ExportAnswer(markdown):
            return _inert(markdown)
        case Quote(text, reference, _, name):
            lines = f"{_lines(text)}\n\n{_literal(reference)}".split("\n")
            quote = "\n".join(f"> {line}" if line else ">" for line in lines)
            return f"{quote}\n\n^{name}" if name else quote


def _lines(text: str) -> str:
    paragraphs = "\n".join(map(_indented, without_controls(text).splitlines())).split("\n\n")
    return "\n\n".join(p.strip("\n").replace("\n", "  \n") for p in paragraphs if p.strip())


def _indented(line: str) -> str:
    """Markdown would drop ordinary spaces at the start of a line, or take them for code."""
    words, wide = _literal(line), line.expandtabs(_TAB).replace("\u3000", "  ")
    return "&nbsp;" * (len(wide) - len(wide.lstrip())) + words if words else ""


def _literal(text: str) -> str:
    return _LISTED.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _inert(text: str) -> str:
    """Emphasis, lists and tables still work. Tags, links and images do not."""
    # A fence that a model left open would swallow the rest of the file.
    text = _FENCE.sub(lambda fence: "".join(f"\\{char}" for char in fence[0]), text)
    text = _ANGLE.sub(lambda found: found[1] or "&lt;", text)
    return _LINKING.sub(lambda found: ("\\" if found[1] else "") + found[0], text)
