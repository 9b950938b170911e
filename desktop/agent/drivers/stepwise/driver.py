"""Plans the steps, reads each result in a short context of its own, and writes the answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from desktop.agent.drivers.base import Calls, Reply, Turn, search
from desktop.agent.drivers.shelf import Shelf
from desktop.agent.drivers.stepwise import choices
from desktop.agent.drivers.stepwise.findings import Finding, read_finding
from desktop.agent.drivers.writing import Writer
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.prompts import Prompts
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery, Tool
from desktop.agent.trace import Call, Evidence
from desktop.inference.chat import ChatModel, Request

_TRIES = 2


@dataclass(eq=False)
class _Step:
    question: str
    """#1 in it stands for the finding of step 1, until that is filled in."""
    is_last: bool
    """Its answer is the question's answer, so it is written out and not read as a finding."""
    call: Call | None = None
    """Its first call, if that is no search."""
    tries: int = 0
    evidence: tuple[Evidence, ...] = ()
    unread: bool = False
    finding: Finding | None = None


class StepwiseDriver:
    can_try_again = True

    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._shelf = Shelf(inquiry)
        self._writer = Writer(inquiry, model)
        self._steps: list[_Step] | None = None
        self._waiting: list[_Step] = []
        self._objection = ""
        self._said = Reply()
        self._doubts: list[str] = []
        self._to_list: list[Evidence] = []

    @staticmethod
    def prefixes(model: ChatModel, prompts: Prompts, tools: Iterable[Tool]) -> list[Request]:
        """Those of ordinary questions. The others are read, once, when first needed."""
        return [prompts.request(task, "") for task in ("plan", "answer", "read", "retry")]

    def decide(self, turn: Turn) -> Work[Calls | Reply]:
        inquiry, objection, self._objection = self._inquiry, self._objection, ""
        if objection and turn == "answer":
            demand = inquiry.prompts.text("answer_again")
            return (yield from self._writer.rewrite(f"{objection}\n{demand}"))
        if self._steps is None:
            self._steps = yield from self._plan()
        if not self._steps and turn != "call":
            return (yield from self._writer.write((), task="talk"))
        self._steps = self._steps or [_Step(inquiry.question, True)]
        for step in self._steps:
            if step.unread and not step.is_last:
                yield from self._read(step)
        due = [step for step in self._steps if self._is_due(step)]
        if turn == "call" and not due:
            due = [step for step in self._steps if not self._waits(step)][-1:]
        if due and turn != "answer":
            return (yield from self._calls(due[: inquiry.toolbox.left]))
        self._said = yield from self._answer(self._steps)
        return self._said

    def observe(self, results: Sequence[Result]) -> None:
        self._to_list = [item for each in results if each.found.is_list for item in each.evidence]
        for step, result in zip(self._waiting, results, strict=False):
            # What is new comes first, since it is the end that a small window cuts off.
            new = sorted(result.evidence, key=lambda item: item.call != result.execution.call)
            kept = step.evidence[:1] if step.is_last else ()
            step.unread = any(item not in step.evidence for item in new)
            step.evidence = tuple(dict.fromkeys([*new, *kept]))
            step.tries += 1

    def send_back(self, objection: str) -> None:
        self._objection = objection
        if self._said.text:  # The next answer is written afresh, and could be the same.
            self._doubts.append(objection)

    def _plan(self) -> Work[list[_Step]]:
        inquiry, model, shelf = self._inquiry, self._model, self._shelf
        shape, steps = (
            ("tool", []) if shelf.must_scan else (yield from choices.plan(inquiry, model, shelf))
        )
        if shape == "talk":
            return []
        if shape == "tool":
            return [
                _Step(inquiry.question, True, (yield from choices.tool_call(inquiry, model, shelf)))
            ]
        is_chain = shape == "chain" or len(steps) == 1
        return [_Step(step, is_chain and step == steps[-1]) for step in steps]

    def _is_due(self, step: _Step) -> bool:
        """Each step gets a call, and one whose finding is lacking gets another."""
        most = 1 if step.is_last else _TRIES
        return step.finding is None and step.tries < most and not self._waits(step)

    def _waits(self, step: _Step) -> bool:
        steps = self._steps or []
        earlier = enumerate(steps[: steps.index(step)], 1)
        return any(f"#{number}" in step.question for number, other in earlier if not other.finding)

    def _calls(self, steps: list[_Step]) -> Work[Calls]:
        inquiry, calls = self._inquiry, []
        for step in steps:
            again = choices.second_try(
                inquiry, self._model, self._shelf, step.question, step.evidence
            )
            calls.append((yield from again) if step.tries else step.call or search(step.question))
        self._waiting = steps
        # A second try must bring what the first did not.
        fresh = not all(step.tries for step in steps)
        return Calls(tuple(calls), Delivery(inquiry.sizes.result(len(calls)), fresh))

    def _read(self, step: _Step) -> Work[None]:
        inquiry, steps = self._inquiry, self._steps or []
        step.unread = False
        found = yield from read_finding(inquiry, self._model, step.question, step.evidence)
        step.finding = found or step.finding
        yield inquiry.think(f"{step.question} → {found or inquiry.prompts.text('unknown')}")
        if found:
            for later in steps:
                later.question = later.question.replace(f"#{steps.index(step) + 1}", found.text)

    def _answer(self, steps: Sequence[_Step]) -> Work[Reply]:
        """From the findings' sentences, and all the evidence of a step that has no finding."""
        if self._to_list:
            return (yield from self._writer.list_cases(self._to_list))
        found = [(step.question, step.finding) for step in steps if step.finding]
        rest = [item for step in steps if not step.finding for item in step.evidence]
        whole = {item.id for item in rest}
        sources = [finding.source for _, finding in found if finding.source.id not in whole]
        notes = [f"{question} {finding}" for question, finding in found] + self._doubts
        return (yield from self._writer.write([*dict.fromkeys([*sources, *rest])], notes))
