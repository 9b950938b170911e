"""Runs a plan over a table. The SQL is built here, from column numbers and bound values."""

import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Literal

from desktop.formats.document import Value
from desktop.index.store.database import Database
from desktop.index.tables.sources import TableSource
from desktop.index.tables.values import BadPlan, date_in, leading_number, number_in
from desktop.index.text.terms import fold

Operator = Literal["=", "!=", "<", "<=", ">", ">=", "contains"]
Aggregate = Literal["count", "count_distinct", "sum", "avg", "min", "max", "range"]
Neighbour = Literal["before", "after"]

MOST_ROWS = 50
SECONDS = 10.0
_FUNCTIONS = {
    "count_distinct": "count(DISTINCT {0})",
    "range": "max({0}) - min({0})",
    **{name: name + "({0})" for name in ("sum", "avg", "min", "max")},
}


@dataclass(frozen=True)
class Condition:
    """With several values, "=" and "contains" hold for any of them, and "!=" for all."""

    column: str
    op: Operator
    values: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    column: str = ""
    aggregate: Aggregate | None = None
    where: tuple[Condition, ...] = ()
    group_by: str = ""
    order_by: str = ""
    descending: bool = False
    limit: int = MOST_ROWS
    neighbour: Neighbour | None = None
    """Take the row next to each that meets the conditions."""


@dataclass(frozen=True)
class Rows:
    names: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]
    total: int
    """This counts the rows before the limit."""


@dataclass(frozen=True)
class QueryResult:
    result: Rows
    matching: Rows
    from_text: bool
    """This tells whether it computed with the numbers at the start of text cells."""


def run_plan(db: Database, source: TableSource, plan: Plan) -> QueryResult:
    query = _Query(source, plan)
    with _reading(db) as connection:

        def fetch(names: Sequence[str], select: str, rest: str) -> Rows:
            sql = f"SELECT {select} FROM ({source.sql}) WHERE {query.where} {rest}"
            total = connection.execute(f"SELECT count(*) FROM ({sql})", query.values).fetchone()[0]
            rows = connection.execute(f"{sql} LIMIT {limit:d}", query.values).fetchall()
            return Rows(tuple(names), tuple(rows), total)

        limit = min(plan.limit, MOST_ROWS)
        result = fetch(*query.result())
        limit = MOST_ROWS if plan.aggregate or plan.group_by else limit
        return QueryResult(result, fetch(*query.whole_rows()), query.from_text)


