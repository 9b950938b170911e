"""The elements of a page that show something other than the text inside them."""

import re

from desktop.formats.core.lines import is_unspaced
from desktop.formats.core.markup import Element, attribute, text_of
from desktop.formats.core.symbols import TICKED, UNTICKED
from desktop.formats.html.styling import kinds

_NOTE_NAME = re.compile(r"(foot(er)?|end|side)[-_]?note|noteref|^data-note$")
_NOTE_ADDRESS = re.compile(r"note|\b_?ft?n", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[\[(（〔【]?(?:注?\d{1,4}|[*†‡§]{1,3}|[a-z①-⒛注註])[\])）〕】]?")
_UNSHOWN_INPUTS = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")
_SHORTEST_NOTE = 5


def picture_source(element: Element) -> str:
    """Kindle's older format names a picture by the number of its record."""
    if element.tag not in ("img", "image", "svg:image"):
        return ""
    return element.get("recindex") or element.get("src") or attribute(element, "href")


def field_value(element: Element) -> str | None:
    if element.tag == "select":
        chosen = (option for option in element.iter("option") if "selected" in option.attrib)
        return ", ".join(map(text_of, chosen))
    if element.tag != "input":
        return None
    kind = element.get("type", "").lower()
    if kind in _UNSHOWN_INPUTS or element.get("role") == "button":
        return ""
    if kind in ("checkbox", "radio"):
        return TICKED if element.get("checked") is not None else UNTICKED
    return element.get("value", "")


def attribute_note(element: Element) -> str:
    """Chinese shops keep a footnote in an attribute of its icon, for their own app to pop up."""
    texts = [str(value) for name, value in element.items() if _NOTE_NAME.search(str(name))]
    if _NOTE_NAME.search(kinds(element)) and not note_link(element):
        texts += (element.get(name, "") for name in ("alt", "title", "data-content", "data-text"))
    words = (text.strip() for text in texts if " " in text.strip() or is_unspaced(text))
    return next((text for text in words if len(text) >= _SHORTEST_NOTE), "")


def note_link(element: Element) -> str:
    for link in (element, element.find(".//a"), element.getparent()):
        if link is not None and link.tag == "a" and link.get("href", "").partition("#")[2]:
            return link.get("href", "")
    return ""


def is_note_mark(link: Element, is_raised: bool, before: str) -> bool:
    """Return whether a plain link is a note's number. One that opens its paragraph leads back."""
    if not before or not note_link(link):
        return False
    if not (text := text_of(link)):
        return _NOTE_NAME.search(kinds(link)) is not None
    if is_raised or link.find(".//sup") is not None or not text.isalnum():
        return _NOTE_MARK.fullmatch(text) is not None
    # On the line it may as well be the 3 of 第3章 or of Fig.3, unless it would join a number.
    is_named = _NOTE_ADDRESS.search(f"{kinds(link)} {note_link(link)}") and not before[-1].isspace()
    return text.isdecimal() and bool(is_named or before.rstrip(".,")[-1:].isdecimal())
