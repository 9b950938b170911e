import pytest

from desktop.formats import Column, Document, Table
from tests.formats.builders.office import biff, sheet, xls, xlsx
from tests.formats.samples import outline, read_bytes, refusal

HEADER = "Item,Code,Sold,Units,Price\n"
TEA, SCONE = "Tea,007,2024-01-31,1200,1234.5\n", "Scone,012,2024-02-03,35,-3.25\n"
CLEAN = HEADER + TEA + SCONE
TYPES = {"Item": "text", "Code": "text", "Sold": "date", "Units": "integer", "Price": "real"}
TABLE = Table(
    "sales",
    tuple(Column(name, kind) for name, kind in TYPES.items()),
    (("Tea", "007", "2024-01-31", 1200, 1234.5), ("Scone", "012", "2024-02-03", 35, -3.25)),
)
CELLS = [
    list(TYPES),
    ["Tea", "007", (45322, 1), 1200, 1234.5],
    ["Scone", "012", (45325, 1), 35, -3.25],
]
SPELLINGS = {
    "clean": CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after separators": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "declared separator": "sep=|\n" + CLEAN.replace(",", "|"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "trailing separators": CLEAN.replace("\n", ",\n") + ",,,,,\n",
    "offset": "\n" + "".join(f",{line}" for line in (HEADER, TEA, SCONE)),
    "title": "Sales, by item\n\n" + CLEAN,
    "title with no gap": "Sales,,,,\n" + CLEAN,
    "export details": "Exported:,2024-03-01\nBy,Ann\n" + CLEAN,
    "comments": "# made by a till, v2\n" + CLEAN,
    "empty rows": f"{HEADER}\n{TEA}  \n\n{SCONE}",
    "repeated header": f"{HEADER}{TEA}\n{HEADER}{SCONE}",
    "row of groups": "What,,When,How much,\n" + CLEAN,
    "row of no units": f"{HEADER}-,-,-,(-),-\n{TEA}{SCONE}",
    "total": CLEAN + "Total,,,1235,1231.25\n",
    "subtotal": f"{HEADER}{TEA}小计,,,1200,1234.5\n{SCONE}",
    "note": CLEAN + "Source: the till\n\nPrinted in March\n",
    "excel's guard for zeros": CLEAN.replace("007", '="007"'),
    "thousands points": "Item;Code;Sold;Units;Price\nTea;007;31.01.2024;1.200;1.234,50 €\n"
    "Scone;012;03.02.2024;35;-3,25 €\n",
    "accounts": f'{HEADER}Tea,007,1/31/2024,"1,200","$1,234.50"\nScone,012,2/3/2024,35.0,($3.25)\n',
    "gbk with no two characters together": (
        f"{HEADER}Tea,007,2024年1月31日,1200,1234.5元\nScone,012,2024/2/3,35,-3.25元\n"
    ).encode("gbk"),
    "typographic": CLEAN.replace("1200", "１２００").replace(",-3", ",−3"),
    "month names": f"{HEADER}Tea,007,31 Jan 2024,1 200,1.2345E+03\n"
    'Scone,012,"February 3rd, 2024",35,3.25-\n',
    "remark above a total in the margin": f",{HEADER},{TEA},{SCONE}\nCounted by hand on Friday.\n"
    "Total,,,,1235,1231.25\n",
}


def one_column(folder, *cells: str, name: str = "Value") -> Document:
    rows = "".join(f'row;"{cell}"\n' for cell in cells)
    return read_bytes(folder, "a.csv", f"Name;{name}\n{rows}")


def values(book: Document, column: int = 1) -> list:
    return [row[column] for row in book.tables[0].rows]


def names(book: Document) -> list[str]:
    return [column.name for column in book.tables[0].columns]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_gives_the_clean_table(tmp_path, spelling):
    book = read_bytes(tmp_path, "sales.csv", SPELLINGS[spelling])
    assert (book.tables, book.warnings) == ((TABLE,), ())
    assert [type(value) for value in book.tables[0].rows[0]] == [str, str, str, int, float]


