"""The front of Shuwen. The window and the command line import from here, and from nowhere below.

The names in `__all__` are public, as docs/api.md describes them. The others may change.
"""

import ast
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from desktop import paths
    from desktop.agent.describe import call_text, candidate_text, place_text, stage_text
    from desktop.agent.events import Draft, Event, Finished, RoundUpdated, final_answer
    from desktop.agent.evidence.marks import without_marks
    from desktop.agent.options import (
        LONGEST_QUESTION,
        Flow,
        Selection,
        checked_question,
        continuation,
    )
    from desktop.agent.study.quizzing import Card
    from desktop.agent.tools.conditions import Where
    from desktop.agent.trace import (
        Answer,
        Call,
        Citation,
        Evidence,
        Execution,
        InputMessage,
        Place,
        Round,
        Ruling,
    )
    from desktop.app.api import Shuwen
    from desktop.app.evaluation.question_sets import MOST_DRAFTS, Drafted, from_chat
    from desktop.app.library.backup import backup_name, restore_backup
    from desktop.app.library.guide import guide_library
    from desktop.app.library.intake import Added
    from desktop.app.library.library import library_in, with_text
    from desktop.app.models import server_choice
    from desktop.app.models.choice import ModelEntry, Models
    from desktop.app.models.server_choice import server_in_use
    from desktop.app.reading import export
    from desktop.app.reading.concordance import (
        Counted,
        Occurrence,
        count_places,
        list_places,
        tally_places,
    )
    from desktop.app.reading.finding import Match, Matches, Tally
    from desktop.app.reading.hits import Found, Hit
    from desktop.app.reading.note import COLOURS, Note
    from desktop.app.reading.notes import LONGEST_NOTE
    from desktop.app.reading.opening import (
        Reading,
        Spot,
        keep_place,
        open_book,
        open_guide,
        open_passage,
        open_place,
    )
    from desktop.app.reading.own_prompts import checked_prompts, keep_prompts, own_prompts
    from desktop.app.reading.people import Companion, Introduction, Line, Profile
    from desktop.app.reading.study_export import anki_text, summary_answers
    from desktop.app.reading.studying import MOST_CARDS, Studied
    from desktop.app.reading.summaries import SectionSummary, Summary, is_spreadsheet
    from desktop.app.reading.tools import (
        LONGEST_TEXT,
        Excerpt,
        ListedTable,
        Outline,
        PassageMatches,
        SectionPage,
    )
    from desktop.app.system import shortcut
    from desktop.app.system.logs import start_logging
    from desktop.app.system.machine import on_battery, window_fault
    from desktop.app.system.settings import (
        LEAST_CONTEXT,
        LONGEST_INSTRUCTIONS,
        MOST_CALLS,
        MOST_THREADS,
        WEB_ADDRESS,
        Language,
        Settings,
        Theme,
    )
    from desktop.app.window.answering import unfinished
    from desktop.app.window.background import Lane
    from desktop.app.window.jobs import (
        CheckModel,
        DraftQuestions,
        Evaluate,
        Job,
        Quiz,
        Study,
        StudyLibrary,
    )
    from desktop.app.window.model_worker import Asked
    from desktop.app.window.notices import (
        AlreadyThere,
        AnswerEnded,
        AnswerGrew,
        BooksChanged,
        FirstHits,
        FoldersChanged,
        JobAdvanced,
        JobEnded,
        ModelProgress,
        ModelsChanged,
        ModelUnavailable,
        NotesChanged,
        Notice,
        PageDrawn,
        Problem,
        SearchDone,
        ServersFound,
        ServerUnavailable,
        SettingsChanged,
    )
    from desktop.app.window.page_worker import PageWanted
    from desktop.app.window.service import Backend, Service
    from desktop.app.window.workers import reported
    from desktop.bundled import GUIDE, RESOURCES
    from desktop.errors import ShuwenError
    from desktop.evaluation.figures import ALL, Figure, Outcome, figures, summarise
    from desktop.evaluation.model_check import ModelCheck
    from desktop.evaluation.questions import Question
    from desktop.evaluation.results import FLOWS, TITLES, Completion, Results, Trial, figures_json
    from desktop.evaluation.web_page import (
        FLOW_TITLES,
        advice,
        details_of,
        headlines,
        scale_of,
        verdict,
        web_page,
    )
    from desktop.formats import SUFFIXES
    from desktop.formats.document import Mark, Section
    from desktop.formats.encoding import decode
    from desktop.formats.pictures import PagePicture, PrintedLine
    from desktop.index.alike import first_match
    from desktop.index.collections import EVERYTHING, Collection, Scope
    from desktop.index.contents import Entry
    from desktop.index.conversations import Conversation
    from desktop.index.damage import LibraryDamaged, latest_backup
    from desktop.index.finding import LONGEST_WORDS, places_in
    from desktop.index.people.grouping import Person
    from desktop.index.places import Bookmark, ReadSoFar
    from desktop.index.records import Book, Passage
    from desktop.index.results import Candidate, Mode, Stage
    from desktop.index.sentences import Span
    from desktop.index.table_queries import MOST_ROWS, Aggregate, Neighbour
    from desktop.index.work import KeptWork
    from desktop.inference.catalog import DRIVERS, ROLES, Driver, Role
    from desktop.inference.server.config import USUAL_CONTEXT, Server
    from desktop.inference.store import InstalledModel, Progress
    from desktop.language import cjk_count, in_script, question_language, weight
    from desktop.phrases import Phrase, translated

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

if not TYPE_CHECKING:  # Or a mistyped name would pass for one of them.

    def __getattr__(name: str) -> object:
        """Makes an import above when its name is first used: the window's start needs few."""
        if name not in _homes():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(_homes()[name], fromlist=[name]), name)


@cache
def _homes() -> dict[str, str]:
    statements = ast.parse(Path(__file__).read_bytes()).body
    listed = next(each for each in statements if isinstance(each, ast.If)).body
    imports = (each for each in listed if isinstance(each, ast.ImportFrom))
    return {alias.name: each.module or "" for each in imports for alias in each.names}
