"""A search's hit as other programs get it: from the API, as JSON and over MCP."""

from dataclasses import dataclass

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


def hits_of(result: SearchResult) -> list[Hit]:
    return [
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
        )
        for hit in result.hits
    ]
