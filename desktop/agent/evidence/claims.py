"""Finds the claims in an answer by its form: sentences and table rows, but no headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from desktop.agent.evidence.marks import MARK, without_marks
from desktop.agent.evidence.quotations import QUOTATION
from desktop.index.sentences import Span, sentences

_LINE = re.compile(r"^[ \t]*((?:>[ \t]*)*)(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+)?(.*\S)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]*[^*.。]\*\*|`{3,}.*")
_RULE = re.compile(r"\|?[ \t]*:?-{3,}[-:| \t]*")
_LEADS_ON = re.compile(r"[:：?？][*_]*\Z")
_EMPHASIS = re.compile(r"[*`\\]|(?<!\w)_|_(?!\w)")


@dataclass(frozen=True)
class Claim:
    span: Span
    """In the answer."""
    statement: str
    """Without marks or Markdown."""
    ids: tuple[str, ...]
    is_block_quote: bool = False


def claims_in(answer: str) -> list[Claim]:
    """`answer` has its marks normalised."""
    # Blanks keep the offsets, and let a sentence end where it would with no marks.
    blanked = MARK.sub(lambda mark: " " * len(mark[0]), answer)
    found = [*_statements(blanked)]
    # A mark belongs to the claim before it, even after a full stop or on a line of its own.
    # One that opens a line belongs to the claim that follows it there.
    cuts = [
        line if (line := answer.rfind("\n", end, start)) >= 0 else start
        for ((_, end), *_), ((start, _), *_) in pairwise(found)
    ]
    claims = []
    for (span, statement, is_block_quote), own in zip(
        found, pairwise([0, *cuts, len(answer)]), strict=False
    ):
        ids = dict.fromkeys(MARK.findall(answer, *own))
        statement = statement or without_marks(answer[slice(*span)])
        plain = " ".join(_EMPHASIS.sub("", statement).split())
        claims.append(Claim(span, plain, tuple(ids), is_block_quote))
    return claims


def _statements(text: str) -> Iterator[tuple[Span, str, bool]]:
    """Each claim's span, its words if they are not the span's, and whether it is a block quote."""
    lines = [*_LINE.finditer(text)]
    columns: list[str] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        words = line[2]
        if _RULE.fullmatch(words) or _HEADING.fullmatch(words):
            continue
        if following and _RULE.fullmatch(following[2]) and "|" in following[2]:
            columns = _cells(words)
        elif columns and "|" in words:
            cells = (f"{name}: {cell}" for name, cell in zip(columns, _cells(words), strict=False))
            yield line.span(2), "; ".join(cell for cell in cells if cell[-1] != " "), False
        else:
            columns = []
            for start, end in _sentences(text, *line.span(2)):
                if re.search(r"\w", text[start:end]) and not _LEADS_ON.search(text, start, end):
                    yield (start, end), "", bool(line[1])


def _sentences(text: str, start: int, end: int) -> list[Span]:
    """A quotation stays in one sentence, however many it has itself."""
    quoted = [match.span() for match in QUOTATION.finditer(text, start, end)]
    spans: list[Span] = []
    for span in sentences(text, start, end):
        if any(opens < span[0] < closes for opens, closes in quoted):
            spans[-1] = spans[-1][0], span[1]
        else:
            spans.append(span)
    return spans


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip("|").split("|")]
