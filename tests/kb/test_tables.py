import io
from datetime import date, timedelta

import openpyxl
import pytest

from kb.errors import UserError

STAFF = """\
Name,startDate,salary,phone,manager,Bio
Ada King,2019-03-14,125000.5,02079460001,,Leads the team.
"陈波",2021-11-25,68000,02079460002,ada king,画图的设计师。
"""
CHEN = {"start date": "@2021-11-25", "salary": "#68000", "phone": "02079460002", "manager": "→ Ada King"}
SAVED = {
    "plain.csv": STAFF,
    "packed.CSV.gz": STAFF,
    "bom.csv": STAFF.encode("utf-8-sig"),
    "gbk.csv": STAFF.encode("gbk"),
    "excel.txt": STAFF.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "tabs.tsv": STAFF.replace(",", "\t"),
    "german.csv": STAFF.replace(",", ";").replace("125000.5", "125.000,5").replace("68000", "68.000"),
    "declared.csv": "sep=|\n" + STAFF.replace(",", "|"),
    "titled.csv": "Our staff,,,,,\nExported:,2024-01-05\n\n" + STAFF,
    "gaps.csv": STAFF.replace("\n", "\n,,,,,\n\n"),
    "totalled.csv": STAFF + "Total,,193000.5,,,\n",
    "mac.csv": STAFF.replace("\n", "\r"),
    "american.csv": STAFF.replace("2021-11-25", "11/25/2021").replace("68000", '"68,000"'),
    "serial.csv": STAFF.replace("2021-11-25", "44525"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_alike_however_it_was_saved(base, name):
    report = base.load(name, SAVED[name])
    assert (report.entities, report.facts, report.passages) == (2, 7, 2)
    assert base.facts("陈波") == CHEN
    assert base.passages("陈波") == ["画图的设计师。"]


@pytest.mark.parametrize(("name", "encoding"), [("北京", "gbk"), ("Zürich", "cp1252"), ("Zürich", "utf-8")])
def test_one_foreign_word_in_a_long_table_survives(base, name, encoding):
    rows = "".join(f"Town {number},small\n" for number in range(3000))
    report = base.load("towns.csv", f"name,size\n{rows}{name},large\n".encode(encoding))
    assert base.entities(name)[0].label("en") == name
    assert any("--encoding" in remark for remark in report.remarks) == (encoding != "utf-8")


def test_an_encoding_can_be_named(base):
    base.load("towns.csv", "name,size\nМосква,большой\n".encode("cp1251"), encoding="cp1251")
    assert base.facts("Москва") == {"size": "большой"}


def test_what_reads_two_ways_is_kept_as_written_and_reported(base):
    report = base.load("a.csv", "name;opened;weight\nMill;01/02/2024;1.234\n")
    assert base.facts("Mill") == {"opened": "01/02/2024", "weight": "1.234"}
    assert "01/02/2024 in 'opened', 1.234 in 'weight'" in report.remarks[-1]


def test_only_a_name_of_exactly_one_other_entity_is_a_link(base):
    base.load("a.csv", "name,twin,kind\nParis,Rome,big\nParis,Oslo,small\nRome,Paris,big\nMonaco,Monaco,small\n")
    assert len(base.entities("Paris")) == 2
    assert [base.facts(name)["twin"] for name in ("Paris", "Rome", "Monaco")] == ["→ Rome", "Paris", "Monaco"]


@pytest.mark.parametrize(
    "table",
    [
        "sku,product,supplier name\nA-1,Green tea,Acme\nA-2,Rooibos,Leaf Ltd\n",
        "aisle,product,price\nDrinks,Green tea,3\nDrinks,Rooibos,4\n",
        ",aisle,price\nGreen tea,Drinks,3\nRooibos,Drinks,4\n",
        "first_name,last_name,age\nGreen,tea,3\nRed,bush,4\n",
        "Valid from,2024-01-01\nname,price\nGreen tea,3\n",
        "title,author\nGreen tea,Le Fanu\n1984,Orwell\n",
        "product\nGreen tea\nRooibos\n",
    ],
)
def test_the_naming_column_is_found(base, table):
    base.load("a.csv", table)
    assert base.entities("Green tea")[0].label("en") == "Green tea"


def test_a_header_can_have_a_second_row(base):
    base.load("a.csv", "Name,Contact,,Height\n,Phone,Email,m\nTotal,012,a@x,2\n")
    assert base.facts("Total") == {"phone": "012", "email": "a@x", "height": "#2 m"}


def test_the_naming_column_can_be_given(base):
    base.load("a.csv", "author,work\nAusten,Emma\n", name_column="Work")
    assert base.facts("Emma") == {"author": "Austen"}


def test_headings_give_units_years_aliases_and_concepts(base):
    base.load(
        "a.csv",
        "id,name,Area (km²),founded,death toll,aka,is a,photo\n7,Ys,12,1901,1500,Is; Kêr-Is,city,http://x/y.jpg\n",
    )
    assert base.facts("ker is") == {
        "area": "#12 km²",
        "founded": "@1901",
        "death toll": "#1500",
        "aka": "Is; Kêr-Is",
        "instance of": "→ city",
    }
    assert base.entities("7")[0].label("en") == "Ys"


@pytest.mark.parametrize("header", ["实体,属性,值\n", "subject,predicate,object\n", ""])
def test_triples(base, header):
    base.load(
        "a.csv",
        header + "苹果[水果],描述,一种水果。\n苹果[水果],产地,山东\n苹果[公司],成立时间,1976年4月1日\n山东,区号,0531\n",
    )
    assert {entity.description("zh") for entity in base.entities("苹果")} == {"水果", "公司"}
    assert base.facts("苹果[水果]") == {"产地": "→ 山东"}
    assert base.passages("苹果[水果]") == ["一种水果。"]
    assert base.facts("苹果[公司]") == {"成立时间": "@1976-04-01"}
    assert base.facts("山东") == {"区号": "0531"}


def test_unquoted_tab_separated_values_may_begin_with_a_quotation_mark(base):
    base.load("a.tsv", 'name\tjob\n"Weird Al" Yankovic\tsinger\n')
    assert base.facts("Weird Al Yankovic") == {"job": "singer"}


def test_a_workbook_reads_as_excel_shows_it(base):
    book = openpyxl.Workbook()
    for row in (
        ["Shops"],
        [],
        ["name", "zip", "opened", "margin", "rent", "city"],
        ["Mill", 2134, date(2020, 1, 2), 0.07, 1.234, "Boston"],
    ):
        book.active.append(row)
    book.active["B4"].number_format, book.active["D4"].number_format = "00000", "0%"
    book.active["H4"] = "check this"
    cities = book.create_sheet("Cities")
    cities.append(["name", "state"])
    cities.append(["Boston", "Massachusetts"])
    book.create_sheet("Scratch").sheet_state = "hidden"
    book.save(data := io.BytesIO())
    report = base.load("a.xlsx", data.getvalue())
    assert base.facts("Mill") == {
        "zip": "02134",
        "opened": "@2020-01-02",
        "margin": "#7 %",
        "rent": "#1.234",
        "city": "→ Boston",
    }
    assert report.skipped == {"rows above the header": 1, "cells in a column with no heading": 1, "hidden sheets": 1}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('name,city\nAda,Oslo\nBo,"Rome\nCy,Bonn\n', "line 3: a quoted value is not closed"),
        ("name,city\nAda,Oslo\nBo,Rome, Italy\n", "line 3: 3 cells under 2 headings"),
        ("Ada,31\nBo,45\n", "line 1: expected a header"),
        ("Ada,ada@example.org\nBo,bo@example.org\n", "line 1: expected a header"),
        ("name,city\n", "holds no knowledge"),
    ],
)
def test_a_broken_table_names_its_line_and_changes_nothing(base, table, cause):
    base.load("a.csv", "name,city\nAda,Bern\n")
    with pytest.raises(UserError, match=cause):
        base.load("a.csv", table)
    assert base.facts("Ada") == {"city": "Bern"}


