"""Tells which Chinese names are one person's, and from where on the book shows it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from desktop.index.people.chinese import ACTS, KIN, OFFICES, may_be_name, surname
from desktop.index.people.names import AliasLink, Mention
from desktop.language import HAN

_HAN = f"[{HAN}]"
_OTHER_NAME = re.compile(
    f",?(?:表?字|[小乳又]名(?:叫做?|唤做)?)({_HAN}{{2}})(?:,后改字?({_HAN}{{2}}))?(?!{_HAN})"
)
_SPELLED_OUT = re.compile(f"姓({_HAN}{{1,2}}),?[单双]?[名讳]({_HAN}{{1,2}})\\Z")
_RUN_ON = re.compile(f"({_HAN}{{2,3}}?)(?:者,{_HAN}{{1,4}}人也?)?\\Z")
_SHORTENED = re.compile(f"(?<!{_HAN}){_HAN}(?={ACTS.pattern})")
_MOST_STATEMENTS = 1000
"""Each costs a search through the text."""
_RANKS = "公王侯帝后"
_FEWEST = 3
_REACH = 1000
"""A title or a single character points back to a full name within so many characters."""


def stated(text: str) -> Iterator[AliasLink]:
    """姓关，名羽，字云长. The text is folded."""
    for _, match in zip(range(_MOST_STATEMENTS), _OTHER_NAME.finditer(text), strict=False):
        name = _name_before(text, match.start())
        for group in (1, 2):
            alias = match[group]
            if name and alias and may_be_name(alias) and text.count(alias) >= _FEWEST:
                yield AliasLink(alias, name, match.end(group))


def _name_before(text: str, end: int) -> str:
    lead = text[max(0, end - 12) : end]
    if spelled := _SPELLED_OUT.search(lead):
        return spelled[1] + spelled[2]
    if not (run := _RUN_ON.search(lead)):
        return ""
    # Nothing marks where the name begins, but it has a surname and the book goes on to use it.
    uses = text.count(run[1][-2:])
    name = run[1] if 2 * text.count(run[1]) > uses else run[1][-2:]
    return name if surname(name) and name[-1] not in "人也氏者" and uses >= _FEWEST else ""


def with_surname(mentions: Sequence[Mention], links: Sequence[AliasLink]) -> Iterator[AliasLink]:
    """贾宝玉 is 宝玉, unless the book also has much to say of a 甄宝玉."""
    counts = Counter(mention.name for mention in mentions)
    firsts = {mention.name: mention.end for mention in reversed(mentions)}
    full: dict[str, list[str]] = defaultdict(list)
    for name in firsts:
        given = name.rpartition("·")[2] if "·" in name else name[len(surname(name)) :]
        for short in {given, name.partition("·")[0]} - {name}:
            # In 鲁桓公, 鲁 is a state, and other states have a 桓公 too.
            if short in counts and short not in (*OFFICES, *KIN) and short[-1] not in _RANKS:
                full[short].append(name)
        if name[-1] == "儿" and name[:-1] in counts:
            yield AliasLink(name, name[:-1], firsts[name])
    for short, names in full.items():
        name = max(names, key=counts.__getitem__)
        if any(link.alias == short for link in links):
            yield AliasLink(name, short, firsts[name])
        elif "·" not in name or len(names) == 1:
            yield AliasLink(short, name, firsts[name])


def by_office(mentions: Sequence[Mention], links: Sequence[AliasLink]) -> Iterator[AliasLink]:
    """关公 is the 关 who is most often named just before."""
    formal = {link.alias: link.name for link in reversed(links)}
    latest: dict[str, dict[str, int]] = defaultdict(dict)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    known: dict[tuple[str, str], int] = {}
    for mention in mentions:
        family = surname(mention.name)
        given = mention.name[len(family) :]
        if family and given in OFFICES:
            tally = votes[mention.name]
            tally.update(n for n, at in latest[family].items() if mention.start - at < _REACH)
            if winner := _clear_winner(tally):
                known.setdefault((mention.name, winner), mention.end)
        elif not mention.name.endswith((*OFFICES, *KIN)):  # 周武王 and 周公 share only a state.
            name = formal.get(given) or formal.get(mention.name, mention.name)
            latest[surname(name)][name] = mention.start
    for alias, tally in votes.items():
        if winner := _clear_winner(tally):
            yield AliasLink(alias, winner, known[alias, winner])


def shortened(
    text: str, mentions: Sequence[Mention], links: Sequence[AliasLink]
) -> tuple[list[Mention], list[AliasLink]]:
    """Classical prose goes on with a name's last character: 曹操至，操曰."""
    formal = {link.alias: link.name for link in reversed(links)}
    latest: dict[str, Mention] = {}
    found: dict[str, list[tuple[int, str]]] = defaultdict(list)
    heads: Counter[str] = Counter()
    following = iter(mentions)
    mention = next(following, None)
    for match in _SHORTENED.finditer(text):
        at, char = match.start(), match[0]
        while mention and mention.start < at:
            name = formal.get(mention.name, mention.name)
            if surname(name) and name[len(surname(name)) :] not in OFFICES:
                latest[name[-1]] = Mention(mention.start, mention.end, name)
            mention = next(following, None)
        if mention and mention.start == at:
            continue
        heads[char] += 1
        if (last := latest.get(char)) and at - last.start < _REACH:
            found[char].append((at, last.name))
            latest[char] = Mention(at, at + 1, last.name)
    more, more_links = [], []
    for char, places in found.items():
        name = _clear_winner(Counter(name for _, name in places))
        own = [at for at, whose in places if whose == name]
        # An everyday word opens clauses whoever was named, and is not said to speak.
        if 2 * len(own) > heads[char] and any(text[at + 1] == "曰" for at in own):
            more += [Mention(at, at + 1, char) for at in own]
            more_links.append(AliasLink(char, name, own[0] + 1))
    return more, more_links


def _clear_winner(tally: Counter[str]) -> str:
    (name, most), (_, second) = [*tally.most_common(2), ("", 0), ("", 0)][:2]
    return name if most >= max(_FEWEST, 1.5 * second) else ""
