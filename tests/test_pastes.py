import contextlib
import datetime as dt

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import pasted

import corrmagic as cm
from corrmagic.inputs import limits
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.text.lists import read_lists

X, Y = [0.5, 12.25, 3, 7], [4, -1.5, 10, 8]
FRAME = pd.DataFrame({"x": X, "y": Y})
CITIES = FRAME.set_axis(pd.Index(["New York", "Oslo", "San José", "Lima"], name="city"))
STYLES = {
    "tabs": "x\ty\n0.5\t4\n12.25\t-1.5\n3\t10\n7\t8\n",
    "no header": "0.5,4\n12.25,-1.5\n3,10\n7,8",
    "comma and space": "x, y\n0.5, 4\n12.25, -1.5\n3, 10\n7, 8",
    "single spaces": "x y\n0.5 4\n12.25 -1.5\n3 10\n7 8",
    "aligned": "    x     y\n  0.5     4\n12.25  -1.5\n    3    10\n    7     8",
    "semicolons": "x;y\r\n0,5;4\r\n12,25;-1,5\r\n3;10\r\n7;8\r\n",
    "spaces and decimal commas": "0,5 4\n12,25 -1,5\n3 10\n7 8",
    "excel hint": "sep=;\nx;y\n0,5;4\n12,25;-1,5\n3;10\n7;8",
    "markdown": "| town | **x** | y |\n|-|--:|-|\n| a \\| b | 0.5 | 4 |\n"
    "| c | 12.25 | -1.5 |\n| d | 3 | 10 |\n| e | 7 | 8 |",
    "title, gaps, trailing commas": "Sales, 2024 edition\n\nx,y,\n0.5,4,\n,,\n12.25,-1.5,\n\n3,10,\n7,8,\nSource: us",
    "title over spaces": "Table 2 results\nx y\n0.5 4\n12.25 -1.5\n3 10\n7 8\nSource: our own survey",
    "quoted": '"name","x","y"\n"A, Inc","0.5","4"\n"two\nlines","12.25","-1.5"\n"c",3,10\n"d",7,8',
    "labels with spaces": "city x y\nNew York 0.5 4\nOslo 12.25 -1.5\nRio de Janeiro 3 10\nLima 7 8",
    "dressed": "x\ty\n$0.50\t4%\n$12.25[a]\t(1.5%)\n$3\t10 %\n$7.00\t8%",
    "full width": "x　y\n０．５　４\n１２．２５　−１．５\n３　１０\n７　８",
    "totals": "name,x,y\na,0.5,4\nb,12.25,-1.5\nc,3,10\nd,7,8\nTotal,22.75,20.5\nAverage,5.7,5.1",
    "subtotals": "n,x,y\na,0.5,4\nb,12.25,-1.5\nEast total,12.75,2.5\nc,3,10\nd,7,8\nWest total,10,18\n合計,22.75,20.5",
    "totals without a label": "x,y\n0.5,4\n12.25,-1.5\n3,10\n7,8\n22.75,20.5",
    "a company called Total": "n,x,y\na,0.5,4\nb,12.25,-1.5\nTotal,3,10\nd,7,8",
    "statistics below": "n,x,y\na,0.5,4\nb,12.25,-1.5\nc,3,10\nd,7,8\nSD,5.13,5.07\nMax,12.25,10\nCount,4,4",
    "a person called Max": "n,x,y\nAnn,0.5,4\nBo,12.25,-1.5\nCy,3,10\nMax,7,8",
    "pandas with two index levels": CITIES.assign(part=list("aabb"))
    .set_index("part", append=True)
    .swaplevel()
    .to_string(),
    "repeated header": "x,y\n0.5,4\n12.25,-1.5\nx,y\n3,10\n7,8",
    "units row": "x,y\n(cm),(kg)\n0.5,4\n12.25,-1.5\n3,10\n7,8",
    "by line": "x: 0.5 12.25 3 7\ny: 4, -1.5, 10, 8",
    "as code": "x = [0.5, 12.25, 3, 7]\ny = np.array([4,-1.5,10,8])",
    "as R": "x <- c(0.5, 12.25, 3, 7)\ny <- c(4, -1.5, 10, 8)",
    "two rows": "x\t0.5\t12.25\t3\t7\ny\t4\t-1.5\t10\t8",
    "pandas": FRAME.to_string(),
    "pandas with a named index": CITIES.to_string(),
    "pandas csv": FRAME.to_csv(),
    "polars": str(pl.from_pandas(CITIES.reset_index())),
    "duckdb": str(duckdb.from_df(FRAME)),
    "psql": "   x   |  y\n-------+------\n   0.5 |    4\n 12.25 | -1.5\n     3 |   10\n     7 |    8\n(4 rows)",
    "mysql": "+---+---+\n| x | y |\n+---+---+\n| 0.5 | 4 |\n| 12.25 | -1.5 |\n| 3 | 10 |\n| 7 | 8 |\n"
    "+---+---+\n4 rows in set",
    "tibble": "# A tibble: 4 × 2\n      x     y\n  <dbl> <dbl>\n1  0.5    4\n2 12.25  -1.5\n3  3     10\n4  7      8",
}


