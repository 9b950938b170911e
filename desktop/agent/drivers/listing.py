"""An open question, whose answer is a list scattered through a book."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from desktop.agent.drivers import conclusions, grammars, tasks
from desktop.agent.drivers.base import Calls, Reply, search
from desktop.agent.drivers.reading import ModelShortlist
from desktop.agent.events import Work
from desktop.agent.finds import Find
from desktop.agent.inquiry import Inquiry
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.agent.tools.scan_book import MOST_FINDS
from desktop.agent.trace import Call, Coverage
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.records import Book, Passage
from desktop.inference.chat import ChatModel

_MOST_ITEMS = 12
_TOKENS = 4800
"""Of newly read prompt, for the whole answer."""
_TOKENS_EACH = 150
_FIRST_ROUND = (20, 6)
"""Passages for all angles in one search, and for the question itself. On 20 questions, that one
search found 63 points in 30 passages, and a search for each angle 47."""
_LATER_ROUND = 4
_LONGEST_ANGLE = 60
"""In characters. A small model that lists words goes on repeating one."""
_NAMES = re.compile(r"(?<=\s)[A-Z][\w’']*\s?")


class Listing:
    """Searches from several angles, then for more like the finds, until nothing new comes."""

    def __init__(self, inquiry: Inquiry, model: ChatModel, book: Book) -> None:
        self._inquiry = inquiry
        self._model = model
        self._book = book
        self._name = inquiry.name_of(book)
        self._shortlist = ModelShortlist(inquiry, model, inquiry.question, _MOST_ITEMS)
        self._seen: dict[int, Passage] = {}
        self._unread: list[Passage] = []
        self._scanned: Result | None = None
        self._started = False

    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        inquiry = self._inquiry
        if not self._started:
            self._started = True
            return (yield from self._open())
        if self._scanned:
            return self._reply(self._scanned.found.finds, self._scanned.found.coverage)
        fresh, self._unread = self._unread, []
        for passage in fresh:
            yield from self._shortlist.consider(passage, len(self._seen))
        finds = self._shortlist.finds
        new = [find for find in finds if find.passage in fresh]
        room = min(_LATER_ROUND, (_TOKENS - inquiry.usage().read_tokens) // _TOKENS_EACH)
        if must_answer or not new or room < 1:
            return self._reply(finds, self._coverage())
        yield inquiry.think(inquiry.prompts.text("more_like", item=new[0].quote[:60]))
        like = f"{inquiry.question} {new[0].quote}"
        return Calls((search(like, self._name),), _delivery(room))

    def observe(self, results: Sequence[Result]) -> None:
        if results[0].found.coverage:
            self._scanned = results[0]
            return
        ledger = self._inquiry.toolbox.ledger
        by_rank = zip_longest(*(result.evidence for result in results))
        for passage in (ledger.passage(item) for rank in by_rank for item in rank if item):
            if passage.id not in self._seen:
                self._seen[passage.id] = passage
                self._unread.append(passage)

    def _open(self) -> Work[Calls]:
        inquiry = self._inquiry
        if inquiry.toolbox.whole_book:
            yield inquiry.think(inquiry.prompts.text("whole_book", book=self._book.title))
            arguments = {"book": self._name, "criterion": inquiry.question}
            return Calls(
                (Call("scan_book", arguments),), Delivery(MOST_FINDS * PASSAGE_WEIGHT, fresh=True)
            )
        grammar = grammars.queries(2, _LONGEST_ANGLE)
        angles = yield from tasks.list_queries(inquiry, self._model, "angles", grammar)
        # The hero's or the author's name leads to talk about them, not to what they did.
        words = dict.fromkeys([_NAMES.sub("", inquiry.question), *_terms(angles)])
        queries = dict.fromkeys([" ".join(words), inquiry.question])
        calls = tuple(search(query, self._name) for query in queries)
        return Calls(calls, *map(_delivery, _FIRST_ROUND))

    def _coverage(self) -> Coverage:
        book, shortlist = self._book, self._shortlist
        total = len(self._inquiry.toolbox.searcher.content.passage_ids(book.id))
        return Coverage(book.id, book.title, shortlist.read, total, shortlist.seconds_each)

    def _reply(self, finds: Sequence[Find], coverage: Coverage | None) -> Reply:
        chosen = sorted(finds[:_MOST_ITEMS], key=lambda find: find.passage.id)
        reply = conclusions.quoting(self._inquiry, [(find.name, find) for find in chosen])
        return replace(reply, coverage=coverage)


def _terms(angles: Sequence[str]) -> list[str]:
    return [term.strip() for angle in angles for term in re.split("[,，、]", angle)]


def _delivery(passages: int) -> Delivery:
    return Delivery(passages * PASSAGE_WEIGHT, fresh=True, unseen=passages)
