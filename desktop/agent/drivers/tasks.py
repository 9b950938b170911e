"""Short model tasks, each in a context of its own, that several drivers share."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from desktop.agent.events import Event, Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.trace import Evidence
from desktop.inference.chat import ChatModel, ContextOverflow, Request

LIST_TOKENS = 200

_NUMBERED = re.compile(r"^\d\. *(.*\w.*)$", re.MULTILINE)


def question_with_history(inquiry: Inquiry) -> str:
    text = inquiry.prompts.text
    earlier = [text("earlier", question=t.question, answer=t.answer) for t in inquiry.history]
    return "\n".join([*earlier, text("question", question=inquiry.question)])


def reasoned(inquiry: Inquiry, model: ChatModel, request: Request) -> Work[str]:
    """A decision that opens with a one-line reason, which streams into the round's thinking."""
    label = inquiry.prompts.text("reason")
    before = inquiry.rounds[-1].thinking

    def show(text: str) -> Event:
        reason = text.removeprefix(label).strip().partition("\n")[0]
        return inquiry.record(thinking=f"{before}\n{reason}".strip())

    request = replace(request, prefill=label, greedy=True, max_tokens=LIST_TOKENS)
    completion = yield from inquiry.complete(model, request, show)
    lines = completion.text.strip().split("\n")[1:]
    return "\n".join(lines[:-1] if completion.ending == "length" else lines)


def list_queries(inquiry: Inquiry, model: ChatModel, task: str, grammar: str) -> Work[list[str]]:
    request = inquiry.prompts.request(task, question_with_history(inquiry))
    text = yield from reasoned(inquiry, model, replace(request, grammar=grammar))
    return numbered(text) or [inquiry.question]


def numbered(text: str) -> list[str]:
    return [*dict.fromkeys(line.strip() for line in _NUMBERED.findall(text))]


def fitted(
    model: ChatModel,
    evidence: Sequence[Evidence],
    build: Callable[[Sequence[Evidence]], Request],
) -> Request:
    """The request with as much of the evidence, best first, as leaves room for its reply."""
    for count in range(len(evidence), 0, -1):
        request = build(evidence[:count])
        if model.count(request) + request.max_tokens <= model.capabilities.context:
            return request
    raise ContextOverflow(
        "The model's context window is too small for this question. Shorten the question, "
        "or raise the context size."
    )
