"""The stepwise driver's choices: a plan, a call of another tool, and a second try."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from desktop.agent.drivers import grammars, tasks
from desktop.agent.drivers.base import search
from desktop.agent.drivers.grammars import Shape
from desktop.agent.drivers.replies import parse
from desktop.agent.drivers.shelf import Shelf
from desktop.agent.events import Work
from desktop.agent.evidence.ledger import render
from desktop.agent.inquiry import Inquiry
from desktop.agent.trace import Call, Evidence
from desktop.inference.chat import ChatModel

_MOVE = re.compile(r"search: (?P<query>.*\w.*)|read: (?P<source>S\d+) (?P<direction>before|after)")


def plan(inquiry: Inquiry, model: ChatModel, shelf: Shelf) -> Work[tuple[Shape, list[str]]]:
    """Its shape, and its steps' questions, in which #1 stands for the finding of step 1."""
    openings: dict[Shape, str] = {shape: inquiry.prompts.text(shape) for shape in get_args(Shape)}
    told = [*shelf.tables(), *shelf.studies(), *shelf.notes()]
    content = "\n".join([*told, tasks.question_with_history(inquiry)])
    request = replace(inquiry.prompts.request("plan", content), grammar=grammars.plan(openings))
    reason, lines = yield from tasks.reasoned(inquiry, model, request)
    shapes = (shape for shape, opening in openings.items() if reason.startswith(opening))
    return next(shapes, "single"), tasks.numbered(lines) or [inquiry.question]


def tool_call(inquiry: Inquiry, model: ChatModel, shelf: Shelf) -> Work[Call]:
    content = "\n".join([shelf.described(), *shelf.notes(), tasks.question_with_history(inquiry)])
    grammar = grammars.turn(shelf.call_rules(), most_calls=1)
    request = replace(inquiry.prompts.request("call", content), grammar=grammar)
    _, written = yield from tasks.reasoned(inquiry, model, request)
    return next(iter(parse(written).calls), search(inquiry.question))


def second_try(
    inquiry: Inquiry, model: ChatModel, shelf: Shelf, question: str, evidence: Sequence[Evidence]
) -> Work[Call]:
    """Other words, the books' language, or the text beside a passage."""
    text, best = inquiry.prompts.text, [item for item in evidence if item.end][:1]
    parts = [shelf.titles(), render(best) or text("no_hits"), text("question", question=question)]
    request = inquiry.prompts.request("retry", "\n\n".join(parts))
    request = replace(request, grammar=grammars.next_move([item.id for item in best]))
    _, written = yield from tasks.reasoned(inquiry, model, request)
    move = _MOVE.match(written)
    if move and move["source"]:
        return Call("read_context", {"source": move["source"], "direction": move["direction"]})
    # A small model often gives its last query again, which would not be run.
    queries = [move["query"].strip()] if move else []
    new = (
        q for q in (*queries, question, inquiry.question) if not inquiry.toolbox.has_searched_for(q)
    )
    if query := next(new, None):
        return search(query)
    return Call("read_context", {"source": best[0].id}) if best else search(question)
