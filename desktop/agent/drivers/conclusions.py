"""Answers that the program puts together from findings, where a small model would spoil them."""

from collections.abc import Mapping, Sequence

from desktop.agent.drivers.base import Reply
from desktop.agent.drivers.comparing import Choice, are_alike
from desktop.agent.drivers.findings import Finding
from desktop.agent.finds import Find
from desktop.agent.inquiry import Inquiry
from desktop.agent.markup import plain
from desktop.agent.prompts import Prompts
from desktop.index.sentences import Span


def by_way_of(prompts: Prompts, found: Finding, hops: Sequence[Finding]) -> Reply:
    """The last finding of a chain, and those that led to it."""
    way = prompts.text("comma").join(map(_marked, hops))
    return _reply(prompts.text("by_way_of", found=_marked(found), hops=way), [found, *hops])


def compared(
    inquiry: Inquiry, steps: Mapping[str, Finding | None], hops: Sequence[Finding]
) -> Reply | None:
    """None unless the findings of the question's two steps settle it."""
    found = {step: own for step, own in steps.items() if own}
    if not len(found) == len(steps) == 2:
        return None
    text = _chosen(inquiry, found) or _alike(inquiry, *found.values())
    if not text:
        return None
    marks = dict.fromkeys(f"[{hop.source.id}]" for hop in hops)
    text += "".join(mark for mark in marks if mark not in text)
    return _reply(text, [*found.values(), *hops])


def quoting(inquiry: Inquiry, items: Sequence[tuple[str, Find]]) -> Reply:
    """A list, of the sentences that were found, each after its name, if it has one."""
    lines, cited = [], []
    for name, find in items:
        passage = find.passage
        start, end = (passage.start + offset for offset in find.sentence)
        for item in inquiry.toolbox.ledger.seen(passage, find.sentence)[:1]:
            span = max(0, start - item.start), min(end, item.end) - item.start
            quote = plain(item.text[slice(*span)])
            kind = "named_item" if name else "item"
            lines.append(inquiry.prompts.text(kind, name=plain(name), quote=quote, id=item.id))
            cited.append((item.id, span))
    return Reply("\n".join(lines), cited=tuple(cited))


def _chosen(inquiry: Inquiry, steps: Mapping[str, Finding]) -> str:
    choice = Choice.of(inquiry.question)
    if choice is None:
        return ""
    found = {choice.side_of(step): own for step, own in steps.items()}
    if found.keys() != {0, 1}:
        return ""
    won = choice.winner([found[0].text, found[1].text])
    if won is None:
        return ""
    return inquiry.prompts.text(
        "compared",
        winner=plain(choice.sides[won]),
        own=_marked(found[won]),
        loser=plain(choice.sides[1 - won]),
        other=_marked(found[1 - won]),
    )


def _alike(inquiry: Inquiry, own: Finding, other: Finding) -> str:
    if own.source == other.source or not are_alike(inquiry.question, own.text, other.text):
        return ""
    return inquiry.prompts.text("alike", own=_marked(own), other=_marked(other))


def _marked(finding: Finding) -> str:
    return f"{plain(finding.text)} [{finding.source.id}]"


def _reply(text: str, findings: Sequence[Finding]) -> Reply:
    spans: dict[str, Span] = {}
    for finding in findings:
        start, end = spans.get(finding.source.id, finding.sentence)
        spans[finding.source.id] = min(start, finding.sentence[0]), max(end, finding.sentence[1])
    return Reply(text[0].upper() + text[1:], cited=tuple(spans.items()))
