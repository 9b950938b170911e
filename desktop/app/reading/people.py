"""The people of a book, as a reader looks them up and corrects them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from desktop.app.library.library import BookName, Library, with_text
from desktop.errors import ShuwenError
from desktop.index.book.contents import contents
from desktop.index.book.finding import occurrences
from desktop.index.people.grouping import Choice
from desktop.index.people.introducing import introduce
from desktop.index.people.names import Mention
from desktop.index.people.store import PeopleStore
from desktop.index.records import Book, Person

_LONGEST_NAME = 60
_COMPANIONS = 8
_NEAR, _NEAR_IN_CHINESE = 300, 100
"""Two people who are named within so many characters are together."""


@dataclass(frozen=True)
class Quotation:
    book_id: int
    section: str
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Companion:
    name: str
    count: int


@dataclass(frozen=True)
class Introduction:
    person: Person
    sentences: list[Quotation]


@dataclass(frozen=True)
class Profile:
    person: Person
    sentences: list[Quotation]
    mentions: list[Quotation]
    """The span of each is the name's, and its text also has what stands around that."""
    companions: list[Companion]
    length: int


class Cast:
    """Only `find` reads a book for its people. Until it has, the book has none."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._store = PeopleStore(library.db)

    def is_found(self, book: BookName) -> bool:
        return self._store.has(self._book(book))

    def find(self, book: BookName) -> None:
        if not self._store.has(found := self._book(book)):
            from desktop.index.people.finding import find_people

            find_people(self._library.db, found)

    def people(
        self, book: BookName, up_to: int | None = None, hidden: bool = False
    ) -> list[Person]:
        with self._reading(book, up_to) as (_, store, found):
            return store.people(found, hidden)

    def who(
        self, book: BookName, start: int, end: int, up_to: int | None = None
    ) -> Introduction | None:
        """Who is named in the span. Words that name nobody known are looked up as they stand."""
        if end < start:
            raise ShuwenError("end_before_start", end=end, start=start)
        with self._reading(book, up_to) as (library, store, found):
            name = store.name_at(found.id, start, end)
            person = next((p for p in store.people(found, None) if name in p.names), None)
            if person:
                mentions = store.mentions(found.id, person.names)
            else:
                is_short = 0 <= start < end <= start + _LONGEST_NAME
                name = library.content.text(found.id, start, end).strip() if is_short else ""
                if not any(map(str.isalnum, name)):
                    return None
                places = occurrences(library.db, [found], name)
                if not (mentions := [Mention(*span, name) for _, span in places]):
                    return None
                person = Person(name, (), len(mentions), mentions[0].start)
            return Introduction(person, _sentences(library, found, mentions, start))

    def profile(self, book: BookName, name: str, up_to: int | None = None) -> Profile:
        with self._reading(book, up_to) as (library, store, found):
            person = _called(name, store, found)
            everyone = store.mentions(found.id)
            own = [mention for mention in everyone if mention.name in person.names]
            text, listed = library.content.text(found.id), contents(library.db, found)
            reach = _NEAR_IN_CHINESE if found.language == "zh" else _NEAR
            lines = [
                Quotation(
                    found.id, listed.path_at(m.start), m.start, m.end, _around(text, m, reach)
                )
                for m in own
            ]
            others = [other for other in store.people(found) if other != person]
            companions = _companions(own, everyone, others, reach)
            return Profile(person, _sentences(library, found, own, 0), lines, companions, len(text))

    def merge(self, book: BookName, name: str, other: str, up_to: int | None = None) -> None:
        """Makes `other`, with all their names, the person who is called `name`."""
        if self._person(book, name, up_to) == self._person(book, other, up_to):
            raise ShuwenError("already_one_person", name=name, other=other)
        self._store.choose(self._book(book).id, [Choice("merge", name, other)])

    def split(self, book: BookName, name: str, up_to: int | None = None) -> None:
        """Undoes the merges that were made by this name, or else makes it a person of its own."""
        if not self._person(book, name, up_to).aliases:
            raise ShuwenError("only_name", name=name)
        choices = self._store.choices(book_id := self._book(book).id)
        merges = [c for c in choices if c.kind == "merge" and name in (c.name, c.other)]
        self._store.choose(book_id, [] if merges else [Choice("split", name)], merges)

    def hide(
        self, book: BookName, name: str, hidden: bool = True, up_to: int | None = None
    ) -> None:
        choices = [Choice("hide", each) for each in self._person(book, name, up_to).names]
        self._store.choose(self._book(book).id, choices if hidden else [], choices)

    def reset(self, book: BookName) -> None:
        """Undoes every merge, split and hiding."""
        book_id = self._book(book).id
        self._store.choose(book_id, [], self._store.choices(book_id))

    def _book(self, book: BookName) -> Book:
        return with_text(self._library.find(book))

    @contextmanager
    def _reading(
        self, book: BookName, up_to: int | None
    ) -> Iterator[tuple[Library, PeopleStore, Book]]:
        with self._library.limited(book, up_to) as library, library.db.snapshot():
            yield library, PeopleStore(library.db), with_text(library.find(book))

    def _person(self, book: BookName, name: str, up_to: int | None) -> Person:
        """A change too keeps to the limit, or its effect would tell who is who later on."""
        with self._reading(book, up_to) as (_, store, found):
            return _called(name, store, found)


def _called(name: str, store: PeopleStore, book: Book) -> Person:
    for person in store.people(book, None):
        if name in person.names:
            return person
    raise ShuwenError("no_such_person", title=book.title, name=name)


def _sentences(
    library: Library, book: Book, mentions: Sequence[Mention], at: int
) -> list[Quotation]:
    read, listed = partial(library.content.text, book.id), contents(library.db, book)
    return [
        Quotation(book.id, listed.path_at(start), start, end, read(start, end))
        for start, end in introduce(mentions, read, at)
    ]


def _around(text: str, mention: Mention, reach: int) -> str:
    """Little of it stands before the name, which so stays in sight in a narrow list."""
    first = max(0, mention.start - reach // 12)
    first = text.rfind("\n", first, mention.start) + 1 or first
    if first and text[first - 1].isalpha():
        first = text.find(" ", first, mention.start) + 1 or first
    return " ".join(text[first : mention.end + reach // 3].split())


def _companions(
    own: Sequence[Mention], everyone: Sequence[Mention], others: Sequence[Person], reach: int
) -> list[Companion]:
    called = {name: other.name for other in others for name in other.names}
    starts = [mention.start for mention in everyone]
    counts: Counter[str] = Counter()
    for mention in own:
        first, last = (bisect_left(starts, mention.start + step) for step in (-reach, reach))
        counts.update(sorted({called[m.name] for m in everyone[first:last] if m.name in called}))
    return [Companion(*each) for each in counts.most_common(_COMPANIONS)]
