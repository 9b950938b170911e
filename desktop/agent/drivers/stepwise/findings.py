"""Reads the answer to one step out of its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from desktop.agent.drivers import grammars, tasks
from desktop.agent.events import Work
from desktop.agent.evidence.ledger import render
from desktop.agent.inquiry import Inquiry
from desktop.agent.trace import Evidence
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import sentences
from desktop.inference.chat import ChatModel, Request

_FINDING_TOKENS = 24


@dataclass(frozen=True)
class Finding:
    text: str
    source: Evidence
    """The evidence that holds it, cut down to its sentence."""

    def __str__(self) -> str:
        return f"{self.text} [{self.source.id}]"


def read_finding(
    inquiry: Inquiry, model: ChatModel, question: str, evidence: Sequence[Evidence]
) -> Work[Finding | None]:
    """A finding is a span of the evidence, or a small model would answer from the examples."""
    prompts = inquiry.prompts
    unknown = prompts.text("unknown")

    def build(items: Sequence[Evidence]) -> Request:
        content = f"{render(items)}\n\n{prompts.text('question', question=question)}"
        return replace(
            prompts.request("read", content),
            grammar=grammars.span_of([item.text for item in items], unknown),
            max_tokens=_FINDING_TOKENS,
            greedy=True,
        )

    completion = yield from inquiry.complete(model, tasks.fitted(model, evidence, build))
    text = completion.text.strip().rstrip(".。")
    if text in ("", unknown) or completion.ending == "length":
        return None
    pieces = [
        replace(item, text=item.text[start:end])
        for item in evidence
        for start, end in sentences(item.text)
    ]
    holders = [piece for piece in [*pieces, *evidence] if text in " ".join(piece.text.split())]
    holders = [piece for piece in holders if piece in pieces] or holders
    if not holders:
        return None
    scores = SentenceRanker([piece.text for piece in holders]).scores(question)
    return Finding(text, holders[scores.index(max(scores))])
