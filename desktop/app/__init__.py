"""The Python API, as docs/api.md describes it. Every other name in Shuwen may change."""

from desktop.agent.events import Draft, Finished, RoundUpdated
from desktop.agent.trace import Answer, Card, Citation
from desktop.app.api import Shuwen
from desktop.app.library.intake import Added
from desktop.app.reading.hits import Hit
from desktop.app.reading.note_record import Note
from desktop.app.reading.summaries import Studied, Summary
from desktop.errors import ShuwenError
from desktop.index.records import Book, Match, Matches, Person
from desktop.index.records import Section as Entry

__all__ = [
    "Added",
    "Answer",
    "Book",
    "Card",
    "Citation",
    "Draft",
    "Entry",
    "Finished",
    "Hit",
    "Match",
    "Matches",
    "Note",
    "Person",
    "RoundUpdated",
    "Shuwen",
    "ShuwenError",
    "Studied",
    "Summary",
]
