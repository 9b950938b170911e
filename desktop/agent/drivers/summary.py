"""A summary of a book or a chapter, written from its outline.

Asked for a summary, a small model writes what such books are usually about. So it retells each
passage in a context of its own, and a sentence that its passage does not bear out is dropped.
"""

from collections.abc import Sequence
from dataclasses import replace

from desktop.agent.citations import without_marks
from desktop.agent.drivers.base import Calls, Reply
from desktop.agent.drivers.writing import final_text
from desktop.agent.events import Draft, Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.support import Claim
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.agent.trace import Call, Evidence
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.index.records import Book
from desktop.index.sentences import sentences
from desktop.inference.chat import ChatModel
from desktop.language import text_language

_PASSAGES = 8
_SENTENCE_TOKENS = 48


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
        lines: list[str] = []
        for item in self._result.evidence:
            if line := (yield from self._retold(item)):
                lines.append(f"{line} [{item.id}]")
                yield Draft(" ".join(lines))
        return Reply(" ".join(lines))

    def observe(self, results: Sequence[Result]) -> None:
        # After a failed outline the loop searches, but what that finds is no outline.
        self._result = self._result or results[0]

    def _retold(self, item: Evidence) -> Work[str]:
        inquiry = self._inquiry
        request = inquiry.prompts.request("summary", item.text)
        request = replace(request, max_tokens=_SENTENCE_TOKENS, stop=("\n",), greedy=True)
        completion = yield from inquiry.complete(self._model, request)
        text = final_text(without_marks(completion.text), completion)
        spans = sentences(text)
        if not spans or (completion.ending == "length" and text == completion.text):
            return ""
        line = text[slice(*spans[0])]
        source = f"{item.book} {self._book.author} {item.section} {item.text}"
        is_translated = text_language(line) != text_language(item.text)
        return line if Claim.of(line, "").is_supported_by(source, is_translated) else ""
