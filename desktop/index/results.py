"""What a search returns, and the record of its stages."""

from dataclasses import dataclass
from typing import Literal

from desktop.index.records import Passage
from desktop.phrases import Worded

Mode = Literal["hybrid", "keyword", "vector"]
OPTIONAL_STAGES = (
    *("named book", "keyword", "other names", "vector", "context", "named section"),
    *("sift", "rerank", "follow names", "variety"),
)
"""What an evaluation can switch off. "context" is the part of fusion that looks at neighbours."""


@dataclass(frozen=True)
class ScoredPassage:
    passage: Passage
    score: float


@dataclass(frozen=True)
class Candidate:
    passage: int
    score: float
    label: str = ""
    dropped: Worded = ""


@dataclass(frozen=True)
class Stage:
    name: str
    count: int
    ms: float
    note: Worded = ""
    candidates: tuple[Candidate, ...] = ()


@dataclass(frozen=True)
class SearchResult:
    hits: tuple[ScoredPassage, ...]
    stages: tuple[Stage, ...]
    ms: float
    weak: bool = False
    """The hits are the best there are, but probably none is about the query."""


def label(passage: Passage) -> str:
    return f"{passage.book.title[:24]}: {' '.join(passage.text[:70].split())}…"
