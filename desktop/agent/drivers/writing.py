"""Has the model write an answer, weighs it, and has its slips mended."""

from collections.abc import Sequence
from dataclasses import replace

from desktop.agent.citations import check, without_marks
from desktop.agent.drivers import grammars
from desktop.agent.drivers.doubt import SURE_REFUSAL, is_doubtful, only_repeats
from desktop.agent.drivers.replies import parse
from desktop.agent.drivers.tasks import fitted
from desktop.agent.events import Draft, Event, Work
from desktop.agent.evidence import best_last, render
from desktop.agent.inquiry import Inquiry
from desktop.agent.markup import plain
from desktop.agent.numbers import numbers
from desktop.agent.premises import contradiction
from desktop.agent.refusals import is_denial, may_be_refusal, opening_clause
from desktop.agent.trace import Evidence
from desktop.index.sentences import sentences
from desktop.index.terms import content_words
from desktop.inference.chat import ChatModel, Completion, Message, Request

ANSWER_TOKENS = 320


def write_answer(
    inquiry: Inquiry,
    model: ChatModel,
    question: str,
    evidence: Sequence[Evidence],
    notes: Sequence[str] = (),
    task: str = "answer",
) -> Work[str]:
    """The answer from this evidence alone, or "" if the model finds none in it."""
    if not evidence:
        return ""
    prompts = inquiry.prompts
    asked = question.rpartition(prompts.text("question", question=""))[2]
    # Notes are findings, which have been held to the evidence already.
    is_weighed = task == "answer" and not notes
    if is_weighed and (line := contradiction(asked, evidence)):
        yield inquiry.think(prompts.text("contradicted", quote=line))
        return ""

    def build(items: Sequence[Evidence]) -> Request:
        shown = items if task == "summary" else best_last(items)
        content = "\n".join([render(shown, question), *notes, "", question])
        request = prompts.request(task, content)
        return replace(request, max_tokens=ANSWER_TOKENS, watched=prompts.text("refusal"))

    request = fitted(model, evidence, build)
    completion = yield from inquiry.complete(model, request, _show_draft)
    text = final_text(parse(completion.text).text, completion)
    doubtful = any(
        refusing > SURE_REFUSAL or (is_weighed and is_doubtful(inquiry, asked, evidence, refusing))
        for refusing in completion.logits
    )
    if completion.logits and not doubtful and may_be_refusal(completion.text):
        request = replace(request, grammar=grammars.anything_but(request.watched))
        completion = yield from inquiry.complete(model, request, _show_draft)
        text = final_text(parse(completion.text).text, completion)
    if text and (doubtful or (is_weighed and only_repeats(asked, text))):
        yield inquiry.think(prompts.text("guess", answer=without_marks(text)))
        text = ""
    text = yield from mended(inquiry, model, request, completion, text, question)
    yield Draft(text)
    return text


def mended(
    inquiry: Inquiry, model: ChatModel, request: Request, reply: Completion, text: str, asked: str
) -> Work[str]:
    """The answer, written once more if a name or number in it is not in the evidence."""
    question = f"{asked} {inquiry.question}"
    slips = check(text, question, inquiry.toolbox.ledger).slips
    if not slips:
        return text
    prompts = inquiry.prompts
    complaint = prompts.text("slips", words=prompts.text("comma").join(slips))
    turns = (Message("assistant", reply.text, reply.transcript), Message("user", complaint))
    again = replace(
        request,
        messages=(*request.messages, *turns),
        max_tokens=ANSWER_TOKENS,
        prefill="",
        grammar=None,
        think=False,
    )
    if model.count(again) + again.max_tokens > model.capabilities.context:
        return text
    completion = yield from inquiry.complete(model, again, _show_draft)
    second = final_text(parse(completion.text).text, completion)
    checked = check(second, question, inquiry.toolbox.ledger)
    is_mended = checked.citations and not checked.slips
    return second if is_mended else _with_the_number(inquiry, question, slips) or second or text


def _with_the_number(inquiry: Inquiry, question: str, slips: Sequence[str]) -> str:
    """The book's own sentence, where a model cannot read its number: "three-and-twenty"."""
    asked = set(content_words(inquiry.question))
    lines = [
        item.text[start:end]
        for item in inquiry.toolbox.ledger.items.values()
        for start, end in sentences(item.text)
        if numbers(item.text[start:end]) - numbers(question)
    ]
    best = max(lines, key=lambda line: len(asked.intersection(content_words(line))), default="")
    is_close = 2 * len(asked.intersection(content_words(best))) > len(asked)
    return f"“{plain(best)}”" if is_close and all(map(numbers, slips)) else ""


def _show_draft(text: str) -> Event:
    return draft(parse(text, finished=False).text)


def draft(text: str) -> Draft:
    """The answer so far. It is held back while it may still be a refusal."""
    return Draft("" if may_be_refusal(text) else text)


def final_text(text: str, completion: Completion) -> str:
    """Empty for a refusal. An answer that ran out of tokens ends at its last whole sentence."""
    spans = sentences(text)
    # What follows an opening denial is a guess, or a summary of irrelevant passages.
    if not spans or is_denial(opening_clause(without_marks(text[slice(*spans[0])]))):
        return ""
    return text[: spans[-2][1]] if completion.ending == "length" and len(spans) > 1 else text
