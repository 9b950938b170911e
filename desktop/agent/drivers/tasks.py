"""Builds the request for a task that has a context of its own."""

from collections.abc import Callable, Sequence

from desktop.agent.inquiry import Inquiry
from desktop.agent.trace import Evidence
from desktop.inference.chat import ChatModel, ContextOverflow, Request


def question_with_history(inquiry: Inquiry) -> str:
    text = inquiry.prompts.text
    earlier = [text("recap", summary=inquiry.recap.text)] if inquiry.recap else []
    earlier += [text("earlier", question=t.question, answer=t.answer) for t in inquiry.history]
    return "\n".join([*earlier, inquiry.asked])


def has_room(model: ChatModel, request: Request) -> bool:
    return model.count(request) + request.max_tokens <= model.capabilities.context


def fitted(
    model: ChatModel,
    evidence: Sequence[Evidence],
    build: Callable[[Sequence[Evidence]], Request],
) -> Request:
    """Return the request with as much of the evidence, best first, as leaves room for its reply."""
    for count in range(len(evidence), 0, -1) if evidence else [0]:
        if has_room(model, request := build(evidence[:count])):
            return request
    raise ContextOverflow("window_too_small")
