"""The fixed flow: rewrite the question, search once for each query, answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from desktop.agent.drivers import grammars, tasks
from desktop.agent.drivers.base import Calls, Reply, Turn, search
from desktop.agent.drivers.writing import Writer
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.prompts import Prompts
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery, Tool
from desktop.agent.trace import Evidence
from desktop.inference.chat import ChatModel, Request

_MOST_QUERIES = 3


class FixedFlow:
    can_try_again = False

    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._writer = Writer(inquiry, model)
        self._evidence: list[Evidence] | None = None
        self._objection = ""

    @staticmethod
    def prefixes(model: ChatModel, prompts: Prompts, tools: Iterable[Tool]) -> list[Request]:
        return [prompts.request(task, "") for task in ("rewrite", "answer")]

    def decide(self, turn: Turn) -> Work[Calls | Reply]:
        inquiry = self._inquiry
        if self._objection:
            return (yield from self._writer.rewrite(self._objection))
        if self._evidence is not None:
            return (yield from self._writer.write(self._evidence))
        request = inquiry.prompts.request("rewrite", tasks.question_with_history(inquiry))
        request = replace(request, grammar=grammars.queries(_MOST_QUERIES))
        _, lines = yield from tasks.reasoned(inquiry, self._model, request)
        queries = tasks.numbered(lines)[:_MOST_QUERIES] or [inquiry.question]
        return Calls(tuple(map(search, queries)), Delivery(inquiry.sizes.result(len(queries))))

    def observe(self, results: Sequence[Result]) -> None:
        by_rank = zip_longest(*(result.evidence for result in results))
        self._evidence = [*dict.fromkeys(item for rank in by_rank for item in rank if item)]

    def send_back(self, objection: str) -> None:
        self._objection = f"{objection}\n{self._inquiry.prompts.text('answer_again')}"
