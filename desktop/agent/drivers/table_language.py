"""The line in which a small model states a data query, and the call that it stands for.

It looks like SQL, which such models know. A grammar holds it to the table's columns, to the values
that the question mentions and to what its wording asks for. It is parsed into a plan, never run.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from desktop.agent.drivers.grammars import literal
from desktop.agent.drivers.table_mentions import comparisons, mentioned, neighbour, variations
from desktop.agent.tools.query_data import EITHER, spelled
from desktop.agent.trace import Call
from desktop.formats.document import Value
from desktop.index.table_queries import Condition, leading_number
from desktop.index.table_sources import TableSource
from desktop.index.terms import content_words

SEARCH = "SEARCH"
_MOST_COLUMNS = 40
_MOST_MENTIONS = 12
_CUES = {
    "count": r"\bhow many\b|\bnumber of\b|^count\b|多少|[几幾][个個本次条條家位名]",
    "sum": r"\b(total|sum|combined|altogether|in all)\b|[总總合][共计計和额額]|一共",
    "average": r"\b(average|mean)\b|平均",
    "difference": r"\bdifference\b|\bhow (many|much) (more|fewer|less)\b|相?差|多多少",
    "distinct": r"\b(different|distinct|unique)\b|不同|[几幾][种種]|多少[种種]",
    "naming": r"^\W*(?:in |on |at )?(which|who|where|when|name|list)\b|[哪谁誰]"
    r"|^\W*what (?!is|are|was|were|total|number|amount)\w+ (?:\w+ )?(?:had|has|have|won|got)\b",
    "extreme": r"\b(\w{3,}est|most|(?<!at )least|best|worst|max\w*|min\w*|top|first|last)\b"
    r"|\b(more|less|fewer|\w{3,}er)\b.* or |最|更",
    "often": r"\b(most|(?<!at )least|fewest|common\w*|often|frequent\w*|more)\b|最[多少常]",
    "each": r"\b(each|per|every)\b|每|各",
    "first": r"\b(first|top|earliest)\b|第一|最早",
    "last": r"\b(last|bottom|latest|final|recent\w*)\b|最[后後晚近]",
}
_COUNTED = re.compile(r"\b(?:how many|number of) (?:total )?(\w+s)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Piece:
    """Some words of the line, and the arguments that they stand for."""

    text: str
    arguments: dict[str, object]


class TableLanguage:
    def __init__(
        self, source: TableSource, values: Sequence[Sequence[Value]], question: str
    ) -> None:
        self._name = source.name
        self._asked = set(content_words(question))
        self._cues = {cue for cue, words in _CUES.items() if re.search(words, question, re.I)}
        columns = list(zip(source.columns, values, strict=True))
        if len(columns) > _MOST_COLUMNS:
            columns = sorted(columns, key=lambda c: not self._is_named(c[0].name))[:_MOST_COLUMNS]
        self._cells = {column.name: cells for column, cells in columns}
        self._ordered = {name: cells for name, cells in self._cells.items() if _are_numbers(cells)}
        self._numeric = [c.name for c, _ in columns if c.name in self._ordered and c.type != "date"]
        self._mentions = mentioned(question, self._cells)[:_MOST_MENTIONS]
        counted = _COUNTED.search(question)
        self._counted = counted[1].casefold() if counted else ""
        self._neighbour = neighbour(question, self._mentions) if "count" not in self._cues else None
        conditions = [
            *(mention.condition for mention in self._mentions),
            *variations(question, self._mentions),
            *comparisons(question, self._ordered),
        ]
        conditions = [self._neighbour[1]] if self._neighbour else conditions
        self._tests = {_test(condition).text: condition for condition in conditions}
        self._conditions = [*map(_test, self._tests.values())]
        self._targets = [*self._selectable()]
        self._endings = [] if self._neighbour else [*self._orderings()]

    def describe(self) -> str:
        """The columns with an example of each, and the cells that the question mentions."""
        columns = (
            f'"{name}" ({spelled(cells[0])[:20]})' if cells else f'"{name}"'
            for name, cells in self._cells.items()
        )
        mentions = ", ".join(_test(mention.condition).text for mention in self._mentions)
        return f"Columns: {', '.join(columns)}\nMentioned: {mentions or '-'}"

    def grammar(self, may_search: bool) -> str:
        def choice(pieces: Sequence[_Piece]) -> str:
            return "(" + " | ".join(literal(piece.text) for piece in pieces) + ")"

        query = f'"SELECT " {choice(self._targets)} " FROM t"'
        if self._conditions:
            test = choice(self._conditions)
            second = f'(" AND " {test})?' if len(self._conditions) > 1 else ""
            is_needed = self._neighbour or any(mention.is_whole for mention in self._mentions)
            query += f' (" WHERE " {test} {second}){"" if is_needed else "?"}'
        if self._endings:
            query += f" {choice(self._endings)}?"
        search = f" | {literal(SEARCH)}" if may_search else ""
        return f'root ::= " "? [^\\n<# ] [^\\n<#]{{1,120}} "\\n" ({query}{search})'

    def call(self, line: str) -> Call | None:
        """None if the line is not a query."""
        arguments: dict[str, object] = {}
        where: list[Condition] = []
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
                where += [self._tests[piece.text]] if pieces is self._conditions else []
        if rest or not arguments:
            return None
        if "group_by" in arguments and "aggregate" not in arguments:
            arguments["group_by"] = arguments.pop("column")
        elif "aggregate" in arguments and "group_by" not in arguments:
            arguments = {key: arguments[key] for key in ("aggregate", "column") if key in arguments}
        if where:
            arguments["where"] = [f"{c.column} {c.op} {EITHER.join(c.values)}" for c in _met(where)]
        if where and self._neighbour:
            arguments["row"] = self._neighbour[0]
        return Call("query_data", {"table": self._name, **arguments})

    def _is_named(self, column: str) -> bool:
        return bool(self._asked.intersection(content_words(column)))

    def _is_counted(self, column: str) -> bool:
        """ "How many goals" sums a column Goals, but "how many games" counts the rows of Game."""
        return self._counted in re.findall(r"\w+", column.casefold())

    def _selectable(self) -> Iterator[_Piece]:
        cues = set() if "naming" in self._cues else self._cues
        named = [*filter(self._is_named, self._numeric)]

        def over(function: str, aggregate: str, names: Sequence[str]) -> Iterator[_Piece]:
            for name in names:
                yield _Piece(function.format(f'"{name}"'), {"aggregate": aggregate, "column": name})

        if self._numeric and "average" in cues:
            yield from over("AVG({})", "avg", named or self._numeric)
        elif self._numeric and "difference" in cues:
            yield from over("MAX({0}) - MIN({0})", "range", named or self._numeric)
        elif {"count", "distinct"} <= cues:
            yield from over("COUNT(DISTINCT {})", "count_distinct", [*self._cells])
        elif "count" in cues and (tallies := [*filter(self._is_counted, self._numeric)]):
            yield from over("SUM({})", "sum", tallies)
        elif "count" in cues or (self._numeric and "sum" in cues):
            if "count" in cues:
                yield _Piece("COUNT(*)", {"aggregate": "count"})
            yield from over("SUM({})", "sum", named or self._numeric * ("count" not in cues))
        else:
            # What the question itself says is not what it asks for.
            given = [mention.condition.column for mention in self._mentions if mention.is_whole]
            given = [] if self._neighbour else given
            names = [name for name in self._cells if given.count(name) != 1] or self._cells
            yield from (_Piece(f'"{name}"', {"column": name}) for name in names)

    def _orderings(self) -> Iterator[_Piece]:
        cues = self._cues
        selects_cells = "aggregate" not in self._targets[0].arguments
        for way, end in (("ASC", "first"), ("DESC", "last")) if selects_cells else ():
            one: dict[str, object] = {"descending": way == "DESC", "limit": 1}
            if end in cues:
                yield _Piece(f" ORDER BY rowid {way} LIMIT 1", one)
            for name in self._cells if "often" in cues else ():
                order = f' GROUP BY "{name}" ORDER BY COUNT(*) {way} LIMIT 1'
                yield _Piece(order, one | {"group_by": name})
            for name in self._ordered if "extreme" in cues else ():
                yield _Piece(f' ORDER BY "{name}" {way} LIMIT 1', one | {"order_by": name})
        for name in filter(self._is_named, self._cells) if "each" in cues else ():
            yield _Piece(f' GROUP BY "{name}"', {"group_by": name})


def _test(condition: Condition) -> _Piece:
    name, op, values = condition.column, condition.op, condition.values
    shown = [value if re.fullmatch(r"-?[\d.]+", value) else f"'{value}'" for value in values]
    if len(values) > 1:
        text = f"IN ({', '.join(shown)})"
    else:
        text = f"LIKE '%{values[0]}%'" if op == "contains" else f"{op} {shown[0]}"
    return _Piece(f'"{name}" {text}', {})


def _met(conditions: Sequence[Condition]) -> Sequence[Condition]:
    """No cell equals two values, so "in 1990 and 1991" means either."""
    first, last = conditions[0], conditions[-1]
    # Nor is a value compared twice: after "> 14", a small model may go on with "< 14".
    is_same_test = first.values == last.values or first.op == last.op == "="
    if first.column == last.column and is_same_test:
        return [replace(first, values=tuple(dict.fromkeys(first.values + last.values)))]
    return conditions


def _are_numbers(cells: Sequence[Value]) -> bool:
    return 2 * sum(leading_number(cell) is not None for cell in cells) > len(cells)
