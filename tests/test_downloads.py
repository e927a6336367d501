"""Files and pastes shaped as statistics offices, weather services, R and search tools make them."""

import gzip
import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from samples import codes, correlated, finding, pasted

import corrmagic as cm
from corrmagic.inputs import limits
from corrmagic.inputs.files import workbook

FILES = Path(__file__).parent / "files"
CASES = json.loads((FILES / "cases.json").read_text("utf-8"))
X, Y = [0.5, 12.25, 3, 7], [4, -1.5, 10, 8]
ROWS = "0.5,4\n12.25,-1.5\n3,10\n7,8\n"
NAMED_ROWS = "a,0.5,4\nb,12.25,-1.5\nc,3,10\nd,7,8\n"
SPACED_ROWS = ROWS.replace(",", " ")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_file_is_read_as_its_case_says(ip, case):
    shutil.copytree(FILES, ".", dirs_exist_ok=True)
    ip.run(case["cell"])
    if not ip.outcome.success or "refused" in case:
        assert (case.get("refused") or case["or_refused"]) in ip.refusal(case["cell"])
        return
    for expression, value in case.get("expect", {}).items():
        assert ip.ok(expression) == approx(value)
    assert set(case.get("findings", ())) <= set(codes(ip.variables["got"]))


AROUND_THE_BLOCK = {
    "a survey's three lines": 'id,x,y\nWho?,How tall?,How old?\n"{""Id"":1}","{""Id"":2}","{""Id"":3}"\n' + NAMED_ROWS,
    "a logger's four lines": "TOA5,station 7\nstamp,x,y\nTS,m/s,Deg C\n,Avg,Smp\n" + NAMED_ROWS,
    "units": "x,y\n°C,km/h\n" + ROWS,
    "names and units behind #": "# a buoy\n#x y\n#m s\n" + SPACED_ROWS,
    "names behind # with commas": "# x,y\n" + ROWS,
    "a column named #": "#,x,y\n" + NAMED_ROWS,
    "a first row behind #": "x,y\n#9,9\n" + ROWS,
    "a named row behind #": "n,x,y\n" + NAMED_ROWS.replace("c,", "# e,9,9\nc,"),
    "a row behind # between spaces": "x y\n" + SPACED_ROWS.replace("3 10", "# 9 9\n3 10"),
    "hashtags": "tag,x,y\n" + re.sub("(?m)^(?=.)", "#", NAMED_ROWS),
    "the station above": "latitude,longitude,height\n52.5,13.4,38\n\nn,x,y\n" + NAMED_ROWS,
    "keys and values above": "Station,1234\nLatitude,52.1\n\nn,x,y\n" + NAMED_ROWS,
    "a legend below": f"n,x,y\n{NAMED_ROWS}\nSpecial value\n:,not available\np,provisional\n",
    "a source without a gap": f"n,x,y\n{NAMED_ROWS}Source: the office,see annex,2024\n",
    "a date below": f"n,x,y\n{NAMED_ROWS}\nExtracted on,2024-05-01\n",
    "a note beside": "x,y\n" + ROWS.replace("3,10", "3,10,,check this"),
    "R with tabs": "x\ty\n" + NAMED_ROWS.replace(",", "\t"),
    "R with commas": '"x","y"\n' + re.sub("(?m)^(.)", r'"\1"', NAMED_ROWS),
    "means under another name": f"n,x,y\n{NAMED_ROWS}Whole country,5.6875,5.125\n",
    "the total of a longer list": f"n,x,y\n{NAMED_ROWS}Total,90,70\n",
    "a rate of the whole": f"n,x,y\n{NAMED_ROWS}Total,6.1,4.4\n",
    "a blank line after each": f"x,y\n{ROWS}".replace("\n", "\n\n"),
}


@pytest.mark.parametrize("shape", AROUND_THE_BLOCK)
def test_what_lies_around_the_block_is_no_data(shape):
    assert pasted(AROUND_THE_BLOCK[shape])[0] == {"x": X, "y": Y}


