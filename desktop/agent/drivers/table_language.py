"""The line in which a small model states a data query, and the call that it stands for.

It looks like SQL, which such models know. It is held by a grammar to the table's columns and to
the values that the question mentions, and is parsed into a plan, never run.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from desktop.agent.drivers.grammars import literal
from desktop.agent.numbers import numbers
from desktop.agent.tools.query_data import EITHER, spelled
from desktop.agent.trace import Call
from desktop.formats.document import Value
from desktop.index.table_queries import leading_number
from desktop.index.table_sources import TableSource
from desktop.index.terms import UNIT, content_words, fold
from desktop.language import cjk_count

SEARCH = "SEARCH"
_MOST_COLUMNS = 40
_MOST_MENTIONS = 12
_LONGEST_PHRASE = 8
_COUNTING = re.compile(r"\bhow many\b|\bnumber of\b|^count\b|多少|[几幾][个個本次条條家位名]", re.I)
_SUMMING = re.compile(
    r"\b(total|sum|combined|altogether|in all)\b|[总總合][共计計和额額]|一共", re.I
)
_AVERAGING = re.compile(r"\b(average|mean)\b|平均", re.I)
_DIFFERENCE = re.compile(r"\bdifference\b|\bhow (many|much) (more|fewer|less)\b|相?差|多多少", re.I)
_DISTINCT = re.compile(r"\b(different|distinct|unique)\b|不同|[几幾][种種]|多少[种種]", re.I)
_NAMING = re.compile(r"^\W*(?:in |on |at )?(which|who|where|when|name)\b|[哪谁誰]", re.I)


@dataclass(frozen=True)
class _Piece:
    """Some words of the line, and the arguments that they stand for."""

    text: str
    arguments: dict[str, object]


class TableLanguage:
    def __init__(
        self, source: TableSource, values: Sequence[Sequence[Value]], question: str
    ) -> None:
        self._source = source
        self._question = question
        asked = set(content_words(question))
        columns = [(c, cells) for c, cells in zip(source.columns, values, strict=True)]
        columns.sort(
            key=lambda pair: len(columns) > _MOST_COLUMNS and not asked & _words(pair[0].name)
        )
        self._cells = {column.name: cells for column, cells in columns[:_MOST_COLUMNS]}
        self._numeric = [
            column.name
            for column, cells in columns[:_MOST_COLUMNS]
            if column.type != "date" and _mostly_numbers(cells)
        ]
        self._dates = [c.name for c, _ in columns[:_MOST_COLUMNS] if c.type == "date"]
        self._mentions = [*self._mentioned()][:_MOST_MENTIONS]
        self._targets = [*self._selectable()]
        self._conditions = [*self._mentions, *self._variations()]
        self._endings = [*self._orderings()]

    def describe(self) -> str:
        """The columns with an example of each, and the cells that the question mentions."""
        columns = (
            f"{_quoted(name)} ({spelled(cells[0])[:20]})" if cells else _quoted(name)
            for name, cells in self._cells.items()
        )
        mentions = ", ".join(piece.text for piece in self._mentions) or "-"
        return f"Columns: {', '.join(columns)}\nMentioned: {mentions}"

    def grammar(self, may_search: bool) -> str:
        def choice(pieces: Sequence[_Piece]) -> str:
            return " | ".join(literal(piece.text) for piece in pieces)

        where = ' (" WHERE " test (" AND " test)?)?' if self._conditions else ""
        query = f'"SELECT " ({choice(self._targets)}) " FROM t"{where} ({choice(self._endings)})?'
        search = f" | {literal(SEARCH)}" if may_search else ""
        rules = [
            f'root ::= " "? [^\\n<# ] [^\\n<#]{{1,120}} "\\n" (query{search})',
            f"query ::= {query}",
            *([f"test ::= {choice(self._conditions)}"] if self._conditions else []),
        ]
        return "\n".join(rules)

    def call(self, line: str) -> Call | None:
        """None if the line is not a query."""
        arguments: dict[str, object] = {"table": self._source.name}
        where: list[object] = []
        rest = line.strip().removesuffix(";")
        for opening, pieces in (
            ("SELECT ", self._targets),
            (" FROM t", [_Piece("", {})]),
            (" WHERE ", self._conditions),
            (" AND ", self._conditions),
            ("", self._endings),
        ):
            fitting = [piece for piece in pieces if rest.startswith(opening + piece.text)]
            if piece := max(fitting, key=lambda piece: len(piece.text), default=None):
                rest = rest.removeprefix(opening + piece.text)
                arguments |= piece.arguments
                where += [arguments.pop("where")] if "where" in arguments else []
        if rest or len(arguments) == 1:
            return None
        if "group_by" in arguments and "aggregate" not in arguments:
            arguments["group_by"] = arguments.pop("column")
        elif "aggregate" in arguments and "group_by" not in arguments:
            arguments = {
                k: v for k, v in arguments.items() if k in ("table", "aggregate", "column")
            }
        return Call("query_data", arguments | ({"where": [*dict.fromkeys(where)]} if where else {}))

    def _selectable(self) -> Iterator[_Piece]:
        """The question's wording limits the choice, as it does for a plan."""
        question = self._question

        def over(function: str, aggregate: str, names: Sequence[str]) -> Iterator[_Piece]:
            for name in names:
                arguments: dict[str, object] = {"aggregate": aggregate, "column": name}
                yield _Piece(function.format(_quoted(name)), arguments)

        wants_number = not _NAMING.search(question)
        counts = wants_number and _COUNTING.search(question)
        sums = wants_number and _SUMMING.search(question)
        if wants_number and self._numeric and _AVERAGING.search(question):
            yield from over("AVG({})", "avg", self._numeric)
            return
        if wants_number and self._numeric and _DIFFERENCE.search(question):
            yield from over("MAX({0}) - MIN({0})", "range", self._numeric)
            return
        if counts and _DISTINCT.search(question):
            yield from over("COUNT(DISTINCT {})", "count_distinct", [*self._cells])
            return
        if counts or sums:
            yield _Piece("COUNT(*)", {"aggregate": "count"})
            asked = set(content_words(question))
            named = [name for name in self._numeric if asked & _words(name)]
            yield from over("SUM({})", "sum", named or self._numeric * bool(sums))
            return
        yield from (_Piece(_quoted(name), {"column": name}) for name in self._cells)
        if wants_number:
            for function in ("max", "min", "sum"):
                yield from over(function.upper() + "({})", function, self._numeric)

    def _mentioned(self) -> Iterator[_Piece]:
        """Cells whose words are all in the question, and phrases of it that are parts of cells."""
        asked, folded = set(content_words(self._question)), fold(self._question)
        phrases = _phrases(self._question)
        found: list[tuple[set[str], str, str, str]] = []
        for name, cells in self._cells.items():
            texts = {
                spelled(cell): _bounded(spelled(cell)) for cell in cells if isinstance(cell, str)
            }
            joined = "\n".join(texts.values())
            for phrase in (phrase for phrase in phrases if _bounded(phrase) in joined):
                holders = [text for text, own in texts.items() if _bounded(phrase) in own]
                op, value = ("=", holders[0]) if len(holders) == 1 else ("contains", phrase)
                if op == "contains" and fold(value) not in fold(holders[0]):
                    op, value = "=", holders[0]
                found.append((_words(phrase), name, op, value))
            for text in (text for text in texts if len(text) <= len(folded)):
                words = _words(text)
                if words and words <= asked and not any(f[:2] == (words, name) for f in found):
                    found.append((words, name, "=", text))
        # "New York" makes "York" no mention, and a word that names a column is seldom a value.
        in_names = {word for name in self._cells for word in _words(name)}
        for words, name, op, value in found:
            is_whole = op == "=" and _words(value) == words
            if not any(words < other[0] for other in found) and (is_whole or words - in_names):
                yield _condition(name, op, [value])

    def _variations(self) -> Iterator[_Piece]:
        by_column: dict[str, list[str]] = {}
        for piece in self._mentions:
            name, op, value = self._parts(piece)
            by_column.setdefault(name, []).append(value)
            if op == "=":
                yield _condition(name, "!=", [value])
        for name, values in by_column.items():
            if len(values) > 1:
                yield _condition(name, "contains", values)
        stated = [spelled(number) for number in sorted(numbers(self._question))][:4]
        for name in [*self._numeric, *self._dates]:
            years = [value for value in stated if len(value) == len("2000")]
            values = years if name in self._dates else stated
            for op in ("=", ">", "<", ">=", "<="):
                yield from (_condition(name, op, [value]) for value in values)
            if len(values) > 1:
                yield _condition(name, "=", values)

    def _parts(self, piece: _Piece) -> tuple[str, str, str]:
        text = str(piece.arguments["where"])
        name = max((name for name in self._cells if text.startswith(name)), key=len)
        op, _, value = text.removeprefix(name).strip().partition(" ")
        return name, op, value

    def _orderings(self) -> Iterator[_Piece]:
        for way in ("ASC", "DESC"):
            first: dict[str, object] = {"descending": way == "DESC", "limit": 1}
            yield _Piece(f" ORDER BY rowid {way} LIMIT 1", first)
            for name in self._cells:
                order = f" GROUP BY {_quoted(name)} ORDER BY COUNT(*) {way} LIMIT 1"
                yield _Piece(order, first | {"group_by": name})
            for name in [*self._numeric, *self._dates]:
                yield _Piece(f" ORDER BY {_quoted(name)} {way} LIMIT 1", first | {"order_by": name})
        yield from (_Piece(f" GROUP BY {_quoted(n)}", {"group_by": n}) for n in self._cells)


