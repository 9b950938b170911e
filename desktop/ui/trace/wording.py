"""Calls, rounds, stages and places in plain words. A name that is not known is shown as it is."""

from PySide6.QtCore import QObject

from desktop.agent.describe import call_text
from desktop.agent.trace import Call, Place, Round
from desktop.index.records import Passage, place_label
from desktop.ui.common.language import localised


class Wording(QObject):
    def did(self, call: Call) -> str:
        return self._phrases(call)[0]

    def doing(self, call: Call) -> str:
        return self._phrases(call)[1]

    def summary(self, round_: Round) -> tuple[str, str]:
        time = self.seconds(round_.ms) if round_.outcome else ""
        if round_.calls:
            done = len(round_.execution)
            said = [*map(self.did, round_.calls[:done]), *map(self.doing, round_.calls[done:])]
            return "; ".join(said), ", ".join(filter(None, [self._gain(round_), time]))
        if round_.outcome:
            return self.outcome(round_), time
        return round_.thinking.rpartition("\n")[2] or self.tr("Thinking…"), ""

    def outcome(self, round_: Round) -> str:
        words = localised(round_.outcome)
        if round_.odds is not None:
            words = self.tr("{0} (log odds {1})").format(words, f"{round_.odds:+.1f}")
        return words[:1].upper() + words[1:]

    def stage(self, name: str) -> tuple[str, str]:
        return {
            "named book": (self.tr("Named book"), self.tr("Prefers a book that the query names.")),
            "keyword": (self.tr("By keyword"), self.tr("Passages that share the query's words.")),
            "vector": (
                self.tr("By meaning"),
                self.tr("Passages whose vectors lie near the query's."),
            ),
            "other names": (
                self.tr("Other names"),
                self.tr("Also looks for the other names of the people in the query."),
            ),
            "fusion": (self.tr("Merged"), self.tr("Both lists as one, by their scores.")),
            "rerank": (
                self.tr("Reranked"),
                self.tr("A second model reads the best, and reorders them."),
            ),
            "named section": (
                self.tr("Headings"),
                self.tr("Raises sections that the query names."),
            ),
            "sift": (self.tr("Sifted"), self.tr("Lowers near-copies and tables of contents.")),
            "follow names": (self.tr("By names"), self.tr("Follows the names in the best hits.")),
            "variety": (self.tr("Varied"), self.tr("Lowers further hits in the same section.")),
            "passages": (
                self.tr("Shown"),
                self.tr("The best hits that fit, with the text around them."),
            ),
            "find": (self.tr("Places"), self.tr("Where the exact words stand.")),
            "notes": (self.tr("Highlights"), self.tr("Your highlights that match, or else all.")),
            "section": (self.tr("Read"), self.tr("A page of a chapter.")),
            # Stored conversations have this stage.
            "sentences": (
                self.tr("Trimmed"),
                self.tr("Only the sentences worth reading are kept."),
            ),
            "rows": (self.tr("Rows"), self.tr("The rows of the table that meet the conditions.")),
            "outline": (self.tr("Outline"), self.tr("A passage from each part of the book.")),
            "scan": (
                self.tr("Kept"),
                self.tr("The model read passages one by one, and kept these."),
            ),
            "read": (self.tr("Read"), self.tr("The text beside an earlier passage.")),
        }.get(name, (name[:1].upper() + name[1:], ""))

    def role(self, name: str) -> str:
        return {
            "system": self.tr("Instructions"),
            "user": self.tr("To the model"),
            "assistant": self.tr("From the model"),
            "tool": self.tr("From a tool"),
        }.get(name, name)

    def place(self, place: Place) -> str:
        return place_label(place.book, place.section)

    def page(self, place: Place | Passage) -> str:
        return self.tr("p. {0}").format(place.page_label or place.page) if place.page else ""

    def seconds(self, ms: float) -> str:
        if ms < 100:
            return self.tr("{0} ms").format(round(ms))
        return self.tr("{0} s").format(f"{ms / 1000:.1f}")

    def _gain(self, round_: Round) -> str:
        new = [id_ for execution in round_.execution for id_ in execution.evidence]
        if not round_.execution:
            return ""
        if all(execution.refused for execution in round_.execution):
            return self.tr("not run")
        if any(id_.startswith("D") for id_ in new):
            return self.tr("%n new result(s)", "", len(new))
        return self.tr("%n new passage(s)", "", len(new)) if new else self.tr("nothing new")

    def _phrases(self, call: Call) -> tuple[str, str]:
        given = {name: str(value) for name, value in call.arguments.items() if value}
        match call.name, given:
            case "search_knowledge", {"query": _, "book": _}:
                did = self.tr("Searched “{query}” in {book}")
                doing = self.tr("Searching “{query}” in {book}…")
            case "search_knowledge", {"query": _}:
                did, doing = self.tr("Searched “{query}”"), self.tr("Searching “{query}”…")
            case "search_notes", {"query": _}:
                did = self.tr("Searched your notes for “{query}”")
                doing = self.tr("Searching your notes for “{query}”…")
            case "search_notes", _:
                did, doing = self.tr("Read your notes"), self.tr("Reading your notes…")
            case "find_text", {"text": _}:
                did, doing = self.tr("Counted “{text}”"), self.tr("Counting “{text}”…")
            case "read_section", {"section": _}:
                did = self.tr("Read chapter {section}")
                doing = self.tr("Reading chapter {section}…")
            case "read_section", _:
                did = self.tr("Read a page of the book")
                doing = self.tr("Reading a page of the book…")
            case "read_context", {"source": _}:
                did, doing = self.tr("Read around {source}"), self.tr("Reading around {source}…")
            case "query_data", {"table": _}:
                did = self.tr("Queried the table “{table}”")
                doing = self.tr("Querying the table “{table}”…")
            case "outline", {"about": _}:
                did, doing = self.tr("Read up on “{about}”"), self.tr("Reading up on “{about}”…")
            case "outline", {"book": _, "chapter": _}:
                did = self.tr("Read the outline of {book}, chapter {chapter}")
                doing = self.tr("Reading the outline of {book}, chapter {chapter}…")
            case "outline", {"book": _}:
                did = self.tr("Read the outline of {book}")
                doing = self.tr("Reading the outline of {book}…")
            case "outline", _:
                did, doing = self.tr("Read the outline"), self.tr("Reading the outline…")
            case "scan_book", {"book": _, "criterion": _}:
                did = self.tr("Read through {book} for “{criterion}”")
                doing = self.tr("Reading through {book} for “{criterion}”…")
            case "scan_book", {"criterion": _}:
                did = self.tr("Read through the book for “{criterion}”")
                doing = self.tr("Reading through the book for “{criterion}”…")
            case _:
                did, doing = self.tr("Called {call}"), self.tr("Calling {call}…")
                given = {"call": call_text(call)}
        return did.format_map(given), doing.format_map(given)
