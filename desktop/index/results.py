"""What a search returns, and the record of its stages."""

from dataclasses import dataclass
from typing import Literal

from desktop.index.records import Passage

Mode = Literal["hybrid", "keyword", "vector"]


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    relevance: float | None = None
    """The reranker's logit, where it ran."""


@dataclass(frozen=True)
class Candidate:
    """A passage as one stage of a search saw it."""

    passage: int
    score: float
    label: str = ""
    dropped: str = ""


@dataclass(frozen=True)
class Stage:
    name: str
    count: int
    ms: float
    note: str = ""
    candidates: tuple[Candidate, ...] = ()


@dataclass(frozen=True)
class SearchResult:
    hits: tuple[Hit, ...]
    stages: tuple[Stage, ...]
    ms: float
