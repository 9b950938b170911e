"""Finds the headings among the lines of a plain text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from desktop.formats.numbering import Label, Rank, lone_number, named, numbered
from desktop.formats.unwrap import Line

_PROSE_WIDTH = 100
_SUMMARY_WIDTH = 600
"""An entry of a contents list may have this much text under it."""
_PAGE_REFERENCE = re.compile(r"(\.{3}|…|·{3}|\. \. |\s{3}|\t)\s*\d+$")
_CONTENTS = re.compile(r"(table of )?contents\.?|目\s*[录錄次]", re.IGNORECASE)
_HAN_TITLE = re.compile(r"[\w《][\w《》〈〉·• \u3000]{0,23}")
_HAN_DATE = re.compile(r"[\d〇○一二三四五六七八九十]{2,4}年")


@dataclass(frozen=True)
class _Candidate:
    index: int
    label: Label


def find_chapters(lines: Sequence[Line]) -> dict[int, Rank]:
    """The rank of each line that is a heading, by its index."""
    offsets = [0, *accumulate(line.width for line in lines)]
    found = _without_contents(list(_labelled(lines)), offsets)
    ranks = {candidate.index: candidate.label.rank for candidate in found}
    chapters = [c.index for c in found if c.label.rank == Rank.CHAPTER and not named(c.label.key)]
    # Where numbered chapters make up the book, other short lines are signatures and captions.
    if not chapters or offsets[chapters[0]] > offsets[-1] / 5:
        titles = _without_contents(list(_set_apart(lines)), offsets)
        ranks = {candidate.index: candidate.label.rank for candidate in titles} | ranks
    return ranks


def heading_text(line: Line) -> str:
    return line.text.strip("_*=# ")


def _labelled(lines: Sequence[Line]) -> Iterator[_Candidate]:
    for index, line in enumerate(lines):
        if line.width > 2 * _PROSE_WIDTH or _PAGE_REFERENCE.search(line.text):
            continue
        text = heading_text(line)
        label = numbered(text) or named(text)
        if label is None and _stands_alone(lines, index) and _follows_a_stop(lines, index):
            label = lone_number(text)
        if label:
            yield _Candidate(index, label)


def _stands_alone(lines: Sequence[Line], index: int) -> bool:
    return (
        index + 1 < len(lines) and lines[index + 1].gap > 0 and (not index or lines[index].gap > 0)
    )


def _follows_a_stop(lines: Sequence[Line], index: int) -> bool:
    """A number in mid-sentence is a page number."""
    return not lines[index + 1].text[0].islower()


def _set_apart(lines: Sequence[Line]) -> Iterator[_Candidate]:
    """Titles with no number: in capitals, or short and unpunctuated Chinese, just above prose."""
    prose = [line for line in lines if line.width > _PROSE_WIDTH]
    usual_indent = Counter(line.indent for line in prose).most_common(1)[0][0] if prose else 0
    for index, line in enumerate(lines):
        if line.width > _PROSE_WIDTH or not _stands_alone(lines, index):
            continue
        text = heading_text(line)
        if _CONTENTS.fullmatch(text) or lone_number(text) or _PAGE_REFERENCE.search(text):
            continue
        if line.unspaced:
            placed = line.indent != usual_indent or (not usual_indent and line.gap != 1)
            is_title = placed and _HAN_TITLE.fullmatch(text) and not _HAN_DATE.match(text)
        else:
            # A signature has more space below it than above.
            placed = not index or line.gap >= lines[index + 1].gap
            is_title = placed and text.isupper() and text[0].isalpha() and text[-1] not in ',!"”'
        if is_title and any(below.width > _PROSE_WIDTH for below in lines[index + 1 : index + 7]):
            yield _Candidate(index, Label(Rank.CHAPTER, text, False))


def _without_contents(candidates: list[_Candidate], offsets: list[int]) -> list[_Candidate]:
    last_seen = {candidate.label.key: candidate.index for candidate in candidates}
    runs: list[list[_Candidate]] = []
    for candidate in candidates:
        if runs and offsets[candidate.index] - offsets[runs[-1][-1].index + 1] <= _SUMMARY_WIDTH:
            runs[-1].append(candidate)
        else:
            runs.append([candidate])
    return [candidate for run in runs for candidate in _real_headings(run, last_seen)]


def _real_headings(run: list[_Candidate], last_seen: dict[str, int]) -> list[_Candidate]:
    """Of headings with little between them, those that are not entries of a contents list."""
    size = _list_length(run, last_seen)
    entries, rest = run[:size], run[size:]
    if len(entries) < 2:
        return run
    # The list may name chapters that this file lacks, but then nothing stands under them.
    tight = sum(b.index == a.index + 1 for a, b in zip(entries, entries[1:], strict=False))
    recurring = [entry for entry in entries if last_seen[entry.label.key] > entry.index]
    ranks = {entry.label.rank for entry in entries}
    is_list = len(recurring) > 0.6 * len(entries) and len(entries) > len(ranks)
    if not is_list and not (tight >= 3 and tight >= 0.7 * len(entries)):
        return run
    # A preface that follows the list is the only heading of its name.
    last = entries[-1]
    kept = [last] if not rest and last not in recurring and named(last.label.key) else []
    return kept + rest


def _list_length(run: list[_Candidate], last_seen: dict[str, int]) -> int:
    """A contents list ends where the book starts over at one of its first entries."""
    openers = {candidate.label.key: n for n, candidate in reversed(list(enumerate(run[:3])))}
    for position, candidate in enumerate(run):
        key = candidate.label.key
        starts_over = openers.get(key, position) < position - 1
        if starts_over and (last_seen[key] == candidate.index or len(run) - position <= 2):
            return position
    return len(run)
