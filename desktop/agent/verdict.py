"""Makes an answer of a driver's reply: checked, with its status and what the user should know."""

from dataclasses import dataclass

from desktop.agent.drivers.base import Reply
from desktop.agent.evidence.check import Check, Checked, cite
from desktop.agent.evidence.marks import has_marks
from desktop.agent.inquiry import Inquiry
from desktop.agent.markup import plain
from desktop.agent.prompts import REFUSAL
from desktop.agent.trace import Answer, AnswerStatus
from desktop.timing import Stopwatch

_DOUBT_BORNE = 0.25
"""With no more than this share of its claims marked, an answer stands."""


@dataclass(frozen=True)
class Verdict:
    answer: Answer
    objection: str
    """For the model, if too many claims are unsupported."""
    is_miscited: bool
    """All that is wrong with it is its ids."""


def on(inquiry: Inquiry, reply: Reply) -> Verdict:
    text, coverage = inquiry.prompts.text, inquiry.toolbox.coverage
    checked = _checked(inquiry, reply)
    status: AnswerStatus = "answered"
    notices = []
    if not checked.text:
        status, checked = "not_found", Checked(text("not_found"))
    elif not checked.citations:
        status, notices = "partial", [text("own_knowledge")]
    elif reply.is_verbatim or checked.unsupported or REFUSAL in checked.text:
        status = "partial"
    if checked.citations and not (reply.is_verbatim or inquiry.checker):
        notices.append(text("no_checker"))
    if checked.citations and checked.has_remarks:
        notices.append(text("unsourced"))
    if reply.is_cut and status != "not_found":
        status, notices = "partial", [text("cut"), *notices]
    paragraphs = [checked.text]
    if coverage:
        read = {"read": coverage.read, "total": coverage.passages, "book": plain(coverage.book)}
        paragraphs.append(
            text(
                "covered_notes" if coverage.by_notes else "covered",
                share=100 * coverage.read / coverage.passages,
                **read,
            )
        )
        if inquiry.toolbox.searcher.db.limit:
            paragraphs[-1] += text("within_limit")
        notices += [text("study_it")] * (
            coverage.read < coverage.passages and not coverage.by_notes
        )
    answer = Answer(
        inquiry.question,
        "\n\n".join(paragraphs),
        status,
        checked.citations,
        unsupported=checked.unsupported,
        notice=" ".join(notices),
        coverage=coverage,
        rulings=checked.rulings,
        is_cut=reply.is_cut and status != "not_found",
    )
    elsewhere = checked.elsewhere
    claims = [
        "- " + (text("miscited", claim=claim, id=elsewhere[claim]) if claim in elsewhere else claim)
        for claim in checked.unsupported
    ]
    # A long answer takes minutes to write again, and would come back with less in it.
    is_doubted = len(claims) > _DOUBT_BORNE * sum(r.outcome != "own" for r in checked.rulings)
    # A list that is sent back is given up, with the cases that it had right.
    is_doubted &= not (reply.is_list and len(claims) < len(checked.rulings))
    objection = text("doubted", claims="\n".join(claims)) if is_doubted else ""
    return Verdict(answer, objection, bool(claims) and elsewhere.keys() == {*checked.unsupported})


def _checked(inquiry: Inquiry, reply: Reply) -> Checked:
    toolbox, watch = inquiry.toolbox, Stopwatch()
    if reply.is_verbatim:
        items = toolbox.ledger.items.values()
        return Checked(reply.text, tuple(cite(toolbox.ledger, item) for item in items))
    check = Check(toolbox.ledger, toolbox.searcher, inquiry.checker, inquiry.question)
    # With no call and no id, the reply claims no evidence: a greeting, or general knowledge.
    checked = check.of(reply.text, toolbox.used > 0 or has_marks(reply.text), inquiry.cancelled)
    inquiry.check_ms += watch.ms
    return checked
