"""The evidence of one answer: what is cut from a search's hits, numbered once."""

from collections.abc import Iterator, Sequence

from desktop.agent.trace import Evidence
from desktop.index.content import Content
from desktop.index.records import Passage
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import Span, between, sentences
from desktop.index.table_sources import TableSource
from desktop.index.terms import content_words

_WHOLE_HITS = 2
"""The leading hits go whole: an answer often stands next to the sentence that matched."""
_SECOND_SENTENCE_SHARE = 0.6
_HEADING_LENGTH = 60
_WIDEST_GAP = 8
"""The white space between two passages."""


class Ledger:
    def __init__(self, content: Content) -> None:
        self._content = content
        self.items: dict[str, Evidence] = {}
        self.relevance: dict[str, float] = {}
        """The reranker's logit for a piece of evidence, in the last search that brought it."""
        self._passages: dict[str, Passage] = {}

    def passage(self, evidence: Evidence) -> Passage:
        return self._passages[evidence.id]

    def relevance_of(self, items: Sequence[Evidence], unrated: float = 0) -> float:
        """That of the best, or `unrated` if no reranker read any."""
        return max((self.relevance[e.id] for e in items if e.id in self.relevance), default=unrated)

    def author(self, evidence: Evidence) -> str:
        passage = self._passages.get(evidence.id)
        return passage.book.author if passage else ""

    def page_at(self, evidence: Evidence, offset: int) -> int | None:
        return self._content.page_at(evidence.book_id, offset)

    def seen(self, passage: Passage, span: Span) -> list[Evidence]:
        """Earlier evidence that overlaps this span of the passage's text."""
        start, end = (passage.start + offset for offset in span)
        return [
            item
            for item in self.items.values()
            if item.book_id == passage.book.id and item.start < end and start < item.end
        ]

    def admit(self, passage: Passage, span: Span, call: int) -> list[Evidence]:
        """Number those parts of the span that are not evidence yet."""
        cuts = [span[0]]
        for item in sorted(self.seen(passage, span), key=lambda item: item.start):
            cuts += [item.start - passage.start, item.end - passage.start]
        cuts.append(span[1])
        gaps = [
            gap for at in range(0, len(cuts), 2) for gap in between(passage.text, cuts[at : at + 2])
        ]
        return [self._number(passage, gap, call) for gap in gaps]

    def covering(self, passage: Passage, span: Span, call: int) -> list[Evidence]:
        """All the evidence for the span: what was seen before, and then what is new."""
        return [*self.seen(passage, span), *self.admit(passage, span, call)]

    def admit_rows(self, source: TableSource, text: str, call: int) -> Evidence:
        """The result of a query. It is no span of a book, so it starts and ends at 0."""
        book = source.book
        item = Evidence(
            id=f"D{len(self.items) - len(self._passages) + 1}",
            book=book.title if book else source.name,
            book_id=book.id if book else 0,
            file=book.file if book else "",
            revision=book.revision if book else "",
            section=source.name,
            page=None,
            start=0,
            end=0,
            text=text,
            call=call,
        )
        self.items[item.id] = item
        return item

    def _number(self, passage: Passage, span: Span, call: int) -> Evidence:
        book = passage.book
        item = Evidence(
            id=f"S{len(self._passages) + 1}",
            book=book.title,
            book_id=book.id,
            file=book.file,
            revision=book.revision,
            section=passage.section,
            page=self._content.page_at(book.id, passage.start + span[0]),
            start=passage.start + span[0],
            end=passage.start + span[1],
            text=passage.text[slice(*span)],
            call=call,
        )
        self.items[item.id] = item
        self._passages[item.id] = passage
        return item


def trim(query: str, passages: Sequence[Passage]) -> Iterator[Span]:
    """For each passage, the run of its sentences that is worth the model's time."""
    spans = [sentences(passage.text) for passage in passages]
    texts = [p.text[a:b] for p, own in zip(passages, spans, strict=True) for a, b in own]
    scores = iter(SentenceRanker(texts).scores(query))
    for rank, own in enumerate(spans):
        scored = [(next(scores), span) for span in own]
        # With no word in common, as across languages, every sentence scores 0 and stays.
        least = 0 if rank < _WHOLE_HITS else _SECOND_SENTENCE_SHARE * max(scored)[0]
        kept = [span for score, span in scored if score >= least]
        yield kept[0][0], kept[-1][1]


def best_last(items: Sequence[Evidence]) -> list[Evidence]:
    """From evidence that is best first. A small model answers from what it read last.

    Pieces that adjoin stay together, in the book's order.
    """
    runs: list[list[Evidence]] = []
    for item in sorted(items, key=lambda item: (item.book_id, item.start)):
        if runs and adjoins(runs[-1][-1], item):
            runs[-1].append(item)
        else:
            runs.append([item])
    runs.sort(key=lambda run: -min(map(items.index, run)))
    return [item for run in runs for item in run]


def adjoins(first: Evidence, second: Evidence) -> bool:
    same_place = (first.book_id, first.section) == (second.book_id, second.section)
    return same_place and 0 <= second.start - first.end <= _WIDEST_GAP


def render(items: Sequence[Evidence], query: str) -> str:
    """Evidence as the model reads it: under its book, with any heading that bears on the query."""
    wanted = set(content_words(query))
    lines, book = [], None
    for item in items:
        if item.book_id != book:
            lines.append(f"# {' '.join(item.book[:_HEADING_LENGTH].split())}")
            book = item.book_id
        heading = item.section[:_HEADING_LENGTH]
        telling = wanted.intersection(content_words(heading)) and not item.text.startswith(heading)
        lines.append(f"[{item.id}] {f'({heading}) ' if telling else ''}{item.text}")
    return "\n".join(lines)
