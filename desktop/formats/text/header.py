"""Title, author and language, from the first lines of a text."""

import re

from desktop.formats.core.metadata import Metadata

_HEAD_LENGTH = 4000
_FIELDS = {
    "title": r"title|[书書]\s*名|[标標][题題]",
    "author": r"authors?|作\s*者|著\s*者",
    "language": r"language|lang|[语語]言",
}
_FIELD = re.compile(
    "(?:{})\\s*[:：]\\s*(?P<value>\\S.{{0,200}})".format(
        "|".join(f"(?P<{name}>{labels})" for name, labels in _FIELDS.items())
    ),
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?:[Bb]y|BY) ((?:[A-Z][\w.'’-]* ?){2,5})|(\w[\w·]{1,9}?)\s*[著撰]")
_BRACKETED = re.compile(r"《([^《》]{1,40})》\s*(?:作者[:：]\s*(\S{1,20}))?")
_PROSE_LENGTH = 400


def is_field(line: str) -> bool:
    return _FIELD.fullmatch(line) is not None


def read_header(lines: list[str]) -> Metadata:
    """Reads "Title: …" and "作者：…" lines, then a first line in 《》 and a byline."""
    head = _head(lines)
    fields: dict[str, str] = {}
    for line in head:
        if match := _FIELD.fullmatch(line):
            name = next(name for name in _FIELDS if match[name])
            fields.setdefault(name, match["value"].strip("《》 "))
    if head and (match := _BRACKETED.fullmatch(head[0])):
        fields = {"title": match[1], "author": match[2] or ""} | fields
    if not fields.get("author") and (
        match := next(filter(None, map(_BYLINE.fullmatch, head)), None)
    ):
        fields["author"] = match[1] or match[2]
    return Metadata(**fields)


def _head(lines: list[str]) -> list[str]:
    """Return the lines before the prose begins: a field after that is part of the text."""
    head: list[str] = []
    length = 0
    for line in lines:
        length += len(line)
        if length > _HEAD_LENGTH or len(line) > _PROSE_LENGTH:
            break
        head.append(line)
    return head