def test_the_text_has_the_title_the_rows_by_column_and_the_notes(tmp_path):
    book = read_bytes(
        tmp_path, "a.csv", "Fares\n\nTo,Fare\nIsle,$3\nCape,\nTotal,$3\nNote: one way\n"
    )
    assert book.text == (
        "Fares\n\nTo | Fare\nTo: Isle | Fare: $3\nTo: Cape\nTo: Total | Fare: $3\n\nNote: one way"
    )
    assert book.tables[0].rows == (("Isle", 3), ("Cape", None))


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        (["1", "n/a", "#DIV/0!", "–", "2"], "integer", [1, None, None, None, 2]),
        (["NA", "DE"], "text", ["NA", "DE"]),
        (["110101199003070011", "1"], "text", ["110101199003070011", "1"]),
        (["+8613800138000", "+4930123456"], "text", ["+8613800138000", "+4930123456"]),
        (["12E3", "45E6"], "text", ["12E3", "45E6"]),
        (["1e30", "2"], "real", [1e30, 2.0]),
        (["0,125", "1,250"], "real", [0.125, 1.25]),
        (["12,34,567", "1'000"], "integer", [1234567, 1000]),
        (["13/01/2024 2:30 PM", "01/02/2024 0:00"], "date", ["2024-01-13T14:30:00", "2024-02-01"]),
        (["2024-01-31T10:00:00+0800"], "date", ["2024-01-31T10:00:00+08:00"]),
    ],
)
def test_types(tmp_path, cells, kind, expected):
    book = one_column(tmp_path, *cells)
    assert (book.tables[0].columns[1].type, values(book), book.warnings) == (kind, expected, ())


@pytest.mark.parametrize(
    ("cells", "named", "fix"),
    [
        (["01/01/2024", "01/02/2024"], "01/02/2024", "2024-01-31"),
        (["1/31/24", "2/3/24"], "1/31/24", "2024-01-31"),
        (["45306", "45325"], "45306", "2024-01-31"),
        (["2024.1", "2024.10"], "2024.1", "2024-01-31"),
        (["12", "1.234"], "1.234", "thousands"),
        (["1", "about 2", "3"], "about 2", "Correct"),
        (["1.5", "2.5", "3,5"], "3,5", "Correct"),
        (["2024-01-31", "2024-02-30", "2024-03-01"], "2024-02-30", "Correct"),
        (["$5", "€6"], "€6", "column of their own"),
        (["5 kg", "600 g"], "600 g", "column of their own"),
    ],
)
def test_a_doubtful_column_stays_text_with_a_warning(tmp_path, cells, named, fix):
    book = one_column(tmp_path, *cells, name="Due date")
    (warning,) = book.warnings
    assert values(book) == cells
    assert '"Due date"' in warning and f'"{named}"' in warning and fix in warning


def test_eight_digits_are_a_date_only_under_the_name_of_one(tmp_path):
    book = read_bytes(tmp_path, "a.csv", "日期,Order\n20240131,20240131\n")
    assert book.tables[0].rows == (("2024-01-31", 20240131),)


def test_one_column_settles_the_spelling_of_another(tmp_path):
    book = read_bytes(tmp_path, "a.csv", "A;B;C;D\n1.234;0,5;01/02/2024;13/02/2024\n")
    assert book.tables[0].rows == ((1234, 0.5, "2024-02-01", "2024-02-13"),)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            'id,ID,,"Unit\nprice",ID 2\n1,2,3,4,5\n',
            ["id", "ID 2", "Column 3", "Unit price", "ID 2 2"],
        ),
        ("Land,2022,2023\nChile,5,6\nPeru,7,8\n", ["Land", "2022", "2023"]),
        (",Price\nTea,1\nScone,2\n", ["Column 1", "Price"]),
        (
            "Land,Men,,Women,\n,Old,Young,Old,Young\nPeru,1,2,3,4\n",
            ["Land", "Men Old", "Men Young", "Women Old", "Women Young"],
        ),
        ("Item,Mass,Price\n,kg,(EUR)\nTea,1,2\n", ["Item", "Mass (kg)", "Price (EUR)"]),
        ("Item,Share,Mass\nTea,25%,2 kg\n", ["Item", "Share (%)", "Mass (kg)"]),
        ("Name,Town\nAnn,Lima\nBo,Oslo,extra\nCy,Rome\n", ["Name", "Town", "Column 3"]),
        ("Name,Town\nAnn,Lima,x\nBo,Oslo,y\n", ["Name", "Town", "Column 3"]),
        ("Name\nAnn\nBo\n", ["Name"]),
        ("Name,Town\n", ["Name", "Town"]),
        ("Price\n1,5\n2,25\n", ["Price"]),
    ],
    ids=range(11),
)
def test_column_names(tmp_path, source, expected):
    book = read_bytes(tmp_path, "a.csv", source)
    assert (names(book), book.warnings) == (expected, ())


