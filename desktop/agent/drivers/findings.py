"""Reads the answer to one step out of its evidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from desktop.agent.drivers import grammars, lives, tasks
from desktop.agent.events import Work
from desktop.agent.evidence import best_last, render
from desktop.agent.inquiry import Inquiry
from desktop.agent.trace import Evidence
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import Span, sentences
from desktop.index.terms import content_words
from desktop.inference.chat import ChatModel, Request

_FINDING_TOKENS = 24
_DANGLING = re.compile(r"(?:,? (?:is|was|are|were|has|had|who|and|an?|the))+$")


@dataclass(frozen=True)
class Finding:
    text: str
    source: Evidence
    """The evidence that holds it, cut down to its sentence."""
    sentence: Span

    def __str__(self) -> str:
        return f"{self.text} [{self.source.id}]"

    @property
    def quote(self) -> str:
        return f"{self.source.text} [{self.source.id}]"


def read_finding(
    inquiry: Inquiry, model: ChatModel, question: str, evidence: Sequence[Evidence]
) -> Work[Finding | None]:
    """A finding is a span of the evidence, or a small model would answer from the examples."""
    if dated := _dated(question, evidence):
        return dated
    prompts = inquiry.prompts
    unknown = prompts.text("unknown")

    def build(items: Sequence[Evidence]) -> Request:
        shown = render(best_last(items), question)
        content = f"{shown}\n\n{prompts.text('question', question=question)}"
        return replace(
            prompts.request("read", content),
            grammar=grammars.span_of([item.text for item in items], unknown),
            max_tokens=_FINDING_TOKENS,
            greedy=True,
        )

    completion = yield from inquiry.complete(model, tasks.fitted(model, evidence, build))
    text = _DANGLING.sub("", completion.text.strip().rstrip(".。"))
    is_echo = set(content_words(text)) <= set(content_words(question))
    if text == unknown or is_echo or completion.ending == "length":
        return None
    holders = [
        (item, (start, end))
        for item in evidence
        for start, end in sentences(item.text)
        if text in " ".join(item.text[start:end].split())
    ] or [(item, (0, len(item.text))) for item in evidence if text in " ".join(item.text.split())]
    if not holders:
        return None
    scores = SentenceRanker([item.text[slice(*span)] for item, span in holders]).scores(question)
    item, span = holders[scores.index(max(scores))]
    return Finding(text, replace(item, text=item.text[slice(*span)]), span)


def _dated(question: str, evidence: Sequence[Evidence]) -> Finding | None:
    for item in evidence:
        if date := lives.date_asked(question, item.text):
            start = item.text.rfind("\n", 0, date[0]) + 1
            end = next(end for _, end in sentences(item.text) if end >= date[1])
            source = replace(item, text=item.text[start:end])
            return Finding(item.text[slice(*date)], source, (start, end))
    return None
