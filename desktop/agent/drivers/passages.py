"""The reply when no model can answer: the best passages, under a plain notice."""

from collections.abc import Sequence

from desktop.agent.drivers.base import Calls, Reply, Turn, search
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.markup import plain
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery

_ALLOWANCE = 1800


class BestPassages:
    can_try_again = False

    def __init__(self, inquiry: Inquiry, notice: str) -> None:
        self._inquiry = inquiry
        self._notice = notice
        self._result: Result | None = None

    def decide(self, turn: Turn) -> Work[Calls | Reply]:
        if self._result is None:
            yield self._inquiry.think(self._notice)
            return Calls((search(self._inquiry.question),), Delivery(_ALLOWANCE, fresh=True))
        found = self._result.evidence
        if not found:
            return Reply()
        lead = self._inquiry.prompts.text("best_passages", notice=self._notice)
        quotes = [f"{plain(item.text)} [{item.id}]" for item in found]
        return Reply("\n\n".join([lead, *quotes]), is_verbatim=True)

    def observe(self, results: Sequence[Result]) -> None:
        self._result = results[0]

    def send_back(self, reply: Reply) -> None:
        """This is never called, since the driver does not try again."""
