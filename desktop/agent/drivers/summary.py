"""A summary of a book or a chapter, written from its outline.

Asked for a summary, a small model writes what such books are usually about. So it retells the
passages one by one, and what they do not bear out is dropped.
"""

import re
from collections.abc import Sequence

from desktop.agent.citations import check
from desktop.agent.drivers import grammars, writing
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
_LINE = re.compile(r"^(\[S\d+\]) (.*)", re.MULTILINE)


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
        grammar = grammars.line_each([item.id for item in evidence])
        text = yield from writing.write_answer(
            inquiry, self._model, question, evidence, task="summary", grammar=grammar
        )
        text = _LINE.sub(r"\2 \1", text)
        for sentence in check(text, inquiry.question, inquiry.toolbox.ledger).unsupported:
            text = re.sub(rf"{re.escape(sentence)}( \[S\d+\])?", "", text)
        return Reply(" ".join(text.split()))

    def observe(self, results: Sequence[Result]) -> None:
        # After a failed outline the loop searches, but what that finds is no outline.
        self._result = self._result or results[0]
