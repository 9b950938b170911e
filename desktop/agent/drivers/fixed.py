"""The fixed flow: rewrite the question, search once for each query, answer."""

from collections.abc import Sequence
from itertools import zip_longest

from desktop.agent.drivers import grammars, planning, tasks, writing
from desktop.agent.drivers.base import Calls, Reply, search
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.prompts import Prompts
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.agent.trace import Evidence
from desktop.inference.chat import ChatModel, Request

_MOST_QUERIES = 3
_ALLOWANCE = {1: 1900, 2: 1000, 3: 800}
"""For each search, by how many there are."""


class FixedFlow:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._evidence: list[Evidence] | None = None

    @staticmethod
    def prefixes(model: ChatModel, prompts: Prompts) -> list[Request]:
        return [prompts.request(task, "") for task in ("rewrite", "answer")]

    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        inquiry, model = self._inquiry, self._model
        if self._evidence is None:
            queries = yield from tasks.list_queries(inquiry, model, "rewrite", grammars.queries())
            queries = queries[:_MOST_QUERIES]
            # A question with hops needs the passages that names lead to.
            focused = not planning.has_hops(inquiry.question)
            delivery = Delivery(_ALLOWANCE[len(queries)], fresh=True, focused=focused)
            return Calls(tuple(map(search, queries)), delivery)
        question = tasks.question_with_history(inquiry)
        return Reply((yield from writing.write_answer(inquiry, model, question, self._evidence)))

    def observe(self, results: Sequence[Result]) -> None:
        by_rank = zip_longest(*(result.evidence for result in results))
        self._evidence = [*dict.fromkeys(item for rank in by_rank for item in rank if item)]
