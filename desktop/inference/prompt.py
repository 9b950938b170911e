"""Turns a request into tokens, through the model's own chat template."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from desktop.inference.calls import JSON_CALLS
from desktop.inference.chat import Message, Request
from desktop.inference.template import MARK, SEAM, ChatTemplate

_TOOL_MARKUP = [
    *(f"<{slash}{tag}>" for tag in ("tool_call", "tool_response", "think") for slash in ("", "/")),
    "<function=",
    "<parameter=",
]


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]
    fixed: int
    """How many leading tokens are the same for every question."""
    opening: str
    """The part of the reply that the prompt already holds."""

    @property
    def seed(self) -> int:
        """Sampling is seeded by the prompt, so that an answer can be reproduced from its trace."""
        return zlib.crc32(repr(self.tokens).encode())


class Tokenizer(Protocol):
    added: list[str]
    stops: list[str]
    bos: str
    eos: str
    adds_bos: bool

    def encode(self, text: str) -> list[int]: ...


class PromptBuilder:
    def __init__(self, vocabulary: Tokenizer, template: str) -> None:
        self._vocabulary = vocabulary
        self._template = ChatTemplate(template, vocabulary.bos, vocabulary.eos, vocabulary.stops)
        self.describes_tools = self._template.call_format is not None
        self.call_format = self._template.call_format or JSON_CALLS
        self.call_marks = MARK.findall(self.call_format.spelled("f", {"a": "", "b": 0}))
        end = self._template.turn_end
        self.turn_end = "" if end in self.call_marks else end
        """The mark that follows an answer, which not every model file counts as an end."""
        # Some vocabularies add runs of white space, which are harmless.
        marks = {mark for mark in [*vocabulary.added, *_TOOL_MARKUP, SEAM] if len(mark.strip()) > 1}
        self._marks = re.compile(f"(?=(?:{'|'.join(map(re.escape, sorted(marks)))}))(.)", re.DOTALL)

    def build(self, request: Request) -> Prompt:
        messages = request.inert_messages(self.inert)
        fixed_text, fixed = self._fixed(request)
        spoken = [at for at, message in enumerate(messages) if message.transcript]
        if spoken:
            # Templates rewrite earlier turns (Qwen's drop the thinking), which would throw the
            # cache away. So what was read stays as it was, and only what follows is rendered.
            head = list(messages[spoken[-1]].transcript)
            text = self._template.after(messages, spoken[-1], request.tools, request.think)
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
        elif not request.think:
            text += self._template.lead_in(text)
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
        messages = [*request.messages[: request.fixed], Message("user", SEAM)]
        text = self._render(request, messages).partition(SEAM)[0].rstrip(" ")
        return text, self._vocabulary.encode(text)

    def _render(self, request: Request, messages: Sequence[Message]) -> str:
        text = self._template.render(messages, request.tools, request.think)
        bos = self._vocabulary.bos
        return bos + text if self._vocabulary.adds_bos and not text.startswith(bos) else text
