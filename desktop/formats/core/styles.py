"""What the name of a word processor's paragraph style says, in the language of its menus."""

import re

_HEADING = re.compile(
    r"(?:heading|标题|標題|見出し|제목|überschrift|titre|t[ií]tulo|titolo|kop|заголовок|nagłówek)"
    r" ?([1-9])",
    re.IGNORECASE,
)
_TITLE = re.compile(r"title|标题|標題|表題|titel|titre|t[ií]tulo|titolo|название", re.IGNORECASE)
_QUOTATION = re.compile(r"(intense |block )?quote|quotations?|(明显)?引用", re.IGNORECASE)


def heading_level(style_name: str) -> int:
    """0 for a style that is not a heading."""
    match = _HEADING.fullmatch(style_name.strip())
    return int(match[1]) if match else 0


def is_title(style_name: str) -> bool:
    return _TITLE.fullmatch(style_name.strip()) is not None


def is_quotation(style_name: str) -> bool:
    return _QUOTATION.fullmatch(style_name.strip()) is not None


def can_be_heading(text: str) -> bool:
    """Writers leave a heading's style on empty lines, and on whole paragraphs."""
    return 0 < len(text.strip()) <= 300
