"""The tool that reads a chapter, or a whole book, page by page."""

from typing import Annotated

from pydantic import Field

from desktop.agent.tools.base import Context, Found, ToolMistake, tool
from desktop.agent.tools.sections import find_section
from desktop.index.records import Passage
from desktop.index.results import Stage
from desktop.language import weight
from desktop.timing import Stopwatch


@tool(order=5)
def read_section(
    context: Context,
    book: str | int = "",
    section: Annotated[str | int, Field(description="A chapter's number or title")] = "",
    start: Annotated[int, Field(ge=0, lt=2**62, description="Where to go on")] = 0,
) -> Found:
    """Read a chapter in full, a page at a time."""
    watch, content = Stopwatch(), context.searcher.content
    found = context.book(book)
    chosen = find_section(context, found, section) if section != "" else None
    ids = content.passages_of(found.id, chosen) if chosen else content.passage_ids(found.id)
    first = content.passage_at(found.id, start)
    if first is None or first.id >= ids.stop:
        raise ToolMistake(f"start ({start}) is past the end of {section or found.title}.")
    page: list[Passage] = []
    left, rest = context.allowance, None
    for id_ in range(max(first.id, ids.start), ids.stop):
        passage = content.passages([id_]).get(id_)
        if passage is None:
            break
        left -= weight(passage.text)
        if left < 0 and page:
            rest = passage.start
            break
        page.append(passage)
    evidence = context.ledger.cover(page, context.call)
    note = f"It goes on: call again with start={rest}." if rest else "This is the end of it."
    stage = Stage("section", len(page), watch.ms, str(section))
    return Found(tuple(evidence), (stage,), note, next_start=rest, form="account")
