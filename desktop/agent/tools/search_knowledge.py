"""The search tool."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from desktop.agent.evidence import trim
from desktop.agent.tools.base import Context, Found, ToolMistake
from desktop.agent.trace import Evidence
from desktop.errors import ShuwenError
from desktop.index.results import Candidate, Mode, Stage, label
from desktop.language import weight
from desktop.timing import Stopwatch

_HITS = 6


def search_knowledge(
    context: Context,
    query: Annotated[str, Field(min_length=1, max_length=2000, description="One fact to find")],
    mode: Annotated[Mode, Field(description="keyword for exact words; default hybrid")] = "hybrid",
    book: Annotated[str, Field(description="A title, to search only that book")] = "",
) -> Found:
    """Search the user's books. Returns numbered passages."""
    searcher = context.searcher
    # A model cannot know that there are no vectors, so its wish is no mistake.
    mode = "hybrid" if mode == "vector" and not searcher.has_embedder else mode
    result = searcher.search(query, mode, _HITS, _scope(context, book))
    watch = Stopwatch()
    passages = [hit.passage for hit in result.hits]
    evidence: list[Evidence] = []
    candidates = []
    left = context.allowance
    for hit, span in zip(result.hits, trim(query, passages), strict=True):
        size = weight(hit.passage.text[slice(*span)])
        dropped = "no room in the prompt" if size > left else ""
        if not dropped:
            left -= size
            evidence += context.ledger.seen(hit.passage, span)
            new = context.ledger.admit(hit.passage, span, context.call)
            evidence += new
            dropped = "" if new else "seen before"
        candidates.append(
            Candidate(hit.passage.id, round(hit.score, 3), label(hit.passage), dropped)
        )
    kept = sum(not candidate.dropped for candidate in candidates)
    trimmed = Stage("sentences", kept, watch.ms, "", tuple(candidates))
    return Found(tuple(evidence), (*result.stages, trimmed))


def _scope(context: Context, book: str) -> Sequence[int] | None:
    if not book:
        return context.scope
    try:
        found = context.searcher.catalog.find(book)
    except ShuwenError as error:
        raise ToolMistake(f"{error} Leave out book to search them all.") from error
    if context.scope is not None and found.id not in context.scope:
        raise ToolMistake(f'"{book}" is not among the books of this question. Leave out book.')
    return [found.id]
