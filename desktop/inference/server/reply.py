"""Gathers the events of a reply in OpenAI's chat API into the text that drivers read."""

import json
import re
from typing import Any

CALL = re.compile(r"\n?<tool_call>(.*?)</tool_call>", re.DOTALL)
THOUGHT = re.compile(r"\A\s*<think>(.*?)(?:</think>|\Z)\s*", re.DOTALL)


class StreamedReply:
    def __init__(self, shows_thinking: bool, starts_in_thought: bool | None) -> None:
        self._shows_thinking = shows_thinking
        self.starts_in_thought = starts_in_thought
        """Whether the template ends in <think> and the server leaves the rest in the content.
        None until the reply shows it."""
        self._reasoning = self._content = ""
        self.calls: dict[tuple[object, object], dict[str, str]] = {}
        self.pieces = 0
        """This counts the pieces of the reply proper. A server sends about a token at a time."""
        self.finish = ""
        self.is_over = False
        self.usage: dict[str, Any] = {}
        self.likeliest: dict[str, float] = {}
        """The log-probabilities of the likeliest first tokens, if the server gives them."""

    def add(self, event: Any) -> None:
        self.usage = event.get("usage") or self.usage
        for choice in (event.get("choices") or [])[:1]:
            delta = choice.get("delta") or choice.get("message") or {}
            listed = (choice.get("logprobs") or {}).get("content")
            self.likeliest = self.likeliest or first_tokens(listed)
            if not self._content:
                self._reasoning += delta.get("reasoning_content") or delta.get("reasoning") or ""
            if piece := delta.get("content"):
                self._add_content(piece)
            for part in delta.get("tool_calls") or ():
                self._add_to_call(part)
                self.pieces += 1
            self.finish = choice.get("finish_reason") or self.finish
            if self.starts_in_thought is None and (self.finish == "stop" or self.calls):
                self.starts_in_thought = False

    def text(self, finished: bool = False) -> str:
        """It grows only at its end, unless its start turns out to have been thinking."""
        thinking, said = self._parts()
        if thinking and self._shows_thinking:
            # Some of a closing tag may have come, and would have to be taken back.
            shown = thinking if said or finished else thinking[: -len("</think>")]
            said = f"<think>{shown}" + (f"</think>\n{said}" if said or finished else "")
        calls = self.calls.values() if finished else ()
        return said + "".join(map(_call_text, calls))

    def _add_content(self, piece: str) -> None:
        self._content += piece
        if self.starts_in_thought is None:
            if self._reasoning or THOUGHT.match(self._content):
                self.starts_in_thought = False
            elif "</think>" in self._content:
                self.starts_in_thought, self.pieces = True, 0
        said = self._parts()[1]
        self.pieces += bool(said)
        # A model that writes its calls as text may go on to invent their results.
        _, closing, rest = said.rpartition("</tool_call>")
        if closing and not "<tool_call>".startswith(rest.lstrip()[: len("<tool_call>")]):
            self._content = self._content.removesuffix(rest)
            self.finish, self.is_over = "stop", True

    def _parts(self) -> tuple[str, str]:
        content = self._content
        if "<think>".startswith(content.lstrip()):
            return self._reasoning, ""
        is_untagged = self.starts_in_thought and not (self._reasoning or THOUGHT.match(content))
        # A reply that ends with no closing tag was an answer after all.
        if is_untagged and (self.finish != "stop" or "</think>" in content):
            content = f"<think>{content}"
        inline = THOUGHT.match(content)
        thinking = self._reasoning + (inline[1] if inline else "")
        return thinking, content[inline.end() if inline else 0 :].lstrip()

    def _add_to_call(self, part: Any) -> None:
        function = part.get("function") or {}
        # Some versions of Ollama give every call the index 0, but each has its own id.
        same_index = [key for key in self.calls if key[0] == part.get("index")]
        key = (part.get("index"), part.get("id"))
        key = same_index[-1] if same_index and not part.get("id") else key
        call = self.calls.setdefault(key, {"name": "", "arguments": ""})
        arguments = function.get("arguments") or ""
        call["name"] = function.get("name") or call["name"]
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)


def first_tokens(listed: Any) -> dict[str, float]:
    """Read the likeliest first tokens and their log-probabilities from a server's list."""
    likeliest = (listed[0].get("top_logprobs") or ()) if listed else ()
    return {str(each["token"]): float(each["logprob"]) for each in reversed(likeliest)}


def _call_text(call: dict[str, str]) -> str:
    """Arguments that are not valid stay as they are, for the driver to refuse."""
    name, arguments = json.dumps(call["name"]), call["arguments"].strip() or "{}"
    body = f'{{"name": {name}, "arguments": {arguments}}}'.replace("<", "\\u003c")
    return f"\n<tool_call>{body}</tool_call>"
