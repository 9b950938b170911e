"""Runs the model's calls, and enforces the budget, valid arguments and no repeats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from desktop.agent.evidence import Ledger, render
from desktop.agent.prompts import Prompts
from desktop.agent.tools import TOOLS
from desktop.agent.tools.base import Context, Found, ToolMistake
from desktop.agent.trace import Call, Evidence, Execution
from desktop.index.search import Searcher
from desktop.index.terms import query_terms
from desktop.timing import Stopwatch

UNREADABLE = "unreadable_call"
"""The name given to tool syntax that could not be parsed."""
REPEATED = "repeated"


@dataclass(frozen=True)
class Delivery:
    """How a driver takes its results."""

    allowance: int
    """The weight of text in each."""
    fresh: bool = False
    """Each is read in a context of its own, which has not seen the earlier evidence."""


@dataclass(frozen=True)
class Result:
    text: str
    evidence: tuple[Evidence, ...]
    execution: Execution


class Toolbox:
    def __init__(
        self, searcher: Searcher, scope: Sequence[int] | None, budget: int, prompts: Prompts
    ) -> None:
        self.ledger = Ledger(searcher.content)
        self.used = 0
        self.repeats = 0
        self.has_searched = False
        self._searcher = searcher
        self._scope = scope
        self._budget = budget
        self._prompts = prompts
        self._earlier: dict[str, Found] = {}

    @property
    def left(self) -> int:
        return self._budget - self.used

    def run(self, call: Call, delivery: Delivery) -> Result:
        """A refused call is spent like any other, so that no model can loop for ever."""
        watch = Stopwatch()
        self.used += 1
        try:
            found, refused = self._execute(call, delivery.allowance)
            text = self._describe(call, found, refused, delivery)
        except ToolMistake as mistake:
            found, refused = Found(()), str(mistake)
            text = self._prompts.text("mistake", error=mistake)
        if not delivery.fresh:
            text += "\n" + self._prompts.text(
                "calls_left" if self.left else "no_calls", n=self.left
            )
        new = tuple(item.id for item in found.evidence if item.call == self.used)
        execution = Execution(self.used, call.name, watch.ms, found.stages, new, refused)
        return Result(text, found.evidence, execution)

    def _execute(self, call: Call, allowance: int) -> tuple[Found, str]:
        if call.name == UNREADABLE:
            raise ToolMistake("The call is not valid. Give a tool's name and its arguments.")
        if call.name not in TOOLS:
            raise ToolMistake(f"There is no tool {call.name}. Use {' or '.join(TOOLS)}.")
        tool = TOOLS[call.name]
        arguments = tool.checked(call.arguments)
        key = _identity(call.name, arguments)
        if key in self._earlier:
            self.repeats += 1
            return Found(self._earlier[key].evidence), REPEATED
        context = Context(self._searcher, self.ledger, self._scope, self.used, allowance)
        found = self._earlier[key] = tool.run(context, arguments)
        self.has_searched = True
        return found, ""

    def _describe(self, call: Call, found: Found, refused: str, delivery: Delivery) -> str:
        shown = [item for item in found.evidence if delivery.fresh or item.call == self.used]
        seen = ", ".join(item.id for item in found.evidence if item not in shown)
        lines = [render(shown, str(call.arguments.get("query", "")))] if shown else []
        if refused and not shown:
            lines.append(self._prompts.text("repeated"))
        if seen:
            lines.append(self._prompts.text("seen_too" if shown else "nothing_new", ids=seen))
        return "\n".join(lines) or self._prompts.text("no_hits")


def _identity(name: str, arguments: Mapping[str, object]) -> str:
    """The same for calls that differ only in case, punctuation or word order."""
    plain = {
        key: sorted(query_terms(value)) or value if isinstance(value, str) else value
        for key, value in arguments.items()
    }
    return f"{name} {plain}"
