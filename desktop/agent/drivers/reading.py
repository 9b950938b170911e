"""The model judges passages one by one, and the best are kept.

A small model leans to yes or to no whatever it reads. So passages are ranked by how far yes leads
no, and those that stand out are confirmed, by having the model pick the sentence.
"""

import hashlib
from dataclasses import replace

import numpy as np

from desktop.agent.drivers import grammars
from desktop.agent.events import Draft, Work
from desktop.agent.finds import Find
from desktop.agent.inquiry import Inquiry
from desktop.index.records import Passage
from desktop.index.sentences import Span, sentences
from desktop.index.verdicts import Verdict, Verdicts
from desktop.inference.chat import ChatModel, Request
from desktop.language import cjk_count
from desktop.timing import Stopwatch

_OPENING = 18
"""So many characters, or a third as many Chinese ones, mostly tell sentences apart."""
_HOPELESS, _CERTAIN = -3.0, 3.0
"""Margins, in logits: 5% and 95%."""
_FAVOURED = -2.0
"""The least margin while there are too few to compare."""
_STANDS_OUT = 0.6
"""Standard deviations above the mean margin."""
_FEWEST_COMPARED = 6


class ModelReader:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model

    def shortlist(self, criterion: str, size: int) -> "ModelShortlist":
        return ModelShortlist(self._inquiry, self._model, criterion, size)


class ModelShortlist:
    def __init__(self, inquiry: Inquiry, model: ChatModel, criterion: str, size: int) -> None:
        self._kept: list[Find] = []
        self._margins: list[float] = []
        self._inquiry = inquiry
        self._model = model
        self._criterion = criterion
        self._size = size
        self._times: list[float] = []
        self._thinking = (0, "")
        asked = repr((model.spec.name, inquiry.prompts.request("judge", criterion)))
        key = hashlib.sha256(asked.encode()).hexdigest()[:32]
        self._verdicts = Verdicts(inquiry.toolbox.searcher.db, key)

    @property
    def read(self) -> int:
        return len(self._margins)

    @property
    def finds(self) -> list[Find]:
        margins, least = self._margins, _FAVOURED
        if len(margins) >= _FEWEST_COMPARED:
            least = float(np.mean(margins) + _STANDS_OUT * np.std(margins))
        return [find for find in self._kept if find.score > min(least, _CERTAIN)]

    @property
    def seconds_each(self) -> float:
        return round(sum(self._times) / max(1, len(self._times)) / 1000, 2)

    def consider(self, passage: Passage, out_of: int) -> Work[None]:
        """Verdicts are stored, so a scan that was stopped goes on where it was."""
        watch = Stopwatch()
        stored = self._verdicts.get(passage.id)
        verdict = stored or Verdict((yield from self._margin(passage)), None)
        self._margins.append(verdict.margin)
        is_full = len(self._kept) == self._size
        if verdict.margin > (self._kept[-1].score if is_full else _HOPELESS):
            openings = _openings(passage)
            if verdict.item is None:
                verdict = replace(verdict, item=(yield from self._pick(passage, [*openings])))
            if sentence := openings.get(verdict.item or ""):
                self._kept.append(Find(passage, verdict.margin, sentence))
                self._kept = sorted(self._kept, key=lambda find: -find.score)[: self._size]
                yield Draft("\n".join(f"- {find.quote}" for find in self.finds))
        if verdict != stored:
            self._verdicts.put(passage.id, verdict)
            self._times.append(watch.ms)
            yield from self._report(out_of)

    def _report(self, out_of: int) -> Work[None]:
        inquiry = self._inquiry
        if self._thinking[0] != len(inquiry.rounds):
            self._thinking = (len(inquiry.rounds), inquiry.rounds[-1].thinking)
        line = inquiry.prompts.text("reading", read=self.read, total=out_of, n=len(self.finds))
        yield inquiry.record(thinking=f"{self._thinking[1]}\n{line}".strip())

    def _margin(self, passage: Passage) -> Work[float]:
        text = self._inquiry.prompts.text
        request = replace(self._request(passage), choices=(text("yes"), text("no")))
        completion = yield from self._inquiry.complete(self._model, request, recorded=False)
        return completion.logits[0] - completion.logits[1]

    def _pick(self, passage: Passage, openings: list[str]) -> Work[str]:
        if len(openings) == 1:
            return openings[0]
        request = replace(
            self._request(passage),
            prefill=self._inquiry.prompts.text("it_says"),
            grammar=f"root ::= {' | '.join(map(grammars.literal, openings))}",
            greedy=True,
        )
        completion = yield from self._inquiry.complete(self._model, request, recorded=False)
        return completion.text.removeprefix(request.prefill)

    def _request(self, passage: Passage) -> Request:
        # With the question first it would be read only once, but the margins are much noisier.
        prompts = self._inquiry.prompts
        content = prompts.text("judged", question=self._criterion, passage=passage.text)
        return prompts.request("judge", content)


def _openings(passage: Passage) -> dict[str, Span]:
    """Each sentence but a heading, by as few of its first characters as tell it from the others."""
    text = passage.text
    spans = [s for s in sentences(text) if text[slice(*s)] != passage.section] or sentences(text)
    lines = [" ".join(text[start:end].split()) for start, end in spans]
    size = _OPENING // 3 if cjk_count(text) else _OPENING
    while size < len(text) and len({line[:size] for line in lines}) < len(set(lines)):
        size *= 2
    return dict(reversed([(line[:size], span) for line, span in zip(lines, spans, strict=True)]))
