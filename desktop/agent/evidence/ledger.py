"""The evidence of one answer: stretches of books and results of queries, each numbered once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from desktop.agent.trace import Evidence
from desktop.index.book.chunking import PASSAGE_WEIGHT
from desktop.index.book.stored_text import Content
from desktop.index.book.summaries import Statement
from desktop.index.records import PATH_JOINT, Book, Passage, place_label
from desktop.index.text.sentences import Span, between
from desktop.language import weight

RECALLED = 0
"""The `call` of evidence that an earlier answer in the conversation cited."""
_LONGEST_STRETCH = 4 * PASSAGE_WEIGHT
_HEADING_LENGTH = 60


class Ledger:
    def __init__(self, content: Content) -> None:
        self._content = content
        self.items: dict[str, Evidence] = {}

    def page_at(self, book_id: int, offset: int) -> dict[str, Any]:
        """Return the fields of a `Place` that name its page."""
        page = self._content.page_at(book_id, offset)
        return {"page": page, "page_label": self._content.page_label(book_id, page)}

    def seen(self, passage: Passage, span: Span | None = None) -> list[Evidence]:
        """Return what this answer's calls have brought of the passage, or of a span of its book."""
        start, end = span or (passage.start, passage.end)
        return [
            item
            for item in self.items.values()
            if item.call != RECALLED
            and not item.gist
            and item.book_id == passage.book.id
            and item.start < end
            and start < item.end
        ]

    def has(self, passage: Passage) -> bool:
        return any(e.start <= passage.start and passage.end <= e.end for e in self.seen(passage))

    def cover(self, passages: Iterable[Passage], call: int) -> list[Evidence]:
        """The evidence that holds these passages, old and new, in the books' order.

        Passages that follow one another share an id, so that a model has few to choose from.
        """
        evidence: list[Evidence] = []
        for run in _runs(passages):
            evidence += self.cover_span(run[0], (run[0].start, run[-1].end), call)
        return [*dict.fromkeys(evidence)]

    def cover_span(self, passage: Passage, span: Span, call: int) -> list[Evidence]:
        """Cover a span of the book, which begins in that passage."""
        seen = sorted(self.seen(passage, span), key=lambda item: item.start)
        text = self._content.text(passage.book.id, *span)
        ends = [offset for item in seen for offset in (item.start, item.end)]
        cuts = [max(0, offset - span[0]) for offset in (span[0], *ends, span[1])]
        new = [
            self._number(passage, span[0] + start, text[start:end], call)
            for at in range(0, len(cuts), 2)
            for start, end in between(text, cuts[at : at + 2])
        ]
        return sorted([*seen, *new], key=lambda item: item.start)

    def add_gist(self, book: Book, statement: Statement, call: int) -> Evidence | None:
        """Return a statement of a study, as the span that it came from, to which citations go."""
        if (passage := self._content.passage_at(book.id, statement.start)) is None:
            return None
        for item in self.items.values():
            if item.call != RECALLED and (item.book_id, item.gist) == (book.id, statement.text):
                return item
        text = self._content.text(book.id, statement.start, statement.end)
        item = self._number(passage, statement.start, text, call)
        self.items[item.id] = replace(item, gist=statement.text, is_gist_sound=statement.is_sound)
        return self.items[item.id]

    def add_result(self, book: Book | None, name: str, text: str, call: int) -> Evidence:
        """Rows, a count or a list of chapters. It is no span of a book, so it is from 0 to 0."""
        item = Evidence(
            id=self._next_id("D"),
            book=book.title if book else name,
            book_id=book.id if book else 0,
            file=book.file if book else "",
            revision=book.revision if book else "",
            section=name,
            page=None,
            start=0,
            end=0,
            text=text,
            call=call,
        )
        self.items[item.id] = item
        return item

    def recall(self, earlier: Evidence) -> str:
        """Return the id that it had, unless other evidence has taken that."""
        item = replace(earlier, call=RECALLED)
        for known in self.items.values():
            if replace(item, id=known.id) == known:
                return known.id
        if item.id in self.items:
            item = replace(item, id=self._next_id(item.id[0]))
        self.items[item.id] = item
        return item.id

    def _number(self, passage: Passage, start: int, text: str, call: int) -> Evidence:
        book = passage.book
        item = Evidence(
            id=self._next_id("S"),
            book=book.title,
            book_id=book.id,
            file=book.file,
            revision=book.revision,
            section=passage.section,
            **self.page_at(book.id, start),
            start=start,
            end=start + len(text),
            text=text,
            call=call,
        )
        self.items[item.id] = item
        return item

    def _next_id(self, letter: str) -> str:
        taken = (int(id_[1:]) for id_ in self.items if id_[0] == letter)
        return f"{letter}{max(taken, default=0) + 1}"


def _runs(passages: Iterable[Passage]) -> list[list[Passage]]:
    """Books stay in the order in which they first come."""
    passages = [*dict.fromkeys(passages)]
    books = [*dict.fromkeys(passage.book.id for passage in passages)]
    runs: list[list[Passage]] = []
    for passage in sorted(passages, key=lambda passage: (books.index(passage.book.id), passage.id)):
        if runs and _continues(runs[-1], passage):
            runs[-1].append(passage)
        else:
            runs.append([passage])
    return runs


def _continues(run: Sequence[Passage], passage: Passage) -> bool:
    last = run[-1]
    is_next = (passage.book.id, passage.section, passage.id) == (
        last.book.id,
        last.section,
        last.id + 1,
    )
    return is_next and sum(weight(own.text) for own in (*run, passage)) <= _LONGEST_STRETCH


def render(items: Sequence[Evidence]) -> str:
    """Evidence as the model reads it: in each book's order, under its book and chapter."""
    books = [*dict.fromkeys(item.book_id for item in items)]
    blocks, above = [], ""
    for item in sorted(items, key=lambda item: (books.index(item.book_id), item.start)):
        names = [item.book, *([] if item.gist else item.section.split(PATH_JOINT))]
        heading = place_label(*(" ".join(name[:_HEADING_LENGTH].split()) for name in names))
        text = item.gist or item.text.replace("\n\n", "\n")
        blocks.append((f"# {heading}\n" if heading != above else "") + f"[{item.id}] {text}")
        above = heading
    return "\n\n".join(blocks)
