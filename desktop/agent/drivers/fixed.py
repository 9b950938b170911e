"""The fixed flow, which is the baseline and Quick mode: one search, and one answer."""

from collections.abc import Sequence
from dataclasses import replace

from desktop.agent.drivers import tasks
from desktop.agent.drivers.base import Calls, Reply, Turn, search
from desktop.agent.drivers.replies import parse
from desktop.agent.drivers.writing import write
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery, Form
from desktop.agent.trace import Evidence
from desktop.inference.chat import ChatModel

_ALLOWANCE = 3000
_QUERY_TOKENS = 80


class FixedFlow:
    can_try_again = False

    def __init__(self, inquiry: Inquiry, model: ChatModel, is_small: bool) -> None:
        self._inquiry = inquiry
        self._model = model
        self._form: Form | None = "fact" if is_small else None
        self._evidence: Sequence[Evidence] | None = None

    def decide(self, turn: Turn) -> Work[Calls | Reply]:
        inquiry = self._inquiry
        if self._evidence is not None:
            return (yield from write(inquiry, self._model, self._evidence, self._form))
        query = inquiry.question
        if inquiry.history:
            # A follow-up may not name its subject, so it cannot be searched for as it was asked.
            request = inquiry.prompts.request("rewrite", tasks.question_with_history(inquiry))
            request = replace(request, max_tokens=_QUERY_TOKENS, greedy=True)
            completion = yield from inquiry.complete(self._model, request)
            query = parse(completion.text).text.partition("\n")[0] or query
        return Calls((search(query),), Delivery(_ALLOWANCE))

    def observe(self, results: Sequence[Result]) -> None:
        self._evidence = results[0].evidence

    def send_back(self, reply: Reply) -> None:
        """This is never called, since the flow does not try again."""
