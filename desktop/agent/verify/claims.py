"""Finds the claims in an answer by its form: sentences and table rows, but no headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt

from desktop.agent.evidence.marks import MARK, without_marks
from desktop.agent.verify.quotations import QUOTATION
from desktop.index.text.sentences import Span, between, sentences

_MARKDOWN = MarkdownIt("zero").enable(["blockquote", "fence", "heading", "list", "table"])
_LEADS_ON = re.compile(r"[:：?？][*_]*\Z")
_EMPHASIS = re.compile(r"[*`\\]|(?<!\w)_|_(?!\w)")


@dataclass(frozen=True)
class Claim:
    span: Span
    statement: str
    ids: tuple[str, ...]
    is_block_quote: bool = False

    @property
    def as_checked(self) -> str:
        """A block quote is a quotation, and the capitals of a title with no id are no names."""
        if self.is_block_quote:
            return f"「{self.statement}」"
        is_title = not self.ids and self.statement.istitle() and self.statement[-1].isalnum()
        return self.statement.lower() if is_title else self.statement


def claims_in(answer: str) -> list[Claim]:
    """Return the claims of an answer whose marks have been normalised."""
    found = [*_spans(answer)]
    # A mark belongs to the claim before it, even after a full stop or on a line of its own.
    # One that opens a line belongs to the claim that follows it there.
    cuts = [
        line if (line := answer.rfind("\n", end, start)) >= 0 else start
        for ((_, end), _), ((start, _), _) in pairwise(found)
    ]
    claims = []
    for (span, is_block_quote), own in zip(found, pairwise([0, *cuts, len(answer)]), strict=False):
        ids = dict.fromkeys(MARK.findall(answer, *own))
        cells = _EMPHASIS.sub("", without_marks(answer[slice(*span)])).split("|")
        statement = "; ".join(" ".join(cell.split()) for cell in cells if cell.strip())
        claims.append(Claim(span, statement, tuple(ids), is_block_quote))
    return claims


def _spans(answer: str) -> Iterator[tuple[Span, bool]]:
    """Yield each claim's span, and whether it is in a block quote."""
    source = re.sub("[\r\0]", " ", answer)
    # Blanks keep the offsets, and let a sentence end where it would with no marks.
    blanked = MARK.sub(lambda mark: " " * len(mark[0]), source)
    starts = [0, *accumulate(len(line) + 1 for line in source.split("\n"))]
    inside: list[str] = []
    for token in _MARKDOWN.parse(source):
        if token.nesting:
            inside = [*inside, token.tag] if token.nesting > 0 else inside[:-1]
        if token.map is None:
            continue
        first = token.map[0] + (token.type == "fence")
        if token.type == "tr_open" and "tbody" in inside:
            for span in between(source, [starts[first], starts[first + 1] - 1]):
                yield span, False
        elif token.type == "fence" or (token.type == "inline" and inside[-1] == "p"):
            for number, line in enumerate(token.content.removesuffix("\n").split("\n"), first):
                start = max(starts[number], source.find(line.strip(), starts[number]))
                for span in _sentences(blanked, start, start + len(line.strip())):
                    yield span, "blockquote" in inside


def _sentences(text: str, start: int, end: int) -> list[Span]:
    """Leave out questions and lead-ins. A quotation stays in one sentence, however long it is."""
    quoted = [match.span() for match in QUOTATION.finditer(text, start, end)]
    spans: list[Span] = []
    for span in sentences(text, start, end):
        if any(opens < span[0] < closes for opens, closes in quoted):
            spans[-1] = spans[-1][0], span[1]
        else:
            spans.append(span)
    return [
        span
        for span in spans
        if any(map(str.isalnum, text[slice(*span)])) and not _LEADS_ON.search(text, *span)
    ]
