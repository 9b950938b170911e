"""A search's hit as other programs get it, and as the window does."""

from dataclasses import dataclass

from desktop.index.records import Passage
from desktop.index.results import SearchResult


@dataclass(frozen=True)
class Hit:
    book: str
    book_id: int
    file: str
    section: str
    page: int | None
    start: int
    end: int
    text: str
    score: float
    page_label: str


class Hits(list[Hit]):
    ms: float


@dataclass(frozen=True)
class MarkedPassage:
    passage: Passage
    marks: tuple[tuple[int, int], ...]


def hits_of(result: SearchResult) -> Hits:
    hits = Hits(
        Hit(
            book=hit.passage.book.title,
            book_id=hit.passage.book.id,
            file=hit.passage.book.file,
            section=hit.passage.section,
            page=hit.passage.page,
            start=hit.passage.start,
            end=hit.passage.end,
            text=hit.passage.text,
            score=round(hit.score, 4),
            page_label=hit.passage.page_label,
        )
        for hit in result.hits
    )
    hits.ms = result.ms
    return hits
