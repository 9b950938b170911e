"""An ordinary question, stepwise: plan, then read each result in a short context of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from desktop.agent.citations import without_marks
from desktop.agent.drivers import grammars, planning, tasks, writing
from desktop.agent.drivers.base import Calls, Reply, search
from desktop.agent.drivers.conclusions import by_way_of, compared
from desktop.agent.drivers.descriptions import has_clause
from desktop.agent.drivers.doubt import rests_on
from desktop.agent.drivers.findings import Finding, read_finding
from desktop.agent.drivers.wording import is_factual
from desktop.agent.events import Draft, Work
from desktop.agent.evidence import adjoins, render
from desktop.agent.inquiry import Inquiry
from desktop.agent.premises import contradiction
from desktop.agent.subjects import about, foreign_to, names_nobody, only_book_for
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.agent.trace import Call, Evidence
from desktop.index.mentions import named_books
from desktop.inference.chat import ChatModel

_DELIVERY = Delivery(allowance=1900, fresh=True, focused=True)
_SECOND_DELIVERY = Delivery(allowance=1500, fresh=True, unseen=3)
_MOST_STEPS = 9
_MOVE = re.compile(r"search: (?P<query>.*\w.*)|read: (?P<source>S\d+) (?P<direction>before|after)")


@dataclass(eq=False)
class _Step:
    number: int
    question: str
    """#1 in it stands for the finding of step 1, until that is filled in."""
    is_last: bool
    """Its answer is the question's answer, so it is written out and not read as a finding."""
    planned: str = ""
    """Its question as the plan had it. Empty for a step that was split off later."""
    tries: int = 0
    evidence: tuple[Evidence, ...] = ()
    refused: tuple[Evidence, ...] = ()
    """The evidence of its first try, during the second."""
    unread: bool = False
    finding: Finding | None = None