def test_a_table_with_no_header_loses_no_row(tmp_path):
    book = read_bytes(tmp_path, "a.csv", "Tea,1.5\nScone,2\n")
    assert names(book) == ["Column 1", "Column 2"] and values(book) == [1.5, 2.0]
    assert "column names" in book.warnings[0]


def test_a_total_that_does_not_add_up_is_kept_and_reported(tmp_path):
    book = read_bytes(tmp_path, "a.csv", "Firm,Staff\nShell,90\nBP,70\nTotal,100\n")
    assert values(book) == [90, 70, 100] and '"Total | 100"' in book.warnings[0]


def test_an_unclosed_quote_swallows_no_rows(tmp_path):
    book = read_bytes(tmp_path, "a.csv", 'Item,Units\n"Tea,1\nScone,2\n')
    assert values(book) == [1, 2] and "line 2" in book.warnings[0]


def test_tables_one_below_another(tmp_path):
    book = read_bytes(tmp_path, "a.csv", "Item,Units\nTea,1\nScone,2\n\nStaff\nName,Age\nAnn,30\n")
    assert [(table.name, table.rows) for table in book.tables] == [
        ("a", (("Tea", 1), ("Scone", 2))),
        ("a 2", (("Ann", 30),)),
    ]


def test_a_workbook_gives_the_same_table_and_keeps_a_sheet_of_notes_as_text(tmp_path):
    notes = sheet([["Exported from the till"], ["Exported on 2024-03-01"]])
    content = xlsx({"About": notes, "sales": sheet([["Sales"], [], *CELLS]), "Empty": sheet([])})
    book = read_bytes(tmp_path, "a.xlsx", content)
    assert (book.tables, book.warnings, book.author) == ((TABLE,), (), "Ann Lee")
    assert outline(book) == [(1, "About"), (1, "sales")] and "from the till" in book.text


def test_zeros_that_only_a_format_shows_are_kept(tmp_path):
    content = xlsx({"S": sheet([[], [None, "Town", "Zip"], [None, "Lee", (1238, 2)]])})
    assert values(read_bytes(tmp_path, "a.xlsx", content)) == ["01238"]


def test_a_merged_label_belongs_to_each_row_but_a_merged_number_does_not(tmp_path):
    merges = '<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="C2:C3"/></mergeCells>'
    rows = [["Land", "Town", "Area"], ["Peru", "Lima", 9], [None, "Cusco"]]
    book = read_bytes(tmp_path, "a.xlsx", xlsx({"S": sheet(rows, merges)}))
    assert book.tables[0].rows == (("Peru", "Lima", 9), ("Peru", "Cusco", None))


def test_a_formula_with_no_result_is_reported(tmp_path):
    cells = sheet([["A", "B"], [1, 99]]).replace("<v>99</v>", "<f>A2*2</f><v/>")
    assert "formulas" in read_bytes(tmp_path, "a.xlsx", xlsx({"S": cells})).warnings[0]


def test_excel_97(tmp_path):
    cells = {(0, 0): "货物", (0, 1): "单价", (1, 0): "茶", (1, 1): 1.5}
    assert read_bytes(tmp_path, "a.xls", xls(cells)).tables[0].rows == (("茶", 1.5),)
    assert refusal(tmp_path, "a.xls", xls(cells, biff(0x2F, bytes(6)))).cause == "password"


def test_delimited_text_under_the_name_of_a_workbook(tmp_path):
    assert read_bytes(tmp_path, "sales.xls", SPELLINGS["tabs"]).tables == (TABLE,)
