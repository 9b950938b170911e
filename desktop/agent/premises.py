"""Notices a question that takes for granted what the evidence contradicts.

Asked who lost a battle, a small model names the winner, and is sure of it. Only a sentence that is
nearly the question itself can contradict it, since any other may be about something else.
"""

import re
from collections.abc import Sequence

from desktop.agent.numbers import possible_numbers
from desktop.agent.trace import Evidence
from desktop.index.sentences import sentences
from desktop.index.terms import content_words, index_terms
from desktop.language import question_language

_LEAST_SHARE = 0.5
_FEWEST_SHARED = 2
"""Of the question's words, in such a sentence."""

_NEGATION = r"\b(?:not|never|cannot)\b|n['’]t\b"
_OTHER_CLAUSE = r"\b(?:why|if|because|that|so|although|but)\b|\w (?:when|who|which)\b"
_NEGATED = re.compile(rf"(?:(?!{_OTHER_CLAUSE}).)*?(?:{_NEGATION})", re.IGNORECASE)
"""In the main clause. A reason for not doing something is seldom given with a "not"."""
_DENIES = re.compile(
    rf"{_NEGATION}|\b(?:no|none|nor|neither|nothing|without|except|but|only|than|instead|un\w+"
    r"|(?:refus|fail|lack|declin|den[iy]|forb[iao]d|prohibit|avoid|exclud|reject)\w*)\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?<![\w,.])\d{2,}(?![,.]?\d|['’]?s\b)")
_REVERSED = re.compile(r"\b(?:un|non-?|dis|in|im)(\w{4,})", re.IGNORECASE)
_PAIRS = """first/last most/least best/worst more/less increase/decrease rise/fall win/lose won/lost
    winner/loser success/failure accept/reject support/oppose allow/forbid buy/sell bought/sold
    import/export begin/end before/after earliest/latest oldest/youngest largest/smallest
    highest/lowest longest/shortest maximum/minimum majority/minority high/low large/small
    strong/weak strength/weakness rich/poor hot/cold fast/slow ancient/modern friend/enemy
    public/private internal/external positive/negative permanent/temporary male/female
    north/south east/west northern/southern eastern/western upper/lower above/below"""
_OPPOSITES = {
    stem: other
    for pair in _PAIRS.split()
    for stem, other in (index_terms(pair), index_terms(pair)[::-1])
}


def contradiction(question: str, evidence: Sequence[Evidence]) -> str:
    """The sentence that says otherwise, or "". Only an English question is checked."""
    if question_language(question) != "en":
        return ""
    asked = set(content_words(question))
    lines = [item.text[start:end] for item in evidence for start, end in sentences(item.text)]
    shared = {line: len(asked.intersection(index_terms(line))) for line in lines}
    most = max(shared.values(), default=0)
    if most < max(_FEWEST_SHARED, _LEAST_SHARE * len(asked)):
        return ""
    closest = [line for line in lines if shared[line] == most]
    known = " ".join(f"{item.book} {item.section} {item.text}" for item in evidence)
    return closest[0] if all(_differs(question, line, known) for line in closest) else ""


def _differs(question: str, line: str, known: str) -> bool:
    if _NEGATED.match(question) and not _DENIES.search(line):
        return True
    figures = {len(figure) for figure in _FIGURE.findall(line)}
    stated = possible_numbers(known)
    if any(len(f) in figures and float(f) not in stated for f in _FIGURE.findall(question)):
        return True
    own, said, anywhere = (set(index_terms(text)) for text in (question, line, known))
    if any(_OPPOSITES.get(stem) in said - own for stem in own - anywhere):
        return True
    # "Not happy" and "unhappy" agree.
    return not re.search(_NEGATION, line) and any(
        word[0].lower() not in known.lower()
        and not set(index_terms(word[0])) <= anywhere
        and index_terms(word[1])[0] in said
        for word in _REVERSED.finditer(question)
    )
