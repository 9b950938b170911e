"""Where an English question describes someone or something instead of naming it."""

import re

from desktop.index.terms import content_words

_KIN = "father|mother|husband|wife|spouse|son|daughter|child|brother|sister|sibling|parent"
_PLACE = "birthplace|(?:birth|home) ?(?:city|town|state|country)|capital"
_RELATIVE = r"(?:(?:to|in|of|for|with|by|from) )?(?:who|whom|whose|which|where|that|he|she|they) "
_CLAUSE = re.compile(rf"the (?:[\w-]+ ){{0,2}}[a-z-]+ {_RELATIVE}")
_ROLE = re.compile(
    rf"the (?:[a-z-]+ )?(?:[a-z]{{3,}}(?:er|or|ist)|{_KIN}|{_PLACE}) (?:of|in) "
    rf"|[^a-z].*['’]s? (?:[a-z]+ )?(?:{_KIN}|[a-z]{{3,}}(?:er|or)|birthplace)$"
)
_WORD = re.compile(r"[^\s,?]\S*?(?=['’]s\b|[,?]?(?:\s|$))|['’]s\b")
_COMPLEMENT = re.compile(
    r"(?:^|[,.] )(?:who|what|which(?: \w+)?)(?: is| was| are| were|['’]s)(?: the name of)? $", re.I
)
_GOES_ON = re.compile(
    r"\? \(|,? [A-Z(\d\"“]|:| (?:with|for|of|on|at|by|back|away|every|a|an|the|his|her|in the) "
)
_STRANDED = re.compile(r" (?:that|which|whom?) [A-Z].* (?:of|on|in|for|to|with|from|at|after)$")
"""The preposition may be the clause's own: "the ship that Orrel sailed on"."""
_OWNED = re.compile(
    r"['’]s\b|(?: located| situated| based| born| known| famous| named)? (?:from|in|for|after)\?"
)
"""What is asked for belongs to the description: its town, in "Which town is … from?"."""
_SENTENCE_END = re.compile(r"[a-z]{3}[.?!] (?=Wh|How)")
_GRANDPARENT = re.compile(r"(['’]s) ([mp])aternal grand(father|mother)\b")
_GRANDPARENT_OF = re.compile(r"\b([mp])aternal grand(father|mother) of\b")
_IN_LAW = re.compile(r"\b(father|mother)-in-law( of)?\b")
_SEARCHABLE = 5
"""A question with so many other words finds its passage without knowing who "his wife" is."""
_PARENTS = {"m": "mother", "p": "father"}
_LONGEST = 24
_MOST = 80


def spelled_out(question: str) -> str:
    """A maternal grandfather is two hops in one word."""
    question = _GRANDPARENT.sub(lambda m: f"{m[1]} {_PARENTS[m[2]]}'s {m[3]}", question)
    question = _IN_LAW.sub(
        lambda m: f"{m[1]} of the spouse of" if m[2] else f"spouse's {m[1]}", question
    )
    return _GRANDPARENT_OF.sub(lambda m: f"{m[2]} of the {_PARENTS[m[1]]} of", question)


def descriptions(question: str) -> list[str]:
    """The runs of words that a name could replace, leaving a question that still asks something."""
    words = list(_WORD.finditer(question))
    found = []
    # What an earlier sentence describes is the subject itself, half remembered.
    asking = max((end.end() for end in _SENTENCE_END.finditer(question)), default=0)
    for first, opening in enumerate(words[1:], 1):
        is_name = opening[0][0].isupper() and not words[first - 1][0][0].isupper()
        if opening.start() < asking or (opening[0] != "the" and not is_name):
            continue
        for last in range(first + 2, min(len(words), first + _LONGEST)):
            start, end = opening.start(), words[last].end()
            if _is_description(question[:start], question[start:end], question[end:]):
                found.append(question[start:end])
    return [*dict.fromkeys(found)][:_MOST]


def certain(question: str) -> list[str]:
    """Those descriptions that must be looked up first."""
    found = descriptions(question)
    roles = [words for words in found if _ROLE.match(words)]
    others = min((len(content_words(question.replace(r, " "))) for r in roles), default=0)
    return [w for w in found if _CLAUSE.match(w) or (w in roles and others < _SEARCHABLE)]


def has_clause(question: str) -> bool:
    """Unlike "the author of X", "the man who fell overboard" may have no name to be found."""
    return any(map(_CLAUSE.match, descriptions(question)))


def _is_description(before: str, words: str, after: str) -> bool:
    if words.startswith("the "):
        fits = re.match(r"the (?:[a-z-]+ ){1,3}(?:of|in) .", words) or _CLAUSE.match(words)
    else:
        fits = re.search(r"['’]s(?: [a-z-]+){1,3}$", words)
    # In "the man who took Orrel's boat", Orrel is the one who has a boat.
    has_more = _CLAUSE.match(words) and re.match(rf"['’]s (?!{_KIN})", after)
    is_cut = has_more or _GOES_ON.match(after) or words.count("(") != words.count(")")
    # "Who is the author of X?" asks for the name itself.
    is_asked_for = _COMPLEMENT.search(before) and not _OWNED.match(after)
    is_naming = re.search(r"\b(call|name) $", before) or re.match(r" (called|named)\?", after)
    is_stranded = after.strip() == "?" and _STRANDED.search(words)
    ends_well = is_stranded or not words[-1].islower() or content_words(words.split()[-1])
    rest = content_words(f"{before} {after}")
    return bool(fits and ends_well and rest and not is_cut and not (is_asked_for or is_naming))
