"""The model judges passages one by one, and the best are kept.

A small model finds something in almost any passage. So passages are ranked by how far it is from
writing "none", and those that stand out are confirmed, by having it copy the words that name the
thing. Asking for yes or no ranked passages worse.
"""

import hashlib
import math
import re
from dataclasses import replace

import numpy as np

from desktop.agent.drivers import grammars
from desktop.agent.events import Draft, Work
from desktop.agent.finds import Find
from desktop.agent.inquiry import Inquiry
from desktop.index.records import Passage
from desktop.index.sentences import sentences
from desktop.index.terms import content_words
from desktop.index.verdicts import Verdict, Verdicts
from desktop.inference.chat import ChatModel, Request
from desktop.timing import Stopwatch

_NAME_TOKENS = 10
_HOPELESS, _CERTAIN = 0.0, 7.0
"""Margins: the log-odds against "none"."""
_FAVOURED = 3.0
"""The least margin while there are too few to compare."""
_STANDS_OUT = 0.4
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
        asked = repr((model.spec.name, inquiry.prompts.request("item", criterion)))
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
            if verdict.item is None:
                verdict = replace(verdict, item=(yield from self._pick(passage)))
            if find := _located(passage, verdict):
                self._keep(find)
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

    def _keep(self, find: Find) -> None:
        """Of those with one name, only the best."""
        best: dict[object, Find] = {}
        for own in sorted([*self._kept, find], key=lambda own: -own.score):
            best.setdefault(frozenset(content_words(own.name)) or own.passage.id, own)
        self._kept = [*best.values()][: self._size]

    def _margin(self, passage: Passage) -> Work[float]:
        request = replace(self._request(passage), choices=(self._inquiry.prompts.text("none"),))
        completion = yield from self._inquiry.complete(self._model, request, recorded=False)
        none = min(completion.logits[0], -1e-6)
        return math.log(-math.expm1(none)) - none

    def _pick(self, passage: Passage) -> Work[str]:
        """Words that run on to the limit end in "…"."""
        grammar = grammars.span_of([passage.text])
        request = replace(
            self._request(passage), grammar=grammar, max_tokens=_NAME_TOKENS, greedy=True
        )
        completion = yield from self._inquiry.complete(self._model, request, recorded=False)
        return completion.text.strip().rstrip(".。\ufffd") + "…" * (completion.ending == "length")

    def _request(self, passage: Passage) -> Request:
        # With the question first it would be read only once, but the margins are much noisier.
        prompts = self._inquiry.prompts
        question = prompts.text("question", question=self._criterion)
        return prompts.request("item", f"{passage.text}\n\n{question}")


def _located(passage: Passage, verdict: Verdict) -> Find | None:
    """With the sentence in which the picked words begin. A heading is taken last."""
    item, text = verdict.item or "", passage.text
    words = r"\s+".join(map(re.escape, item.removesuffix("…").split()))
    starts = [match.start() for match in re.finditer(words, text)] if words else []
    holders = [span for span in sentences(text) if any(span[0] <= at < span[1] for at in starts)]
    holders.sort(key=lambda span: text[slice(*span)] == passage.section)
    name = "" if item.endswith("…") else item
    return Find(passage, verdict.margin, holders[0], name) if holders else None