class Steps:
    def __init__(self, inquiry: Inquiry, model: ChatModel) -> None:
        self._inquiry = inquiry
        self._model = model
        self._steps: list[_Step] = []
        self._waiting: list[_Step] = []
        self._foreign = foreign_to(inquiry.prompts.language, inquiry.books)
        meant = named_books(inquiry.question, inquiry.books)[0] or {b.id for b in inquiry.books}
        self._translates = meant <= self._foreign

    def decide(self, must_answer: bool) -> Work[Calls | Reply]:
        if not self._steps:
            if must_answer:
                return Reply()
            self._steps = yield from self._plan()
        for step in [step for step in self._steps if step.unread]:
            step.unread = False
            if not step.is_last:
                yield from self._read(step)
            elif (reply := (yield from self._answer(step))).text:
                return reply
        moves = [] if must_answer else (yield from self._moves())
        if moves:
            self._waiting = [step for step, _ in moves]
            delivery = _SECOND_DELIVERY if all(step.tries for step, _ in moves) else _DELIVERY
            return Calls(tuple(call for _, call in moves), delivery)
        # Half of a chain answers nothing.
        return Reply() if self._steps[-1].is_last else (yield from self._combine())

    def observe(self, results: Sequence[Result]) -> None:
        for step, result in zip(self._waiting, results, strict=False):
            step.tries += 1
            step.unread = bool(result.evidence) and result.evidence != step.evidence
            step.refused, step.evidence = step.evidence, result.evidence
        # Separate steps that all lead to one passage were one question after all.
        first_hits = {result.evidence[:1] for result in results}
        if len(results) == len(self._steps) > 1 and len(first_hits) == 1 and results[0].evidence:
            evidence = tuple(dict.fromkeys(item for r in results for item in r.evidence))
            question = " ".join(step.question for step in self._steps)
            self._steps = [_Step(1, question, True, tries=1, evidence=evidence, unread=True)]

    def _plan(self) -> Work[list[_Step]]:
        plan = yield from planning.plan(self._inquiry, self._model)
        is_chain = all(f"#{at}" in question for at, question in enumerate(plan[1:], 1))
        return [_Step(n, step, is_chain and n == len(plan), step) for n, step in enumerate(plan, 1)]

    def _split(self) -> Work[None]:
        """Give a step that still describes something another before it, while calls remain."""
        inquiry = self._inquiry
        for step in list(self._steps):
            pending = sum(other.tries == 0 for other in self._steps)
            is_ready = step.tries == 0 and len(self._steps) > 1 and not self._waits(step)
            if is_ready and pending < inquiry.toolbox.left and self._has_hops(step):
                halves = yield from planning.split(inquiry, self._model, step.question)
                if len(halves) == 2 and len(self._steps) < _MOST_STEPS:
                    number = max(other.number for other in self._steps) + 1
                    self._steps.insert(self._steps.index(step), _Step(number, halves[0], False))
                    step.question = halves[1].replace("#1", f"#{number}")

    def _findings(self) -> list[Finding]:
        return [step.finding for step in self._steps if step.finding]

    def _has_hops(self, step: _Step) -> bool:
        """A finding is one name, even if it reads like a description: "Odo, Duke of Senn"."""
        question = step.question
        for finding in self._findings():
            question = question.replace(finding.text, "Name")
        return planning.has_hops(question)

    def _answer(self, step: _Step) -> Work[Reply]:
        inquiry = self._inquiry
        # The user's own words are surest, unless they lean on an earlier turn or an earlier step.
        stands_alone = len(self._steps) == 1 and not inquiry.history
        asked = inquiry.question if stands_alone else step.question
        hops = self._findings()
        evidence = about(hops[-1].text, step.evidence) if hops else step.evidence
        if hops and is_factual(asked) and inquiry.toolbox.ledger.relevance_of(evidence) > 0:
            found = yield from read_finding(inquiry, self._model, asked, evidence)
            if found:
                return by_way_of(inquiry.prompts, found, hops)
        question = inquiry.prompts.text("question", question=asked)
        answer = yield from writing.write_answer(inquiry, self._model, question, evidence)
        # Asked twice about one passage, a small model gives in.
        if stands_alone and rests_on(inquiry, answer, step.refused):
            yield Draft("")
            yield inquiry.think(inquiry.prompts.text("guess", answer=without_marks(answer)))
            return Reply()
        marks = "".join(f"[{hop.source.id}]" for hop in hops)
        return Reply(answer and answer + marks, given=" ".join(hop.text for hop in hops))

    def _read(self, step: _Step) -> Work[None]:
        inquiry = self._inquiry
        step.finding = yield from read_finding(inquiry, self._model, step.question, step.evidence)
        is_link = self._steps[-1].is_last
        if is_link and step.finding and names_nobody(step.question, step.finding.text):
            step.finding = None
        yield inquiry.think(f"{step.question} → {step.finding or inquiry.prompts.text('unknown')}")
        if step.finding:
            reference = f"#{step.number}"
            for later in self._steps:
                later.question = later.question.replace(reference, step.finding.text)
        elif is_link and has_clause(inquiry.question) and not inquiry.history:
            yield inquiry.think(inquiry.prompts.text("as_a_whole"))
            self._steps = [_Step(1, inquiry.question, True)]

    def _moves(self) -> Work[list[tuple[_Step, Call]]]:
        """A search for each step that can now be asked, and one more try for each that failed."""
        yield from self._split()
        moves: list[tuple[_Step, Call]] = []
        for step in self._steps:
            if step.finding or self._waits(step):
                continue
            if step.tries == 0:
                as_asked = search(step.question)
                first = (yield from self._translated(step)) if self._translates else as_asked
                moves.append((step, first))
            elif step.tries == 1 and len(moves) < self._inquiry.toolbox.left:
                if call := (yield from self._second_try(step)):
                    moves.append((step, call))
                else:
                    step.tries += 1
        return moves

    def _waits(self, step: _Step) -> bool:
        earlier = self._steps[: self._steps.index(step)]
        return any(f"#{other.number}" in step.question and not other.finding for other in earlier)

    def _second_try(self, step: _Step) -> Work[Call | None]:
        prompts = self._inquiry.prompts
        if len(self._steps) == 1 and contradiction(self._inquiry.question, step.evidence):
            return None
        if not self._translates and any(item.book_id in self._foreign for item in step.evidence):
            return (yield from self._translated(step))
        best = step.evidence[:1]
        shown = render(best, step.question) or prompts.text("no_hits")
        content = f"{shown}\n\n{prompts.text('question', question=step.question)}"
        grammar = grammars.next_move([item.id for item in best if self._goes_on(item, step)])
        request = replace(prompts.request("retry", content), grammar=grammar)
        move = _MOVE.match((yield from tasks.reasoned(self._inquiry, self._model, request)))
        if move is None:
            return None
        if move["query"]:
            # Other words often leave out the names, and then find someone else's story.
            book = only_book_for(self._inquiry.toolbox.searcher, step.question, self._inquiry.books)
            return search(move["query"].strip(), self._inquiry.name_of(book) if book else "")
        return Call("read_context", {"source": move["source"], "direction": move["direction"]})

    def _goes_on(self, item: Evidence, step: _Step) -> bool:
        """Whether its section has more after it, which the step has not seen."""
        toolbox = self._inquiry.toolbox
        after = toolbox.searcher.content.next_to(toolbox.ledger.passage(item), 1)
        return after is not None and not any(adjoins(item, other) for other in step.evidence)

    def _translated(self, step: _Step) -> Work[Call]:
        """Only a model that can read a book has it in scope."""
        prompts = self._inquiry.prompts
        request = prompts.request("translate", prompts.text("question", question=step.question))
        request = replace(request, grammar=grammars.queries(1))
        lines = tasks.numbered((yield from tasks.reasoned(self._inquiry, self._model, request)))
        return search(lines[0] if lines else step.question)

    def _combine(self) -> Work[Reply]:
        """The answer from separate findings. If some are lacking, those that there are."""
        findings = {step.question: step.finding for step in self._steps if step.finding}
        missing = [step.question for step in self._steps if not (step.finding or self._waits(step))]
        if missing:
            return Reply("\n".join(finding.quote for finding in findings.values()), tuple(missing))
        planned = {step.planned: step.finding for step in self._steps if step.planned}
        hops = [step.finding for step in self._steps if step.finding and not step.planned]
        if verdict := compared(self._inquiry, planned, hops):
            return verdict
        notes = [f"{question} {finding}" for question, finding in findings.items()]
        sources = [*dict.fromkeys(finding.source for finding in findings.values())]
        question = tasks.question_with_history(self._inquiry)
        answer = yield from writing.write_answer(
            self._inquiry, self._model, question, sources, notes
        )
        return Reply(answer)
