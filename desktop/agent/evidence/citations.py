"""Chooses the sentences of the evidence that a citation quotes."""

from collections.abc import Sequence
from dataclasses import asdict

from desktop.agent.evidence.ledger import Ledger
from desktop.agent.trace import Citation, Evidence, Place
from desktop.index.text.sentence_rank import SentenceRanker
from desktop.index.text.sentences import Span, sentences
from desktop.index.text.terms import content_words
from desktop.inference.encoders.models import Reranker
from desktop.language import text_language


def closest_sentence(
    statement: str, question: str, item: Evidence, reranker: Reranker | None = None
) -> Span:
    """Return the span of the evidence's text that is most like the statement.

    The rows of a result make sense only together, and a study's note is about all of its text.
    """
    whole = 0, len(item.text)
    spans = sentences(item.text) if item.end and not item.gist else []
    if len(spans) < 2:
        return whole
    texts = [item.text[start:end] for start, end in spans]
    ranker = SentenceRanker(texts)
    # What the statement adds to the question counts twice.
    added = " ".join(set(content_words(statement)) - set(content_words(question)))
    scores = [a + b for a, b in zip(ranker.scores(statement), ranker.scores(added), strict=True)]
    is_translated = text_language(statement) != text_language(item.text)
    if reranker and (is_translated or not any(scores)):
        scores = reranker.score(f"{question} {statement}", texts)
    return spans[scores.index(max(scores))] if any(scores) else whole


def cite(ledger: Ledger, item: Evidence, spans: Sequence[Span] = ()) -> Citation:
    """Quote the evidence from the first of the spans to the last, or with no span all of it."""
    place = {key: value for key, value in asdict(item).items() if key in Place.__annotations__}
    if not (spans and item.end):
        return Citation(**place, quote=item.text)
    span = min(spans)[0], max(end for _, end in spans)
    start, end = item.start + span[0], item.start + span[1]
    place |= {"start": start, "end": end} | ledger.page_at(item.book_id, start)
    return Citation(**place, quote=item.text[slice(*span)])
