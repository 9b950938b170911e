"""Headers of several rows, and what a workbook shows of its cells."""

import struct

import pytest

from tests.formats.builders.office import biff, sheet, xls, xlsx
from tests.formats.samples import read_bytes


def names(book):
    return [column.name for column in book.tables[0].columns]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "Farm,Apples,,Pears,\n,2023,2024,2023,2024",
            "Apples 2023|Apples 2024|Pears 2023|Pears 2024",
        ),
        (
            ",Apples,,Pears,\nFarm,2023,2024,2021,2022",
            "Apples 2023|Apples 2024|Pears 2021|Pears 2022",
        ),
        ("Farm,Crop,,,\n,2021,2022,2023,2024", "Crop 2021|Crop 2022|Crop 2023|Crop 2024"),
        ("Farm,A,A,B,B\nFarm,10,20,10,20", "A 10|A 20|B 10|B 20"),
        ("Farm,A,,,\n,Old,,New,\n,In,Out,In,Out", "A Old In|A Old Out|A New In|A New Out"),
        (
            ",A,,B,\n,Old,New,Old,New\nFarm,2023,2023,2024,2024",
            "A Old 2023|A New 2023|B Old 2024|B New 2024",
        ),
        (",A,,B,\nFarm,In,Out,In,Out", "A In|A Out|B In|B Out"),
    ],
    ids=range(7),
)
def test_a_header_of_several_rows(tmp_path, header, expected):
    book = read_bytes(tmp_path, "a.csv", f"{header}\nNorth,1,2,3,4\nMill,5,6,7,9\n")
    assert names(book) == ["Farm", *expected.split("|")]
    assert (book.tables[0].rows, book.warnings) == (
        (("North", 1, 2, 3, 4), ("Mill", 5, 6, 7, 9)),
        (),
    )


def test_years_that_are_data_stay_data(tmp_path):
    book = read_bytes(tmp_path, "a.csv", "King,Reign,\nAnn,1702,1714\nBo,1714,1727\n")
    assert book.tables[0].rows == (("Ann", 1702, 1714), ("Bo", 1714, 1727))


def test_a_workbook_reads_as_it_shows(tmp_path):
    rows = [
        ["Seed", "Up", "Days", "Price", "Sack"],
        ["Pea", (0.92125, 3), (40, 4), (3.5, 5), (2, 6)],
        ["Leek", (0.07, 3), 14, (4, 5), (2.25, 6)],
    ]
    book = read_bytes(tmp_path, "a.xlsx", xlsx({"Data": sheet(rows)}))
    assert "Up: 92.125% | Days: ~~40~~ | Price: $3.5 | Sack: 2 kg" in book.text
    assert names(book) == ["Seed", "Up (%)", "Days", "Price", "Sack"]
    assert book.tables[0].rows == (("Pea", 92.125, None, 3.5, 2), ("Leek", 7, 14, 4, 2.25))


def test_an_exponent_in_a_cell_is_no_digit(tmp_path):
    power = '<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>'
    data = sheet([["Germ", "Count"], ["Yeast", "shared"], ["Mould", "inline"]])
    data = data.replace('t="inlineStr"><is><t>shared</t></is>', 't="s"><v>1</v>')
    data = data.replace("<t>inline</t>", power)
    book = read_bytes(tmp_path, "a.xlsx", xlsx({"Data": data}, ["on strike", power]))
    assert book.tables[0].rows == (("Yeast", "10³"), ("Mould", "10³"))


def test_a_percentage_in_an_old_workbook(tmp_path):
    code = biff(0x41E, struct.pack("<HHB", 164, 4, 0) + b"0.0%")
    style = biff(0xE0, struct.pack("<HH16x", 0, 164))
    cells = {(0, 0): "Seed", (0, 1): "Up", (1, 0): "Pea", (1, 1): 0.925}
    book = read_bytes(tmp_path, "a.xls", xls(cells, code + style))
    assert (names(book), book.tables[0].rows) == (["Seed", "Up (%)"], (("Pea", 92.5),))
