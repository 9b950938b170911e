"""The styles of an OpenDocument text."""

import re
from functools import cache

from desktop.formats.core.markup import Element, attribute, child, find_all
from desktop.formats.core.styles import inheritance
from desktop.formats.core.symbols import font_key

_POSITION = re.compile(r"(super|0*[1-9])|(sub|-0*[1-9])")


class OdtStyles:
    def __init__(self, content: Element, shared: Element) -> None:
        # Direct formatting makes an automatic style, whose parent is the one that was chosen.
        automatic = find_all(content, "style")
        self._chosen = {attribute(style, "name"): _parent(style) for style in automatic}
        found = find_all(shared, "style") + automatic
        self._styles = {attribute(style, "name"): style for style in found}
        self._css = cache(self._translated)

    def name(self, paragraph: Element) -> str:
        own = attribute(paragraph, "style-name")
        return (self._chosen.get(own) or own).replace("_20_", " ")

    def css(self, element: Element) -> str:
        return self._css(attribute(element, "style-name"))

    def _translated(self, name: str) -> str:
        position = _POSITION.match(self._property(name, "text-position"))
        is_struck = self._property(name, "text-line-through-style") not in ("", "none")
        font = self._property(name, "font-name") or self._property(name, "font-family")
        rules = {
            "vertical-align": position and ("super" if position[1] else "sub"),
            "text-decoration": is_struck and "line-through",
            "font-style": self._property(name, "font-style"),
            "font-weight": self._property(name, "font-weight"),
            # A font that is declared twice gets a number after its name.
            "font-family": font and (font_key(font) or font_key(font.rstrip("123")) or "serif"),
            "display": self._property(name, "display"),
        }
        return ";".join(f"{key}:{value}" for key, value in rules.items() if value)

    def _property(self, name: str, key: str) -> str:
        for style in inheritance(self._styles, name, _parent):
            if found := attribute(child(style, "text-properties"), key):
                return found
        return ""


def _parent(style: Element) -> str:
    return attribute(style, "parent-style-name")
