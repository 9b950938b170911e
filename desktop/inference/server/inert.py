"""Keeps a book's text from acting as control tokens, in a vocabulary that Shuwen cannot list."""

import re
from dataclasses import replace

from desktop.inference.chat import Message, Request

_OPENINGS = re.compile(r"<(?=[^\s\u200b])|\[(?=/?(?:[A-Z_]{3,}|[a-z]MASK)\]|e~)|\](?=~)|◁")
"""These open <|im_end|>, <｜User｜>, </s>, <tool_call>, [/INST], [gMASK], ]~b] and their like."""


def inert_messages(request: Request) -> tuple[Message, ...]:
    """A zero-width space follows each opening, except in Shuwen's and the model's own words."""
    return tuple(
        message
        if at < request.fixed or message.transcript
        else replace(message, content=inert(message.content))
        for at, message in enumerate(request.messages)
    )


def inert(text: str) -> str:
    return _OPENINGS.sub("\\g<0>\u200b", text)