@pytest.mark.parametrize("style", STYLES)
def test_every_style_gives_the_same_numbers(style):
    assert pasted(STYLES[style])[0] == {"x": X, "y": Y}


def test_the_report_says_how_it_was_read_and_what_was_left_out():
    report = pasted("Draft\nn;x;y\na;0,5;4\nb;2;1\nSumme;2,5;5")[1]
    for part in ("semicolon", "header on line 2", "decimal comma", "2 rows", "totals row (line 5)", "(line 1)"):
        assert part in report


@pytest.mark.parametrize(
    "text",
    [
        "x\ty\n1\t2\n\t5\n3\n4\t9",
        "x,y\n1,2\nN/A,5\n3,—\n4,9",
        "x    y\n1    2\n     5\n3\n4    9",
        "| x | y |\n|---|---|\n| 1 | 2 |\n|   | 5 |\n| 3 |\n| 4 | 9 |",
        "x: 1, NA, 3, 4\ny: 2, 5, , 9",
    ],
)
def test_a_missing_cell_moves_no_other(text):
    assert pasted(text)[0] == {"x": [1, None, 3, 4], "y": [2, 5, None, 9]}


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,200", "3"], {}, [1200, 3]),
        (["1,200", "3,5"], {}, [1.2, 3.5]),
        (["1,200", "3"], {"decimal": ","}, [1.2, 3]),
        (["1.200", "1.000.000"], {}, [1200, 1e6]),
        (["0,125", "1,200"], {}, [0.125, 1.2]),
        (["1 200,5 €", "1\u202f300 €"], {}, [1200.5, 1300]),
        (["12,34,567", "1'200"], {}, [1234567, 1200]),
        (["-$5", "$(6)", "7-", "▲8", "+9", "1.234e3", ".5"], {}, [-5, -6, -7, -8, 9, 1234, 0.5]),
    ],
)
def test_numbers_as_people_write_them(cells, options, expected):
    assert pasted("x\ty\n" + "\n".join(f"{cell}\t1" for cell in cells), **options)[0]["x"] == expected


def test_a_doubtful_comma_follows_the_other_columns_and_names_the_option():
    assert pasted("x\ty\n1,200\t2,5\n3,400\t1")[0]["x"] == [1.2, 3.4]
    assert 'decimal=","' in pasted("x\ty\n1,200\t2\n3,400\t1")[1]


@pytest.mark.parametrize(
    ("cells", "order"),
    [
        (("2024-02-01", "2024-03-13"), None),
        (("01/02/2024", "13/03/2024"), None),
        (("2/1/24", "3/13/24"), None),
        (("1 Feb 2024", "March 13, 2024"), None),
        (("2024年2月1日", "2024-03-13T09:00+09:00"), None),
        (("01.02.2024", "13.03.2024 12:00 AM"), "dmy"),
    ],
)
def test_dates_count_in_days(cells, order):
    days = [(dt.date(2024, *day) - dt.date(1970, 1, 1)).days for day in ((2, 1), (3, 13))]
    assert pasted(f"x\ty\n{cells[0]}\t1\n{cells[1]}\t2", dates=order)[0]["x"] == days


