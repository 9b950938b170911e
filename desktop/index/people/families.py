"""Tells which Western names belong together: Elizabeth, Miss Eliza and Lizzy, but not Mrs. Bennet.

It sees only how often each name is used. Given the names before a reading limit, it knows no more
than the reader does.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from desktop.index.people.latin import TITLES, parts
from desktop.index.people.names import NameUsage

_HABIT = 10
_DIMINUTIVE = re.compile(r"(.{2,}?(.))\2?(?:y|ie)")


@dataclass(frozen=True)
class _Name:
    usage: NameUsage
    titles: list[str]
    words: list[str]

    @cached_property
    def kind(self) -> str:
        kinds = [TITLES[title] for title in self.titles]
        guess = "woman" if _sex([self.usage]) < 0 else "man"
        return next((kind for kind in kinds if kind != "either"), guess if kinds else "")


@dataclass(eq=False)
class _Person:
    names: list[_Name] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)

    def uses(self, word: str) -> int:
        return sum(name.usage.count for name in self.names if word in name.words)

    def surnames(self) -> set[str]:
        return {name.words[-1] for name in self.names if len(name.words) > 1}

    def admits(self, kind: str) -> bool:
        kinds = {*self.kinds, kind} - {""}
        return len(kinds) < 2 or not ("man" in kinds or {"wife", "miss"} <= kinds)


def group(usages: Iterable[NameUsage]) -> list[list[str]]:
    names = [_Name(usage, *parts(usage.name)) for usage in usages]
    # Full names found the people, titles tell them apart, and bare names then have to choose.
    names.sort(key=lambda n: (len(n.words) < 2, not n.titles, -n.usage.count, n.usage.first))
    bare = {n.words[0]: n.usage for n in names if len(n.words) == 1 and not n.titles}
    people: list[_Person] = []
    bearers: dict[str, list[_Person]] = defaultdict(list)
    for name in names:
        known = bearers[name.words[0]] if name.words else []
        person = (_by_full_name if len(name.words) > 1 else _by_one_word)(name, known, bare)
        if person is None:
            people.append(person := _Person())
        person.names.append(name)
        person.kinds.add(name.kind)
        for word in {*name.words} - person.words:
            bearers[word].append(person)
        person.words.update(name.words)
    _join_nicknames(people)
    return [[name.usage.name for name in person.names] for person in people if person.names]


def _by_full_name(
    name: _Name, known: Sequence[_Person], _bare: dict[str, NameUsage]
) -> _Person | None:
    def is_same(other: _Name) -> bool:
        short, long = sorted((name.words, other.words), key=len)
        rest = iter(long)
        # Mrs. John Dashwood is not John Dashwood.
        is_wife = "Mrs" in {*name.titles} ^ {*other.titles}
        plain = other if "Mrs" in name.titles else name
        return all(word in rest for word in short) and not (is_wife and _sex([plain.usage]) > 0)

    rest_of_name = {*name.words[1:]}
    akin = (p for p in known if not rest_of_name.isdisjoint(p.words))
    return next((p for p in akin if p.admits(name.kind) and any(map(is_same, p.names))), None)


def _by_one_word(
    name: _Name, known: Sequence[_Person], bare: dict[str, NameUsage]
) -> _Person | None:
    if not known:
        return None
    word = name.words[0]

    def sex(person: _Person) -> int:
        if kinds := person.kinds - {""}:
            return 1 if "man" in kinds else -1
        return _sex([*(each.usage for each in person.names), *given_names(person)])

    def given_names(person: _Person) -> list[NameUsage]:
        firsts = {each.words[0] for each in person.names if len(each.words) > 1}
        return [bare[first] for first in firsts - {word} if first in bare]

    def sets_apart(full: _Name, person: _Person) -> bool:
        """A book says Mr. John Dale, and Mrs. John Dale, to tell them from Mr. and Mrs. Dale."""
        if len(full.words) < 2 or name.usage.count < max(_HABIT, full.usage.count):
            return False
        if name.kind == "wife":
            return full.words[0] in bare and _sex([bare[full.words[0]]]) > 0
        untitled = sum(
            n.usage.count for n in person.names if n.words == full.words and not n.titles
        )
        return name.titles == ["Mr"] and full.usage.count >= max(_HABIT, untitled)

    def fits(person: _Person) -> bool:
        own = (1 if name.kind == "man" else -1) if name.kind else _sex([name.usage])
        if not person.admits(name.kind) or own * sex(person) < 0:
            return False
        if not name.titles or word not in person.surnames():
            return True
        if name.titles == ["Mr"] and any({"Sir", "Lord"} & {*n.titles} for n in person.names):
            return False
        if alike := [each for each in person.names if name.titles == each.titles]:
            return not any(sets_apart(each, person) for each in alike)
        if name.kind == "miss":
            return len(known) == 1
        # Where the children go by their given names, Mr. and Mrs. are the parents.
        formal = person.uses(word) + (bare[word].count if word in bare else 0)
        is_familiar = sum(usage.count for usage in given_names(person)) > formal
        return name.kind == "man" and not (is_familiar and name.titles == ["Mr"])

    def company(person: _Person) -> float:
        """Count the stretches in which this name stands beside one of theirs."""
        others = person.words - {word}
        theirs = [*(each.usage for each in person.names), *(bare[w] for w in others & bare.keys())]
        stretches = {stretch for usage in theirs for stretch in usage.stretches}
        near = {stretch + step for stretch in stretches for step in (-1, 1)}
        return len(name.usage.stretches & stretches) + len(name.usage.stretches & near) / 10

    fitting = [person for person in known if fits(person)]
    if name.titles:
        alike = [p for p in fitting if any(name.titles == each.titles for each in p.names)]
        fitting = alike or fitting
    elif any(word in person.surnames() or "wife" in person.kinds for person in fitting):
        # A surname by itself is seldom a woman's.
        fitting = [person for person in fitting if sex(person) >= 0] or fitting
    ranked = sorted(((company(person), person) for person in fitting), key=lambda pair: -pair[0])
    if len(ranked) == 1:
        return ranked[0][1] if ranked[0][0] or name.titles or name.usage.count < 3 else None
    return ranked[0][1] if ranked and ranked[0][0] > 1.3 * ranked[1][0] else None


def _join_nicknames(people: list[_Person]) -> None:
    """A short name that only speakers use belongs to the one whom the narrator names in full."""
    counts = {person: sum(name.usage.count for name in person.names) for person in people}
    given = [
        (name.words[0].lower(), person)
        for person in people
        for name in person.names
        if len(name.words) == 1 and name.usage.count >= 3 and name.words[0] not in person.surnames()
    ]
    for short, person in dict.fromkeys(given):
        if len(short) < 3 or sum(n.usage.spoken for n in person.names) < 0.8 * counts[person]:
            continue
        stem = match[1] if (match := _DIMINUTIVE.fullmatch(short)) else ""
        fitting = {
            other
            for full, other in given
            if len(full) > len(short) + (0 if stem else 1)
            and (full.startswith(short) or (stem and stem in full))
            and counts[other] > 2 * counts[person]
            and other.names
            and all(map(other.admits, person.kinds))
            and _sex(n.usage for n in person.names) * _sex(n.usage for n in other.names) >= 0
            and (person.surnames() <= other.surnames() or not other.surnames())
        }
        if len(fitting) == 1:
            fitting.pop().names += person.names
            person.names = []


def _sex(usages: Iterable[NameUsage]) -> int:
    """1 for a man and -1 for a woman, where the narrator's pronouns lean clearly enough."""
    listed = [*usages]
    lean, count = sum(u.sex for u in listed), sum(u.count for u in listed)
    return (lean > 0) - (lean < 0) if abs(lean) >= max(2, 0.08 * count) else 0
