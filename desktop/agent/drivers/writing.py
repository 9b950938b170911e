"""Has the model write an answer, and tells a refusal by the word that the prompts give it."""

from collections.abc import Sequence
from dataclasses import replace

from desktop.agent.drivers import grammars, tasks
from desktop.agent.drivers.base import Reply
from desktop.agent.drivers.circling import circle_start, is_circling
from desktop.agent.drivers.replies import parse
from desktop.agent.events import Draft, Work
from desktop.agent.evidence.ledger import render
from desktop.agent.evidence.marks import has_marks, without_marks
from desktop.agent.inquiry import Inquiry
from desktop.agent.prompts import REFUSAL
from desktop.agent.trace import Evidence
from desktop.errors import ShuwenError
from desktop.inference.chat import ChatModel, Completion, Message, Request
from desktop.language import for_model

_TOP_RELEVANCE = 8.0
_LIST_LINES, _PASSAGES_A_LINE = 12, 2
"""A list may have so many lines, or more if there is much evidence."""


class Writer:
    """Writes from some evidence in a context of its own, and once more if that is sent back."""

    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._last: tuple[Request, Completion] | None = None

    def write(
        self, evidence: Sequence[Evidence], notes: Sequence[str] = (), task: str = "answer"
    ) -> Work[Reply]:
        """`evidence` is best first, and its end is left out if the window is too small."""
        inquiry = self._inquiry
        if task == "answer" and not evidence:
            return Reply()
        grammar = grammars.answer(inquiry.toolbox.ledger.items)

        def build(items: Sequence[Evidence]) -> Request:
            parts = [render(items), "\n".join(notes), tasks.question_with_history(inquiry)]
            request = inquiry.prompts.request(task, "\n\n".join(filter(None, parts)))
            return replace(
                request, grammar=grammar, max_tokens=inquiry.sizes.answer, watched=REFUSAL
            )

        return (yield from self._written(tasks.fitted(self._model, evidence, build)))

    def list_cases(self, evidence: Sequence[Evidence]) -> Work[Reply]:
        """After the agent's examples, a weak model retells each passage in turn, case or not."""
        inquiry = self._inquiry
        most = max(_LIST_LINES, len(evidence) // _PASSAGES_A_LINE)
        grammar = grammars.cases(inquiry.toolbox.ledger.items, most, REFUSAL)

        def build(items: Sequence[Evidence]) -> Request:
            shown = for_model(render(items), inquiry.prompts.language)
            parts = [shown, tasks.question_with_history(inquiry)]
            request = inquiry.prompts.request("list", "\n\n".join(parts))
            return replace(request, grammar=grammar, max_tokens=inquiry.sizes.answer, greedy=True)

        reply = yield from self._written(tasks.fitted(self._model, evidence, build))
        return replace(reply, is_list=True)

    def rewrite(self, objection: str) -> Work[Reply]:
        if self._last is None:
            return Reply()
        request, written = self._last
        turns = (Message("assistant", written.text, written.transcript), Message("user", objection))
        again = replace(request, messages=(*request.messages, *turns), watched="")
        if not tasks.has_room(self._model, again):
            return reply_of(parse(written.text).text, written)
        return (yield from self._written(again))

    def _written(self, request: Request) -> Work[Reply]:
        inquiry = self._inquiry
        request = replace(request, until=is_circling)
        completion = yield from inquiry.complete(
            self._model, request, lambda text: draft(parse(text, finished=False).text)
        )
        self._last = request, completion
        reply = reply_of(parse(completion.text).text, completion)
        if reply.text and self._is_guess(completion):
            yield Draft("")
            yield inquiry.think(inquiry.prompts.text("guess", answer=without_marks(reply.text)))
            return Reply()
        return reply

    def _is_guess(self, completion: Completion) -> bool:
        """Some small models seldom decline. How near they came to it tells more."""
        doubt, toolbox = self._model.spec.doubt, self._inquiry.toolbox
        if doubt is None or completion.watched is None or not toolbox.used:
            return False
        relevance = _TOP_RELEVANCE / 2 if toolbox.relevance is None else toolbox.relevance
        excused = doubt.per_relevance * min(max(relevance, 0), _TOP_RELEVANCE)
        return completion.watched - excused > doubt.most


def draft(text: str) -> Draft:
    """The answer so far. It is held back while it may still be a refusal."""
    return Draft("" if REFUSAL.startswith(text) or text.startswith(REFUSAL) else text)


def reply_of(text: str, completion: Completion) -> Reply:
    """The word for a refusal may also stand for one part of an answer that cites others."""
    if not text:
        raise ShuwenError("reply_empty")
    declines = text.lstrip('*"“ ').startswith(REFUSAL) or (REFUSAL in text and not has_marks(text))
    if declines:
        return Reply()
    end = circle_start(text)
    return Reply(text[:end].rstrip(), is_cut=completion.ending == "length" or end is not None)
