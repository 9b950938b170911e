"""The driver for models that can call tools: their own format, in one append-only conversation."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from desktop.agent.drivers import grammars, writing
from desktop.agent.drivers.base import Calls, Reply, Turn
from desktop.agent.drivers.circling import is_circling
from desktop.agent.drivers.labels import labelled
from desktop.agent.drivers.replies import parse
from desktop.agent.drivers.shelf import Shelf
from desktop.agent.events import Draft, Event, Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.prompts import REFUSAL, Prompts
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery, Tool
from desktop.index.chunking import PASSAGE_WEIGHT
from desktop.inference.calls import JSON_CALLS
from desktop.inference.chat import ChatModel, Message, Request, ToolChoice

_WEIGHT_PER_TOKEN = 2
"""A low estimate, which holds for Chinese too."""
_THINKING_TOKENS = 1536
_SPARE_TOKENS = 200
"""For a reason, the calls, and what Shuwen says after their results."""
_WINDOW_FOR_EXAMPLES = 4096
_MOST_CALLS_AT_ONCE = 3
_TOOL_CHOICES: dict[Turn, ToolChoice] = {"free": "auto", "call": "required", "answer": "none"}


class NativeDriver:
    can_try_again = True

    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._form = model.capabilities.call_format
        self._shelf = Shelf(inquiry)
        self._opening = self.prefixes(model, inquiry.prompts, inquiry.toolbox.tools.values())[0]
        self._messages: list[Message] = []
        self._objection = ""
        self._has_list = False

    @staticmethod
    def prefixes(model: ChatModel, prompts: Prompts, tools: Iterable[Tool]) -> list[Request]:
        can, schemas = model.capabilities, tuple(tool.schema for tool in tools)
        system, *examples, question = prompts.request("native", "").messages
        # The labels and the examples are the form that the grammar has, with calls in JSON.
        is_held = can.grammar and not model.spec.thinking
        form = prompts.text("labelled" if is_held else "unlabelled")
        system = Message("system", system.content.replace("{form}", form, 1))
        if not is_held or can.call_format != JSON_CALLS or can.context < _WINDOW_FOR_EXAMPLES:
            examples = []
        listed = json.dumps([schema["function"] for schema in schemas])
        tool_prompt = prompts.text("tools", tools=listed)
        if not can.template_tools:
            system = Message("system", f"{system.content}\n\n{tool_prompt}")
            examples = [replace(m, role="user") if m.role == "tool" else m for m in examples]
        return [
            Request(
                (system, *examples, question),
                fixed=1 + len(examples),
                tools=schemas if can.template_tools else (),
                tool_prompt=tool_prompt,
                think=model.spec.thinking,
            )
        ]

    def decide(self, turn: Turn) -> Work[Calls | Reply]:
        inquiry = self._inquiry
        self._messages = self._messages or self._first_messages()
        if self._has_list:
            self._has_list, evidence = False, [*inquiry.toolbox.ledger.items.values()]
            return (yield from writing.Writer(inquiry, self._model).list_cases(evidence))
        if self._shelf.must_scan and turn == "free":
            turn = "call"
        if inquiry.toolbox.used and not self._allowance(1):
            turn = "answer"
        if self._objection:
            demand = inquiry.prompts.text("call_again" if turn == "call" else "answer_again")
            self._messages.append(Message("user", f"{self._objection}\n{demand}"))
            self._objection = ""
        if inquiry.toolbox.used and self._room() < 0:
            return (yield from self._answer_afresh())
        completion = yield from inquiry.complete(self._model, self._request(turn), self._show)
        self._messages.append(Message("assistant", completion.text, completion.transcript))
        reply = parse(completion.text, form=self._form)
        said = labelled(inquiry.prompts, reply.text)
        if reply.calls and turn != "answer":
            yield Draft("")
            yield self._think(reply.thinking, said.reason, said.text)
            ample = self._allowance(len(reply.calls), times=2)
            allowance = max(PASSAGE_WEIGHT, min(inquiry.sizes.result(len(reply.calls)), ample))
            return Calls(reply.calls, Delivery(allowance, ample=ample))
        yield self._think(reply.thinking, said.reason)
        if turn == "answer" and (reply.calls or not said.answer):
            return (yield from self._answer_afresh())
        return writing.reply_of(said.answer or said.reason, completion)

    def observe(self, results: Sequence[Result]) -> None:
        inquiry, left = self._inquiry, self._inquiry.toolbox.left
        texts = [result.text for result in results]
        self._has_list = any(result.found.is_list for result in results)
        # A small model takes a result for a new request, unless the question follows it.
        texts[-1] += "\n\n" + inquiry.asked
        if form := next((result.found.form for result in results if result.found.form), ""):
            texts[-1] += "\n" + inquiry.prompts.text(form)
        texts[-1] += "" if left else "\n" + inquiry.prompts.text("no_calls")
        if self._model.capabilities.template_tools:
            self._messages += [Message("tool", text) for text in texts]
        else:
            self._messages.append(Message("user", "\n\n".join(texts)))

    def send_back(self, objection: str) -> None:
        self._objection = objection

    def _first_messages(self) -> list[Message]:
        inquiry, text = self._inquiry, self._inquiry.prompts.text
        messages = [*self._opening.messages[: self._opening.fixed]]
        lead = [text("recap", summary=inquiry.recap.text)] if inquiry.recap else []
        for turn in inquiry.history:
            asked, lead = "\n".join([*lead, turn.question]), []
            messages += [Message("user", asked), Message("assistant", turn.answer)]
        asked = f"{self._shelf.described()}\n{inquiry.asked}"
        return [*messages, Message("user", asked)]

    def _request(self, turn: Turn) -> Request:
        inquiry, text = self._inquiry, self._inquiry.prompts.text
        request = replace(
            self._opening,
            messages=tuple(self._messages),
            max_tokens=inquiry.sizes.answer + _THINKING_TOKENS * self._opening.think,
            tool_choice=_TOOL_CHOICES[turn],
            until=is_circling,
        )
        ids = inquiry.toolbox.ledger.items
        if turn == "answer":
            return replace(
                request, prefill=text("answer"), grammar=grammars.answer(ids), think=False
            )
        answer = grammars.labelled(text("answer"))
        if inquiry.toolbox.used:
            answer = grammars.sourced(text("source"), text("answer"), REFUSAL, bool(ids))
        most_calls = _MOST_CALLS_AT_ONCE if turn == "free" and self._form.is_tagged else 1
        grammar = grammars.turn(
            self._shelf.call_rules(self._form, forced=turn == "call"),
            most_calls=min(most_calls, inquiry.toolbox.left),
            answer="" if turn == "call" else answer,
            ids=ids,
            # Left to slip into an answer, a weak model gives one from memory.
            only_after="" if inquiry.toolbox.used else text("talk"),
            thinking=request.think,
        )
        opening = text("reason")
        if turn == "call" and inquiry.toolbox.used:
            opening += f" {text('missing')}"
        return replace(request, grammar=grammar, prefill="" if request.think else opening)

    def _show(self, so_far: str) -> Event:
        reply = parse(so_far, finished=False, form=self._form)
        said = labelled(self._inquiry.prompts, reply.text)
        if reply.calls or not said.text:
            return self._think(reply.thinking, said.reason, said.text)
        return writing.draft(said.text)

    def _think(self, *thoughts: str) -> Event:
        return self._inquiry.record(thinking="\n".join(filter(None, thoughts)))

    def _room(self) -> int:
        """The tokens that can be added before an answer would not fit."""
        used = self._model.count(replace(self._opening, messages=tuple(self._messages)))
        return self._model.capabilities.context - used - self._inquiry.sizes.answer

    def _allowance(self, calls: int, times: int = 1) -> int:
        """The weight of text for each of so many results, or 0 if a passage would not fit."""
        room = (self._room() - _SPARE_TOKENS) * _WEIGHT_PER_TOKEN // calls
        allowance = min(times * self._inquiry.sizes.result(calls), room)
        return allowance if allowance >= PASSAGE_WEIGHT else 0

    def _answer_afresh(self) -> Work[Reply]:
        evidence = [*self._inquiry.toolbox.ledger.items.values()]
        return (yield from writing.Writer(self._inquiry, self._model).write(evidence))
