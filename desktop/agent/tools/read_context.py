"""The tool that reads around a piece of evidence."""

from typing import Annotated, Literal

from pydantic import Field

from desktop.agent.tools.base import Context, Found, ToolMistake, tool
from desktop.index.book.chunking import PASSAGE_WEIGHT
from desktop.index.results import Stage
from desktop.timing import Stopwatch

_USUAL_LENGTH = 4 * PASSAGE_WEIGHT


@tool(order=3)
def read_context(
    context: Context,
    source: Annotated[str, Field(description="A passage's id, such as S2")],
    direction: Literal["before", "after", "both"] = "both",
    characters: Annotated[int, Field(ge=1)] = _USUAL_LENGTH,
) -> Found:
    """Read more of the text around a passage."""
    watch, content, ledger = Stopwatch(), context.searcher.content, context.ledger
    item = ledger.items.get(source.strip("[]").upper())
    if item is None or item.id.startswith("D"):
        known = ", ".join(id_ for id_ in ledger.items if id_.startswith("S"))
        raise ToolMistake(f"There is no passage {source}. Known: {known or 'none'}.")
    first, last = (content.passage_at(item.book_id, at) for at in (item.start, item.end - 1))
    if not (first and last):
        raise ToolMistake(f"The book of {item.id} is no longer in the library.")
    length = min(characters, context.allowance) // (2 if direction == "both" else 1)
    count = max(1, length // PASSAGE_WEIGHT)
    before, after = count * (direction != "after"), count * (direction != "before")
    around = content.passages(range(first.id - before, last.id + after + 1)).values()
    evidence = ledger.cover((p for p in around if p.book.id == item.book_id), context.call)
    stage = Stage("read", len(evidence), watch.ms, f"{direction} {item.id}")
    return Found(tuple(evidence), (stage,))
