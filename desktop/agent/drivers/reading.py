"""The model judges passages one by one, and the best are kept.

A small model says yes to almost anything. So passages are ranked by how far yes leads no, and only
those that would make the list are confirmed, by having the model pick the words that answer.
"""

import hashlib
import math
from dataclasses import replace

from desktop.agent.drivers import grammars
from desktop.agent.drivers.findings import sentence_with
from desktop.agent.events import Draft, Work
from desktop.agent.finds import Find
from desktop.agent.inquiry import Inquiry
from desktop.index.records import Passage
from desktop.index.terms import content_words
from desktop.index.verdicts import Verdict, Verdicts
from desktop.inference.chat import ChatModel, Request
from desktop.timing import Stopwatch

_ITEM_TOKENS = 16
_LATENESS = 0.3
"""Passages come likeliest first, so a late one needs a clearer yes."""


class ModelReader:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model

    def shortlist(self, criterion: str, size: int) -> "ModelShortlist":
        return ModelShortlist(self._inquiry, self._model, criterion, size)


class ModelShortlist:
    def __init__(self, inquiry: Inquiry, model: ChatModel, criterion: str, size: int) -> None:
        self.finds: list[Find] = []
        self.read = 0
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
    def seconds_each(self) -> float:
        return round(sum(self._times) / max(1, len(self._times)) / 1000, 2)

    def consider(self, passage: Passage, out_of: int) -> Work[None]:
        """Verdicts are stored, so a scan that was stopped goes on where it was."""
        watch = Stopwatch()
        self.read += 1
        stored = self._verdicts.get(passage.id)
        verdict = stored or Verdict((yield from self._margin(passage)), None)
        score = verdict.margin - _LATENESS * math.log(self.read)
        is_full = len(self.finds) == self._size
        if verdict.margin > 0 and not (is_full and score <= self.finds[-1].score):
            if verdict.item is None:
                verdict = replace(verdict, item=(yield from self._item(passage)))
            yield from self._keep(passage, score, verdict.item or "")
        if verdict != stored:
            self._verdicts.put(passage.id, verdict)
            self._times.append(watch.ms)
            yield from self._report(out_of)

    def _keep(self, passage: Passage, score: float, item: str) -> Work[None]:
        sentence = sentence_with(item, passage.text, self._criterion)
        if sentence and set(content_words(item)) - set(content_words(self._criterion)):
            ranked = sorted(
                [*self.finds, Find(passage, score, item, sentence)], key=lambda f: -f.score
            )
            self.finds = ranked[: self._size]
            yield Draft("\n".join(f"- {find.item}" for find in self.finds))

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

    def _item(self, passage: Passage) -> Work[str]:
        text = self._inquiry.prompts.text
        request = replace(
            self._request(passage),
            prefill=text("yes") + text("colon"),
            grammar=grammars.span_of([passage.text], text("unknown")),
            max_tokens=_ITEM_TOKENS,
            greedy=True,
        )
        completion = yield from self._inquiry.complete(self._model, request, recorded=False)
        return completion.text.removeprefix(request.prefill).strip().rstrip(".。")

    def _request(self, passage: Passage) -> Request:
        # The question comes first, so that it is read once for all passages.
        prompts = self._inquiry.prompts
        content = prompts.text("judged", question=self._criterion, passage=passage.text)
        return prompts.request("judge", content)
