"""Counts through the lists of a Word document, to give each item its label."""

import re

from desktop.formats.core.counting import spell
from desktop.formats.core.markup import Element, attribute, child, children, number
from desktop.formats.office.docx.properties import is_on, value

_PLACEHOLDER = re.compile(r"%([1-9])")
_DEEPEST = 9
_LONGEST_PATTERN = 100


class Lists:
    def __init__(self, root: Element | None) -> None:
        self._definitions = _by_id(root, "abstractnum", "abstractNumId")
        self._lists = _by_id(root, "num", "numId")
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int) -> str | None:
        """Return "" for a bullet, and None if there is no such list."""
        if (level := self._level(list_id, depth)) is None:
            return None
        counts = self._advance(list_id, depth)
        if value(level, "numfmt") == "bullet":
            return ""

        def spelled(match: re.Match[str]) -> str:
            shown = int(match[1]) - 1
            source = self._level(list_id, shown)
            style = "decimal" if is_on(level, "islgl") else value(source, "numfmt")
            return spell(counts.get(shown, _start(source)), style)

        return _PLACEHOLDER.sub(spelled, value(level, "lvltext")[:_LONGEST_PATTERN])

    def _advance(self, list_id: str, depth: int) -> dict[int, int]:
        """Lists with one definition count on from each other, unless one says to start again."""
        key = value(self._lists[list_id], "abstractnumid")
        skipped = {d: _start(self._level(list_id, d)) for d in range(min(depth, _DEEPEST))}
        counts = skipped | {d: n for d, n in self._counts.get(key, {}).items() if d <= depth}
        restart = child(self._override(list_id, depth), "startoverride")
        if restart is not None and (list_id, depth) not in self._begun:
            counts[depth] = number(restart, "val")
        elif depth in counts:
            counts[depth] += 1
        else:
            counts[depth] = _start(self._level(list_id, depth))
        self._begun.add((list_id, depth))
        self._counts[key] = counts
        return counts

    def _override(self, list_id: str, depth: int) -> Element | None:
        return _by_id(self._lists.get(list_id), "lvloverride", "ilvl").get(str(depth))

    def _level(self, list_id: str, depth: int) -> Element | None:
        if (own := child(self._override(list_id, depth), "lvl")) is not None:
            return own
        definition = self._definitions.get(value(self._lists.get(list_id), "abstractnumid") or "-")
        return _by_id(definition, "lvl", "ilvl").get(str(depth))


def _by_id(parent: Element | None, name: str, key: str) -> dict[str, Element]:
    return {attribute(element, key): element for element in children(parent, name)}


def _start(level: Element | None) -> int:
    return number(child(level, "start"), "val", 1)
