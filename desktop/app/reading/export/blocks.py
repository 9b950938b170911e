"""What an export says, apart from the kind of file that it goes into."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from desktop.agent.trace import Answer, Place
from desktop.app.reading.note_record import Note
from desktop.index.records import place_label
from desktop.phrases import Phrase, translated

_LAST_BAR = re.compile(r"[ \t]*\|?\Z")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def without_controls(text: str) -> str:
    """XML cannot hold these characters, and a terminal that shows the file would obey them."""
    return _CONTROL.sub(" ", text)


@dataclass(frozen=True)
class ExportHeading:
    level: int
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    is_remark: bool = False
    """It is Shuwen's."""


@dataclass(frozen=True)
class Quote:
    text: str
    reference: str
    colour: str = ""
    name: str = ""
    """Other files link to it by this name, which is the same in every export."""


@dataclass(frozen=True)
class ExportAnswer:
    markdown: str
    mark: str
    """The words in it that follow each unsupported sentence."""


Block = ExportHeading | Text | Quote | ExportAnswer


class ExportWriter:
    def __init__(self, language: str) -> None:
        self._language = "zh" if language == "zh" else "en"
        self._mark = self.say("not_borne_out")

    def say(self, code: str, **values: object) -> str:
        return translated(Phrase(code, **values), self._language)

    def conversation(
        self, title: str, answers: Sequence[Answer], authors: Mapping[int, str]
    ) -> list[Block]:
        turns = ((ExportHeading(2, a.question), *self._answer(a, authors)) for a in answers)
        return [ExportHeading(1, title), *(block for turn in turns for block in turn)]

    def notebook(self, notes: Sequence[Note]) -> list[Block]:
        blocks: list[Block] = []
        for (title, author, *_), own in groupby(notes, _book):
            blocks += [ExportHeading(1, title or self.say("saved_answers")), Text(author, True)]
            for section, listed in groupby(own, lambda note: note.section):
                if section not in ("", title):
                    blocks.append(ExportHeading(2, section))
                blocks += [block for note in listed for block in self._note(note)]
        return blocks or [Text(self.say("no_notes"), True)]

    def plain(self, answer: Answer, authors: Mapping[int, str]) -> str:
        sources = (
            f"[{c.id}] {self.reference(c, authors.get(c.book_id, ''))}" for c in answer.citations
        )
        parts = [self._marked(answer), _notice(answer), "\n".join(sources)]
        return "\n\n".join(filter(None, parts))

    def plain_note(self, note: Note) -> str:
        if answer := note.answer:
            return f"{note.question}\n\n{self.plain(answer, note.authors)}"
        return f"{note.quote}\n— {self.reference(note, note.author)}\n\n{note.text}".strip()

    def reference(self, place: Place | Note, author: str) -> str:
        page = self.say("page_number", number=place.page_label or place.page) if place.page else ""
        return place_label(author, place.book, place.section, page)

    def _note(self, note: Note) -> Iterator[Block]:
        if answer := note.answer:
            yield ExportHeading(3, note.question)
            yield from self._answer(answer, note.authors)
            return
        reference = f"— {self.reference(note, note.author)}"
        yield Quote(note.quote, reference, note.colour, f"note-{note.id}")
        yield Text(self.say("quote_lost") if note.lost else "", True)
        yield Text(note.text)

    def _answer(self, answer: Answer, authors: Mapping[int, str]) -> Iterator[Block]:
        yield ExportAnswer(self._marked(answer), self._mark)
        yield Text(_notice(answer), True)
        for citation in answer.citations:
            reference = self.reference(citation, authors.get(citation.book_id, ""))
            yield Quote(citation.quote, f"[{citation.id}] {reference}")

    def _marked(self, answer: Answer) -> str:
        """The mark of a table's row goes into its last cell."""
        if not answer.unsupported:
            return answer.answer
        sentences = sorted(answer.unsupported, key=len, reverse=True)
        return re.sub(
            "|".join(map(re.escape, sentences)),
            lambda found: _LAST_BAR.sub(lambda end: f" {self._mark}{end[0]}", found[0], count=1),
            answer.answer,
        )


def _book(note: Note) -> tuple[str, str, str, int | None]:
    return note.book, note.author, note.file, note.book_id


def _notice(answer: Answer) -> str:
    return "" if answer.notice in answer.answer else answer.notice
