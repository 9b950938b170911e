"""An answer is Markdown with citation marks. Text from a book must add neither."""

import re

from desktop.agent.evidence.marks import without_marks

_SPECIAL = re.compile(r"[\\`*\[\]<>]|(?<!\w)_|_(?!\w)")


def plain(text: str) -> str:
    """The text on one line, as Markdown that shows it unchanged."""
    line = " ".join(without_marks(text).split())
    return _SPECIAL.sub(lambda m: m[0] if _is_harmless(line, m) else "\\" + m[0], line)


def _is_harmless(line: str, match: re.Match[str]) -> bool:
    return match[0] == ">" or (match[0] == "<" and line[match.end() :][:1] in ("", " ", "="))