class _Query:
    def __init__(self, source: TableSource, plan: Plan) -> None:
        self._source = source
        self._plan = plan
        self.values: list[object] = []
        self.from_text = False
        self.where = " AND ".join(map(self._condition, plan.where)) or "1"
        if plan.neighbour:
            step = "-" if plan.neighbour == "before" else "+"
            self.where = f"n IN (SELECT n {step} 1 FROM ({source.sql}) WHERE {self.where})"

    def result(self) -> tuple[list[str], str, str]:
        plan = self._plan
        aggregate = plan.aggregate or ("count" if plan.group_by else None)
        if plan.column not in ("", "*"):
            self._at(plan.column)
        if aggregate is None:
            if plan.column in ("", "*"):
                return self.whole_rows()
            return [self._name(plan.column)], f"c{self._at(plan.column)}", self._order()
        name, computed = "count", "count(*)"
        if aggregate != "count":
            at = self._at(plan.column)
            name = f"{aggregate} of {self._name(plan.column)}"
            is_date = self._source.columns[at].type == "date" and aggregate in ("min", "max")
            cells = f"c{at}" if is_date or aggregate == "count_distinct" else self._number(at)
            computed = _FUNCTIONS[aggregate].format(cells)
        orders = (name, aggregate, f"{aggregate}({plan.column or '*'})", plan.column, plan.group_by)
        if plan.order_by and _folded(plan.order_by) not in map(_folded, orders):
            self._at(plan.order_by)
            raise BadPlan(f'The result has no column "{plan.order_by}" to be ordered by.')
        if not plan.group_by:
            return [name], computed, ""
        group = self._at(plan.group_by)
        by_group = plan.order_by and fold(plan.order_by) == fold(plan.group_by)
        order = f"{1 if by_group else 2} {'DESC' if plan.descending else ''} NULLS LAST, min(n)"
        rest = f"AND c{group} IS NOT NULL GROUP BY 1 ORDER BY {order}"
        return [self._name(plan.group_by), name], f"c{group}, {computed}", rest

    def whole_rows(self) -> tuple[list[str], str, str]:
        columns = self._source.columns
        select = ", ".join(f"c{at}" for at in range(len(columns)))
        order = "ORDER BY n" if self._plan.aggregate or self._plan.group_by else self._order()
        return [column.name for column in columns], select, order

    def _order(self) -> str:
        """With no column, the rows' own order."""
        way = "DESC" if self._plan.descending else ""
        if not self._plan.order_by:
            return f"ORDER BY n {way}"
        at = self._at(self._plan.order_by)
        first = (
            f"number(c{at}) {way} NULLS LAST," if self._source.columns[at].type == "text" else ""
        )
        return f"ORDER BY {first} c{at} {way} NULLS LAST, n"

    def _condition(self, condition: Condition) -> str:
        at, op = self._at(condition.column), condition.op
        tests = [self._test(at, "=" if op == "!=" else op, value) for value in condition.values]
        either = f"coalesce({' OR '.join(tests) or '0'}, 0)"
        return f"NOT {either}" if op == "!=" else either

    def _test(self, at: int, op: Operator, value: str) -> str:
        column = self._source.columns[at]
        if op == "contains":
            self.values.append(_folded(value))
            return f"instr(folded(c{at}), ?) > 0"
        if op == "=" and not value:
            return f"folded(c{at}) = ''"
        if column.type == "date":
            # A year or a month stands for all of its days.
            self.values += [len(date := date_in(value, column)), date]
            return f"substr(c{at}, 1, ?) {op} ?"
        if column.type == "text" and (op == "=" or (value and leading_number(value) is None)):
            if op != "=" and not re.match(r"[^\W\d]", value):
                raise BadPlan(f'"{value}" is neither a number nor a word.')
            self.values.append(_folded(value))
            return f"folded(c{at}) {op} ?"
        self.values.append(number_in(value, column))
        return f"{self._number(at)} {op} ?"

    def _number(self, at: int) -> str:
        is_text = self._source.columns[at].type in ("text", "date")
        self.from_text |= is_text
        return f"number(c{at})" if is_text else f"c{at}"

    def _name(self, name: str) -> str:
        return self._source.columns[self._at(name)].name

    def _at(self, name: str) -> int:
        names = [column.name for column in self._source.columns]
        for spelled, wanted in ((names, name), ([*map(_folded, names)], _folded(name))):
            if wanted in spelled:
                return spelled.index(wanted)
        fault = f'There is no column "{name}".' if name else "Give a column."
        raise BadPlan(f"{fault} The columns are: {', '.join(names)[:600]}.")


def _folded(value: Value) -> str:
    return " ".join(fold("" if value is None else str(value)).split())


@contextmanager
def _reading(db: Database) -> Iterator[sqlite3.Connection]:
    deadline = time.monotonic() + SECONDS
    with closing(db.connect()) as connection:
        connection.execute("PRAGMA query_only = ON")
        connection.create_function("folded", 1, _folded, deterministic=True)
        connection.create_function("number", 1, leading_number, deterministic=True)
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        try:
            yield connection
        except sqlite3.OperationalError as error:
            late = time.monotonic() > deadline
            cause = f"it took more than {SECONDS:g} s" if late else str(error)
            raise BadPlan(f"The query failed: {cause}.") from error
