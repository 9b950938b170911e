"""Recognises a model saying that the evidence lacks something, in the many ways that it does."""

import re

_MARKERS = ("NOT FOUND", "未找到")
_SOURCE = r"(?:passages?|books?|texts?|evidence|library|sources?|excerpts?|context)"
_TOLD = r"(?:mentioned|specified|stated|provided|given|found|described|named|available|clear)"
_DENIAL = re.compile(
    rf"""^\W*(?:not[ ]found|unknown\W*$|未找到|[没沒]有找到|不知道\W*$)
    |^\W*(?:sorry\W+(?:but[ ])?)?i[ ](?:do[ ]not|don't|cannot|can't|could[ ]not|couldn't)[ ]
        (?:know|find|answer|tell|determine)
    |\b{_SOURCE}[ ](?:\w+[ ])?(?:do|does|did)(?:[ ]not|n't)[ ](?:\w+ly[ ])?
        (?:say|mention|state|contain|provide|specify|give|name|describe|include
            |have[ ](?:\w+[ ])?information)
    |(?:\bnot|n't)[ ](?:\w+ly[ ])?{_TOLD}(?:[ ](?:in|from)[ ](?:\w+[ ]){{1,2}}{_SOURCE}\b)
    |(?:\bnot|n't)[ ](?:\w+ly[ ])?(?:mentioned|specified|stated)\W*$
    |^\W*i(?:[ ]am|'m)[ ]not[ ]sure\b
    |\b(?:is|are|was|were)[ ]unknown\W*$
    |\bthere[ ]is[ ]no[ ](?:\w+[ ])?(?:mention|information)\b
    |(?:[书書文]|段落|资料)[中里]?[都并也]?(?:没有|未)(?:明确)?(?:提[到及供]|说明|记载|给出)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_denial(sentence: str) -> bool:
    return bool(_DENIAL.search(sentence))


def opening_clause(sentence: str) -> str:
    """ "He was a mason, but the book does not say where" is a claim before it is a denial."""
    return re.split(r"[,;] (?:but|though|although|however) |[，；](?:但|不过)", sentence)[0]


def may_be_refusal(draft: str) -> bool:
    """Whether a reply so far is the prompts' word for a refusal, or the start of it."""
    return any(marker.startswith(draft) or draft.startswith(marker) for marker in _MARKERS)
