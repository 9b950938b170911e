"""The check of one claim against one passage, by which the check itself is measured."""

from dataclasses import dataclass

from desktop.agent.verify.checks import Grounds, fault_of
from desktop.agent.verify.claims import claims_in


@dataclass(frozen=True)
class Verified:
    marked: bool
    why: str


def verify(claim: str, passage: str, question: str = "") -> Verified:
    """A claim of several sentences is marked if any of them is."""
    said = ""
    for each in claims_in(claim):
        if why := fault_of(each.as_checked, Grounds([passage], (), question, said)):
            return Verified(True, why)
        said += f"{each.statement}\n"
    return Verified(False, "")
