"""Short model tasks, each in a context of its own, that several drivers share."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from desktop.agent.events import Event, Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.trace import Evidence
from desktop.inference.chat import ChatModel, ContextOverflow, Request

_DECISION_TOKENS = 200
_NUMBERED = re.compile(r"^\d\. *(.*\w.*)$", re.MULTILINE)


def question_with_history(inquiry: Inquiry) -> str:
    text = inquiry.prompts.text
    earlier = [text("recap", summary=inquiry.recap.text)] if inquiry.recap else []
    earlier += [text("earlier", question=t.question, answer=t.answer) for t in inquiry.history]
    return "\n".join([*earlier, inquiry.asked])


def reasoned(inquiry: Inquiry, model: ChatModel, request: Request) -> Work[tuple[str, str]]:
    """A one-line reason, which streams into the round's thinking, and the decision after it."""
    label = inquiry.prompts.text("reason")
    before = inquiry.rounds[-1].thinking

    def parts(text: str) -> tuple[str, str]:
        reason, _, decision = text.removeprefix(label).strip().partition("\n")
        return reason.strip(), decision

    def show(text: str) -> Event:
        return inquiry.record(thinking=f"{before}\n{parts(text)[0]}".strip())

    request = replace(request, prefill=label, greedy=True, max_tokens=_DECISION_TOKENS)
    completion = yield from inquiry.complete(model, request, show)
    reason, decision = parts(completion.text)
    return reason, decision.rpartition("\n")[0] if completion.ending == "length" else decision


def numbered(text: str) -> list[str]:
    return [*dict.fromkeys(line.strip() for line in _NUMBERED.findall(text))]


def has_room(model: ChatModel, request: Request) -> bool:
    return model.count(request) + request.max_tokens <= model.capabilities.context


def fitted(
    model: ChatModel,
    evidence: Sequence[Evidence],
    build: Callable[[Sequence[Evidence]], Request],
) -> Request:
    """The request with as much of the evidence, best first, as leaves room for its reply."""
    for count in range(len(evidence), 0, -1) if evidence else [0]:
        if has_room(model, request := build(evidence[:count])):
            return request
    raise ContextOverflow("window_too_small")
