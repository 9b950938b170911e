""" "Which of my books discuss …?", answered book by book."""

from collections.abc import Sequence

from desktop.agent.drivers import conclusions
from desktop.agent.drivers.base import Calls, Reply, search
from desktop.agent.drivers.reading import ModelShortlist
from desktop.agent.events import Work
from desktop.agent.finds import Find
from desktop.agent.inquiry import Inquiry
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.records import Passage
from desktop.index.sentence_rank import SentenceRanker
from desktop.index.sentences import sentences
from desktop.index.terms import content_words, index_terms
from desktop.inference.chat import ChatModel

_MOST_BOOKS = 12


class Shelf:
    def __init__(self, inquiry: Inquiry, model: ChatModel, subject: str) -> None:
        self._inquiry = inquiry
        self._model = model
        self._subject = subject
        self._passages: list[Passage] | None = None

    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        inquiry, subject = self._inquiry, self._subject
        if self._passages is None:
            yield inquiry.think(inquiry.prompts.text("each_book", subject=subject))
            delivery = Delivery(_MOST_BOOKS * PASSAGE_WEIGHT, fresh=True, one_a_book=_MOST_BOOKS)
            return Calls((search(subject),), delivery)
        wanted = {term for word in content_words(subject) for term in index_terms(word)}
        criterion = inquiry.prompts.text("discusses", subject=subject)
        shortlist = ModelShortlist(inquiry, self._model, criterion, _MOST_BOOKS)
        finds = []
        for passage in self._passages:
            # A passage that has the subject's own words needs no judge.
            if wanted <= set(index_terms(passage.text)):
                spans = sentences(passage.text)
                scores = SentenceRanker([passage.text[a:b] for a, b in spans]).scores(subject)
                finds.append(Find(passage, 0, spans[scores.index(max(scores))]))
            else:
                yield from shortlist.consider(passage, len(self._passages))
        return conclusions.quoting(
            inquiry, [(f.passage.book.title, f) for f in finds + shortlist.finds]
        )

    def observe(self, results: Sequence[Result]) -> None:
        self._passages = [*map(self._inquiry.toolbox.ledger.passage, results[0].evidence)]
