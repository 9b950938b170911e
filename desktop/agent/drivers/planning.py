"""The stepwise driver's plan. A small model fills in a shape well, and chooses one badly."""

import re
from dataclasses import replace

from desktop.agent.drivers import grammars, lives, tasks
from desktop.agent.drivers.descriptions import certain, descriptions, spelled_out
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.index.terms import content_words
from desktop.inference.chat import ChatModel

_SEVERAL_PARTS = re.compile(
    r"\b(both|same|versus|vs|compare\w*|differ\w*)\b|\b(or|than) (\w+ )?[A-Z]|[,:] .+ or "
    r"|^(Wh|How)[^?]*\?.*\w.*\?|？.*\w.*？"
    r"|\band (how|wh\w+|did|does|was|is)\b|[A-Z)]\w*,? and [A-Z]"
    r"|[和与與跟及比、]|还是|還是|分[别別]|各|都"
)
_ALTERNATIVES = re.compile(r"[,:] .+ or .+|^(?:Are|Were|Do|Did)\b.* (?:both|same) ")
_ASIDE = re.compile(r"(?<=\?) *\([^?]*$")


def has_hops(question: str) -> bool:
    return bool(certain(spelled_out(question)))


def plan(inquiry: Inquiry, model: ChatModel) -> Work[list[str]]:
    """The steps' questions, in which #1 stands for the finding of step 1."""
    question, text = spelled_out(inquiry.question), inquiry.prompts.text
    if not inquiry.history and (steps := lives.steps_to_compare(question)):
        yield inquiry.think(text("two_dates"))
        return steps
    openings = {shape: text(shape) for shape in grammars.SHAPES}
    if not _SEVERAL_PARTS.search(question):
        del openings["separate"]
    if inquiry.history or inquiry.prompts.language != "en":
        # The question's own words will not do, or cannot be taken apart here.
        grammar, content = grammars.plan(openings), tasks.question_with_history(inquiry)
    else:
        spans = descriptions(question)
        if _ALTERNATIVES.search(question) and "separate" in openings:
            openings = {"separate": openings["separate"]}
        elif hops := certain(question):
            openings, spans = {"chain": openings["chain"]}, hops
        elif not spans:
            del openings["chain"]
        grammar, content = grammars.plan(openings, spans), text("question", question=question)
    steps = yield from _steps(inquiry, model, question, content, grammar)
    # Where the first step is the whole question, the rest is padding.
    is_whole = set(content_words(question)) <= set(content_words(steps[0]))
    return steps[:1] if is_whole and not (inquiry.history or has_hops(question)) else steps


def split(inquiry: Inquiry, model: ChatModel, question: str) -> Work[list[str]]:
    """A step that `has_hops`, as two."""
    question, text = spelled_out(question), inquiry.prompts.text
    grammar = grammars.plan({"chain": text("chain")}, certain(question))
    return (
        yield from _steps(inquiry, model, question, text("question", question=question), grammar)
    )


def _steps(
    inquiry: Inquiry, model: ChatModel, question: str, content: str, grammar: str
) -> Work[list[str]]:
    request = replace(inquiry.prompts.request("plan", content), grammar=grammar)
    steps = tasks.numbered((yield from tasks.reasoned(inquiry, model, request)))
    steps = [_without_guess(step, question) for step in steps]
    reason = inquiry.rounds[-1].thinking.rpartition("\n")[2]
    opening = inquiry.prompts.text("chain").strip()
    if not (steps and reason.startswith(opening)):
        return steps or [question]
    # Left to write the second step, a small model changes what is asked.
    described = reason.removeprefix(opening).strip().removesuffix(".")
    if len(steps) == 1 and described and described in question:
        later = set(content_words(question)) - set(content_words(described))
        # A first step that asks the whole question again, in any words, finds no name.
        if (later and later <= set(content_words(steps[0]))) or described in certain(steps[0]):
            steps = [inquiry.prompts.text("what_is", described=described)]
        steps.append(question.replace(described, "#1", 1))
    elif len(steps) > 1 and "#1" not in steps[1]:
        steps[1] += " (#1)"
    return steps


def _without_guess(step: str, question: str) -> str:
    """The model may add its own answer in brackets. The true one then looks like an echo."""
    aside = _ASIDE.search(step)
    return step[: aside.start()] if aside and aside[0] not in question else step
