"""The message-level interface through which drivers speak to a chat model."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from desktop.errors import ShuwenError
from desktop.inference.catalog import ModelSpec


class ContextOverflow(ShuwenError):
    """A request is longer than the model's window."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    transcript: tuple[int, ...] = field(default=(), repr=False)
    """For the model's own output: all tokens up to its end, which the next prompt extends."""


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    fixed: int = 0
    """How many leading messages are Shuwen's own and never change. These are read only once,
    and only these may hold markup such as <tool_call>."""
    tools: tuple[Mapping[str, object], ...] = ()
    prefill: str = ""
    """The start of the reply, which the model continues."""
    grammar: str | None = None
    """GBNF for what follows the prefill."""
    stop: tuple[str, ...] = ()
    max_tokens: int = 256
    greedy: bool = False
    think: bool = False
    choices: tuple[str, ...] = ()
    """Write nothing, and give the log-probability that the reply begins with each of these."""
    watched: str = ""
    """Write the reply, and give that log-probability for this too, if it costs nothing."""


@dataclass(frozen=True)
class Completion:
    text: str
    """The reply, from its prefill on."""
    prompt_tokens: int
    cached_tokens: int
    output_tokens: int
    ending: Literal["end", "stop", "length"] = "end"
    """What ended it: the model, one of the request's stops, or the limit on tokens."""
    transcript: tuple[int, ...] = field(default=(), repr=False)
    logits: tuple[float, ...] = ()
    """For the request's choices, or for what it watches."""


@dataclass(frozen=True)
class Capabilities:
    context: int
    grammar: bool
    saved_prefixes: bool
    template_tools: bool
    """Whether the chat template describes tools and their results itself."""
    logits: bool = True
    prefill: bool = True
    """Without it, a request's prefill is ignored, and the model writes its whole reply."""


def room_for(request: Request, prompt_tokens: int, context: int) -> int:
    """How many tokens the reply may have."""
    if prompt_tokens >= context:
        raise ContextOverflow(f"The prompt has {prompt_tokens} tokens; the window has {context}.")
    return min(request.max_tokens, context - prompt_tokens)


class ChatModel(Protocol):
    spec: ModelSpec
    capabilities: Capabilities

    def count(self, request: Request) -> int:
        """The request's prompt tokens."""

    def warm(self, request: Request) -> None:
        """Read the request's fixed messages ahead of need."""

    def stream(
        self, request: Request, cancelled: Callable[[], bool]
    ) -> Generator[str, None, Completion]:
        """Yield the pieces of the completion's text. Raises Cancelled."""
