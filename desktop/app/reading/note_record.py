"""The record of a highlight, a note or a saved answer."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from desktop.agent.trace import Answer, Citation
from desktop.index.text.folding import unspaced
from desktop.index.work.notes import Marked

COLOURS = {
    "yellow": "#f2c200",
    "green": "#3fb860",
    "blue": "#3d9bf0",
    "pink": "#f2649b",
    "purple": "#9d6ff0",
    "orange": "#f58a2a",
    "red": "#e5484d",
}
"""These are drawn translucently under text, on a light page or a dark one."""


@dataclass(frozen=True)
class Note(Marked):
    """The further fields are those of a saved answer, whose words are `text`."""

    question: str = ""
    citations: tuple[Citation, ...] = ()
    unsupported: tuple[str, ...] = ()
    notice: str = ""
    authors: Mapping[int, str] = field(default_factory=dict, compare=False)

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> Self:
        *fields, stored = row
        if not stored:
            return cls(*fields)
        saved = json.loads(stored)
        saved["citations"] = tuple(Citation(**citation) for citation in saved["citations"])
        saved["unsupported"] = tuple(saved["unsupported"])
        saved["authors"] = dict(saved["authors"])
        return cls(*fields, **saved)

    @property
    def answer(self) -> Answer | None:
        if self.colour:
            return None
        return Answer(
            self.question,
            self.text,
            "answered" if self.citations and not self.unsupported else "partial",
            self.citations,
            unsupported=self.unsupported,
            notice=self.notice,
        )

    def has_all(self, words: Sequence[str]) -> bool:
        """The words are `unspaced`."""
        parts = self.book, self.section, self.question, self.quote, self.text
        folded = unspaced("\0".join(parts))
        return all(word in folded for word in words)


def saved_json(answer: Answer, authors: Mapping[int, str]) -> str:
    cited = {citation.book_id for citation in answer.citations}
    saved = {
        "question": answer.question,
        "citations": [*map(asdict, answer.citations)],
        "unsupported": answer.unsupported,
        "notice": answer.notice,
        "authors": [pair for pair in authors.items() if pair[0] in cited],
    }
    return json.dumps(saved, ensure_ascii=False)
