"""What a scan finds, and what it asks of the model that reads for it."""

from dataclasses import dataclass
from typing import Protocol

from desktop.agent.events import Work
from desktop.index.records import Passage
from desktop.index.sentences import Span


@dataclass(frozen=True)
class Find:
    passage: Passage
    score: float
    item: str
    """The words that the model picked out."""
    sentence: Span


class Shortlist(Protocol):
    finds: list[Find]
    """Best first."""
    read: int

    @property
    def seconds_each(self) -> float: ...
    def consider(self, passage: Passage, out_of: int) -> Work[None]: ...


class Reader(Protocol):
    def shortlist(self, criterion: str, size: int) -> Shortlist: ...
