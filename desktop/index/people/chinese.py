"""Finds the names of people in Chinese, where nothing marks a name or the end of a word.

A name is a run of characters that stands in varied company, speaks or acts at the head of a clause,
and is dealt with as people are. The dictionary only lowers or raises the evidence that is needed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from desktop.index.people.names import Mention, words
from desktop.index.text.terms import dictionary, fold
from desktop.language import HAN

_WORDS = words()["chinese"]
_SURNAMES = frozenset([*_WORDS["surnames"].replace("\n", ""), *_WORDS["double_surnames"].split()])
OFFICES = tuple(_WORDS["offices"].split())
KIN = tuple(_WORDS["kin"].split())
_MANNER, _SPEECH, _DEEDS = ("|".join(_WORDS[key].split()) for key in ("manner", "speech", "deeds"))

_LONGEST = 8
_LETTER = f"[{HAN}A-Z·]"
_CLAUSE = re.compile(f"{_LETTER}+")
_IS_LETTER = re.compile(_LETTER).match
_SPEAKS = re.compile(f"(?:{_MANNER}){{0,2}}(?:(?:{_SPEECH})[道曰说]?[:,。]? ?[“「『‘]|[曰道说]:)")
_SAYS = re.compile(f"{_LETTER}{{0,12}}[说道问嚷][:,。]")
"""Modern prose puts much between the speaker and the verb."""
ACTS = re.compile(f"(?:{_MANNER})?(?:{_SPEECH}|{_DEEDS})")
_MOST_SAMPLED = 400
_EVERYDAY = 100
"""A count in the dictionary, whose corpus has 60 million words."""


@dataclass
class _Seen:
    count: int = 0
    opens: int = 0
    speaks: int = 0
    says: int = 0
    acts: int = 0
    dealt: int = 0
    placed: int = 0
    owns: int = 0
    is_whole: bool = False


def folded(text: str) -> str:
    """Simplify characters and marks, and move none."""
    plain = {char: fold(char).upper() for char in set(text) if not char.isascii()}
    plain |= {"︰": ":", "•": "·", "‧": "·", "・": "·"}
    return text.translate({ord(char): to for char, to in plain.items() if len(to) == 1})


def surname(name: str) -> str:
    return next((name[:size] for size in (2, 1) if name[:size] in _SURNAMES), "")


def find(text: str, stated: Collection[str]) -> list[Mention]:
    """`text` is `folded`, and so are the names that the book states as such, and those found."""
    places = _places(text, _candidates(text) | {*stated})
    listed = dictionary({piece for name in places for piece in (name, *_pairs(name))})
    # Among its rare words are many names, which it takes for nouns, numbers or places.
    tags = {
        word: "name" if count < _EVERYDAY and tag.startswith("nr") else tag
        for word, (count, tag) in listed.items()
        if count >= _EVERYDAY or tag.startswith("nr") or tag[0] not in "nm"
    }
    seen = {name: _examine(text, name, at) for name, at in places.items()}
    names = {name for name in places if _is_person(name, seen[name], tags)} | {*stated}
    names -= {name for name in names if _runs_on(name, names, seen) and name not in stated}
    full = (name for name in places if name[0] not in _WORDS["never_first"])
    names |= {name for name in full if name[len(surname(name)) :] in names}
    found = sorted((at, -len(name), name) for name in names for at in places.get(name, ()))
    mentions: list[Mention] = []
    for at, _, name in found:
        if not mentions or at >= mentions[-1].end:
            mentions.append(Mention(at, at + len(name), name))
    return mentions


def _candidates(text: str) -> set[str]:
    """What opens a clause before a verb, or looks like a name; and each with any surname."""
    counts: Counter[str] = Counter()
    for clause in _CLAUSE.finditer(text):
        start = clause.start()
        is_shaped = text[start] in _WORDS["familiar"] or surname(text[start : start + 2])
        for end in range(start + 2, min(clause.end(), start + _LONGEST) + 1):
            if end - start <= (4 if is_shaped else 3) or ACTS.match(text, end):
                counts[text[start:end]] += 1
    found = {name for name, count in counts.items() if count > 1 and may_be_name(name)}
    for match in re.finditer(f"(?=({'|'.join(sorted(_SURNAMES, key=len)[::-1])})(..))", text):
        if match[2] in found and match[1] + match[2] not in found and not surname(match[2]):
            counts[match[1] + match[2]] += 1
    return {name for name, count in counts.items() if count > 1 and may_be_name(name)}


def may_be_name(name: str) -> bool:
    is_cut_badly = (name[0] in _WORDS["never_first"] and not surname(name)) or name[-1] in _WORDS[
        "never_last"
    ]
    return not (is_cut_badly or name.isascii() or name in _SURNAMES or "·" in (name[0], name[-1]))


def _places(text: str, names: Iterable[str]) -> dict[str, list[int]]:
    wanted = {*names}
    sizes: dict[str, set[int]] = defaultdict(set)
    for name in wanted:
        sizes[name[:2]].add(len(name))
    places = defaultdict(list)
    for at in range(len(text) - 1):
        for size in sizes.get(text[at : at + 2], ()):
            if (name := text[at : at + size]) in wanted and len(name) == size:
                places[name].append(at)
    return dict(places)


def _examine(text: str, name: str, places: list[int]) -> _Seen:
    seen = _Seen()
    neighbours: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    for start in places[:: 1 + len(places) // _MOST_SAMPLED]:
        end = start + len(name)
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        opens, acts = not _IS_LETTER(before), ACTS.match(text, end)
        seen.count += 1
        seen.opens += opens
        seen.owns += after == "的"
        seen.speaks += bool(opens and _SPEAKS.match(text, end))
        seen.says += bool(opens and _SAYS.match(text, end))
        seen.acts += bool(opens and acts)
        seen.dealt += before in _WORDS["dealings"]
        seen.placed += before in _WORDS["places"] and after not in _WORDS["belongings"]
        if not (opens or before in _WORDS["dealings"]):
            neighbours[0][before] += 1
        if _IS_LETTER(after) and not acts and after != "的":
            neighbours[1][after] += 1
    # 葛亮 always follows 诸, and 林黛 is always followed by 玉.
    seen.is_whole = all(
        sum(count * (count - 1) for count in side.values()) < 0.3 * seen.count * (seen.count - 1)
        for side in neighbours
    )
    return seen


def _is_person(name: str, seen: _Seen, tags: dict[str, str]) -> bool:
    if not seen.is_whole or seen.count < 3:
        return False
    opens, speaks, acts, dealt, placed = (
        count / seen.count
        for count in (seen.opens, seen.speaks, seen.acts, seen.dealt, seen.placed)
    )
    tag, family = tags.get(name, ""), surname(name)
    is_titled = name.endswith((*OFFICES, *KIN)) and (bool(family) or len(name) > 2)
    is_shaped = bool(family and len(name) <= len(family) + 2) or name[0] in _WORDS["familiar"]
    is_speaker = seen.speaks >= 2 and speaks >= 0.02
    is_thing = name[-1] in _WORDS["things"] and not is_titled
    is_listed = tag == "name" or tag.startswith("nr")
    is_treated = seen.dealt + seen.owns >= max(1, 0.02 * seen.count)
    says = seen.says >= max(2, 0.04 * seen.count)
    # Names are made of ordinary words, so what one keeps doing outweighs the dictionary.
    is_full_name = bool(family) and len(name) == len(family) + 2 and not tag
    if is_treated and says and seen.speaks >= 2 and speaks >= (0.03 if is_full_name else 0.12):
        is_noun = tag[:1] in ("n", "m") or is_full_name
        if is_noun and placed <= 0.15:
            return True
    if placed > 0.15 + speaks or (is_thing and speaks < (0.03 if is_listed else 0.1)):
        return False
    if tag and not is_listed:
        # An everyday word, such as 行者, is a name in a book in which it keeps speaking.
        is_noun = tag[0] in "nsztj"
        is_lively = speaks >= 0.06 or (is_speaker and opens >= 0.5 and acts >= 0.2)
        return is_noun and seen.speaks >= 3 and is_lively and dealt >= 0.02
    inner = [tags[pair] for pair in _pairs(name) if pair != name and pair in tags]
    if not tag and any(each[0] not in "nm" for each in inner):
        return False
    if is_titled and (family or tag):
        return is_treated or opens >= 0.2
    if tag.startswith("nr"):  # It lists many everyday words as names: 老夫, 安民.
        is_dealt_with = seen.dealt >= 3 and dealt >= (0.04 if family else 0.1)
        return is_speaker or (says and acts >= 0.15) or (is_dealt_with and seen.acts > 0)
    is_active = seen.acts > 0 and seen.acts + seen.dealt >= max(3, 0.15 * seen.count)
    if is_shaped or tag or is_titled or "·" in name:
        return (is_speaker and (is_treated or bool(family))) or (
            is_active and (is_treated or (says and opens >= 0.5))
        )
    is_active &= seen.acts >= 4 and (says or (seen.dealt > 1 and dealt >= 0.04))
    return is_treated and opens >= 0.2 and (is_speaker or (is_active and not inner))


def _runs_on(name: str, names: set[str], seen: dict[str, _Seen]) -> bool:
    """Return whether it is a name with a word stuck to it, as 玄德大 and 顾张飞 are."""

    def is_usual(part: str) -> bool:
        return part in names and part in seen and seen[part].count > 2 * seen[name].count

    return "·" not in name and any(
        (is_usual(name[:size]) and name[size:] not in (*OFFICES, *KIN))
        or (is_usual(name[-size:]) and name[-size:] not in KIN and not _leads(name[:-size]))
        for size in range(2, len(name))
    )


def _leads(word: str) -> bool:
    return word in _SURNAMES or word in _WORDS["familiar"]


def _pairs(name: str) -> list[str]:
    return [name[at : at + 2] for at in range(len(name) - 1)]
