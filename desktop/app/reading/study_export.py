"""Summaries and quizzes as files."""

from collections.abc import Sequence
from html import escape

from desktop.agent.describe import place_text
from desktop.agent.trace import Answer, Card
from desktop.app.reading.summaries import Summary


def summary_answers(summary: Summary) -> list[Answer]:
    own = [each for each in summary.sections if each.summary != summary.summary]
    return [each.as_answer() for each in (summary, *own) if each.summary]


def anki_text(cards: Sequence[Card]) -> str:
    """Anki's own text format, with a question and its answer on each line."""
    lines = ["#separator:tab", "#html:true", "#columns:Front\tBack"]
    for card in cards:
        sources = (f"<i>{_field(c.quote)}</i><br>{_field(place_text(c))}" for c in card.citations)
        lines.append(f"{_field(card.question)}\t{'<br><br>'.join([_field(card.answer), *sources])}")
    return "\n".join(lines) + "\n"


def _field(text: str) -> str:
    """Anki would take # for a comment, and [sound:…] for a file. A spreadsheet would run =."""
    shown = escape(" ".join(text.split())).replace("[", "&#91;")
    return f"&#{ord(shown[0])};{shown[1:]}" if shown.startswith((*"#=+-@",)) else shown
