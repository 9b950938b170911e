"""A summary of a book or a chapter, written from its outline."""

from collections.abc import Sequence

from desktop.agent.drivers import writing
from desktop.agent.drivers.base import Calls, Reply
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.agent.trace import Call
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.records import Book
from desktop.inference.chat import ChatModel

_PASSAGES = 8


class Summary:
    def __init__(self, inquiry: Inquiry, model: ChatModel, book: Book, chapter: str) -> None:
        self._inquiry = inquiry
        self._model = model
        self._book = book
        self._chapter = chapter
        self._result: Result | None = None

    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        inquiry = self._inquiry
        if self._result is None:
            yield inquiry.think(inquiry.prompts.text("outlining"))
            arguments = {"book": inquiry.name_of(self._book), "chapter": self._chapter}
            call = Call("outline", {name: value for name, value in arguments.items() if value})
            return Calls((call,), Delivery(_PASSAGES * PASSAGE_WEIGHT, fresh=True))
        question = inquiry.prompts.text("question", question=inquiry.question)
        evidence = self._result.evidence
        text = yield from writing.write_answer(
            inquiry, self._model, question, evidence, task="summary"
        )
        return Reply(text)

    def observe(self, results: Sequence[Result]) -> None:
        # After a failed outline the loop searches, but what that finds is no outline.
        self._result = self._result or results[0]
