"""Writes two tables, and 50 plain counts, sums and look-ups whose answers are computed here.

    python benchmarks/tables.py FOLDER [SEED]
    shuwen add --keyword-only FOLDER/orders.csv FOLDER/trees.csv
    shuwen eval FOLDER/questions.jsonl --flow agent

The wording is model-written. Another seed gives other rows, and other values in the questions.
"""

import csv
import json
import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Asked = tuple[str, object]

CITIES = ["Leeds", "York", "New York", "Porto", "Oslo", "Hong Kong"]
PRODUCTS = ["Lamp", "Kettle", "Desk", "Bicycle", "Blanket"]
STATES = ["shipped", "cancelled", "returned"]
SPECIES = ["Oak", "Beech", "Silver Birch", "Yew", "Scots Pine"]
PARKS = ["Mill Green", "Abbey Park", "The Common", "Riverside"]


def orders(chance: random.Random) -> list[Row]:
    return [
        {
            "Order": f"A{1000 + number}",
            "Date": f"{chance.randint(2021, 2024)}-{chance.randint(1, 12):02}-{number % 28 + 1:02}",
            "City": chance.choice(CITIES),
            "Product": chance.choice(PRODUCTS),
            "Quantity": chance.randint(1, 40),
            "Amount": amount,
            "Status": chance.choice(STATES),
        }
        for number, amount in enumerate(chance.sample(range(20, 900), 102))
    ]


def trees(chance: random.Random) -> list[Row]:
    return [
        {
            "Tag": f"T-{number}",
            "Species": chance.choice(SPECIES),
            "Park": chance.choice(PARKS),
            "Planted": chance.randint(1880, 2015),
            "Height (m)": height / 10,
            "Nests": chance.randint(0, 6),
        }
        for number, height in enumerate(chance.sample(range(20, 900), 640), 1)
    ]


def count(rows: list[Row], **cells: object) -> int:
    return len(having(rows, **cells))


def having(rows: list[Row], **cells: object) -> list[Row]:
    return [row for row in rows if cells.items() <= row.items()]


def total(rows: list[Row], column: str, **cells: object) -> int:
    return sum(row[column] for row in having(rows, **cells))


def about_orders(rows: list[Row], chance: random.Random) -> Iterator[Asked]:
    yield "How many orders are there?", len(rows)
    yield "What is the total amount of all orders?", total(rows, "Amount")
    yield "How many different cities are there?", len({row["City"] for row in rows})
    yield "Which order has the highest amount?", max(rows, key=lambda row: row["Amount"])["Order"]
    for row in chance.sample(rows, 2):
        order, city, product, state = (row[key] for key in ("Order", "City", "Product", "Status"))
        year, least = row["Date"][:4], chance.randint(10, 30)
        yield f"How many orders came from {city}?", count(rows, City=city)
        yield f"How many orders were {state}?", count(rows, Status=state)
        yield (
            f"How many {product} orders went to {city}?",
            count(rows, City=city, Product=product),
        )
        yield f"How many orders were placed in {year}?", sum(r["Date"][:4] == year for r in rows)
        yield (
            f"How many orders have a quantity above {least}?",
            sum(r["Quantity"] > least for r in rows),
        )
        yield f"What is the total amount for {city}?", total(rows, "Amount", City=city)
        yield (
            f"What quantity of {product.lower()}s was ordered in total?",
            total(rows, "Quantity", Product=product),
        )
        yield (
            f"Sum the amount of the {state} orders from {city}.",
            total(rows, "Amount", City=city, Status=state),
        )
        yield f"Which product was in order {order}?", product
        yield f"What was the amount of order {order}?", row["Amount"]
        yield f"When was order {order} placed?", row["Date"]


def about_trees(rows: list[Row], chance: random.Random) -> Iterator[Asked]:
    tallest = max(rows, key=lambda row: row["Height (m)"])
    yield "How many trees are listed?", len(rows)
    yield "How many nests are there in all?", total(rows, "Nests")
    yield "What is the tag of the tallest tree?", tallest["Tag"]
    yield "How many trees have no nests?", count(rows, Nests=0)
    for row in chance.sample(rows, 2):
        tag, kind, park, year = (row[key] for key in ("Tag", "Species", "Park", "Planted"))
        yield f"How many trees stand in {park}?", count(rows, Park=park)
        yield f"Count the {kind} trees.", count(rows, Species=kind)
        yield f"How many {kind} trees does {park} have?", count(rows, Species=kind, Park=park)
        yield f"How many trees were planted before {year}?", sum(r["Planted"] < year for r in rows)
        yield f"How many trees were planted in {year}?", count(rows, Planted=year)
        yield f"How many nests are there in {park}?", total(rows, "Nests", Park=park)
        yield (
            f"What is the total number of nests in {kind} trees?",
            total(rows, "Nests", Species=kind),
        )
        yield f"What species is tree {tag}?", kind
        yield f"Where is tree {tag}?", park
        yield f"In which year was {tag} planted?", year


TABLES: dict[str, tuple[Callable[..., list[Row]], Callable[..., Iterator[Asked]]]] = {
    "orders.csv": (orders, about_orders),
    "trees.csv": (trees, about_trees),
}


def main() -> None:
    folder, chance = Path(sys.argv[1]), random.Random(sys.argv[2] if sys.argv[2:] else "")
    folder.mkdir(parents=True, exist_ok=True)
    lines = []
    for name, (make, ask) in TABLES.items():
        rows = make(chance)
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        for question, answer in ask(rows, chance):
            fields = {"type": "table", "books": [name], "answers": [str(answer)]}
            lines.append(json.dumps({"question": question, **fields}))
    (folder / "questions.jsonl").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main()
