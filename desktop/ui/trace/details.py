"""An unfolded round: what it cost, and its five parts."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QWidget

from desktop.agent.describe import call_text
from desktop.agent.trace import Evidence, Execution, InputMessage, Round
from desktop.index.results import Stage
from desktop.language import shortened
from desktop.ui.common.language import localised
from desktop.ui.common.rows import Fold, Row
from desktop.ui.common.widgets import Item, column, label, lay_out, panel, say, tooltip
from desktop.ui.trace.charts import FunnelRow, Segment, StackedBar
from desktop.ui.trace.wording import Wording

_LONGEST_TEXT = 12_000
_MOST_CANDIDATES = 20


class RoundDetails(QWidget):
    opened = Signal(object)
    handled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._wording = Wording(self)
        self.outcome = label(role="muted")
        self.outcome.setContentsMargins(5, 0, 0, 2)
        self.tokens, self.timeline = StackedBar(self.tr("Tokens")), StackedBar(self.tr("Time"))
        self.timeline.setToolTip(
            self.tr("The whole answer from left to right. Other rounds are faint.")
        )
        self.tokens.setToolTip(self.tr("Cached tokens were read before, and cost no time."))
        self.parts = {
            "input": self._part(self.tr("Input"), False),
            "thinking": self._part(self.tr("Thinking"), True),
            "calls": self._part(self.tr("Calls"), True),
            "execution": self._part(self.tr("Execution"), True),
            "result": self._part(self.tr("Result"), False),
        }
        parts = column(*self.parts.values(), spacing=0)
        lay_out(self, column(self.outcome, self.tokens, self.timeline, parts, spacing=4))

    def show_round(
        self, round_: Round, rounds: Sequence[Round], evidence: Mapping[str, Evidence]
    ) -> None:
        """Only the parts that have changed are built again."""
        # Without calls, the round's own line has said it.
        say(self.outcome, self._wording.outcome(round_) if round_.calls else "")
        self.tokens.show_segments(self._token_segments(round_))
        self.timeline.show_segments([s for r in rounds for s in self._times(r, r is round_)])
        found = [evidence[i] for done in round_.execution for i in done.evidence if i in evidence]
        reused = sum(message.reused for message in round_.input)
        read = self.tr("what the model read: {0} new, {1} reused")
        self._fill(
            "input",
            read.format(len(round_.input) - reused, reused),
            round_.input,
            lambda: self._input(round_.input),
        )
        self._fill(
            "thinking",
            self.tr("why it acted"),
            round_.thinking,
            lambda: [label(round_.thinking[:_LONGEST_TEXT], selectable=True)],
        )
        self._fill(
            "calls",
            self.tr("the tools that it asked for")
            if round_.calls
            else self.tr("it asked for no tool"),
            (round_.calls, round_.output) if round_.calls or round_.output else None,
            lambda: self._calls(round_),
        )
        self._fill(
            "execution",
            self.tr("what Shuwen did"),
            round_.execution and (round_.execution, found),
            lambda: [item for done in round_.execution for item in self._execution(done, evidence)],
        )
        self._fill(
            "result",
            self.tr("what went back to the model"),
            round_.result,
            lambda: [_verbatim(round_.result)],
        )

    def _fold(self, head: Row, items: Callable[[], Sequence[Item]]) -> Fold:
        head.clicked.connect(self.handled)
        return Fold(head, lambda: panel(column(*items(), spacing=2)))

    def _part(self, title: str, is_open: bool) -> Fold:
        part = self._fold(Row(title), list)
        part.head.strong = True
        part.head.setChecked(is_open)
        return part

    def _fill(
        self, name: str, meaning: str, subject: object, items: Callable[[], Sequence[Item]]
    ) -> None:
        part = self.parts[name]
        part.head.tell(part.head.line, meaning if subject else self.tr("none"))
        part.hold([subject], lambda: panel(column(*(items() if subject else ()), spacing=3)))

    def _token_segments(self, round_: Round) -> list[Segment]:
        cached, new = round_.cached_tokens, round_.prompt_tokens - round_.cached_tokens
        return [
            Segment(cached, "edge", self.tr("{0} cached").format(cached)),
            Segment(new, "accent", self.tr("{0} new").format(new)),
            Segment(
                round_.output_tokens, "text", self.tr("{0} written").format(round_.output_tokens)
            ),
        ]

    def _times(self, round_: Round, named: bool) -> list[Segment]:
        tools = sum(execution.ms for execution in round_.execution)
        model = max(0, round_.ms - tools)
        return [
            Segment(ms, colour, text.format(self._wording.seconds(ms)) if named and ms else "")
            for ms, colour, text in (
                (model, "accent", self.tr("model {0}")),
                (tools, "second", self.tr("tools {0}")),
            )
        ]

    def _input(self, messages: Sequence[InputMessage]) -> list[Item]:
        def shown(reused: bool) -> list[Item]:
            return [
                widget
                for message in messages
                if message.reused == reused
                for widget in (
                    label(self._wording.role(message.role), "muted"),
                    _verbatim(message.content),
                )
            ]

        count = sum(message.reused for message in messages)
        earlier = Row(self.tr("%n reused message(s)", "", count))
        return [*([self._fold(earlier, lambda: shown(True))] if count else []), *shown(False)]

    def _calls(self, round_: Round) -> list[Item]:
        items: list[Item] = [_verbatim(call_text(call)) for call in round_.calls]
        if round_.output:
            head = Row(self.tr("The model's raw output"))
            items.append(self._fold(head, lambda: [_verbatim(round_.output)]))
        return items

    def _execution(self, done: Execution, evidence: Mapping[str, Evidence]) -> list[Item]:
        title = self.tr("Call {0}: {1}, {2}")
        items: list[Item] = [
            label(title.format(done.call, done.tool, self._wording.seconds(done.ms)), "muted")
        ]
        if done.refused:
            items.append(label(self.tr("Not run: {0}").format(localised(done.refused)), "problem"))
        most = max((stage.count for stage in done.stages), default=0)
        items.append(column(*(self._stage(stage, most) for stage in done.stages), spacing=0))
        for item in (evidence[id_] for id_ in done.evidence if id_ in evidence):
            place, page = self._wording.place(item), self._wording.page(item)
            items.append(self._opening(Row(place, page, item.id, item.text), item))
        return items

    def _stage(self, stage: Stage, most: int) -> Fold:
        name, meaning = self._wording.stage(stage.name)
        head = FunnelRow(name, stage.count, most, self._wording.seconds(stage.ms))
        about = " ".join(
            filter(None, [meaning, f"({localised(stage.note)})" if stage.note else ""])
        )
        head.setToolTip(tooltip(f"{name}. {about}"))

        def candidates() -> list[Item]:
            items: list[Item] = [label(about or name, "muted")]
            for each in stage.candidates[:_MOST_CANDIDATES]:
                why = (
                    self.tr("Dropped: {0}").format(localised(each.dropped)) if each.dropped else ""
                )
                items.append(self._opening(Row(each.label, f"{each.score:.2f}", excerpt=why), each))
            return items

        return self._fold(head, candidates)

    def _opening(self, passage: Row, target: object) -> Row:
        passage.clicked.connect(lambda: self.opened.emit(target))
        return passage


def _verbatim(text: str) -> QLabel:
    return label(shortened(text, _LONGEST_TEXT), "verbatim", True)
