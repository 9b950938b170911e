"""Makes people of names: first as the book shows them, and then as the user has chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from desktop.index.people import families
from desktop.index.people.names import AliasLink, NameUsage
from desktop.index.records import Person

_FEWEST_FOR_A_FORMAL_NAME = 3


@dataclass(frozen=True)
class Choice:
    kind: Literal["merge", "split", "hide"]
    name: str
    other: str = ""
    """In a merge, this becomes another name of `name`."""


def people_of(
    usages: Sequence[NameUsage],
    links: Sequence[AliasLink],
    choices: Sequence[Choice],
    language: str,
) -> list[Person]:
    used = {usage.name: usage for usage in usages}
    if language == "zh":
        alone = [[name] for name in {*used, *(name for k in links for name in (k.alias, k.name))}]
        groups = _joined(alone, ((link.alias, link.name) for link in links))
    else:
        groups = families.group(usages)
    split = {choice.name for choice in choices if choice.kind == "split"} & used.keys()
    groups = [[n for n in group if n in used and n not in split] for group in groups]
    merges = [(choice.name, choice.other) for choice in choices if choice.kind == "merge"]
    groups = _joined([*groups, *([name] for name in split)], merges)
    lesser = {link.alias for link in links} | {other for _, other in merges}
    chosen = {name for name, other in merges if other in used} - {other for _, other in merges}
    people = []
    for group in groups:
        group.sort(key=lambda name: (-used[name].count, used[name].first))
        formal = (
            n for n in group if n not in lesser and used[n].count >= _FEWEST_FOR_A_FORMAL_NAME
        )
        name = next((n for n in group if n in chosen), next(formal, group[0]))
        count, first = sum(used[n].count for n in group), min(used[n].first for n in group)
        people.append(Person(name, tuple(n for n in group if n != name), count, first))
    return sorted(people, key=lambda person: (-person.mentions, person.first))


def _joined(groups: list[list[str]], pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    home = {name: group for group in groups for name in group}
    for one, other in pairs:
        if one in home and other in home and home[one] is not home[other]:
            moved = home[other]
            home[one] += moved
            home |= dict.fromkeys(moved, home[one])
            moved.clear()
    return [group for group in groups if group]
