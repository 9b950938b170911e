"""Turns a request into tokens, through the model's own chat template."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Protocol

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from desktop.errors import ShuwenError
from desktop.inference.chat import CallFormat, Message, Request

_TOOL_MARKUP = [
    *(f"<{slash}{tag}>" for tag in ("tool_call", "tool_response", "think") for slash in ("", "/")),
    "<function=",
    "<parameter=",
]
_SEAM = "\ue000shuwen\ue001"
"""Stands in for a message while the template is rendered, to find the text on either side."""
_PROBE = {
    "type": "function",
    "function": {
        # In ASCII, since some templates print a tool with repr.
        "name": "shuwen_probe",
        "description": "Does nothing.",
        "parameters": {"type": "object", "properties": {}, "required": []},
    },
}


class _Formatter(Jinja2ChatFormatter):
    @staticmethod
    def strftime_now(f: str) -> str:
        """New Year's Day: today's date in a system prompt would spoil its saved state daily."""
        return datetime(datetime.now().year, 1, 1).strftime(f)


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    fixed: int
    """How many leading tokens are the same for every question."""
    opening: str
    """The part of the reply that the prompt already holds."""


class Tokenizer(Protocol):
    added: list[str]
    bos: str
    eos: str
    adds_bos: bool

    def encode(self, text: str) -> list[int]: ...


class PromptBuilder:
    def __init__(self, vocabulary: Tokenizer, template: str) -> None:
        self._vocabulary = vocabulary
        # Some vocabularies add runs of white space, which are harmless.
        marks = {
            mark for mark in [*vocabulary.added, *_TOOL_MARKUP, _SEAM] if len(mark.strip()) > 1
        }
        self._marks = re.compile(f"(?=(?:{'|'.join(map(re.escape, sorted(marks)))}))(.)", re.DOTALL)
        try:
            self._formatter = _Formatter(template, vocabulary.eos, vocabulary.bos)
        except TemplateError as error:
            raise ShuwenError("template_invalid", cause=error) from error
        probe = Request((Message("user", "?"),), tools=(_PROBE,))
        shown = self._render(probe, probe.messages)
        # A template that asks for calls in another form gets Shuwen's own tool prompt.
        self.describes_tools = "shuwen_probe" in shown and "<tool_call>" in shown
        is_xml = self.describes_tools and "<function=" in shown
        self.call_format: CallFormat = "xml" if is_xml else "json"

    def build(self, request: Request) -> Prompt:
        messages = [
            message if at < request.fixed else replace(message, content=self.inert(message.content))
            for at, message in enumerate(request.messages)
        ]
        fixed_text, fixed = self._fixed(request)
        spoken = [at for at, message in enumerate(messages) if message.transcript]
        if spoken:
            # Templates rewrite earlier turns (Qwen's drop the thinking), which would throw the
            # cache away. So what was read stays as it was, and only what follows is rendered.
            head = list(messages[spoken[-1]].transcript)
            messages[spoken[-1]] = Message("assistant", _SEAM)
            text = self._render(request, messages).partition(_SEAM)[2]
        else:
            head, text = fixed, self._render(request, messages)
            if text.startswith(fixed_text):
                text = text[len(fixed_text) :]
            else:
                head = fixed = []
        opening = ""
        if text.rstrip().endswith("<think>"):
            if request.think:
                opening = "<think>\n"
            else:
                text += "\n</think>\n\n"
        tokens = head + self._vocabulary.encode(text + request.prefill)
        return Prompt(tokens, len(fixed), opening + request.prefill)

    def fixed_tokens(self, request: Request) -> list[int]:
        return self._fixed(request)[1]

    def inert(self, text: str) -> str:
        """The text, with a zero-width space inside every control token and piece of markup."""
        return self._marks.sub("\\1\u200b", text)

    def _fixed(self, request: Request) -> tuple[str, list[int]]:
        if not request.fixed:
            return "", []
        messages = [*request.messages[: request.fixed], Message("user", _SEAM)]
        text = self._render(request, messages).partition(_SEAM)[0].rstrip(" ")
        return text, self._vocabulary.encode(text)

    def _render(self, request: Request, messages: Sequence[Message]) -> str:
        plain: Any = [{"role": message.role, "content": message.content} for message in messages]
        tools: Any = list(request.tools) or None
        try:
            text = self._formatter(
                messages=plain, tools=tools, enable_thinking=request.think
            ).prompt
        except (TemplateError, ValueError, TypeError) as error:
            raise ShuwenError("template_failed", cause=error) from error
        bos = self._vocabulary.bos
        return bos + text if self._vocabulary.adds_bos and not text.startswith(bos) else text
