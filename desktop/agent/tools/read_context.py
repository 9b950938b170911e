"""The tool that reads around a piece of evidence."""

from typing import Annotated, Literal

from pydantic import Field

from desktop.agent.tools.base import Context, Found, ToolMistake, tool
from desktop.index.book.chunking import PASSAGE_WEIGHT
from desktop.index.results import Stage
from desktop.language import weight
from desktop.timing import Stopwatch

_USUAL_LENGTH = 2 * PASSAGE_WEIGHT
"""So many characters are read on each side."""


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
    # The model counts characters, and a Chinese one takes three of the allowance.
    room = context.allowance * len(first.text) // weight(first.text)
    length = min(characters, room // 2 if direction == "both" else room)
    start = item.start if direction == "after" else item.start - length
    end = item.end if direction == "before" else item.end + length
    around = content.passages(content.passages_in(item.book_id, start, end)).values()
    # A passage at either end is left out if most of it lies beyond what was asked for.
    near = range(first.id - 1, last.id + 2)
    kept = (p for p in around if p.id in near or start <= (p.start + p.end) // 2 < end)
    evidence = ledger.cover(kept, context.call)
    stage = Stage("read", len(evidence), watch.ms, f"{direction} {item.id}")
    return Found(tuple(evidence), (stage,))
