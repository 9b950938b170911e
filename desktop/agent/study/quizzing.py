"""Questions to test oneself with. One whose answer its passage does not bear out is dropped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from desktop.agent.drivers.grammars import literal
from desktop.agent.evidence.check import cite
from desktop.agent.evidence.ledger import Ledger
from desktop.agent.evidence.support import Support
from desktop.agent.study.writing import prompts_of, written
from desktop.agent.trace import Citation
from desktop.index.records import Passage
from desktop.index.search import Searcher
from desktop.inference.chat import ChatModel
from desktop.inference.encoders import ClaimChecker

_TOKENS = 160


@dataclass(frozen=True)
class Card:
    question: str
    answer: str
    citations: tuple[Citation, ...]


def card_on(
    passages: Sequence[Passage],
    marked: str,
    searcher: Searcher,
    model: ChatModel,
    checker: ClaimChecker | None,
    cancelled: Callable[[], bool],
) -> Card | None:
    """`passages` follow one another. `marked` is the reader's highlight in them, if any."""
    prompts, ledger = prompts_of(passages[0].book.language), Ledger(searcher.content)
    evidence = ledger.cover(passages, 1)
    asks, answers = prompts.text("question", question="").strip(), prompts.text("answer")
    wish = prompts.text("quiz_marked", words=marked) if marked else prompts.text("quiz_ask")
    request = replace(
        prompts.request("quiz", "\n".join([*(item.text for item in evidence), "", wish])),
        grammar=rf'root ::= {literal(asks)} [^\n]{{6,240}} "\n" {literal(answers)} [^\n]{{2,300}}',
        max_tokens=_TOKENS,
        greedy=True,
    )
    text, is_cut = written(model, request, cancelled)
    question, _, answer = text.replace("*", "").rpartition(asks)[2].partition(answers)
    question, answer = " ".join(question.split()), answer.strip().partition("\n")[0]
    if is_cut or not (question and answer):
        return None
    support = Support(searcher, checker, question)
    sources = support.bearing_out(answer, support.ranked(answer, evidence), ())
    citations = tuple(cite(ledger, source.evidence, [source.span]) for source in sources)
    return Card(question, answer, citations) if citations else None
