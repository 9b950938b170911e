"""What the trace tree shows of a round: a line, and under it the five parts."""

from dataclasses import dataclass

from PySide6.QtCore import QObject

from desktop.agent.describe import call_text, candidate_text, stage_text
from desktop.agent.trace import Call, Execution, InputMessage, Round

_PREVIEW = 140


@dataclass(frozen=True)
class Node:
    text: str
    children: tuple["Node", ...] = ()
    muted: bool = False
    open: bool = False
    """Whether it shows its children from the start."""


class RoundDescriber(QObject):
    def describe(self, round_: Round) -> Node:
        costs = self.tr("{0} prompt tokens ({1} cached), {2} written").format(
            round_.prompt_tokens, round_.cached_tokens, round_.output_tokens
        )
        reused = sum(message.reused for message in round_.input)
        inputs = self.tr("Input: {0} new, {1} reused").format(len(round_.input) - reused, reused)
        calls = [Node(call_text(call)) for call in round_.calls]
        if round_.output:
            calls.append(Node(self.tr("Raw output"), (Node(round_.output),), muted=True))
        return Node(
            f"{self.tr('Round {0}').format(round_.number)} · {self._summary(round_)} · "
            f"{round_.ms / 1000:.1f} s",
            (
                Node(" · ".join(filter(None, [costs, round_.outcome])), muted=True),
                Node(inputs, self._input(round_.input)),
                Node(self.tr("Thinking"), self._text(round_.thinking), open=True),
                Node(self.tr("Calls"), tuple(calls) or self._text(""), open=True),
                Node(
                    self.tr("Execution"),
                    tuple(map(self._execution, round_.execution)) or self._text(""),
                ),
                Node(self.tr("Result"), self._text(round_.result)),
            ),
        )

    def _summary(self, round_: Round) -> str:
        if round_.calls:
            did = "; ".join(map(self._did, round_.calls))
            if not round_.execution:
                return did
            new = sum(len(execution.evidence) for execution in round_.execution)
            return self.tr("{0}: {1} new").format(did, new)
        if round_.outcome:
            return round_.outcome[0].upper() + round_.outcome[1:]
        thought = round_.thinking.rpartition("\n")[2]
        return thought[:_PREVIEW] or self.tr("Reading…")

    def _did(self, call: Call) -> str:
        if call.name == "search_knowledge":
            return self.tr("Searched “{0}”").format(call.arguments.get("query", ""))
        if call.name == "read_context":
            return self.tr("Read around {0}").format(call.arguments.get("source", ""))
        return call.name

    def _input(self, messages: tuple[InputMessage, ...]) -> tuple[Node, ...]:
        reused = tuple(Node(f"{m.role}: {m.content}", muted=True) for m in messages if m.reused)
        new = tuple(Node(f"{m.role}: {m.content}") for m in messages if not m.reused)
        return (Node(self.tr("Reused"), reused or self._text(""), muted=True), *new)

    def _execution(self, execution: Execution) -> Node:
        title = self.tr("Call {0}, {1}: {2:.0f} ms").format(
            execution.call, execution.tool, execution.ms
        )
        if execution.refused:
            return Node(
                title, (Node(self.tr("Not run: {0}").format(execution.refused)),), open=True
            )
        stages = (
            Node(
                stage_text(stage),
                tuple(Node(candidate_text(c), muted=True) for c in stage.candidates),
            )
            for stage in execution.stages
        )
        return Node(title, tuple(stages), open=True)

    def _text(self, text: str) -> tuple[Node, ...]:
        return (Node(text) if text else Node(self.tr("None"), muted=True),)
