"""query_data, through both drivers."""

import re

import pytest

from desktop.app.reading.tools import Tools
from desktop.errors import ShuwenError
from desktop.index.tables import queries
from desktop.index.tables.queries import Condition, Plan, run_plan
from desktop.index.tables.sources import table_sources
from desktop.index.tables.values import BadPlan
from tests.fakes import ScriptedModel, add_text, answer_of, call, calling
from tests.grammars import obeys

TOWNS = ["Calder", "Tell", "Nëw Tell"]
SALES = "Order,Town,Day,Price,Crates,Weight\n" + "".join(
    f"{n:04},{TOWNS[n % 3]},2024-{n % 12 + 1:02}-05,{n}.10,{n % 7},{n * 90} or so\n"
    for n in range(102)
)


@pytest.fixture
def sales(stocked, tmp_path):
    add_text(stocked, tmp_path / "sales.csv", SALES)
    return stocked


def source_of(library):
    return table_sources(library.db, library.books())[0]


def where(column, op, *values):
    return (Condition(column, op, values),)


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        (Plan(aggregate="count"), [(102,)]),
        (Plan(aggregate="count", where=where("town", "=", "new tell")), [(34,)]),
        (Plan(aggregate="count", where=where("Town", "contains", "tell")), [(68,)]),
        (Plan(aggregate="count", where=where("Town", "!=", "Tell", "Calder")), [(34,)]),
        (Plan(aggregate="count", where=where("Day", "=", "2024-01")), [(9,)]),
        (Plan(aggregate="count", where=where("Weight", ">", "9,000")), [(1,)]),
        (Plan(aggregate="count", where=where("Town", "=", "x' OR 1=1 --")), [(0,)]),
        (Plan("Crates", "sum", where("Price", "<", "4")), [(6,)]),
        (Plan("Town", "count_distinct"), [(3,)]),
        (Plan("Day", "max"), [("2024-12-05",)]),
        (Plan("Crates", "range"), [(6,)]),
        (Plan("Crates", where=where("Order", "=", "0009")), [(2,)]),
        (Plan("Order", order_by="Weight", descending=True, limit=1), [("0101",)]),
        (Plan("Order", descending=True, limit=2), [("0101",), ("0100",)]),
        (Plan(group_by="Crates", limit=1), [(4, 14)]),
        (Plan("Order", where=where("Order", "=", "0009"), neighbour="after"), [("0010",)]),
        (Plan("Order", where=where("Order", "=", "0000"), neighbour="before"), []),
    ],
)
def test_a_plan_is_computed_over_every_row(sales, plan, expected):
    assert list(run_plan(sales.db, source_of(sales), plan).result.rows) == expected


def test_a_slow_query_is_cut_off(sales, tmp_path, monkeypatch):
    long = add_text(sales, tmp_path / "long.csv", "Name,Size\n" + "a,1\n" * 4000)
    monkeypatch.setattr(queries, "SECONDS", -1)
    with pytest.raises(BadPlan, match="took more than"):
        run_plan(sales.db, table_sources(sales.db, [long])[0], Plan("Size", "sum"))


def test_tables_of_one_name_are_told_apart(library, tmp_path):
    for folder, name in enumerate(["a.csv", "a.tsv", "library.csv"]):
        add_text(library, tmp_path / name, f"Name,Size\nx,{folder}\ny,3\n")
    names = [source.name for source in table_sources(library.db, library.books())]
    assert names == ["a.csv/a", "a.tsv/a", "library.csv/library", "library"]


COUNT = call("query_data", table="sales", aggregate="count", where=["Town = Calder | Tell"])


def test_a_large_model_calls_the_tool_itself(sales):
    bad = call("query_data", table="sales", where=["Profit > 1"])
    model = ScriptedModel(calling(bad), calling(COUNT), "There are 68 [D1].")
    answer = answer_of(sales, model, "How many orders went to a town named Tell?", driver="native")
    assert "Table sales: Order, Town" in model.requests[0].messages[-1].content
    assert "The columns: Order, Town" in answer.rounds[0].result
    assert (answer.answer, answer.status) == ("There are 68 [D1].", "answered")
    assert "0001 | Tell" in answer.citations[0].quote


def test_a_small_model_chooses_the_tool_and_writes_the_call(sales):
    model = ScriptedModel(calling(COUNT), "There are 68 [D1].")
    answer = answer_of(sales, model, "How many orders went to Calder or Tell?")
    assert (answer.answer, answer.status) == ("There are 68 [D1].", "answered")
    grammar = model.requests[0].grammar
    assert not obeys(call("query_data", table="sales", column="Profit"), grammar)


