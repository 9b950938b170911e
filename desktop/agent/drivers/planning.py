"""The stepwise driver's plan."""

import re

from desktop.agent.drivers import grammars, tasks
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.index.terms import content_words
from desktop.inference.chat import ChatModel

_SEVERAL_PARTS = re.compile(
    r"\b(and|or|both|same|than|versus|vs|each|compare\w*|differ\w*)\b|[?？].*\w.*[?？]"
    r"|[和与與跟及比、]|还是|還是|分[别別]|各|都",
    re.IGNORECASE,
)
_UNNAMED = re.compile(
    r"\b[Tt]he (?:[a-z]+ ){1,2}(?:(?:to|in|of|for|with|by) )?(?:who|whom|whose|which|where|that) "
    r"|['’]s (?:[a-z]+ )?(?:grand)?(?:father|mother|husband|wife|spouse|son|daughter|child)\b"
)


def shapes_for(question: str) -> list[grammars.Shape]:
    """The shapes of plan that the question's wording allows.

    A small model fills in a shape well and chooses one badly: offered all three, SmolLM2-1.7B
    split 9 of 15 questions that had no separate parts.
    """
    separate: list[grammars.Shape] = ["separate"] if _SEVERAL_PARTS.search(question) else []
    return ["chain", *separate] if _UNNAMED.search(question) else ["single", "chain", *separate]


def plan(inquiry: Inquiry, model: ChatModel) -> Work[list[str]]:
    """The steps' questions, in which #1 stands for the finding of step 1."""
    openings = {shape: inquiry.prompts.text(shape) for shape in shapes_for(inquiry.question)}
    steps = yield from tasks.list_queries(inquiry, model, "plan", grammars.plan(openings))
    is_chain = openings["chain"].strip() in inquiry.rounds[-1].thinking
    if is_chain and len(steps) > 1 and "#1" not in steps[1]:
        steps[1] += " (#1)"
    # Where the first step is the whole question, the rest is padding.
    is_whole = set(content_words(inquiry.question)) <= set(content_words(steps[0]))
    return steps[:1] if is_whole and not inquiry.history else steps
