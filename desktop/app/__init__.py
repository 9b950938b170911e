"""The Python API, as docs/api.md describes it. Every other name in Shuwen may change."""

from desktop.agent.events import Draft, Finished, RoundUpdated
from desktop.agent.study.quizzing import Card
from desktop.agent.trace import Answer, Citation
from desktop.app.api import Shuwen
from desktop.app.library.intake import Added
from desktop.app.reading.hits import Hit
from desktop.app.reading.note import Note
from desktop.app.reading.studying import Studied
from desktop.app.reading.summaries import Summary
from desktop.errors import ShuwenError
from desktop.index.people.grouping import Person
from desktop.index.records import Book, Match, Matches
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
