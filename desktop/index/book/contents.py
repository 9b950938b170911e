"""A book's table of contents: the one tree of sections, which every part of Shuwen uses."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from desktop.errors import ShuwenError
from desktop.formats.document import SectionStart
from desktop.index.records import PATH_JOINT, Book, Section, SectionKind
from desktop.index.store.database import Database
from desktop.index.store.limit import BLOCK, Limit
from desktop.index.text.sentences import Span
from desktop.phrases import Phrase, translated
from desktop.sequences import even_runs

_PART_PASSAGES = 50
"""A made-up part has about 20,000 letters or 7,000 Chinese characters, as a usual chapter does."""
_FEWEST_CHAPTERS = 3
_LONGEST_CHAPTER = 120_000
"""Sections with more characters, on average, are volumes if they have headings under them."""
_SHORTEST_CHAPTER = 12
_SCRAP, _TITLE_PAGE = 400, 3000
"""At a book's ends, sections with fewer characters may be a printer's name or a title page."""
_HEAD_BLOCKS, _TAIL_BLOCKS = 6, 8
_GUTENBERG_HEADER = re.compile(
    r"^(?:\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]*\*{3}|\*END\*.?THE SMALL PRINT.*)",
    re.MULTILINE | re.IGNORECASE,
)
_GUTENBERG_LICENCE = re.compile(
    r"^\W*(?:END OF (?:THE |THIS )?PROJECT GUTENBERG|START: FULL LICENSE)",
    re.MULTILINE | re.IGNORECASE,
)
_FRONT_OR_BACK = re.compile(
    r"\W*(?:(?:table of )?contents|(?:general )?index|(?:list of )?(?:illustrations|figures|tables)"
    r"|cover|(?:half.?)?title.?page|imprint|colophon|(?:un)?copyright(?: page| notice)?|licen[cs]e"
    r"|dedication|acknowledge?ments?|about the (?:author|publisher)|also by .*|bibliography"
    r"|(?:end|foot)notes|transcriber.s notes?"
    r"|目\s*[录錄次]|封面|扉[页頁]|[书書]名[页頁]|版[权權](?:信息|[页頁]|[声聲]明)?|致[谢謝]|作者[简簡]介"
    r"|[参參]考文[献獻]|索引)\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Contents:
    sections: Sequence[Section] = ()
    chapters: Sequence[Section] = ()
    """These cover the book's own text in order. Text before the first heading has the number 0."""
    body: Span = (0, 0)
    """This is the text between Project Gutenberg's header and its licence, or else all of it."""
    has_headings: bool = True

    def index_at(self, offset: int) -> int:
        """Return the index of the deepest section at the offset, or -1 before the first."""
        return bisect_right(self.sections, offset, key=lambda section: section.start) - 1

    def path_at(self, offset: int) -> str:
        return self.sections[at].path if (at := self.index_at(offset)) >= 0 else ""

    def within(self, limit: Limit) -> "Contents":
        """Hide what lies outside the limit, even the end of a title. No number changes."""
        sections = []
        for section in self.sections[: self.index_at(limit.end - 1) + 1]:
            title = section.title[: limit.end - section.start if self.has_headings else None]
            path = section.path and section.path.removesuffix(section.title) + title
            if section.end <= limit.start:
                title = path = ""
            end = min(section.end, limit.end)
            sections.append(replace(section, title=title, path=path, end=end))
        chapters = [
            replace(sections[each.number - 1], start=each.start, end=each.end)
            if each.number
            else each
            for each in clipped(self.chapters, limit.start, limit.end)
        ]
        return replace(self, sections=sections, chapters=chapters)


def contents(db: Database, book: Book) -> Contents:
    """Return the contents as far as the database's reading limit allows."""
    with db.snapshot():
        # Passages get new ids whenever a book is read, so the first one names this reading.
        first = db.value("SELECT min(id) FROM main.passages WHERE book_id = ?", [book.id])
        whole = db.cached((book.id, first, book.title), lambda: _stored(db, book))
    limit = db.limit
    return db.cached((first, limit), lambda: whole.within(limit)) if limit else whole


def section_numbered(db: Database, book: Book, number: int) -> Section:
    sections = contents(db, book).sections
    if 1 <= number <= len(sections):
        return sections[number - 1]
    if db.limit and number > 0:  # The message must not tell how many sections are unread.
        raise ShuwenError("section_unread", number=number)
    raise ShuwenError("no_such_section", title=book.title, number=number, count=len(sections))


def clipped(sections: Sequence[Section], start: int, end: int) -> list[Section]:
    """Return those that overlap the span, cut to it."""
    cut = (replace(s, start=max(start, s.start), end=min(end, s.end)) for s in sections)
    return [section for section in cut if section.start < section.end]


