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
    sentence: Span
    name: str = ""
    """The few words of the sentence that are the thing found."""

    @property
    def quote(self) -> str:
        return " ".join(self.passage.text[slice(*self.sentence)].split())


class Shortlist(Protocol):
    @property
    def finds(self) -> list[Find]:
        """Best first."""

    @property
    def read(self) -> int: ...
    @property
    def seconds_each(self) -> float: ...
    def consider(self, passage: Passage, out_of: int) -> Work[None]: ...


class Reader(Protocol):
    def shortlist(self, criterion: str, size: int) -> Shortlist: ...
