"""The tool that reads around a piece of evidence."""

from typing import Annotated, Literal

from pydantic import Field

from desktop.agent.tools.base import Context, Found, ToolMistake
from desktop.agent.trace import Evidence
from desktop.index.results import Stage
from desktop.language import weight
from desktop.timing import Stopwatch

_STEPS = {"before": (0, -1), "after": (0, 1), "both": (0, 1, -1)}


def read_context(
    context: Context,
    source: Annotated[str, Field(description="A passage id, such as S2")],
    direction: Literal["before", "after", "both"] = "both",
) -> Found:
    """Read the text around a passage that a search returned."""
    watch = Stopwatch()
    ledger = context.ledger
    item = ledger.items.get(source.strip("[]").upper())
    if item is None or item.id.startswith("D"):
        raise ToolMistake(
            f"There is no passage {source}. Known: {', '.join(ledger.items) or 'none'}."
        )
    ids = [ledger.passage(item).id + step for step in _STEPS[direction]]
    passages = context.searcher.content.passages(ids)
    evidence: list[Evidence] = []
    left = context.allowance
    for passage in (passages[id_] for id_ in ids if id_ in passages):
        if passage.book.id == item.book_id and weight(passage.text) <= left:
            left -= weight(passage.text)
            evidence += ledger.covering(passage, (0, len(passage.text)), context.call)
    evidence.sort(key=lambda found: found.start)
    return Found(
        tuple(evidence), (Stage("read", len(evidence), watch.ms, f"{direction} {item.id}"),)
    )
