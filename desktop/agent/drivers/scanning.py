"""The model as the reader of a scan: it gets some passages, and names those that are wanted."""

import re
from collections.abc import Sequence
from dataclasses import replace

from desktop.agent.drivers import grammars
from desktop.agent.drivers.replies import parse
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.index.records import Passage
from desktop.index.text.terms import units
from desktop.inference.chat import ChatModel

_TOKENS_EACH = 4


class ModelReader:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._reported = ""
        self.identity = repr((model.spec.name, inquiry.prompts.request("scan", "")))

    def pick(self, criterion: str, passages: Sequence[Passage]) -> Work[list[Passage] | None]:
        prompts = self._inquiry.prompts
        numbered = {str(number): passage for number, passage in enumerate(passages, 1)}
        shown = [f"[{number}] {' '.join(p.text.split())}" for number, p in numbered.items()]
        request = replace(
            prompts.request("scan", "\n\n".join([*shown, prompts.text("wanted", what=criterion)])),
            grammar=grammars.some_of([*numbered], prompts.text("none")),
            max_tokens=_TOKENS_EACH * (len(passages) + 1),
            greedy=True,
        )
        completion = yield from self._inquiry.complete(self._model, request, recorded=False)
        reply = parse(completion.text).text
        named = re.findall(r"\d+", reply)
        picked = [passage for number, passage in numbered.items() if number in named]
        is_none = units(reply) == units(prompts.text("none"))
        return picked if (picked or is_none) and completion.ending == "end" else None

    def report(self, read: int, total: int, kept: int) -> Work[None]:
        """It is the last line of the round's thinking."""
        inquiry = self._inquiry
        before = inquiry.rounds[-1].thinking.removesuffix(self._reported).strip()
        self._reported = inquiry.prompts.text("reading", read=read, total=total, n=kept)
        yield inquiry.record(thinking=f"{before}\n{self._reported}".strip())
