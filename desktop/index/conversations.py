"""Stored conversations. A turn is one JSON document, so a trace stays with its own answer."""

from dataclasses import dataclass

from desktop.index.database import Database

_TITLE_LENGTH = 80


@dataclass(frozen=True)
class Conversation:
    id: int
    title: str


class Conversations:
    def __init__(self, db: Database) -> None:
        self._db = db

    def start(self, question: str) -> int:
        title = " ".join(question.split())[:_TITLE_LENGTH]
        return self._db.change("INSERT INTO conversations (title) VALUES (?)", [title])

    def append(self, conversation: int, answer: str) -> None:
        self._db.change(
            "INSERT INTO turns (conversation_id, answer) VALUES (?, ?)", [conversation, answer]
        )

    def latest_first(self) -> list[Conversation]:
        rows = self._db.rows(
            "SELECT c.id, title FROM conversations c JOIN turns t ON conversation_id = c.id "
            "GROUP BY c.id ORDER BY max(t.id) DESC"
        )
        return [Conversation(*row) for row in rows]

    def turns(self, conversation: int) -> list[str]:
        rows = self._db.rows(
            "SELECT answer FROM turns WHERE conversation_id = ? ORDER BY id", [conversation]
        )
        return [row[0] for row in rows]