def workbook(rows, merged=(), **formats):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for cell, style in formats.items():
        book.active[cell].number_format = style
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_merged_cell_belongs_to_each_of_its_rows(base):
    rows = [
        ["Category", "Product", "Price"],
        [None, None, "Small", "Large"],
        ["Tea", "Sencha", 3, 4],
        [None, "Assam", 2, 5],
    ]
    base.load("a.xlsx", workbook(rows, ["A1:A2", "B1:B2", "C1:D1", "A3:A4"]))
    assert base.facts("Assam") == {"category": "Tea", "small": "#2", "large": "#5"}


def test_a_number_format_gives_the_unit_and_the_rounding(base):
    rows = [["name", "price", "weight", "steeping", "gross"], ["Tea", 2.675, 250, timedelta(hours=26), "=B2*1.2"]]
    report = base.load("a.xlsx", workbook(rows, B2="#,##0.00 [$CHF-807]", C2='0 "g"'))
    assert base.facts("Tea") == {"price": "#2.68 CHF", "weight": "#250 g", "steeping": "26:00"}
    assert report.skipped["formulas with no saved result; save the file in Excel"] == 1


def test_a_column_that_shows_no_habit_follows_the_others(base):
    base.load("a.csv", "name;price;stock;from;until\nTea;4,50;1.000;01/02/2024;25/03/2024\n")
    assert base.facts("Tea") == {"price": "#4.50", "stock": "#1000", "from": "@2024-02-01", "until": "@2024-03-25"}


def test_a_second_table_has_its_own_header(base):
    base.load("a.csv", "product,price\nTea,3\n\nCake,on request\n\nShop,City\nMill,Oslo\n")
    assert (base.facts("Cake"), base.facts("Mill")) == ({"price": "on request"}, {"city": "Oslo"})


@pytest.mark.parametrize(
    ("table", "facts"),
    [
        ("name,team\nNan,Sales\n", {"team": "Sales"}),
        ("employee,employee id,context\nNan,17,New\n", {"employee id": "17", "context": "New"}),
        ("name,property,value,source\nNan,Villa,5,web\n", {"property": "Villa", "value": "#5", "source": "web"}),
        ('name,desk,line\nNan,\'012,="014"\n', {"desk": "012", "line": "014"}),
        ("name,start date,content\nNan,20210406,500 ml\n", {"start date": "@2021-04-06", "content": "#500 ml"}),
        ("type,variety\nBread,Nan\n", {"type": "Bread"}),
        ("name,sortOrder,fileName,age\nNan,2,nan-li,3\n", {"age": "#3"}),
    ],
)
def test_no_column_is_lost_or_taken_for_something_else(base, table, facts):
    base.load("a.csv", table)
    assert base.facts("Nan") == facts
