"""The only rich text in the window. Text from a book or a model brings no tag, link or image."""

import re
from html import escape

from markdown_it import MarkdownIt

from desktop.agent.citations import MARK
from desktop.agent.describe import place_text
from desktop.agent.trace import Answer
from desktop.ui import theme

CITATION_SCHEME = "cite:"

_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "list", "newline", "escape"])
_LEFT_BOLD = re.compile(r"\*\*([^*<>\n]+)\*\*")
_DOUBT, _END_DOUBT = "\ue000", "\ue001"


def answer_html(answer: Answer) -> str:
    text = answer.answer.replace(_DOUBT, "").replace(_END_DOUBT, "")
    for sentence in dict.fromkeys(answer.unsupported):
        words = sentence.lstrip("-*0123456789.) ") or sentence
        text = text.replace(words, f"{_DOUBT}{words}{_END_DOUBT}", 1)
    html: str = _MARKDOWN.render(text).strip()
    # CommonMark leaves 的**《书名》**已 as it is, since punctuation stands inside the stars.
    html = _LEFT_BOLD.sub(r"<b>\1</b>", html)
    doubted = f'<span style="color: {theme.colours().muted}; font-style: italic">'
    html = html.replace(_DOUBT, doubted).replace(_END_DOUBT, "</span>")
    cited = {citation.id for citation in answer.citations}
    return MARK.sub(lambda mark: _link(mark[1], mark[0]) if mark[1] in cited else mark[0], html)


def sources_html(answer: Answer) -> str:
    return "<br>".join(_link(c.id, f"[{c.id}] {place_text(c)}") for c in answer.citations)


def tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>"


def _link(id_: str, text: str) -> str:
    style = "text-decoration: none"
    return f'<a href="{CITATION_SCHEME}{escape(id_)}" style="{style}">{escape(text)}</a>'
