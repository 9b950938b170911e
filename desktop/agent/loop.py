"""The agent loop: the driver decides, the program runs the calls and checks the answer."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from desktop.agent import verdict
from desktop.agent.drivers.base import Calls, Driver, Turn
from desktop.agent.events import Draft, Event, Finished, Work
from desktop.agent.evidence.ledger import RECALLED
from desktop.agent.inquiry import Inquiry
from desktop.agent.toolbox import Result
from desktop.agent.trace import STOPPED, Answer
from desktop.errors import Cancelled
from desktop.phrases import Phrase

_MOST_REPEATS = 2
_TRIES = 2
"""Rounds with a new call, after which a refusal stands."""


def run(
    inquiry: Inquiry, driver: Driver, opening: Iterable[Event], seconds: float
) -> Iterator[Event]:
    """`opening` is work that belongs to the first round, before the driver decides."""
    try:
        yield inquiry.begin_round()
        yield from opening
        answer = yield from _rounds(inquiry, driver, seconds)
    except Cancelled:
        yield inquiry.record(outcome=STOPPED)
        answer = Answer(inquiry.question, "", "stopped")
    cited = {citation.id for citation in answer.citations}
    items = inquiry.toolbox.ledger.items.values()
    yield Finished(
        replace(
            answer,
            evidence=tuple(item for item in items if item.call != RECALLED or item.id in cited),
            rounds=tuple(inquiry.rounds),
            usage=inquiry.usage(),
            recap=inquiry.recap,
        )
    )


def _rounds(inquiry: Inquiry, driver: Driver, seconds: float) -> Work[Answer]:
    turn: Turn = "free"
    tries = 0
    doubted: verdict.Verdict | None = None
    while True:
        limit = _limit_reached(inquiry, seconds)
        decision = yield from driver.decide("answer" if limit else turn)
        if isinstance(decision, Calls):
            results = yield from _execute(inquiry, decision)
            driver.observe(results)
            tries += any(not result.execution.refused for result in results)
            new = sum(len(result.execution.evidence) for result in results)
            turn, outcome = "free", Phrase("went_on", new=new, left=inquiry.toolbox.left)
        else:
            judged = verdict.on(inquiry, decision)
            answer, may_call = judged.answer, driver.can_try_again and turn == "free" and not limit
            if doubted and doubted.is_miscited and (answer.unsupported or not answer.citations):
                answer, may_call = doubted.answer, False  # A check must not cost a right answer.
            # Writing it again would take as long as this round has.
            is_late = _is_late(inquiry, seconds - inquiry.round_watch.ms / 1000)
            if judged.objection and not doubted and not is_late:
                driver.send_back(judged.objection)
                doubted, outcome = judged, Phrase("sent_back_doubted")
            elif answer.status == "not_found" and may_call and tries < _TRIES:
                driver.send_back(inquiry.prompts.text("declined"))
                outcome = Phrase("sent_back_gave_up")
            else:
                yield inquiry.record(outcome=_ending(answer, limit))
                return answer
            turn = "call"
            yield Draft("")
        yield inquiry.record(outcome=outcome)
        yield inquiry.begin_round()


def _ending(answer: Answer, limit: str) -> str:
    if answer.status == "not_found":
        return Phrase("unanswered_since", why=limit) if limit else Phrase("unanswered")
    return Phrase("answered_since", why=limit) if limit else Phrase("answered")


def _is_late(inquiry: Inquiry, seconds: float) -> bool:
    return inquiry.toolbox.has_searched and inquiry.watch.ms > seconds * 1000


def _limit_reached(inquiry: Inquiry, seconds: float) -> str:
    toolbox = inquiry.toolbox
    if _is_late(inquiry, seconds):
        return Phrase("time_up")
    if not toolbox.left:
        return Phrase("no_calls_left")
    return Phrase("kept_repeating") if toolbox.repeats >= _MOST_REPEATS else ""


def _execute(inquiry: Inquiry, decision: Calls) -> Work[list[Result]]:
    calls = decision.calls[: inquiry.toolbox.left]
    delivery = decision.delivery
    if len(calls) == 1 and not (inquiry.toolbox.used or inquiry.history):
        # A model's query often drops the very detail that would find the passage.
        delivery = replace(delivery, question=inquiry.question)
    yield inquiry.record(calls=calls)
    results: list[Result] = []
    for call in calls:
        if inquiry.cancelled():
            raise Cancelled
        results.append((yield from inquiry.toolbox.run(call, delivery)))
        yield inquiry.record(
            execution=tuple(result.execution for result in results),
            result="\n\n".join(result.text for result in results),
        )
    return results
