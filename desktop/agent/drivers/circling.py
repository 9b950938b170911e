"""A small model may write the same sentences over and over, until its room is used up."""

from desktop.agent.drivers.replies import parse
from desktop.agent.evidence.claims import claims_in
from desktop.agent.evidence.quotations import letters

_TIMES = 3
"""A model that has said a thing twice often goes on to something new."""


def circle_start(answer: str) -> int | None:
    """Where it begins to repeat itself, if a sentence with an id stands in it so many times."""
    claims, places = claims_in(answer), dict[str, list[int]]()
    for at, claim in enumerate(claims):
        own = places.setdefault(letters(claim.statement), [])
        own += [at] * bool(claim.ids)
        if len(own) == _TIMES:
            start = claims[own[1]].span[0]
            line = answer.rfind("\n", claims[own[1] - 1].span[1], start)
            return start if line < 0 else line
    return None


def is_circling(reply: str) -> bool:
    """Of a reply that is being written. It is looked at after an id, and not while it thinks."""
    return "]" in reply[-3:] and circle_start(parse(reply, finished=False).text) is not None
