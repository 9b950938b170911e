"""query_data, through both drivers."""

import json

import pytest

from desktop.agent.drivers.table_language import TableLanguage
from desktop.index import table_queries
from desktop.index.table_queries import BadPlan, Condition, Plan, column_values, run_plan
from desktop.index.table_sources import table_sources
from tests.fakes import ScriptedModel, add_text, answer_of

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
    monkeypatch.setattr(table_queries, "SECONDS", -1)
    with pytest.raises(BadPlan, match="took more than"):
        run_plan(sales.db, table_sources(sales.db, [long])[0], Plan("Size", "sum"))


def test_tables_of_one_name_are_told_apart(library, tmp_path):
    for folder, name in enumerate(["a.csv", "a.tsv", "library.csv"]):
        add_text(library, tmp_path / name, f"Name,Size\nx,{folder}\ny,3\n")
    names = [source.name for source in table_sources(library.db, library.books())]
    assert names == ["a.csv/a", "a.tsv/a", "library.csv/library", "library"]


@pytest.mark.parametrize(
    ("question", "line", "stated"),
    [
        (
            "How many orders came from Calder?",
            "SELECT COUNT(*) FROM t WHERE \"Town\" = 'Calder'",
            "The count is 34 (where Town = Calder) [D1]",
        ),
        (
            "What is the total price of all sales?",
            'SELECT SUM("Price") FROM t',
            "The total of Price is 5161.2 [D1]",
        ),
        (
            "Which town has the order with the highest price?",
            'SELECT "Town" FROM t ORDER BY "Price" DESC LIMIT 1',
            "Town: Nëw Tell [D1]",
        ),
        (
            "How many books by Agnes Quill do I have?",
            "SELECT COUNT(*) FROM t WHERE \"author\" = 'Agnes Quill'",
            "The count is 1 (where author = Agnes Quill) [D1]",
        ),
        ("我一共有多少本书？", "SELECT COUNT(*) FROM t", "数量是 4 [D1]"),
    ],
)
def test_a_small_model_states_the_query_and_the_program_the_result(sales, question, line, stated):
    answer = answer_of(sales, ScriptedModel(f" By the table.\n{line}"), question)
    assert (answer.answer, answer.status) == (stated, "answered")
    assert answer.rounds[0].thinking == "By the table."
    assert answer.citations[0].quote == answer.rounds[0].result.partition("[D1] ")[2]


def test_the_row_next_to_a_named_one(library, tmp_path):
    add_text(library, tmp_path / "race.csv", "Place,Rower\n1,Vane\n2,Lund\n3,Reyl\n")
    model = ScriptedModel(' The next row.\nSELECT "Rower" FROM t WHERE "Rower" = \'Lund\'')
    answer = answer_of(library, model, "Which rower came after Lund?")
    assert answer.answer == "Rower: Reyl (in the row after that where Rower = Lund) [D1]"


def test_two_values_of_one_column_mean_either(sales):
    line = "SELECT COUNT(*) FROM t WHERE \"Town\" = 'Calder' AND \"Town\" = 'Tell'"
    model = ScriptedModel(f" Both.\n{line}")
    answer = answer_of(sales, model, "How many orders came from the towns Calder and Tell?")
    assert answer.answer.startswith("The count is 68 ")


def test_the_model_may_choose_search_instead(sales):
    question = "Which town has a price for pears?"
    model = ScriptedModel(" No such column.\nSEARCH", " One fact: it.\n1. pear wall", "NOT FOUND")
    answer = answer_of(sales, model, question, budget=1)
    assert [call.name for call in answer.rounds[0].calls] == ["search_knowledge"]


def test_the_grammar_offers_only_real_columns_and_mentioned_values(sales):
    source = source_of(sales)
    values = column_values(sales.db, source, 1000)
    language = TableLanguage(source, values, "How many sales in new tell had over 5 crates?")
    assert language.describe().endswith("Mentioned: \"Town\" = 'Nëw Tell'")
    assert "Calder" not in language.grammar(False)
    line = 'SELECT COUNT(*) FROM t WHERE "Town" = \'Nëw Tell\' AND "Crates" > 5'
    assert language.call(line).arguments["where"] == ["Town = Nëw Tell", "Crates > 5"]
    assert language.call('SELECT "Profit" FROM t') is None
    assert language.call("SELECT COUNT(*) FROM t; DROP TABLE books") is None


def language_for(library, question):
    source = source_of(library)
    return TableLanguage(source, column_values(library.db, source, 1000), question)


@pytest.mark.parametrize(
    ("question", "may_count_rows"),
    [
        ("How many crates went to Calder?", False),
        ("What is the total number of crates?", False),
        ("How many orders had 3 crates?", True),
        ("How many prices are over 50?", True),
    ],
)
def test_what_a_column_tallies_is_summed(sales, question, may_count_rows):
    grammar = language_for(sales, question).grammar(False)
    assert ("COUNT(*)" in grammar, "SUM(" in grammar) == (may_count_rows, True)


@pytest.mark.parametrize("question", ["How many had a price above 11?", "价格超过11的有多少？"])
def test_a_bound_is_no_part_of_a_date(sales, question):
    assert language_for(sales, question).describe().endswith("Mentioned: -")


def test_a_bound_is_tested_once(sales):
    line = 'SELECT COUNT(*) FROM t WHERE "Crates" > 4 AND "Crates" < 4'
    made = language_for(sales, "How many orders have crates above 4?").call(line)
    assert made.arguments["where"] == ["Crates > 4"]


def call(**arguments):
    return "Reason: Count.\n<tool_call>" + json.dumps(
        {"name": "query_data", "arguments": arguments}
    )


def test_a_large_model_calls_the_tool_itself(sales):
    good = call(table="sales", aggregate="count", where=["Town = Calder | Tell"])
    model = ScriptedModel(call(table="sales", where=["Profit > 1"]), good, "There are 68 [D1].")
    answer = answer_of(sales, model, "How many orders went to a town named Tell?", driver="native")
    assert "Table sales: Order, Town" in model.requests[0].messages[-1].content
    assert "The columns: Order, Town" in answer.rounds[0].result
    assert (answer.answer, answer.status) == ("There are 68 [D1].", "answered")
    assert "0001 | Tell" in answer.citations[0].quote


def test_a_table_outside_the_scope_cannot_be_queried(sales):
    model = ScriptedModel(call(table="sales", aggregate="count"), "NOT FOUND")
    answer = answer_of(sales, model, "How many?", driver="native", books=(1,), budget=1)
    assert 'There is no table "sales"' in answer.rounds[0].result