@pytest.mark.parametrize("between", ["\nx,y\n", "Second year\nx,y\n", "\nSecond year,,\n\nu,v\n"])
def test_tables_under_each_other_are_never_pooled(between):
    text = f"x,y\n1,2\n2,1\n3,5\n{between}{ROWS}"
    with pytest.raises(cm.CorrmagicError, match=r"2 tables.*table=1"):
        pasted(text)
    assert list(pasted(text, table=1)[0].values()) == [[1, 2, 3], [2, 1, 5]]
    assert list(pasted(text, table=2)[0].values()) == [X, Y]
    with pytest.raises(cm.CorrmagicError, match="table=3 names none"):
        pasted(text, table=3)


def test_the_names_that_are_asked_for_choose_the_table():
    assert pasted(f"u,v\n1,2\n2,1\n3,5\n\nx,y\n{ROWS}", wanted=("x", "y"))[0] == {"x": X, "y": Y}


def test_the_options_overrule_the_reader():
    assert pasted(f"10,20\n{ROWS}", header=1)[0] == {"10": X, "20": Y}
    assert pasted(f"2019,2020\n{ROWS}", header="none")[0] == {"x": [2019, *X], "y": [2020, *Y]}
    assert pasted(f"x,y\n{ROWS}".replace(",", "::"), sep="::")[0] == {"x": X, "y": Y}
    assert pasted(f"x,y\n{ROWS}".replace(",", "\t"), sep="tab")[0] == {"x": X, "y": Y}
    assert pasted(f"n,x,y\n{NAMED_ROWS}Total,22.75,20.5", keep_totals=True)[0]["x"] == [*X, 22.75]
    assert pasted("x;y\nno;no\nno;-99,0\n3;1\nno;2,5", missing="no,-99")[0] == {
        "x": [None, None, 3, None],
        "y": [None, None, 1, 2.5],
    }


def test_a_decimal_comma_between_commas_is_not_taken_for_a_row_name():
    with pytest.raises(cm.CorrmagicError, match="Line 2 has 3 cells"):
        pasted("x,y\n1,5,2\n2,5,3\n3,5,1")


def test_a_last_row_near_the_means_of_whole_numbers_is_data():
    assert pasted("n,x,y\na,1,2\nb,5,4\nc,2,5\nd,4,1\ne,3,3")[0]["x"] == [1, 5, 2, 4, 3]


CODED = [5, -99, 7, 6, -99, 9, 8, 4]
OTHER = [1.0, 2, 3, 5, 4, 8, 6, 2]
KEPT = np.array(CODED) > 0


@pytest.mark.parametrize(
    "form",
    [list, np.array, pd.Series, pl.Series, lambda v: pd.Series(v, dtype="Int64"), lambda v: pd.Series(map(str, v))],
)
def test_a_declared_mark_is_missing_in_variables_and_frames_too(form):
    x = form(CODED)
    expected = np.corrcoef(np.array(CODED)[KEPT], np.array(OTHER)[KEPT])[0, 1]
    assert cm.corr(x, OTHER, missing=-99).pearson.value == approx(expected)
    table = {"x": x, "y": OTHER}
    assert cm.matrix(table, missing="-99").pearson.loc["x", "y"] == approx(expected)
    assert cm.regress("y", ["x"], data=table, missing=[-99.0]).r2 == approx(expected**2)
    assert [int(value) for value in x] == CODED


def test_a_declared_mark_in_an_engine_and_one_that_never_occurs():
    assert cm.corr("x", "y", data=pl.LazyFrame({"x": CODED, "y": OTHER}), missing=-99).n == 6
    assert "missing=" in finding(cm.corr(CODED, OTHER, missing=-98), "unused-option").message


@pytest.mark.parametrize("pile", [[-99] * 20, [9999] * 2, [-999.9], [998, 999, 999], [-1] * 9])
def test_a_pile_at_a_code_is_warned_of_and_its_remedy_removes_it(pile):
    x, y = 50 + 5 * np.array(correlated(60))
    x[: len(pile)] = pile
    result = cm.corr(x, y)
    assert codes(result, "warning") == ["missing-code"]
    assert result.findings[0].rows == tuple(range(len(pile)))
    answer = cm.corr(x, y, **result.findings[0].remedy)
    assert answer.pearson.value == approx(np.corrcoef(x[len(pile) :], y[len(pile) :])[0, 1])
    assert "missing-code" in codes(cm.regress(y, {"x": x, "row": range(60)}))


