"""A data question. The model states the query; the program states the result, so it is exact."""

from collections.abc import Sequence
from dataclasses import replace

from desktop.agent.drivers import tasks
from desktop.agent.drivers.base import Calls, Reply
from desktop.agent.drivers.table_language import TableLanguage
from desktop.agent.events import Work
from desktop.agent.inquiry import Inquiry
from desktop.agent.markup import plain
from desktop.agent.toolbox import Result
from desktop.agent.tools.base import Delivery
from desktop.agent.tools.query_data import spelled
from desktop.agent.trace import Call
from desktop.index.table_queries import Outcome, column_values
from desktop.index.table_sources import TableSource
from desktop.inference.chat import ChatModel

_SAMPLED_ROWS = 5000
_DELIVERY = Delivery(allowance=6000, fresh=True)


class Tabular:
    def __init__(
        self, inquiry: Inquiry, model: ChatModel, source: TableSource, may_search: bool
    ) -> None:
        self._inquiry = inquiry
        self._model = model
        self._source = source
        self._may_search = may_search
        self._call: Call | None = None
        self._result: Result | None = None

    def decide(self, must_answer: bool) -> Work[Calls | Reply | None]:
        """None leaves the question to search."""
        if self._result is None:
            self._call = yield from self._query()
            return Calls((self._call,), _DELIVERY) if self._call else None
        outcome = self._result.found.outcome
        if outcome is None or not (text := self._stated(outcome)):
            return None
        (item,) = self._result.evidence
        return Reply(f"{text} [{item.id}]", cited=((item.id, (0, len(item.text))),))

    def observe(self, results: Sequence[Result]) -> None:
        self._result = results[0]

    def _query(self) -> Work[Call | None]:
        inquiry = self._inquiry
        values = column_values(inquiry.toolbox.searcher.db, self._source, _SAMPLED_ROWS)
        language = TableLanguage(self._source, values, inquiry.question)
        content = f"{language.describe()}\n{tasks.question_with_history(inquiry)}"
        request = inquiry.prompts.request("table", content)
        if self._model.count(request) + tasks.LIST_TOKENS > self._model.capabilities.context:
            return None
        request = replace(request, grammar=language.grammar(self._may_search))
        return language.call((yield from tasks.reasoned(inquiry, self._model, request)))

    def _stated(self, outcome: Outcome) -> str:
        """It repeats the conditions, so that a reader sees which question was answered."""
        text, result = self._inquiry.prompts.text, outcome.result
        arguments = self._call.arguments if self._call else {}
        rows = [row for row in result.rows if row[0] is not None]
        values = dict.fromkeys(
            spelled(row[0]) + "".join(f" ({spelled(value)})" for value in row[1:]) for row in rows
        )
        if not values:
            return ""
        listed = plain(text("comma").join(values))
        if result.total > len(result.rows) and "limit" not in arguments:
            listed += text("and_more", n=result.total - len(result.rows))
        kind = "value" if "group_by" in arguments else arguments.get("aggregate", "value")
        column = plain(arguments.get("group_by") or arguments.get("column", ""))
        stated = text(f"data_{kind}", column=column, value=listed)
        where = plain(text("comma").join(arguments.get("where", ())))
        rows_taken = f"data_{arguments.get('row', 'where')}"
        return text(rows_taken, result=stated, where=where) if where else stated
