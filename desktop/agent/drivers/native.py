"""The driver for larger models: their own tool-call format, in one append-only conversation."""

import json
from collections.abc import Sequence
from dataclasses import replace

from desktop.agent.drivers import tasks, writing
from desktop.agent.drivers.base import Calls, Reply
from desktop.agent.drivers.replies import CALL_TAG, parse
from desktop.agent.drivers.routing import StepwiseDriver, likely_tables
from desktop.agent.events import Draft, Event, Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.prompts import Prompts
from desktop.agent.toolbox import REPEATED, Result
from desktop.agent.tools import TOOLS
from desktop.agent.tools.base import Delivery
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.inference.chat import ChatModel, Completion, Message, Request

_ALLOWANCE = 1800
_WEIGHT_PER_TOKEN = 2
"""A low estimate, which holds for Chinese too. The window itself is checked in tokens."""
_REPLY_TOKENS = 512
_THINKING_TOKENS = 1536
_REASON_TOKENS = 48
_MOST_BAD_ROUNDS = 2
_LISTED_BOOKS = 12
_LISTED_TABLES = 2


class NativeDriver:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._opening = self.prefixes(model, inquiry.prompts)[0]
        self._messages = list(self._opening.messages[: self._opening.fixed])
        for turn in inquiry.history:
            self._messages += [Message("user", turn.question), Message("assistant", turn.answer)]
        self._messages.append(Message("user", _question(inquiry)))
        self._bad_rounds = 0
        self._is_stuck = False
        self._stepwise: StepwiseDriver | None = None

    @staticmethod
    def prefixes(model: ChatModel, prompts: Prompts) -> list[Request]:
        request = replace(prompts.request("native", ""), think=model.spec.thinking)
        schemas = tuple(tool.schema for tool in TOOLS.values())
        if model.capabilities.template_tools:
            return [replace(request, tools=schemas)]
        system, *rest = request.messages
        listed = prompts.text("tools", tools=json.dumps([schema["function"] for schema in schemas]))
        return [
            replace(request, messages=(Message("system", f"{system.content}\n\n{listed}"), *rest))
        ]

    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        inquiry = self._inquiry
        if self._bad_rounds >= _MOST_BAD_ROUNDS and not (self._stepwise or must_answer):
            yield from self._hand_over("invalid_calls")
        elif self._is_stuck and not (self._stepwise or must_answer):
            yield from self._hand_over("stuck")
        if self._stepwise:
            return (yield from self._stepwise.decide(must_answer))
        if self._room() < 0:
            return (yield from self._answer_afresh())
        must_answer = must_answer or (inquiry.toolbox.has_searched and not self._allowance(1))
        completion = yield from self._speak(must_answer)
        self._messages.append(Message("assistant", completion.text, completion.transcript))
        reply = parse(completion.text)
        if reply.calls and not must_answer:
            yield Draft("")
            yield inquiry.record(
                thinking=f"{reply.thinking}\n{self._unlabelled(reply.text)}".strip()
            )
            return Calls(reply.calls, Delivery(self._allowance(len(reply.calls)) or PASSAGE_WEIGHT))
        yield inquiry.record(thinking=reply.thinking)
        if must_answer and (reply.calls or not self._unlabelled(reply.text)):
            return (yield from self._answer_afresh())
        text = writing.final_text(self._answer_in(reply.text), completion)
        if text and inquiry.toolbox.has_searched:
            asked = replace(self._request(), messages=tuple(self._messages[:-1]))
            text = yield from writing.mended(inquiry, self._model, asked, completion, text, "")
            text = self._unlabelled(text)
        if text or must_answer or not inquiry.toolbox.has_searched:
            return Reply(text)
        yield from self._hand_over("gave_up")
        return (yield from self.decide(must_answer))

    def observe(self, results: Sequence[Result]) -> None:
        if self._stepwise:
            self._stepwise.observe(results)
            return
        invalid = all(result.execution.refused not in ("", REPEATED) for result in results)
        self._bad_rounds = self._bad_rounds + 1 if invalid else 0
        self._is_stuck = all(result.execution.refused == REPEATED for result in results)
        if self._model.capabilities.template_tools:
            self._messages += [Message("tool", result.text) for result in results]
        else:
            self._messages.append(Message("user", "\n\n".join(result.text for result in results)))

    def _speak(self, must_answer: bool) -> Work[Completion]:
        """The model's next turn. If it has calls, thinking or a reason comes before them."""
        inquiry, request = self._inquiry, self._request()
        if must_answer:
            request = replace(request, prefill=inquiry.prompts.text("answer"), think=False)
        if must_answer or request.think or not self._model.capabilities.prefill:
            return (yield from inquiry.complete(self._model, request, self._show))
        lead = ""
        if inquiry.toolbox.has_searched:
            completion = yield from inquiry.complete(
                self._model, replace(request, stop=(CALL_TAG,)), self._show
            )
            if completion.ending != "stop":
                return completion
            lead = completion.text
        if not lead.strip():
            lead = yield from self._reason(request)
        request = replace(request, prefill=lead + CALL_TAG)
        return (yield from inquiry.complete(self._model, request, self._show))

    def _reason(self, request: Request) -> Work[str]:
        request = replace(
            request,
            prefill=self._inquiry.prompts.text("reason"),
            grammar=r'root ::= " "? [^\n<\[{ ] [^\n<{]+ "\n"',
            stop=("\n", CALL_TAG),
            max_tokens=_REASON_TOKENS,
        )
        completion = yield from self._inquiry.complete(self._model, request, self._show)
        return completion.text + "\n"

    def _show(self, text: str) -> Event:
        inquiry, reply = self._inquiry, parse(text, finished=False)
        label = inquiry.prompts.text("reason")
        is_reason = reply.text.startswith(label) or label.startswith(reply.text) or reply.calls
        if not is_reason and inquiry.toolbox.has_searched:
            return writing.draft(self._unlabelled(reply.text))
        said = "" if label.startswith(reply.text) else self._unlabelled(reply.text)
        return inquiry.record(thinking=f"{reply.thinking}\n{said}".strip())

    def _unlabelled(self, text: str) -> str:
        for label in ("reason", "answer"):
            text = text.removeprefix(self._inquiry.prompts.text(label)).strip()
        return text

    def _answer_in(self, text: str) -> str:
        """A small model may give its reason among the lines of its answer."""
        reason = self._inquiry.prompts.text("reason")
        lines = [line for line in text.split("\n") if not line.startswith(reason)]
        return self._unlabelled("\n".join(lines).strip() or text)

    def _request(self) -> Request:
        most = _THINKING_TOKENS if self._opening.think else _REPLY_TOKENS
        return replace(self._opening, messages=tuple(self._messages), max_tokens=most)

    def _room(self) -> int:
        """The tokens that can be added before an answer would not fit."""
        used = self._model.count(self._request()) + _REASON_TOKENS
        return self._model.capabilities.context - used - writing.ANSWER_TOKENS

    def _allowance(self, calls: int) -> int:
        """The weight of text for each of so many results, or 0 if a passage would not fit."""
        allowance = min(_ALLOWANCE, self._room() * _WEIGHT_PER_TOKEN // calls)
        return allowance if allowance >= PASSAGE_WEIGHT else 0

    def _answer_afresh(self) -> Work[Reply]:
        inquiry = self._inquiry
        evidence = list(inquiry.toolbox.ledger.items.values())
        question = tasks.question_with_history(inquiry)
        return Reply((yield from writing.write_answer(inquiry, self._model, question, evidence)))

    def _hand_over(self, why: str) -> Work[None]:
        yield Draft("")
        yield self._inquiry.think(self._inquiry.prompts.text(why))
        self._stepwise = StepwiseDriver(self._inquiry, self._model)


def _question(inquiry: Inquiry) -> str:
    """The question, after the titles, from which the model can tell the books' languages."""
    titles = [" ".join(book.title[:60].split()) for book in inquiry.books[:_LISTED_BOOKS]]
    titles += ["…"] * (len(inquiry.books) > _LISTED_BOOKS)
    text = inquiry.prompts.text
    lines = [text("books", titles="; ".join(titles))]
    for table in likely_tables(inquiry)[:_LISTED_TABLES]:
        columns = ", ".join(column.name[:40] for column in table.columns)[:400]
        lines.append(text("table", name=table.name, columns=columns))
    lines += [text("scan_it")] * inquiry.toolbox.whole_book
    return "\n".join([*lines, text("question", question=inquiry.question)])