@pytest.mark.parametrize("values", [range(40, 100), [-1, 0, 1, 2] * 15, [*range(1, 10)] * 5, np.linspace(-99, 99, 60)])
def test_an_ordinary_99_is_no_code(values):
    assert "missing-code" not in codes(cm.corr(values, correlated(len(values))[1]))


def test_dates_in_digits_are_warned_of_and_count_in_days_when_declared():
    days = pd.date_range("2023-12-29", periods=6)
    digits = days.strftime("%Y%m%d").astype(int).tolist()
    assert 'dates="ymd"' in finding(cm.corr(digits, range(6)), "read-as").message
    assert cm.corr(digits, range(6), dates="ymd").fit.slope == approx(1)
    assert pasted("d,y\n31122023,1\n01012024,2", dates="dmy")[0]["d"] == [19722, 19723]


def test_yes_and_no_count_as_one_and_zero_only_where_a_number_is_needed(ip):
    answers = ["Yes", "no", None, "No", "YES", "No", "Yes", "No"]
    expected = pd.Series([1, 0, None, 0, 1, 0, 1, 0]).corr(pd.Series(OTHER))
    ip.variables["df"] = pd.DataFrame({"smokes": answers, "y": OTHER})
    for line in ("%corr df", "%corr -d df y ~ smokes", "%corr df.smokes.astype('category') df.y"):
        assert ip.ok(line).pearson.value == approx(expected)
    assert ip.ok("%corr df.assign(x=range(8))").to_dict()["x"] == "y"
    assert list(pasted("No,x\n1,5\n2,3\n3,4")[0]) == ["No", "x"]


@pytest.mark.parametrize("x", [[1, np.inf, 3, None], [2**60, np.inf, 3, None], np.array([1, -np.inf, 3, np.nan])])
def test_an_infinite_value_is_not_called_missing(x):
    assert "x is missing, or x is infinite" in finding(cm.corr(x, [1, 2, 4, 3]), "dropped-rows").message


LISTS = {
    "colons in items": "old\tnew\nA: one\tB: two\nB: two\tA: one\nC: three\tC: three",
    "addresses without names": "http://a.org/1\thttp://a.org/2\nhttp://a.org/2\thttp://a.org/1\nhttp://a.org/3\thttp://a.org/3",
    "addresses by line": "old: http://a.org/1, http://a.org/2, x\nnew: http://a.org/2, http://a.org/1, x",
    "options in names": "bm25 (k=1.2): a, b, c\nbm25 (k=0.9): b, a, c",
    "bare Python lists": "['a, b', \"c's\", 'd']\n[\"c's\", 'a, b', 'd']",
    "wrapped Python lists": "old = ['a',\n 'b',\n 'c']\nnew = ['b',\n 'a',\n 'c']",
    "under their names": "Old:\nred sky\nblue sea\ngrey town\nNew:\nblue sea\nred sky\ngrey town",
    "under plain names": "old\na\nb\nc\n\nnew\nb\na\nc",
    "numbered": "1. a\n2. b\n3. c\n\n1. b\n2. a\n3. c",
    "no names": "a,b\nb,a\nc,c",
    "ids beside distances": "id,dist,id,dist\n17,0.1,4,0.2\n4,0.3,17,0.5\n9,0.4,9,0.6",
    "scores without names": "a\t3\tb\t9\nb\t2\ta\t8\nc\t1\tc\t7",
    "places and scores": "rank,old,score,new,score\n1,a,3,b,9\n2,b,2,a,8\n3,c,1,c,7",
}


@pytest.mark.parametrize("shape", LISTS)
def test_two_lists_whose_first_two_items_swap(ip, shape):
    moves = ip.ok(f"%%rankcompare --static\n{LISTS[shape]}").moves
    assert moves[["rank_a", "rank_b"]].values.tolist() == [[1, 2], [2, 1], [3, 3]]


def test_a_first_line_that_could_be_names_says_so_and_can_be_overruled(ip):
    body = "red\tblue\ngreen\tgreen\npink\tpink"
    assert "--header none" in finding(ip.ok(f"%%rankcompare --static\n{body}"), "read-as").message
    assert ip.ok(f"%%rankcompare --static --header none\n{body}").n_union == 4
    assert ip.ok("%%rankcompare --static\nd7\td8\nd1\td1\nd22\td22").n_union == 4


