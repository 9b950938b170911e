"""Finds the names of people in a script that has capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from desktop.index.people.names import Mention, words

_WORDS = words()["latin"]
TITLES = {title: kind for kind, listed in _WORDS["titles"].items() for title in listed.split()}
_PARTICLES, _ARTICLES, _PLACES, _SPEECH, _DEEDS, _HE, _SHE, _NOBODY, _EPITHETS = (
    frozenset(_WORDS[key].split())
    for key in (
        "particles",
        "articles",
        "places",
        "speech",
        "deeds",
        "he",
        "she",
        "nobody",
        "epithets",
    )
)

_CAPITAL = "[{}]".format(
    "".join(filter(str.isupper, map(chr, (*range(0x530), *range(0x1E00, 0x1F00)))))
)
_LETTER = r"[^\W\d_]"
_SHORTENED = "Mr|Mrs|Ms|Dr|Prof|Capt|Col|Gen|Lt|Gov|Rev|Mme|Mlle|St"
_WORD = (
    rf"(?:(?:{_SHORTENED}|(?!I){_CAPITAL})\.(?= {_CAPITAL}| d)"
    rf"|(?:[OdD]['’])?{_CAPITAL}{_LETTER}*+(?:-{_CAPITAL}{_LETTER}+)*)"
)
_RUN = re.compile(rf"(?<!\w){_WORD}(?:[ \xa0](?:(?:{'|'.join(_PARTICLES)}) ){{0,2}}{_WORD}){{0,7}}")
_TOKEN = re.compile(r"\S+")
_LOWER = re.compile(rf"\b(?!{_CAPITAL}){_LETTER}+")
_BEFORE = re.compile(rf"({_LETTER}+) \Z")
_AFTER = re.compile(rf",? (?:{_LETTER}+ly )?({_LETTER}+)")
_MID_SENTENCE = re.compile(rf"(?:{_LETTER}|[,;]) \Z")
_PRONOUN = re.compile(rf"\b(?:{'|'.join(_HE | _SHE)})\b|\n", re.IGNORECASE)
_QUOTED = re.compile(r"“[^”\n]*|\"[^\"\n]*\"?|«[^»\n]*|„[^“\n]*|(?<!\w)‘(?:[^’\n]|’\w)*")
_PRONOUN_REACH = 100
_Test = Callable[[str], bool]


@dataclass(frozen=True)
class _Run:
    mention: Mention
    cues: tuple[str, ...]


def parts(name: str) -> tuple[list[str], list[str]]:
    """Return its titles, and the rest without particles."""
    tokens = [token.rstrip(".") for token in name.split()]
    titled = next((at for at, token in enumerate(tokens) if token not in TITLES), len(tokens))
    return tokens[:titled], [token for token in tokens[titled:] if token not in _PARTICLES]


def find(text: str) -> list[Mention]:
    lower = Counter(_LOWER.findall(text))
    spans = [match.span() for match in _RUN.finditer(text)]
    capital: Counter[str] = Counter()
    for start, end in spans:
        is_mid = _MID_SENTENCE.search(text, max(0, start - 2), start)
        capital.update(text[start:end].split()[0 if is_mid else 1 :])

    def is_ordinary(word: str) -> bool:
        return lower[word.lower()] > 2 * capital[word]

    spoken = bytearray(len(text))
    for match in _QUOTED.finditer(text):
        spoken[match.start() : match.end()] = b"\1" * len(match[0])
    named = [piece for span in spans for piece in _trimmed(text, *span, is_ordinary, capital)]
    runs = [
        _read(text, start, end, following, bool(spoken[start]))
        for (start, end), following in zip(
            named, [*(start for start, _ in named[1:]), len(text)], strict=False
        )
    ]
    people = _people(runs, is_ordinary, lower)
    return [run.mention for run in runs if run.mention.name in people]


def _trimmed(
    text: str, start: int, end: int, is_ordinary: _Test, inside: Container[str]
) -> Iterator[tuple[int, int]]:
    """The names in a run of capitalised words: "But Mr. Holmes I" has one, which is shorter.

    `inside` has the words that the book also capitalises inside a sentence.
    """
    first = last = -1
    after_title = False
    for token in _TOKEN.finditer(text, start, end):
        word = token[0].rstrip(".")
        is_title = (word.title() if word.isupper() else word) in TITLES
        opens = token.start() == start and not _MID_SENTENCE.search(text, max(0, start - 2), start)
        is_noise = word in _NOBODY and not after_title
        is_noise |= not is_title and (opens or word.isupper()) and is_ordinary(word.title())
        is_noise |= (
            not is_title
            and opens
            and token.end() < end
            and word.title() not in inside
            and word not in inside
        )
        is_noise &= not (len(word) == 1 and token[0].endswith("."))
        if first >= 0 and (is_noise or (is_title and not after_title and len(word) > 1)):
            yield first, last
            first = -1
        if not is_noise and word not in _PARTICLES:
            first, last = token.start() if first < 0 else first, token.end()
        after_title = is_title
    if first >= 0:
        yield first, last


def _read(text: str, start: int, end: int, following: int, spoken: bool) -> _Run:
    name = " ".join(text[start:end].split())
    lead = _BEFORE.search(text, max(0, start - 14), start)
    before = lead[1].lower() if lead else ""
    after = tail[1] if (tail := _AFTER.match(text, end)) else ""
    has_article = before in _ARTICLES
    if has_article and lead:
        lead = _BEFORE.search(text, max(0, lead.start() - 14), lead.start())
    mark = text[end : end + 1]
    is_set_off = mark in ",.!?;" and text[max(0, start - 2) : start] == ", " and after != "and"
    is_cast = name.isupper() and mark in ".:" and text[start - 1 : start] in "\n"
    cues = {
        "all": True,
        "article": has_article,
        "place": before in _PLACES and mark not in "'’",
        "cast": is_cast and bool(name.strip("IVXLC")),
        "speech": (after in _SPEECH and mark == " " and before not in _PLACES and before != "of")
        or bool(lead and lead[1] in _SPEECH and text[lead.start() - 2] in "”\"’'»,!?"),
        "deed": (after in _DEEDS or after.endswith("ed")) and (mark == " " or after == "who")
        and before not in _PLACES and before != "of",
        "owns": text[end : end + 2] in ("'s", "’s"),
        "called": before in _EPITHETS or (is_set_off and (spoken or bool(after))),
    }  # fmt: skip
    pronoun = _PRONOUN.search(text, end, min(following, end + _PRONOUN_REACH))
    word = pronoun[0].lower() if pronoun else ""
    name = name.title() if name.isupper() else name
    mention = Mention(start, end, name, (word in _HE) - (word in _SHE), spoken)
    return _Run(mention, tuple(cue for cue, holds in cues.items() if holds))


def _people(runs: list[_Run], is_ordinary: _Test, lower: Container[str]) -> set[str]:
    cues: dict[str, Counter[str]] = defaultdict(Counter)
    for run in runs:
        cues[run.mention.name].update(run.cues)
    split = {name: parts(name) for name in cues}
    titled: Counter[str] = Counter()
    for name, (titles, rest) in split.items():
        titled.update(dict.fromkeys(titles, cues[name]["all"]) if rest else {})
    people = set()
    for name, (titles, rest) in split.items():
        seen = cues[name]
        if not rest:
            # "The Queen" is somebody only in a book that has no Queen Anne for it to stand for.
            is_person = _speaks(seen) and titled[titles[-1]] * 8 < seen["all"]
        elif titles:
            is_person = len(rest[-1]) > 1 and not _is_place(seen)
            is_person &= len(rest) == 1 or not is_ordinary(rest[-1]) or _acts(seen)
            is_person &= not is_ordinary(rest[0]) or seen["all"] > 1
        else:
            is_person = len(rest[-1]) > 1 and (_speaks(seen) or _acts(seen))
        if is_person:
            people.add(name)
    # A name too rare to judge by itself goes with the names that it shares a word with.
    known = {w for name in people for w in split[name][1] if len(w) > 1 and not is_ordinary(w)}
    for name, (_, rest) in split.items():
        seen = cues[name]
        is_bare = seen["article"] * 3 < seen["all"] and seen["place"] * 5 < seen["all"]
        is_odd = any(len(w) > 1 and w.lower() in lower and w not in known for w in rest[1:])
        if is_bare and not is_odd and known.intersection(rest):
            people.add(name)
    return people


def _speaks(seen: Counter[str]) -> bool:
    fewest = 3 if 2 * seen["article"] > seen["all"] else 2
    if seen["cast"] >= 5:  # The speakers of a play stand in capitals before their lines.
        return True
    return seen["speech"] >= max(fewest, 0.04 * seen["all"], seen["place"])


def _is_place(seen: Counter[str]) -> bool:
    return seen["place"] > max(1, 0.2 * seen["all"])


def _acts(seen: Counter[str]) -> bool:
    signs = 2 * seen["speech"] + seen["deed"] + seen["owns"] + seen["called"]
    is_bare = seen["article"] <= 0.2 * seen["all"] and seen["place"] <= 0.1 * seen["all"]
    return is_bare and signs >= max(2, 0.12 * seen["all"])