@pytest.mark.parametrize(
    ("said", "is_sound"),
    [("There are 68 [D1].", True), ("There are 6800 [D1].", False)],
)
def test_a_figure_must_be_in_the_rows(sales, said, is_sound):
    model = ScriptedModel(calling(COUNT), said)
    answer = answer_of(sales, model, "How many?", driver="native", budget=1)
    assert (not answer.unsupported, answer.citations[0].id) == (is_sound, "D1")


def test_the_lowest_rank_is_the_models_to_call_the_highest(library, tmp_path):
    add_text(library, tmp_path / "race.csv", "Rank,Rower\n1,Vane\n2,Lund\n3,Reyl\n")
    rows = call("query_data", table="race", where=["Rower = Vane | Reyl"])
    model = ScriptedModel(calling(rows), "Vane, in place 1 [D1].")
    answer = answer_of(library, model, "Who ranked higher, Vane or Reyl?")
    assert (answer.answer, answer.status) == ("Vane, in place 1 [D1].", "answered")


def test_the_catalog_is_counted_whatever_its_size(library, tmp_path):
    for number in range(15):
        add_text(library, tmp_path / f"Volume {number}.txt", f"Text number {number}.")
    count = call("query_data", table="library", aggregate="count")
    model = ScriptedModel(calling(count), "You have 15 [D1].")
    assert answer_of(library, model, "How many books?", driver="native").status == "answered"
    assert "15 in all" in model.requests[0].messages[-1].content


def test_a_table_outside_the_scope_cannot_be_queried(sales):
    model = ScriptedModel(calling(COUNT), "NOT FOUND", grammar=False)
    answer = answer_of(sales, model, "How many?", driver="native", books=(1,), budget=1)
    assert 'There is no table "sales"' in answer.rounds[0].result


@pytest.fixture
def rows(library, tmp_path):
    add_text(
        library,
        tmp_path / "t.csv",
        "Name,Price,Year,Date\nA,-7,1890,2024-02-01\nB,0.25,1920,2024-03-01\n"
        "Rock and Roll,5,1950,2024-03-20\nx|y,2000000,1990,2025-01-01\n",
    )

    def query(*where, **plan):
        text = Tools(library).call("query_data", {"table": "t", "where": where} | plan, None)
        return int(re.search(r"(\d+) rows", text)[1])

    return query


@pytest.mark.parametrize(
    ("where", "count"),
    [
        ("Price <> 5", 3), ("Price > .5", 2), ("Price > 1e6", 1), ("Price < -$5", 1),
        ("Price >= 2,000,000", 1), ("Year >= 1900 and Year <= 1950", 2), ("Year == 1920", 1),
        ("Date >= 2024/03/01", 3), ("Date = March 20, 2024", 1), ("Date = 2024/3", 2),
        ("Name = Rock and Roll", 1), ("name = a | b", 2), ("Name = 'x|y'", 1),
        ({"column": "Name", "op": "=", "value": "x|y"}, 1),
        ({"column": "Year", "op": "!=", "value": [1890, 1920]}, 2),
    ],
)  # fmt: skip
def test_a_condition_means_what_it_says(rows, where, count):
    assert rows(where) == count


@pytest.mark.parametrize(
    ("where", "plan", "told"),
    [
        ("Date > banana", {}, "not a date"),
        ("Date > 01/02/2024", {}, "could be two dates"),
        ("Price > 5 million", {}, "not a number"),
        ("Price > 5万", {}, "not a number"),
        ("Price >", {}, "not a number"),
        ("Price => 5", {}, "not a column, an operator and a value"),
        ("Year < 1900 or Year > 1950", {}, "cannot be joined"),
        ("Name = A and Colour = red", {}, "does not begin with a column"),
        ({"column": "Colour", "op": "=", "value": "red"}, {}, 'no column "Colour"'),
        ("Year > 0", {"aggregate": "count", "column": "Colour"}, 'no column "Colour"'),
        ("Year > 0", {"group_by": "Name", "order_by": "Price"}, "to be ordered by"),
        ("Year > 0", {"having": "x"}, "having: Extra inputs"),
    ],
)
def test_what_is_not_understood_is_an_error(rows, where, plan, told):
    with pytest.raises(ShuwenError, match=told):
        rows(where, **plan)