def test_years_and_pandas_numbers_can_be_a_header():
    assert list(pasted("land,2019,2020\na,5,6\nb,7,9")[0]) == ["2019", "2020"]
    assert pasted(pd.DataFrame([[1.5, 2], [3, 4], [5, 7]]).to_string())[0] == {"0": [1.5, 3, 5], "1": [2, 4, 7]}
    assert pasted("2019,2020\n2001,2005\n1999,2003")[0]["x"] == [2019, 2001, 1999]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,2\n2,3,4\n3,5", "Line 3 has 3 cells"),
        ("1 2\n2 3 4\n3 5\n4 4", "Line 2 has 3 cells"),
        ("d,y\n01/02/2024,1\n03/04/2024,3", "two ways.*dates="),
        ("d,y\n13/02/2024,1\n02/13/2024,3", "line 3 is not a date"),
        ("x,y\n1,2\n2,3o\n3,5", "'3o' on line 3"),
        ("1,abc\n2,3\n3,5", "'abc' on line 1"),
        ("x,y\n10²,2\n2,3\n3,5", "'10²' on line 2"),
        ("x,y\n__import__('os'),2\n2,3\n3,5", "not a number"),
        ("x\ty\n5%\t2\n0.07\t3", "mixes units"),
        ("x\ty\n$5\t2\n€7\t3", "mixes units"),
        ("x\ty\n1.5\t2\n2,5\t3\n1,200\t4", "both decimal marks"),
        ("x: 1 2 3\ny: 4 5", "3 values and y on line 2 has 2"),
        ('n,x,y\na,1,2\nb,1,3\n"c,2,3\nd,3,4\ne,5,6', "Line 4"),
        (str(pd.DataFrame({"x": range(99), "y": range(99)})), "leaves rows out"),
        ("\n\n", "empty"),
        ("1\n2\n3", "one column"),
        ("1," * limits.COLUMNS + "1\n1,2\n1,2", "limit is 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_one_way_is_refused_with_the_cause(text, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        pasted(text)


def test_an_oversized_paste_is_refused():
    with pytest.raises(cm.CorrmagicError, match="Save it as a file"):
        pasted("1,2\n" * (limits.PASTE_CHARACTERS // 4 + 1))


def _aligned(rows):
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(cell.rjust(width) for cell, width in zip(row, widths)) for row in rows)


LAYOUTS = {
    "tabs": lambda rows: "\n".join("\t".join(row) for row in rows),
    "semicolons": lambda rows: "\r\n".join(";".join(row) + ";" for row in rows),
    "commas": lambda rows: "\n".join(",".join(f'"{c}"' if "," in c else c for c in row) for row in rows),
    "spaces": lambda rows: "\n".join(" ".join(row) for row in rows),
    "aligned": _aligned,
    "bars": lambda rows: "\n".join("| " + " | ".join(row) + " |" for row in rows),
}
SPELLINGS = {
    "plain": lambda v: f"{v:.2f}",
    "scientific": lambda v: f"{v:.9e}",
    "grouped": lambda v: f"{v:,.2f}",
    "german": lambda v: f"{v:,.2f}".translate(str.maketrans(".,", ",.")),
    "french": lambda v: f"{v:,.2f}".translate(str.maketrans(".,-", ",\u202f−")),
    "accounting": lambda v: f"(${-v:,.2f})" if v < 0 else f"${v:,.2f}",
    "percent": lambda v: f"{v:.2f}%",
    "full width": lambda v: "".join(chr(ord(c) + 0xFEE0) for c in f"{v:.2f}"),
}


@settings(max_examples=600)
@given(
    st.integers(2, 4).flatmap(
        lambda k: st.lists(st.lists(st.integers(-(10**8), 10**8), min_size=k, max_size=k), min_size=3, max_size=9)
    ),
    st.sampled_from([*LAYOUTS, "by line"]),
    st.sampled_from(list(SPELLINGS)),
    st.tuples(st.booleans(), st.booleans(), st.booleans()),
)
def test_random_tables_read_back_in_every_style(cents, layout, spelling, extras):
    header, labels, title = extras
    cents[-1][0] = sum(row[0] for row in cents[:-1]) + 77  # not a totals row
    numbers = [[value / 100 for value in row] for row in cents]
    rows = [[SPELLINGS[spelling](value) for value in row] for row in numbers]
    names = list("abcd")[: len(rows[0])]
    if layout == "by line":
        text = "\n".join(f"{name}: {' '.join(column)}" for name, column in zip(names, zip(*rows)))
    else:
        rows = [names] * header + rows
        text = LAYOUTS[layout]([[f"item{'xyzuvwabcde'[i]}", *row] if labels else row for i, row in enumerate(rows)])
    found, _ = pasted("Monthly figures for the board\n\n" * title + text)
    assert list(found.values()) == [list(column) for column in zip(*numbers)]


PIECES = [
    *"\n\n\t,;| .-\"':=[]()%$e",
    "1",
    "20",
    "3.5",
    "x",
    "Total",
    "2024-01-02",
    "1/2/24",
    "NA",
    "---",
    "...",
    "\0",
    "１",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=60))
def test_arbitrary_text_gives_a_table_or_a_refusal(text):
    with contextlib.suppress(cm.CorrmagicError):
        assert len({len(column) for column in pasted(text)[0].values()}) <= 1
    with contextlib.suppress(cm.CorrmagicError):
        assert read_lists(text, Reading(identifiers=True), "The paste").names


def test_a_decimal_mark_is_proven_by_any_cell_however_late():
    rows = [f"{row + 1},200;{row % 7}" for row in range(900)] + ["0,5;3"]
    assert pasted("\n".join(["x;y", *rows]))[0]["x"] == pytest.approx([*(row + 1.2 for row in range(900)), 0.5])


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("Monday, March 3rd, 2025 1:05 PM", "2025-03-03T13:05"),
        ("31-Dec-68 13:05 pm", "2068-12-31T13:05"),
        ("Dec. 5, 99 24:00", "1999-12-06T00:00"),
        ("2024-12-31T10:00:01,25 -03:00", "2024-12-31T13:00:01.25"),
        ("Sept 2020", "2020-09-01"),
    ],
)
def test_a_date_in_words_or_with_a_clock(cell, moment):
    days = (np.datetime64(moment) - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    assert pasted(f"when\ty\n{cell}\t1\n1970-01-01\t2")[0]["when"] == pytest.approx([days, 0], abs=1e-9)
