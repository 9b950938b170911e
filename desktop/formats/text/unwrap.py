"""Undoes the hard wrapping of plain text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from desktop.formats.core.lines import ends_sentence, is_unspaced, width, wrap_joint
from desktop.formats.text.numbering import numbered

_MARGINS = range(36, 161)
_FULL = 0.85
"""A line that reaches this share of the margin may have been wrapped."""
_LAYOUT_SAMPLE = 5000
_REPORT_EVERY = 20_000
_ITEM = re.compile(r"[-*•·] |\d{1,3}[.)] |\d{1,3}、|[A-Z][a-z]+( [A-Za-z]+)?: ")
_RULE = re.compile(r"[-=*_~+|# ]{4,}$|\|")


@dataclass(slots=True)
class Line:
    """`gap` counts the blank lines above. `width` includes the `indent`."""

    text: str
    indent: int
    width: int
    gap: int
    unspaced: bool


@dataclass(frozen=True)
class _Wrapping:
    """`gap` is 1 where a blank line follows every wrapped line."""

    margin: int
    gap: int


def unwrap(text: str, report: Callable[[float], None]) -> list[Line]:
    lines = list(_lines(text, report))
    # A Chinese book and its English licence are wrapped at different margins.
    step = len(lines) // _LAYOUT_SAMPLE + 1
    sample = list(zip(lines[::step], lines[1::step], strict=False))
    layouts = {
        script: _layout([pair for pair in sample if pair[0].unspaced == script])
        for script in (False, True)
    }
    result: list[Line] = []
    run = lines[:1]
    for index, (before, after) in enumerate(pairwise(lines)):
        if index % _REPORT_EVERY == 0:
            report(0.5 + index / len(lines) / 2)
        if not _continues(before, after, layouts[before.unspaced] or layouts[after.unspaced]):
            result.append(_joined(run))
            run = []
        run.append(after)
    return [*result, _joined(run)] if run else []


def _lines(text: str, report: Callable[[float], None]) -> Iterator[Line]:
    gap = 0
    raw_lines = text.splitlines()
    for index, raw in enumerate(raw_lines):
        if index % _REPORT_EVERY == 0:
            report(index / len(raw_lines) / 2)
        if not (content := raw.strip()):
            gap += 1
            continue
        indent = 0 if raw[0] == content[0] else width(raw[: raw.index(content[0])].expandtabs(4))
        if content.isascii():
            yield Line(content, indent, indent + len(content), gap, False)
        else:
            yield Line(content, indent, indent + width(content), gap, is_unspaced(content))
        gap = 0


def _layout(pairs: list[tuple[Line, Line]]) -> _Wrapping | None:
    """Wrapped text has many lines near one margin, and most of them stop in mid-sentence."""
    widths = Counter(before.width for before, after in pairs if _runs_on(before, after))
    if not any(found in _MARGINS for found in widths):
        return None
    margin = max(_MARGINS, key=lambda m: sum(widths[w] for w in range(int(m * 0.92), m + 1)))
    full = [pair for pair in pairs if _FULL * margin <= pair[0].width <= margin]
    wrapped = [after for before, after in full if _runs_on(before, after)]
    longer = sum(before.width > margin * 1.25 for before, _ in pairs)
    if len(wrapped) < 0.4 * len(full) or longer > len(wrapped):
        return None
    gap = Counter(line.gap for line in wrapped).most_common(1)[0][0]
    return _Wrapping(margin, gap) if gap == 0 or (gap <= 2 and len(wrapped) >= 3) else None


def _runs_on(before: Line, after: Line) -> bool:
    if before.unspaced:
        return before.text[-1].isalnum() and not numbered(before.text)
    return after.text[0].islower() and not ends_sentence(before.text)


def _continues(before: Line, after: Line, layout: _Wrapping | None) -> bool:
    if after.gap > (layout.gap if layout else 0):
        return False
    if not before.unspaced and _runs_on(before, after):
        # Quotations and notes are set narrower than the text around them.
        return before.width >= _MARGINS.start and not _is_tabular(before)
    if layout is None or before.width > layout.margin * 1.25:
        return False
    if _is_tabular(before) or _is_tabular(after):
        return False
    if before.unspaced and _runs_on(before, after) and after.indent <= before.indent:
        is_new = _ITEM.match(after.text) or numbered(after.text)
        return before.width >= 0.6 * layout.margin and not is_new
    next_word = 2 if after.unspaced else len(after.text.partition(" ")[0]) + 1
    if before.width + next_word < _FULL * layout.margin or before.width < layout.margin / 2:
        return False
    if ends_sentence(before.text):
        return before.width + next_word >= 0.94 * layout.margin and not _opens(before, after)
    return not _ITEM.match(after.text) and not (numbered(before.text) and numbered(after.text))


def is_listed(line: Line) -> bool:
    return _is_tabular(line) or (line.text[0].isdecimal() and bool(_ITEM.match(line.text)))


def _is_tabular(line: Line) -> bool:
    return "\t" in line.text or "    " in line.text or _RULE.match(line.text) is not None


def _opens(before: Line, after: Line) -> bool:
    if after.indent > before.indent or _ITEM.match(after.text) or numbered(after.text):
        return True
    if not after.unspaced or not after.indent:
        return False
    # In double-spaced Chinese every line may be indented, and then an indent says nothing.
    return not after.gap or after.indent != before.indent or after.text[0] in "“「"


def _joined(run: list[Line]) -> Line:
    first = run[0]
    if len(run) == 1:
        return first
    rest = (wrap_joint(before.text, after.text) + after.text for before, after in pairwise(run))
    text = first.text + "".join(rest)
    return Line(text, first.indent, first.indent + width(text), first.gap, first.unspaced)
