"""A model's chat template, and what trial conversations show of its ways."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from typing import Any

from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from desktop.errors import ShuwenError
from desktop.inference.calls import (
    JSON_CALLS,
    SAMPLE_ARGUMENTS,
    SAMPLE_NAME,
    CallFormat,
    learnt_format,
)
from desktop.inference.chat import Message

Tools = Sequence[Mapping[str, object]]
Turn = dict[str, Any]

SEAM = "\ue000shuwen\ue001"
"""Stands in for a message while the template is rendered, to find the text on either side."""
MARK = re.compile(r"<[^<>\s]+>|\[[^\[\]\s]+[\[\]]")

# These are in ASCII, since some templates print with repr.
_RULES, _ASKED, _SAID, _FOUND, _AGAIN = (f"shuwen{word}" for word in "RASFG")
_PROPERTIES = {
    "query": {"type": "string", "description": "Any words"},
    "side": {"type": "string", "enum": ["left", "right"]},
    "size": {"type": "integer"},
    "where": {"type": "array", "items": {"type": "string"}},
}
_PARAMETERS = {"type": "object", "properties": _PROPERTIES, "required": []}
_TOOL = {"name": SAMPLE_NAME, "description": "Does nothing.", "parameters": _PARAMETERS}
_TOOLS = ({"type": "function", "function": _TOOL},)
_QUESTION = Message("user", _ASKED)
_TALK = (_QUESTION, Message("assistant", _SAID), Message("user", _AGAIN))


class _Formatter(Jinja2ChatFormatter):
    @staticmethod
    def strftime_now(f: str) -> str:
        """New Year's Day: today's date in a system prompt would spoil its saved state daily."""
        return datetime(datetime.now().year, 1, 1).strftime(f)


class ChatTemplate:
    """Raises ShuwenError for a template that cannot hold a conversation."""

    def __init__(self, source: str, bos: str, eos: str, stops: Sequence[str]) -> None:
        """`stops` are the tokens at which the model is known to stop writing."""
        try:
            self._formatter = _Formatter(source, eos, bos)
        except Exception as error:
            raise ShuwenError("template_invalid", cause=error) from error
        self._wants_all_fields = self._pairs_results = False
        self._has_system = True
        self._wants_all_fields = _AGAIN not in self._tried(_TALK)
        talk = self.render(_TALK)
        if not re.search(f"{_ASKED}.*{_SAID}.*{_AGAIN}", talk, re.DOTALL):
            raise ShuwenError("template_loses_turns")
        before = self._tried((Message("system", _RULES), *_TALK)).partition(_ASKED)[0]
        self._has_system = _RULES in before

        self._header = _between(talk, _ASKED, _SAID)
        """This runs from the end of the user's words to the start of the model's."""
        self._invitation = talk.partition(_AGAIN)[2]
        ending = MARK.match(_between(talk, _SAID, _AGAIN).lstrip())
        self.turn_end = ending[0] if ending else ""
        self._stops = {stop for stop in (*stops, eos) if stop}
        self._ends = {*self._stops, self.turn_end} - {""}
        self.call_format: CallFormat | None = None
        """This is None if the model needs Shuwen's own tool prompt."""
        with suppress(ShuwenError):
            self._learn_calls()

    def render(self, messages: Sequence[Message], tools: Tools = (), think: bool = False) -> str:
        return self._rendered(self._turns(messages), tools, think)

    def after(self, messages: Sequence[Message], at: int, tools: Tools, think: bool) -> str:
        turns = self._turns(messages)
        earlier = sum(message.role == "assistant" for message in messages[:at])
        turn = [turn for turn in turns if turn["role"] == "assistant"][earlier]
        written = SEAM
        if self.call_format and "tool_calls" in turn:
            turn["tool_calls"][-1]["function"]["arguments"] = {"query": SEAM}
            written += self.call_format.text[1] + self.call_format.closing
        else:
            turn["content"] = SEAM
        _, seam, rest = self._rendered(turns, tools, think).partition(written)
        if not seam:
            raise ShuwenError("template_loses_turns")
        return rest

    def lead_in(self, prompt: str) -> str:
        """Return the text from a prompt's end to the answer, if a model would choose a channel."""
        is_short = prompt.endswith(self._invitation) and self._header.startswith(self._invitation)
        rest = self._header.removeprefix(self._invitation)
        return rest if is_short and rest.strip() else ""

    def _learn_calls(self) -> None:
        described = self.render((_QUESTION,), _TOOLS)
        if SAMPLE_NAME not in described:
            return
        sample = self._written_call(SAMPLE_ARGUMENTS)
        if sample is None:
            # SmolLM3's describes calls, and leaves the writing of them to the caller.
            form = JSON_CALLS if "<tool_call>" in described else None
        else:
            form = learnt_format(sample, self._written_call({}) or "")
        if form is None:
            return
        self.call_format, self._pairs_results = form, form != JSON_CALLS
        call = Message("assistant", form.spelled(SAMPLE_NAME, SAMPLE_ARGUMENTS))
        rounds = (_QUESTION, call, Message("tool", _SAID), call, Message("tool", _FOUND))
        with suppress(ShuwenError):
            if _FOUND in self.after((*rounds, *_TALK[1:]), 3, _TOOLS, False):
                return
        self.call_format, self._pairs_results = None, False

    def _written_call(self, arguments: Mapping[str, object]) -> str | None:
        """Return the call as the template writes it, up to where the model stops.

        None if it writes no call, and empty if its ends cannot be told.
        """
        for said in (_SAID, ""):
            turns = [_turn(_QUESTION), *_paired(said, [(SAMPLE_NAME, arguments)], [_FOUND])]
            text = _between(self._rendered(turns, _TOOLS, False), _ASKED, _FOUND)
            lead, name, rest = text.partition(SAMPLE_NAME)
            if not name:
                return None
            if _SAID in lead or lead.startswith(self._header):
                lead = lead.removeprefix(self._header).rpartition(_SAID)[2].lstrip()
                ends = [rest.index(end) for end in self._ends if end in rest]
                if lead.startswith("<tool_call>") and (tag := re.search("</tool_call>", rest)):
                    ends.append(tag.end())
                if ends and not any(stop in lead for stop in self._stops):
                    return (lead + name + rest[: min(ends)]).rstrip()
        return ""

    def _turns(self, messages: Sequence[Message]) -> list[Turn]:
        turns: list[Turn] = []
        at = 0
        while at < len(messages):
            message, at = messages[at], at + 1
            results = [m.content for m in takewhile(lambda m: m.role == "tool", messages[at:])]
            if results and self._pairs_results and self.call_format:
                at += len(results)
                if not self.call_format.is_tagged:
                    results = ["\n\n".join(results)]
                names = [name for name, _ in self.call_format.read(message.content)]
                # Only what follows the calls is used, so their arguments do not matter.
                names = [*names, *["unknown"] * len(results)][: len(results)]
                turns += _paired("", [(name, {}) for name in names], results)
            else:
                turns.append(_turn(message))
        if not self._has_system and turns[0]["role"] == "system":
            rules = turns.pop(0)["content"]
            turns[0]["content"] = f"{rules}\n\n{turns[0]['content']}"
        return turns

    def _tried(self, messages: Sequence[Message]) -> str:
        with suppress(ShuwenError):
            return self.render(messages)
        return ""

    def _rendered(self, turns: list[Turn], tools: Tools, think: bool) -> str:
        given: dict[str, Any] = {"messages": turns, "tools": list(tools) or None}
        if self._wants_all_fields:
            turns = [{**turn, "reasoning_content": ""} for turn in turns]
            given = {"messages": turns, "tools": list(tools), "functions": "", "datetime": ""}
        try:
            return self._formatter(**given, enable_thinking=think).prompt
        except Exception as error:  # A template is a program, and can raise anything.
            raise ShuwenError("template_failed", cause=error) from error


def _turn(message: Message) -> Turn:
    return {"role": message.role, "content": message.content}


def _paired(
    said: str, calls: Sequence[tuple[str, Mapping[str, object]]], results: Sequence[str]
) -> list[Turn]:
    """Calls as records, and results that name them. Mistral wants ids of nine letters or digits."""
    asking: Turn = {"role": "assistant", "content": said, "tool_calls": []}
    turns = [asking]
    for number, ((name, arguments), result) in enumerate(zip(calls, results, strict=True)):
        id_, function = f"call{number:05}", {"name": name, "arguments": dict(arguments)}
        asking["tool_calls"].append({"id": id_, "type": "function", "function": function})
        turns.append({"role": "tool", "content": result, "tool_call_id": id_, "name": name})
    return turns


def _between(text: str, start: str, end: str) -> str:
    return text.partition(start)[2].partition(end)[0]