def tree(headings: Sequence[SectionStart], title: str, length: int) -> list[Section]:
    """Give each heading its number, end and path. Paths leave out the whole book's heading."""
    ends, end_of_level = [], dict.fromkeys({heading.level for heading in headings}, length)
    for heading in reversed(headings):
        ends.append(end_of_level[heading.level])
        end_of_level |= {level: heading.start for level in end_of_level if level >= heading.level}
    sections: list[Section] = []
    parents: list[SectionStart] = []
    for number, (heading, end) in enumerate(zip(headings, reversed(ends), strict=True), 1):
        parents = [parent for parent in parents if parent.level < heading.level]
        path = PATH_JOINT.join(each.title for each in (*parents, heading))
        sections.append(Section(number, heading.title, heading.level, heading.start, end, path))
        is_whole_book = heading.start == 0 and end == length and not parents
        if not (is_whole_book or heading.title.casefold() == title.casefold()):
            parents += [] if _FRONT_OR_BACK.fullmatch(heading.title) else [heading]
    return sections


def _stored(db: Database, book: Book) -> Contents:
    rows = db.rows(
        "SELECT start, level, title FROM main.sections WHERE book_id = ? ORDER BY start, rowid",
        [book.id],
    )
    length = db.value("SELECT length FROM main.books WHERE id = ?", [book.id]) or 0
    sections = tree([SectionStart(*row) for row in rows] or _parts(db, book), book.title, length)
    if not rows and len(sections) == 1:
        sections = [replace(sections[0], path="")]
    body = _body(db, book.id)
    chapters = _chapters(sections, book, *body)
    sections = [replace(section, kind=_kind(section, chapters)) for section in sections]
    return Contents(sections, chapters, body, has_headings=bool(rows))


def _parts(db: Database, book: Book) -> list[SectionStart]:
    """Cut a book that has no headings into parts of even length."""
    rows = db.rows("SELECT start FROM main.passages WHERE book_id = ? ORDER BY id", [book.id])
    count = max(1, round(len(rows) / _PART_PASSAGES))
    starts = [0, *(rows[run.start][0] for run in even_runs(range(len(rows)), count)[1:])]
    language = "zh" if book.language == "zh" else "en"
    return [
        SectionStart(start, 1, str(translated(Phrase("part_of_book", number=number), language)))
        for number, start in enumerate(starts, 1)
    ]


def _body(db: Database, book_id: int) -> Span:
    blocks = "SELECT number, text FROM main.blocks WHERE book_id = ? ORDER BY number"
    head = db.rows(f"{blocks} LIMIT {_HEAD_BLOCKS}", [book_id])
    tail = db.rows(f"{blocks} DESC LIMIT {_TAIL_BLOCKS}", [book_id])[::-1]
    if not tail:
        return 0, 0
    header = _GUTENBERG_HEADER.search("".join(text for _, text in head))
    start, offset = header.end() if header else 0, tail[0][0] * BLOCK
    ending = "".join(text for _, text in tail)
    licence = _GUTENBERG_LICENCE.search(ending, max(0, start - offset))
    return start, offset + (licence.start() if licence else len(ending))


def _chapters(sections: Sequence[Section], book: Book, first: int, last: int) -> list[Section]:
    """Stored summaries are found by these spans, so a change here sets them aside."""
    level = _chapter_level(clipped(sections, first, last), last - first)
    opening = Section(0, book.title, 0, 0, last, "")
    heads = [opening, *(section for section in sections if section.level <= level)]
    ends = [*(head.start for head in heads[1:]), last]
    pieces = [replace(head, end=end) for head, end in zip(heads, ends, strict=True)]
    kept = [
        piece
        for piece in clipped(pieces, first, last)
        if piece.end - piece.start > len(piece.title) + _SHORTEST_CHAPTER
        and not _FRONT_OR_BACK.fullmatch(piece.title)
    ]
    usual = median([piece.end - piece.start for piece in kept] or [0])

    def is_spare(piece: Section, may_be_title_page: bool) -> bool:
        if may_be_title_page and book.title.casefold() in piece.title.casefold():
            return piece.end - piece.start < min(_TITLE_PAGE, usual / 2)
        return piece.end - piece.start < min(_SCRAP, usual / 10)

    while len(kept) > 1 and is_spare(kept[0], may_be_title_page=True):
        del kept[0]
    while len(kept) > 1 and is_spare(kept[-1], may_be_title_page=False):
        del kept[-1]
    return kept or clipped([opening], first, last)


def _chapter_level(sections: Sequence[Section], length: int) -> int:
    """Return the highest level that has several sections of a chapter's size."""
    own = [section.level for section in sections if not _FRONT_OR_BACK.fullmatch(section.title)]
    for level in sorted({*own}):
        count = sum(other <= level for other in own)
        if own.count(level) >= _FEWEST_CHAPTERS and length <= _LONGEST_CHAPTER * count:
            return level
    return max((section.level for section in sections), default=0)


def _kind(section: Section, chapters: Sequence[Section]) -> SectionKind:
    if not chapters or section.end <= chapters[0].start:
        return "front"
    at = bisect_left(chapters, section.end, key=lambda chapter: chapter.start) - 1
    is_apart = chapters[at].end <= section.start and at == len(chapters) - 1
    return "back" if is_apart or _FRONT_OR_BACK.fullmatch(section.title) else "body"