def _condition(name: str, op: str, values: Sequence[str]) -> _Piece:
    shown = [value if re.fullmatch(r"-?[\d.]+", value) else f"'{value}'" for value in values]
    if len(values) > 1:
        text = f"IN ({', '.join(shown)})"
    else:
        text = f"LIKE '%{values[0]}%'" if op == "contains" else f"{op} {shown[0]}"
    return _Piece(f"{_quoted(name)} {text}", {"where": f"{name} {op} {EITHER.join(values)}"})


def _phrases(question: str) -> list[str]:
    """Runs of the question's words that begin and end with one that carries meaning."""
    words = list(UNIT.finditer(question))
    meaningful = [bool(content_words(word[0])) for word in words]
    runs = (
        question[words[first].start() : words[last].end()]
        for first in range(len(words))
        for last in range(first, min(len(words), first + _LONGEST_PHRASE))
        if meaningful[first] and meaningful[last]
    )
    return [run for run in dict.fromkeys(runs) if len(run) > 1]


def _bounded(text: str) -> str:
    words = UNIT.findall(fold(text))
    return "".join(words) if cjk_count(text) else f" {' '.join(words)} "


def _words(text: str) -> set[str]:
    return set(content_words(text))


def _quoted(name: str) -> str:
    return f'"{name}"'


def _mostly_numbers(cells: Sequence[Value]) -> bool:
    return 2 * sum(leading_number(cell) is not None for cell in cells) > len(cells)
