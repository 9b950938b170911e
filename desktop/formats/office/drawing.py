"""The text of DrawingML, in which slides, charts and diagrams are written."""

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop.formats.core.counting import spell
from desktop.formats.core.draft import LINE, PARAGRAPH, Block
from desktop.formats.core.formulas import office_math
from desktop.formats.core.marks import labelled
from desktop.formats.core.markup import Element, child, find_all, local_name, number
from desktop.formats.core.runs import Run, look_of, shown
from desktop.formats.core.symbols import in_font

_COUNTING = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "ea1": "chineseCounting",
}
_BRACKETS = {"ParenBoth": "({}) ", "ParenR": "{}) ", "Plain": "{} "}
_SHIFT = re.compile(r"(-?)0*[1-9]")


def drawing_paragraphs(holder: Element) -> list[Block]:
    blocks: list[Block] = []
    counts: dict[int, tuple[object, int]] = {}
    for paragraph in find_all(holder, "p"):
        if (block := shown(list(_runs(paragraph)))).text.strip():
            block = replace(block, text=block.text.strip(), joint=LINE if blocks else PARAGRAPH)
            blocks.append(labelled(_label(child(paragraph, "ppr"), counts), block))
    return blocks


def _label(properties: Element | None, counts: dict[int, tuple[object, int]]) -> str:
    """`counts` has, by level, the scheme that is being counted and the number that it is at."""
    level, scheme = number(properties, "lvl"), child(properties, "buautonum")
    known, count = counts.get(level, (None, 0))
    for deeper in [other for other in counts if other >= level]:
        del counts[deeper]
    if scheme is None:
        return ""
    kind, start = scheme.get("type", ""), number(scheme, "startAt", 1)
    counts[level] = (kind, start), count + 1 if known == (kind, start) else start
    style = next((style for name, style in _COUNTING.items() if kind.startswith(name)), "decimal")
    form = next((form for name, form in _BRACKETS.items() if kind.endswith(name)), "{}. ")
    return form.format(spell(counts[level][1], style))


def _runs(element: Element) -> Iterator[Run]:
    for part in element:
        name = local_name(part)
        if name == "t":
            yield _run(part.text or "", child(element, "rpr"))
        elif name in ("omath", "omathpara"):
            yield Run(office_math(part))
        elif name == "br":
            yield Run("\n")
        else:
            yield from _runs(part)


def _run(text: str, properties: Element | None) -> Run:
    if properties is None:
        return Run(text)
    for font in properties:
        if (name := local_name(font)) in ("latin", "sym"):
            text = in_font(text, font.get("typeface", ""), letters=name == "latin")
    shift = _SHIFT.match(properties.get("baseline", ""))
    look = look_of(
        raised=bool(shift and not shift[1]),
        lowered=bool(shift and shift[1]),
        struck=properties.get("strike", "noStrike") != "noStrike",
        emphasis=properties.get("i") in ("1", "true"),
        strong=properties.get("b") in ("1", "true"),
    )
    return Run(text, look)
