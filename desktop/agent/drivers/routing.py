"""The stepwise driver: gives a data question, a list, a summary or a survey its own course."""

import re
from collections.abc import Sequence

from desktop.agent.drivers.base import Calls, Reply
from desktop.agent.drivers.listing import Listing
from desktop.agent.drivers.shelf import Shelf
from desktop.agent.drivers.stepwise import Steps
from desktop.agent.drivers.summary import Summary
from desktop.agent.drivers.tabular import Tabular
from desktop.agent.drivers.wording import chapter_asked, is_list, is_summary, subject_of_survey
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.prompts import Prompts
from desktop.agent.toolbox import Result
from desktop.index.mentions import named_books
from desktop.index.outlines import chapters
from desktop.index.records import Book
from desktop.index.table_sources import TableSource, table_sources
from desktop.index.terms import content_words
from desktop.inference.chat import ChatModel, Request

Course = Listing | Shelf | Summary | Tabular

_ABOUT_CATALOG = re.compile(
    r"\b(books|titles|authors)\b.*\b(do i (have|own)|i have|have i|(in|does) (my|the|this) library)"
    r"|\b(of my books|my books are)\b|\b(list|show)( me)?( all)? my books\b"
    r"|(我|[书書][库庫][里裡中]?)(一共|总共|總共)?有.*([几幾]|多少)本|(我|[书書][库庫][里裡中]?)有.*哪些.*[书書]",
    re.IGNORECASE,
)
_PASSAGES_PER_CHAPTER = 8
"""With fewer, a book is a collection of entries, where a list stands in one place."""


class StepwiseDriver:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._steps = Steps(inquiry, model)
        self._course = _course(inquiry, model)

    @staticmethod
    def prefixes(model: ChatModel, prompts: Prompts) -> list[Request]:
        """Those of ordinary questions. The others are read, once, when first needed."""
        return [prompts.request(task, "") for task in ("plan", "answer", "read", "retry")]

    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        if self._course and (decision := (yield from self._course.decide(must_answer))):
            return decision
        self._course = None
        return (yield from self._steps.decide(must_answer))

    def observe(self, results: Sequence[Result]) -> None:
        (self._course or self._steps).observe(results)


def likely_tables(inquiry: Inquiry) -> list[TableSource]:
    """The imported tables that the question may be about, likeliest first."""
    searcher = inquiry.toolbox.searcher
    tables = table_sources(searcher.db, inquiry.books)[:-1]
    if not tables:
        return []
    ranks = {book.id: 1 / rank for rank, book in enumerate(_likely_books(inquiry), 1)}
    asked = set(content_words(inquiry.question))

    def fit(table: TableSource) -> float:
        names = " ".join([table.name, *(column.name for column in table.columns)])
        matching = ranks.get(table.book.id, 0) if table.book else 0
        return matching and 2 * matching + len(asked.intersection(content_words(names)))

    only_tables = len({table.book for table in tables}) == len(inquiry.books)
    return sorted((t for t in tables if only_tables or fit(t) >= 2), key=fit, reverse=True)


def _course(inquiry: Inquiry, model: ChatModel) -> Course | None:
    question, books = inquiry.question, inquiry.books
    can_judge = model.capabilities.logits
    if can_judge and (subject := subject_of_survey(question)):
        return Shelf(inquiry, model, subject)
    db = inquiry.toolbox.searcher.db
    if _ABOUT_CATALOG.search(question):
        return Tabular(inquiry, model, table_sources(db, inquiry.toolbox.books())[-1], False)
    if is_summary(question) and (summary := _summary(inquiry, model)):
        return summary
    if tables := likely_tables(inquiry):
        return Tabular(inquiry, model, tables[0], may_search=len(books) > 1)
    if can_judge and (inquiry.toolbox.whole_book or is_list(question)):
        for book in _likely_books(inquiry)[:1] or books[: len(books) == 1]:
            size = len(inquiry.toolbox.searcher.content.passage_ids(book.id))
            sections = db.value("SELECT count(*) FROM sections WHERE book_id = ?", [book.id])
            if inquiry.toolbox.whole_book or size > _PASSAGES_PER_CHAPTER * max(1, sections):
                return Listing(inquiry, model, book)
    return None


def _summary(inquiry: Inquiry, model: ChatModel) -> Summary | None:
    """None if the subject is neither a book nor a chapter: "Summarise their quarrel"."""
    named, rest = named_books(inquiry.question, inquiry.books)
    earlier = " ".join(turn.question for turn in inquiry.history)
    named = named or named_books(earlier, inquiry.books)[0]
    books = [book for book in inquiry.books if book.id in named or len(inquiry.books) == 1]
    chapter, other_words = chapter_asked(rest)
    if not other_words:
        return Summary(inquiry, model, books[0], chapter) if books else None
    for book in books or _likely_books(inquiry)[:1]:
        if chapter or other_words <= set(content_words(book.title)):
            return Summary(inquiry, model, book, chapter)
        for titled in chapters(inquiry.toolbox.searcher.db, book.id, every_level=True):
            words = set(content_words(titled.title))
            if other_words <= words | set(content_words(book.title)) and (
                2 * len(other_words & words) >= len(words) > 0
            ):
                return Summary(inquiry, model, book, titled.title)
    return None


def _likely_books(inquiry: Inquiry) -> list[Book]:
    scope = [book.id for book in inquiry.books]
    hits = inquiry.toolbox.searcher.search(inquiry.question, "keyword", 10, scope).hits
    totals: dict[Book, float] = {}
    for rank, hit in enumerate(hits, 1):
        totals[hit.passage.book] = totals.get(hit.passage.book, 0) + 1 / rank
    return sorted(totals, key=lambda book: -totals[book])
