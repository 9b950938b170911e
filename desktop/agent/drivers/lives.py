"""Births and deaths in English. A small model mixes them up, and cannot read "(1790–1851)"."""

import re

from desktop.agent.drivers.comparing import MONTHS, Choice
from desktop.index.sentences import Span
from desktop.index.terms import content_words

_ASKS_WHEN = re.compile(
    r"(?:when|in (?:what|which) year) (?:was (?P<born>.+) born|did (?P<died>.+) die)\?"
    r"|what (?:is|was) the (?:date|year) of (?:birth of (?P<birth>.+)|death of (?P<death>.+))\?",
    re.IGNORECASE,
)
_COMPARES = re.compile(
    r"(?:who|(?:which|what) \w+(?: ha[sd] the| whose|['’]s)(?: older| younger)? (?P<role>\w+))"
    r"(?: who| that)?(?: is| was)?(?: the)?(?: born| (?P<died>died)(?! young| old))?"
    r"(?: first| last| (?:earli|lat|old|eld|young)e(?:r|st))?(?: than the other)?",
    re.IGNORECASE,
)
_OF_LIFE = re.compile(r"\b(?:born|died|(?:old|eld|young)e(?:r|st))\b", re.IGNORECASE)
_PERSON = re.compile(r"\w{3,}(?:er|or|ist|ect)|wife|husband|son|hero|heroine")
_INTRODUCTION = re.compile(
    r"^(?P<name>[^()\n]{3,90})\((?P<life>[^()\n]+)\)[^.\n]{0,120}?\b(?:is|was)\b", re.MULTILINE
)
_MONTH = rf"(?:{'|'.join(MONTHS.title().split())})[a-z]*\.?"
_DATE = re.compile(
    rf"(?:(?:ca?\.|circa|about|before|after) ?)?"
    rf"(?:\d\d? {_MONTH},? |{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?)?\d{{3,4}}"
)
_EVENT = re.compile(r"\b(?:(?P<birth>born|b\.)|died|d\.)")
_NO_LIFE = re.compile(r"\b(?:r\.|m\.|fl\.|B\.?C|reign|ruled|served|married|active|in office)")
_GENERATION = re.compile(r"\b(?:[IVX]+\b(?!\.)|[JS]r\b|\d+(?=st|nd|rd|th))", re.IGNORECASE)
_LONGEST_PARTICLE = 3
"""As in "van der Berg". A longer word in lower case makes a sentence of the name."""


def steps_to_compare(question: str) -> list[str]:
    """The two steps of "Which book has the younger author, A or B?", or none."""
    choice = Choice.of(question)
    match = _COMPARES.fullmatch(choice.asked) if choice else None
    if not (choice and match and _OF_LIFE.search(choice.asked)):
        return []
    role = match["role"]
    if role and not _PERSON.fullmatch(role):
        return []
    people = [f"the {role} of {side}" if role else side for side in choice.sides]
    return [f"When did {who} die?" if match["died"] else f"When was {who} born?" for who in people]


def date_asked(question: str, text: str) -> Span | None:
    """Where the brackets after a name at the start of a line have the date that is asked for."""
    asked = _ASKS_WHEN.fullmatch(question)
    if asked is None:
        return None
    person = next(filter(None, asked.groups()))
    for match in _INTRODUCTION.finditer(text):
        if _is_name_of(person, match["name"]) and not _NO_LIFE.search(match["life"]):
            birth, death = _dates(text, *match.span("life"))
            return birth if asked["born"] or asked["birth"] else death
    return None


def _is_name_of(person: str, name: str) -> bool:
    """A middle name or a title may be added, but Odo II is not Odo."""
    wanted = content_words(re.sub(r"\(.*", "", person))
    if any(word.islower() and len(word) > _LONGEST_PARTICLE for word in name.split()):
        return False
    generations = [_GENERATION.findall(own.partition(",")[0].lower()) for own in (person, name)]
    is_same = generations[0] == generations[1] and not re.search(r"['’]s ", name)
    return bool(wanted) and is_same and set(wanted) <= set(content_words(name))


def _dates(text: str, start: int, end: int) -> tuple[Span | None, Span | None]:
    match [date.span() for date in _DATE.finditer(text, start, end)]:
        case [birth, death]:
            return birth, death
        case [only] if events := [*_EVENT.finditer(text, start, only[0])]:
            return (only, None) if events[-1]["birth"] else (None, only)
    return None, None
