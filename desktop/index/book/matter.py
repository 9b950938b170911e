"""Tells a book from what is bound with it: a title page, a table of contents, a licence."""

import re

from desktop.index.store.database import Database
from desktop.index.store.limit import BLOCK
from desktop.index.text.sentences import Span

_HEAD_BLOCKS, _TAIL_BLOCKS = 6, 8
_BEGINS = re.compile(
    r"^(?:\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]*\*{3}|\*END\*.?THE SMALL PRINT.*)",
    re.MULTILINE | re.IGNORECASE,
)
_ENDS = re.compile(
    r"^\W*(?:END OF (?:THE |THIS )?PROJECT GUTENBERG|START: FULL LICENSE)",
    re.MULTILINE | re.IGNORECASE,
)
_HEADINGS = re.compile(
    r"\W*(?:(?:table of )?contents|(?:general )?index|(?:list of )?(?:illustrations|figures|tables)"
    r"|cover|(?:half.?)?title.?page|imprint|colophon|(?:un)?copyright(?: page| notice)?|licen[cs]e"
    r"|dedication|acknowledge?ments?|about the (?:author|publisher)|also by .*|bibliography"
    r"|(?:end|foot)notes|transcriber.s notes?"
    r"|目\s*[录錄次]|封面|扉[页頁]|[书書]名[页頁]|版[权權](?:信息|[页頁]|[声聲]明)?|致[谢謝]|作者[简簡]介"
    r"|[参參]考文[献獻]|索引)\W*",
    re.IGNORECASE,
)


def is_matter(heading: str) -> bool:
    return bool(_HEADINGS.fullmatch(heading))


def body(db: Database, book_id: int) -> Span:
    """The text between Project Gutenberg's header and its licence, or else all of it."""
    blocks = "SELECT number, text FROM main.blocks WHERE book_id = ? ORDER BY number"
    head = db.rows(f"{blocks} LIMIT {_HEAD_BLOCKS}", [book_id])
    tail = db.rows(f"{blocks} DESC LIMIT {_TAIL_BLOCKS}", [book_id])[::-1]
    if not tail:
        return 0, 0
    begins = _BEGINS.search("".join(text for _, text in head))
    start, offset = begins.end() if begins else 0, tail[0][0] * BLOCK
    ending = "".join(text for _, text in tail)
    ends = _ENDS.search(ending, max(0, start - offset))
    return start, offset + (ends.start() if ends else len(ending))
