"""Keeps a book's text from acting as control tokens, in a vocabulary that Shuwen cannot list."""

import re

_OPENINGS = re.compile(r"<(?=[^\s\u200b])|\[(?=/?(?:[A-Z_]{3,}|[a-z]MASK)\]|e~)|\](?=~)|◁")
"""These open <|im_end|>, <｜User｜>, </s>, <tool_call>, [/INST], [gMASK], ]~b] and their like."""


def inert(text: str) -> str:
    """A zero-width space follows each opening."""
    return _OPENINGS.sub("\\g<0>\u200b", text)
