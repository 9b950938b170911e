"""The agent loop: the driver decides, the program runs the calls, until there is an answer."""

from collections.abc import Iterator
from dataclasses import replace

from desktop.agent.citations import Checked, check, cite
from desktop.agent.drivers.base import Calls, Driver, Reply, search
from desktop.agent.events import Draft, Event, Finished, Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.markup import plain
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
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
    results: list[Result] = []
    for call in calls:
        if inquiry.cancelled():
            raise Cancelled
        delivery = decision.later if results and decision.later else decision.delivery
        results.append((yield from inquiry.toolbox.run(call, delivery)))
        yield inquiry.record(
            execution=tuple(result.execution for result in results),
            result="\n\n".join(result.text for result in results),
        )
    return results


def _conclude(inquiry: Inquiry, reply: Reply) -> Answer:
    ledger, prompts = inquiry.toolbox.ledger, inquiry.prompts
    if reply.cited:
        checked = Checked(reply.text, tuple(cite(ledger, id_, span) for id_, span in reply.cited))
    else:
        asked = " ".join([*(turn.question for turn in inquiry.history), inquiry.question])
        checked = check(reply.text, asked, ledger, reply.given)
    coverage = reply.coverage or inquiry.toolbox.coverage
    notes = [prompts.text("missing", questions=" ".join(reply.missing))] if reply.missing else []
    if coverage:
        share = 100 * coverage.read / coverage.passages
        read = {"read": coverage.read, "total": coverage.passages, "book": plain(coverage.book)}
        notes.append(prompts.text("covered", share=share, **read))
    status: AnswerStatus = "answered"
    if not checked.citations:
        status, checked = "not_found", Checked(prompts.text("not_found"))
        notes = notes[-1:] if coverage else []
    elif reply.missing or reply.partial or checked.unsupported or checked.incomplete:
        status = "partial"
    return Answer(
        inquiry.question,
        "\n\n".join([checked.text, *notes]),
        status,
        checked.citations,
        unsupported=checked.unsupported,
        coverage=coverage,
    )
