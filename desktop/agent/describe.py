"""Parts of the trace as plain text, the same in the window and on the command line."""

import json
from typing import Protocol

from desktop.agent.trace import Call
from desktop.index.records import place_label
from desktop.index.results import Candidate, Stage


def call_text(call: Call) -> str:
    arguments = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in call.arguments.items())
    return f"{call.name}({', '.join(arguments)})"


def stage_text(stage: Stage) -> str:
    return f"{stage.name}: {stage.count} in {stage.ms:.0f} ms" + (
        f" ({stage.note})" if stage.note else ""
    )


def candidate_text(candidate: Candidate) -> str:
    dropped = f" [dropped: {candidate.dropped}]" if candidate.dropped else ""
    return f"{candidate.score:.2f}  {candidate.label}{dropped}"


class Placed(Protocol):
    @property
    def book(self) -> str: ...
    @property
    def section(self) -> str: ...
    @property
    def page(self) -> int | None: ...
    @property
    def page_label(self) -> str: ...


def place_text(place: Placed) -> str:
    return place_label(
        place.book, place.section, f"p. {place.page_label or place.page}" if place.page else ""
    )
