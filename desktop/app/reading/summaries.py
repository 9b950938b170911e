"""A book's stored summaries, as a reader or a program gets them. No model is needed."""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop.agent.evidence.marks import with_mark
from desktop.agent.markup import plain
from desktop.agent.trace import Answer, AnswerStatus, Citation
from desktop.app.library.library import BookName, Library, with_text
from desktop.errors import ShuwenError
from desktop.index.book.contents import clipped, contents
from desktop.index.book.summaries import StoredSummary, SummaryStore
from desktop.index.records import Book, Section
from desktop.index.store.limit import Limit
from desktop.language import text_language

_PARAGRAPH = 4
"""Sentences, in a long summary."""


@dataclass(frozen=True)
class SectionSummary:
    number: int
    title: str
    start: int
    end: int
    summary: str
    """Markdown with citation marks, as an answer is. Empty if it has not been made."""
    citations: tuple[Citation, ...]
    unsupported: tuple[str, ...]
    coverage: float

    def as_answer(self) -> Answer:
        status: AnswerStatus = "partial" if self.unsupported else "answered"
        return Answer(
            self.title, self.summary, status, self.citations, unsupported=self.unsupported
        )


@dataclass(frozen=True)
class Summary(SectionSummary):
    sections: tuple[SectionSummary, ...]
    model: str


@dataclass(frozen=True)
class Subject:
    book: Book
    chapters: Sequence[Section]
    parts: Sequence[Section]
    """These are the chapters within the section and the reading limit."""
    section: int | None
    up_to: int | None
    limit: Limit | None

    @property
    def span(self) -> tuple[int, int]:
        return self.parts[0].start, self.parts[-1].end


def subject_of(
    library: Library, name: BookName, section: int | None = None, up_to: int | None = None
) -> Subject:
    book = with_text(library.find(name))
    if is_spreadsheet(book):
        raise ShuwenError("spreadsheet_not_studied", name=book.file)
    limit, chapters = library.limit(book.id, up_to, section), contents(library.db, book).chapters
    parts = clipped(chapters, limit.start, limit.end) if limit else chapters
    if not parts:
        raise ShuwenError("section_is_matter" if section else "nothing_read", title=book.title)
    return Subject(book, chapters, parts, section, up_to, limit)


def is_spreadsheet(book: Book) -> bool:
    return book.file.lower().endswith((".csv", ".tsv", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods"))


def stored_summary(whole: Library, subject: Subject) -> Summary:
    book, parts = subject.book, subject.parts
    with whole.limited(book.id, subject.up_to) as library, library.db.snapshot():
        store = SummaryStore(library.db, book)
        titles = {each.number: each.title for each in contents(library.db, book).sections}

        def section(number: int, title: str, own: Sequence[Section]) -> SectionSummary:
            span = own[0].start, own[-1].end
            stored = store.get("chapter" if len(own) == 1 else "book", *span)
            share = stored.read / sum(part.end - part.start for part in own) if stored else 0
            text, citations, unsupported = _worded(library, book, stored)
            return SectionSummary(
                number, title, *span, text, citations, unsupported, round(share, 3)
            )

        number = subject.section or 0
        top = section(number, titles.get(number, book.title), parts)
        numbers = [number] if number and len(parts) == 1 else [part.number for part in parts]
        sections = (
            section(own, titles[own], [part])
            for own, part in zip(numbers, parts, strict=True)
            if own in titles
        )
        models = dict.fromkeys(scene.model for scene in store.all("scene"))
        return Summary(**vars(top), sections=(*sections,), model=", ".join(models))


def _worded(
    library: Library, book: Book, stored: StoredSummary | None
) -> tuple[str, tuple[Citation, ...], tuple[str, ...]]:
    content, sentences, unsupported = library.content, [], []
    citations: dict[tuple[int, int], Citation] = {}
    for statement in stored.statements if stored else ():
        span = statement.start, statement.end
        if span not in citations:
            path = contents(library.db, book).path_at(span[1] - 1)
            place = book.title, book.id, book.file, book.revision, path
            page, quote = content.page_at(book.id, span[0]), content.text(book.id, *span)
            citations[span] = Citation(
                f"S{len(citations) + 1}",
                *place,
                page,
                *span,
                quote,
                page_label=content.page_label(book.id, page),
            )
        text = plain(statement.text)
        sentence = with_mark(text, citations[span].id)
        sentences.append(sentence + (" " if text_language(text) == "en" else ""))
        if not statement.is_sound:
            unsupported.append(sentence)
    size = _PARAGRAPH if len(sentences) > _PARAGRAPH + 2 else len(sentences) or 1
    paragraphs = (
        "".join(sentences[at : at + size]).strip() for at in range(0, len(sentences), size)
    )
    return "\n\n".join(paragraphs), (*citations.values(),), (*unsupported,)


@dataclass(frozen=True)
class Studied:
    share: float
    """This share of the text has notes."""
    coverage: float
    """The model has read this share of the text."""
    seconds: float
    quick_seconds: float
    is_done: bool
    skipped: int = 0
    """At the end, how many steps the model failed at. The next study tries them again."""
