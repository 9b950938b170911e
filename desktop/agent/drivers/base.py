"""What the loop asks of a driver."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from desktop.agent.events import Work
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.agent.trace import Call, Coverage
from desktop.index.sentences import Span


@dataclass(frozen=True)
class Calls:
    calls: tuple[Call, ...]
    delivery: Delivery
    later: Delivery | None = None
    """For the calls after the first, if it differs."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """Empty when the evidence does not hold the answer."""
    missing: tuple[str, ...] = ()
    """The parts of the question that were not found."""
    given: str = ""
    """The findings that the text builds on."""
    cited: tuple[tuple[str, Span], ...] = ()
    """The evidence that the text consists of, if the program put it together."""
    partial: bool = False
    coverage: Coverage | None = None


class Driver(Protocol):
    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        """With `must_answer`, the decision is a Reply."""

    def observe(self, results: Sequence[Result]) -> None:
        """The results of the calls. There are fewer if the budget ran out."""


def search(query: str, book: str = "") -> Call:
    return Call("search_knowledge", {"query": query} | ({"book": book} if book else {}))