def sheet_with(rows, path, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)
    return path


@pytest.mark.parametrize("stray", [{"H3": "check"}, {"Z900": "draft"}, {"A900": "draft"}, {"K40": 12}])
def test_a_stray_note_in_a_sheet_is_left_out_and_reported(tmp_path, stray):
    result = cm.corr("x", "y", data=sheet_with([["x", "y"], *zip(X, Y)], tmp_path / "a.xlsx", **stray))
    assert (result.n, result.dropped, result.pearson.value) == (4, 0, approx(np.corrcoef(X, Y)[0, 1]))
    assert f"(line {next(iter(stray))[1:]})" in finding(result, "read-as").message


@pytest.mark.parametrize("stray", [{}, {"D500": None, "C600": "n/a"}, {"H500": "check"}, {"C700": "12%"}])
def test_the_quick_way_through_a_long_sheet_agrees_with_the_rules(tmp_path, monkeypatch, stray):
    rows = [[None, f"shop {row}", x, y, row % 3] for row, (x, y) in enumerate(zip(*correlated(1000)))]
    sheet = [
        [],
        [None, "Report"],
        [None, "shop", "x", "y", "zone"],
        *rows,
        [None, "Total", 1e4, 1e4],
        [],
        ["Source: us"],
    ]
    path = sheet_with(sheet, tmp_path / "a.xlsx", **stray)

    def outcome():
        try:
            return cm.corr("x", "y", data=path, by="zone").to_dict()
        except cm.CorrmagicError as error:
            return str(error)

    with monkeypatch.context() as patched:
        if "H500" not in stray:
            patched.delattr(workbook, "read_grid")
        quick = outcome()
    monkeypatch.setattr(workbook, "_read_long_sheet", lambda *_: None)
    assert quick == outcome()


def test_a_table_that_starts_far_down_and_to_the_right_keeps_its_lines(tmp_path):
    cells = {
        f"{column}{row}": value for column, own in zip("CD", (["x", *X], ["y", *Y])) for row, value in enumerate(own, 7)
    }
    assert (
        "header on line 7"
        in finding(cm.corr("x", "y", data=sheet_with([], tmp_path / "a.xlsx", **cells)), "read-as").message
    )


def test_too_many_cells_are_refused_in_a_sheet_without_a_dimension_and_in_a_packed_file(tmp_path, monkeypatch):
    with (
        zipfile.ZipFile(sheet_with(zip(X, Y), tmp_path / "a.xlsx", AZ1000000="draft")) as stated,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w") as unstated,
    ):
        for name in stated.namelist():
            unstated.writestr(name, re.sub(b"<dimension[^>]*>", b"", stated.read(name)))
    with pytest.raises(cm.CorrmagicError, match="52,000,000 cells"):
        cm.corr("x", "y", data=tmp_path / "b.xlsx")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"1,2,3\n" * 10**6))
    monkeypatch.setattr(limits, "CELLS", 10**5)
    with pytest.raises(cm.CorrmagicError, match="cells or more"):
        cm.corr("x", "y", data=tmp_path / "a.csv.gz")


def test_a_name_that_spells_a_number_does_not_hide_the_header():
    assert list(pasted("open,inf,land,oil\n1,2,3,4\n2,1,5,3\n3,3,3,9")[0]) == ["open", "inf", "land", "oil"]


@pytest.mark.parametrize("gap", ["\t", "\t\t"])
def test_lists_copied_from_a_page_may_have_spacers_and_no_break_spaces(ip, gap):
    rows = [("old", "new"), ("green tea", "cocoa"), ("cocoa", "green\N{NO-BREAK SPACE}tea")]
    assert ip.ok("%%rankcompare --static\n" + "\n".join(map(gap.join, rows))).n_shared == 2


def test_a_last_total_that_is_large_in_one_column_only_gets_a_warning(ip):
    result = ip.ok("%%corr --static\nfirm,a,b\nP,4,9\nQ,7,11\nR,5,6\nS,7,13\nTotal,100,2")
    assert result.n == 4
    assert any("--keep-totals" in found.message for found in result.findings if found.level == "warning")
