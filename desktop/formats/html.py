"""A web page, or a book in one HTML file."""

from pathlib import Path

from desktop.formats.draft import Draft
from desktop.formats.encoding import read_bytes
from desktop.formats.html_text import html_text
from desktop.formats.markup import Element, decode_markup, parse_html, text_of
from desktop.formats.options import ReadOptions
from desktop.formats.sections import with_numbered_chapters

_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "search", "menu")


def read(path: Path, options: ReadOptions) -> Draft:
    decoded = decode_markup(read_bytes(path), options.encoding)
    root = parse_html(decoded.text)
    meta = {
        (tag.get("name") or tag.get("property") or "").lower(): tag.get("content", "")
        for tag in root.iter("meta")
    }
    titles = [text_of(tag) for tag in (*root.iterfind("head/title"), *root.iter("h1"))]
    _hide_furniture(root)
    blocks = html_text(_content(root), options.report).blocks
    return Draft(
        with_numbered_chapters(blocks),
        title=meta.get("dc.title") or next(filter(None, titles), ""),
        author=meta.get("author") or meta.get("dc.creator", ""),
        language=root.get("lang") or root.get("xml:lang") or meta.get("dc.language", ""),
        warnings=decoded.warnings,
    )


def _hide_furniture(root: Element) -> None:
    """Menus are left out, unless an unclosed one has swallowed the page."""
    menus = [e for e in root.iter() if e.tag == "nav" or e.get("role") in _FURNITURE_ROLES]
    for menu in menus:
        prose = sum(len(text_of(paragraph)) for paragraph in menu.iter("p"))
        if prose < 200:
            menu.set("hidden", "")


def _content(root: Element) -> Element:
    """The page's main element, if it really holds the bulk of the prose."""
    mains = [e for e in root.iter() if e.tag == "main" or e.get("role") == "main"]
    if len(mains) != 1 or not text_of(mains[0]):
        return root
    inside, total = (sum(len(text_of(p)) for p in scope.iter("p")) for scope in (mains[0], root))
    return mains[0] if inside >= 0.8 * total else root
