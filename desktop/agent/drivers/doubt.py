"""Tells a guess from an answer, by how near the model came to refusing."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from desktop.agent.citations import check, without_marks
from desktop.agent.inquiry import Inquiry
from desktop.agent.numbers import numbers
from desktop.agent.trace import Evidence
from desktop.index.terms import content_words, name_terms
from desktop.language import question_language, text_language

# Chosen with SmolLM2-1.7B on 102 questions about books and of SQuAD 2.0, 57 of them unanswerable.
_MOST_DOUBT = -2.3
"""The log-probability with which the model nearly refused: 10%."""
SURE_REFUSAL = -0.4
"""Above this, a refusal is never overruled."""
_PER_RELEVANCE, _TOP_RELEVANCE = 0.5, 8.0
"""A close match, in the reranker's logits, excuses the model's hesitation."""
_UNKNOWN_NAME = 5.0
_UNMET_NEGATION = 3.0
_SAME_NAME = 0.82
"""The likeness of two spellings: one letter in six may differ."""

_NEGATION = re.compile(r"\b(?:not|never|no|without|cannot)\b|n['’]t\b|[不没沒未无無]")
_ASKS_FOR_MORE = re.compile(r"\b(?:who|whom|whose|what|which|where|when|why|how)\b", re.IGNORECASE)
_OFFERS_CHOICE = re.compile(r"\b(?:or|of the two|than|between)\b")


def is_doubtful(
    inquiry: Inquiry, question: str, evidence: Sequence[Evidence], refusing: float
) -> bool:
    """`refusing` is the log-probability that the model had for a refusal."""
    relevance = inquiry.toolbox.ledger.relevance_of(evidence, unrated=_TOP_RELEVANCE / 2)
    doubt = refusing - _PER_RELEVANCE * min(max(relevance, 0), _TOP_RELEVANCE)
    # Names and negations can be looked for only in the question's own language.
    if text_language(" ".join(item.text for item in evidence)) == question_language(question):
        if _has_unknown_name(inquiry, question, evidence):
            doubt += _UNKNOWN_NAME
        if _NEGATION.search(question) and not any(_NEGATION.search(e.text) for e in evidence):
            doubt += _UNMET_NEGATION
    return doubt > _MOST_DOUBT


def _has_unknown_name(inquiry: Inquiry, question: str, evidence: Sequence[Evidence]) -> bool:
    """One that no book has, and that is no slip or short form of a word in the evidence."""
    known = content_words(" ".join(f"{book.title} {book.author}" for book in inquiry.books))
    known += content_words(" ".join(f"{item.section} {item.text}" for item in evidence))
    return any(
        not inquiry.toolbox.searcher.has_term(name)
        and not any(word.startswith(name) for word in known)
        and not get_close_matches(name, known, cutoff=_SAME_NAME)
        for name in name_terms(question)
    )


def rests_on(inquiry: Inquiry, answer: str, evidence: Sequence[Evidence]) -> bool:
    """Whether all that bears the answer out is in this evidence."""
    if not evidence:
        return False
    cited = {c.id for c in check(answer, inquiry.question, inquiry.toolbox.ledger).citations}
    return bool(cited) and cited <= {item.id for item in evidence}


def only_repeats(question: str, answer: str) -> bool:
    """Asked how much rent they pay, a small model may say that they pay rent."""
    is_open = _ASKS_FOR_MORE.search(question) and not _OFFERS_CHOICE.search(question)
    answer = without_marks(answer)
    adds = set(content_words(answer)) - set(content_words(question))
    return bool(is_open) and not adds and not numbers(answer) - numbers(question)
