"""The agent loop: the driver decides, the program runs the calls, until there is an answer."""

from collections.abc import Iterator
from dataclasses import replace

from desktop.agent.citations import Checked, check, cite
from desktop.agent.drivers.base import Calls, Driver, Reply, search
from desktop.agent.events import Draft, Event, Finished, Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.toolbox import Delivery, Result
from desktop.agent.trace import STOPPED, Answer, AnswerStatus
from desktop.errors import Cancelled

_MOST_REPEATS = 2
_FIRST_SEARCH_ALLOWANCE = 1300


def run(inquiry: Inquiry, driver: Driver, seconds: float) -> Iterator[Event]:
    try:
        reply = yield from _rounds(inquiry, driver, seconds)
        answer = _conclude(inquiry, reply)
    except Cancelled:
        yield inquiry.record(outcome=STOPPED)
        answer = Answer(inquiry.question, "", "stopped")
    evidence = tuple(inquiry.toolbox.ledger.items.values())
    yield Finished(
        replace(answer, evidence=evidence, rounds=tuple(inquiry.rounds), usage=inquiry.usage())
    )


def _rounds(inquiry: Inquiry, driver: Driver, seconds: float) -> Work[Reply]:
    toolbox = inquiry.toolbox
    while True:
        yield inquiry.begin_round()
        limit = _limit_reached(inquiry, seconds)
        decision = yield from driver.decide(must_answer=bool(limit))
        if isinstance(decision, Reply) and (toolbox.has_searched or not toolbox.left):
            outcome = "answered" if decision.text else "found no answer"
            yield inquiry.record(outcome=f"{outcome}: {limit}" if limit else outcome)
            return decision
        if isinstance(decision, Reply):
            yield Draft("")
            yield inquiry.think(inquiry.prompts.text("must_search"))
            decision = Calls((search(inquiry.question),), Delivery(_FIRST_SEARCH_ALLOWANCE))
        results = yield from _execute(inquiry, decision)
        driver.observe(results)
        new = sum(len(result.execution.evidence) for result in results)
        yield inquiry.record(outcome=f"went on: {new} new, {toolbox.left} calls left")


def _limit_reached(inquiry: Inquiry, seconds: float) -> str:
    toolbox = inquiry.toolbox
    if not toolbox.left:
        return "no calls were left"
    if toolbox.repeats >= _MOST_REPEATS:
        return "the model kept repeating a call"
    if toolbox.has_searched and inquiry.watch.ms > seconds * 1000:
        return "time was up"
    return ""


def _execute(inquiry: Inquiry, decision: Calls) -> Work[list[Result]]:
    calls = decision.calls[: inquiry.toolbox.left]
    yield inquiry.record(calls=calls)
    results = []
    for call in calls:
        if inquiry.cancelled():
            raise Cancelled
        results.append(inquiry.toolbox.run(call, decision.delivery))
        yield inquiry.record(
            execution=tuple(result.execution for result in results),
            result="\n\n".join(result.text for result in results),
        )
    return results


def _conclude(inquiry: Inquiry, reply: Reply) -> Answer:
    ledger, prompts = inquiry.toolbox.ledger, inquiry.prompts
    if reply.quoted:
        whole = (cite(ledger, item.id, (0, len(item.text))) for item in reply.quoted)
        checked = Checked(reply.text, tuple(whole))
    else:
        asked = " ".join([*(turn.question for turn in inquiry.history), inquiry.question])
        checked = check(reply.text, asked, ledger, reply.given)
    if not checked.citations:
        return Answer(inquiry.question, prompts.text("not_found"), "not_found")
    text = checked.text
    if reply.missing:
        text += "\n\n" + prompts.text("missing", questions=" ".join(reply.missing))
    whole_answer = not (reply.missing or reply.quoted or checked.unsupported or checked.incomplete)
    status: AnswerStatus = "answered" if whole_answer else "partial"
    return Answer(
        inquiry.question, text, status, checked.citations, unsupported=checked.unsupported
    )
