"""Files that were once misread or refused, each beside the numbers that it holds."""

import datetime
import struct
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import pasted
from scipy import stats

import corrmagic as cm
from corrmagic.inputs.files.opening import read_paste
from corrmagic.inputs.reading import Reading


@pytest.mark.parametrize("name", ["ΔCt", "µg", "Ψ", "é", "Δ²", "ǅ"])
def test_valid_utf8_is_utf8(tmp_path, name):
    (path := tmp_path / "t.csv").write_text(f"{name},y\n1,2\n2,1\n3,5\n", "utf-8")
    assert cm.corr(name, "y", data=path).n == 3


@pytest.mark.parametrize("mark", ["----", "***", "///", "??", "_", "#", "-.-", "…", "====", "・"])
def test_any_run_of_punctuation_is_missing(mark):
    assert pasted(f"x,y\n1,2\n2,{mark}\n3,5\n4,4")[0]["y"] == [2, None, 5, 4]


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("H31.4.30", "2019-04-30"),
        ("R1/5/1", "2019-05-01"),
        ("令和元年5月1日", "2019-05-01"),
        ("昭和64年1月", "1989-01-01"),
    ],
)
def test_dates_by_japanese_era(cell, day):
    assert pasted(f"day,y\n{cell},1\n{cell},2")[0]["day"][0] == np.datetime64(day).astype(int)


def test_times_without_seconds_and_below_zero():
    hours = pasted("at,y\n0:30,1\n13:15,2\n12:00 AM,3\n1:30 pm,4\n-1:30,5")[0]["at"]
    assert np.multiply(hours, 24).tolist() == approx([0.5, 13.25, 0, 13.5, -1.5])
    with pytest.raises(cm.CorrmagicError, match="hours or minutes"):
        pasted("time,y\n59:30,1\n1:02:03,2\n58:10,3")


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_dates_as_text_in_a_frame(ip, dtype):
    days = pd.date_range("2023-01-01", periods=12)
    ip.variables["df"] = pd.DataFrame(
        {"day": pd.Series(days.strftime("%Y-%m-%d"), dtype=dtype), "y": np.arange(12) * 3}
    )
    assert ip.ok("%corr -d df y ~ day --static").fit.slope == approx(3)
    ip.variables["df"]["day"] = days.strftime("%d/%m/%Y")
    assert "--dates dmy" in ip.refusal("%corr -d df y ~ day --static")
    assert ip.ok("%corr -d df y ~ day --dates dmy --static").fit.slope == approx(3)


def test_an_aligned_table_with_marks_and_remarks():
    columns, report = pasted(
        "Hilltop\nLocation 1200E 3400N, 61 metres\n"
        "   yyyy  mm    tmax     sun\n               degC   hours\n"
        "   2020   1    50.8    45.6\n   2020   2    48.0*   44.3#\n   2020   3    47.3     ---\n"
        "   2020   4    63.4    64.6*  Moved to the new site\n   2020   5    64.2     ---  Provisional\n"
    )
    assert (columns["tmax"], columns["sun"]) == ([50.8, 48, 47.3, 63.4, 64.2], [45.6, 44.3, None, 64.6, None])
    assert "cells beside the table (lines 8 and 9)" in report


def test_text_under_a_workbooks_name(tmp_path):
    (path := tmp_path / "t.xls").write_text("x\ty\n1\t2\n2\t4\n3\t6\n")
    assert cm.corr("x", "y", data=path).fit.slope == approx(2)
    path.write_text("<html><table><tr><td>1</td><td>2</td></tr></table></html>")
    with pytest.raises(cm.CorrmagicError, match="HTML"):
        cm.corr("x", "y", data=path)


def test_a_point_beside_whole_numbers():
    assert pasted("a;b\n950;0\n1.234;1\n2.417;3")[0]["a"] == [950, 1234, 2417]
    for text in ("a;b\n95;0\n1.234;1\n2.417;3", "a\tb\n950\t0\n1.234\t1\n2.417\t3"):
        with pytest.raises(cm.CorrmagicError, match="decimals or thousands"):
            pasted(text)
        assert pasted(text, decimal=".")[0]["a"][1] == 1.234


@pytest.mark.parametrize(
    ("last", "rows"),
    [
        ("Average,90,40", 5),
        ("Average,27,11", 5),
        ("Median,90,40", 5),
        ("Sum,20,5", 5),
        ("Average,90,40\nTotal,204,75", 5),
        ("Average,28.5,8.75", 4),
        ("Average,28.5,10.7", 4),  # y weighted by x
        ("Mean,30,9\nSD,15,4", 4),
    ],
)
def test_a_last_row_is_a_summary_only_if_its_numbers_say_so(last, rows):
    assert len(pasted(f"grade,x,y\nPoor,10,3\nFair,25,9\nGood,31,8\nGreat,48,15\n{last}")[0]["x"]) == rows


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_a_full_row_whose_label_starts_with_a_hash(separator):
    text = "user,x,y\n#al,0,1\nann,1,2\n#bob,2,\ncy,3,5\n# a remark\ndi,4,4\ned,5,7\n#7,6,6".replace(",\n", ",NA\n")
    assert pasted(text.replace(",", separator))[0]["x"] == [0, 1, 2, 3, 4, 5, 6]


def test_negative_durations_in_a_sheet(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["late", "y"])
    for hours in (-1.5, -0.25, 2, 30):
        book.active.append([datetime.timedelta(hours=hours), hours])
    book.save(path := tmp_path / "t.xlsx")
    assert cm.corr("late", "y", data=path).fit.slope == approx(24)


def test_merged_cells_of_an_ods_file_count_in_each_row(tmp_path):
    def cell(value, attributes=""):
        kind = (
            'office:value-type="string"'
            if isinstance(value, str)
            else f'office:value-type="float" office:value="{value}"'
        )
        return f"<table:table-cell {kind} {attributes}><text:p>{value}</text:p></table:table-cell>"

    covered = "<table:covered-table-cell/>"
    rows = [cell("y") + cell("x"), cell(1) + cell(5, 'table:number-rows-spanned="3"')]
    rows += [cell(2) + covered, cell(3) + covered, cell(9) + cell(8)]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(path := tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert cm.corr("x", "y", data=path).pearson.value == approx(stats.pearsonr([5, 5, 5, 8], [1, 2, 3, 9])[0])


def test_merged_cells_of_an_xlsb_file_count_in_each_row(tmp_path):
    """The file is put together from the records of [MS-XLSB], as no Python library writes one."""

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes([len(body)]) + body

    def cell(column, value):
        start = struct.pack("<2I", column, 0)
        return record(6, start + text(value)) if isinstance(value, str) else record(5, start + struct.pack("<d", value))

    rows = [["y", "x"], [1, 5], [2], [3], [9, 8]]
    cells = b"".join(
        record(0, struct.pack("<I13x", line)) + b"".join(map(cell, range(2), row)) for line, row in enumerate(rows)
    )
    merges = record(177, struct.pack("<I", 1)) + record(176, struct.pack("<4I", 1, 3, 1, 1)) + record(178)
    sheet = record(129) + record(148, struct.pack("<4I", 0, 4, 0, 1)) + record(145) + cells + record(146) + merges
    listed = record(156, struct.pack("<2I", 0, 1) + text("rId1") + text("Data"))
    link = '<Relationships><Relationship Id="rId1" Target="{}" Type="{}"/></Relationships>'
    types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(path := tmp_path / "t.xlsb", "w") as archive:
        archive.writestr("_rels/.rels", link.format("xl/workbook.bin", f"{types}/officeDocument"))
        archive.writestr("xl/workbook.bin", record(131) + record(143) + listed + record(144) + record(132))
        archive.writestr("xl/_rels/workbook.bin.rels", link.format("worksheets/sheet1.bin", f"{types}/worksheet"))
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(130))
    assert cm.corr("x", "y", data=path).pearson.value == approx(stats.pearsonr([5, 5, 5, 8], [1, 2, 3, 9])[0])


ROWS = "a,11,27\nb,12,25\nc,13,24\nd,14,29\ne,16,22\n"


@pytest.mark.parametrize(
    ("text", "ys"),
    [
        ("url,x,y\nhttps://a.b/1,1,2\nhttps://a.b/2,2,5\nhttps://a.b/3,3,4", [2, 5, 4]),
        ("run,x,y\nk=1,1,2\nlr=2,2,5\nGO:0003,3,4", [2, 5, 4]),
        ("id,x,y,picks\n1,1,2,1;2\n2,2,5,3\n3,3,4,1;3", [2, 5, 4]),
        (
            "at,x,y,a,b,c\n1/15/2024 9:00 AM,1,2,p,q,r\n1/15/2024 9:30 AM,2,5,p,q,r\n1/16/2024 9:00 AM,3,4,p,q,r",
            [2, 5, 4],
        ),
        ("order,x,y,state,city\n#1001,1,2,paid,Oslo\n#1002,2,5,paid,Rome\n#1003,3,4,open,Oslo", [2, 5, 4]),
        ("g,shop,x,y\nE,a,1,2\nE,b,2,5\nE,Subtotal,3,7\nN,c,3,4\nN,d,4,9\nN,Subtotal,7,13\nS,e,1,1", [2, 5, 4, 9, 1]),
        ("g,shop,x,y\nE,a,1,2\n,b,2,5\nE Total,,3,7\nS,c,5,4\nS Total,,5,4\nGrand Total,,8,11", [2, 5, 4]),
        (f"n,x,y\n{ROWS},66,127\n,13.2,25.4", [27, 25, 24, 29, 22]),
        (f"n,x,y\n{ROWS}Mean,13.2,25.4\nStd. Deviation,1.92,2.70", [27, 25, 24, 29, 22]),
        ("look,x,y\nPlain,1,2\nPlain,2,5\nAverage,3,4\nAverage,4,9\nAverage,5,1", [2, 5, 4, 9, 1]),
        ("look,x,y\nPlain,1,2\nPlain,2,5\nAverage,6,4\nAverage,4,9", [2, 5, 4, 9]),
        ('id,note,x,y\n1,"Called, no reply, left word\nCalled again, ok",2,4\n2,b,3,5', [4, 5]),
        ("x,kg  y\n1,5  2\n2,5  5\n3,5  4", [2, 5, 4]),
        ("name,g,y\na,u,2\nb,v,5\nc,u,4\n\nd,v,", [2, 5, 4, None]),
        ('name,x,y\n"two,\nlines",1,2\nb,2,5\nc,3,4', [2, 5, 4]),
    ],
)
def test_each_row_is_read_once_and_no_other(text, ys):
    assert [None if np.isnan(y) else y for y in read_paste(text, Reading()).column("y").absolute] == ys


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("country,2000,2015,2020\nA,1200,1700,1900\nB,400,600,700\nC,600,900,900", ["country", "2000", "2015", "2020"]),
        ("# of rooms,price\n1,2\n2,5\n3,4", ["# of rooms", "price"]),
        ("id,pre,,post,\n,w,h,w,h\na,1,2,3,4\nb,2,5,3,5\nc,3,4,4,7", ["id", "pre w", "pre h", "post w", "post h"]),
    ],
)
def test_the_names_are_found_whole(text, names):
    assert read_paste(text, Reading()).names == names


@pytest.mark.parametrize(("first", "other"), ["NY", "AB", ("cat", "dog")])
def test_a_first_row_of_labels_is_no_line_of_units(ip, first, other):
    rows = [(first, first), (other, first), (other, other), (first, other), (other, other)]
    assert ip.ok("%%corr a b --agree\na,b\n" + "\n".join(map(",".join, rows))).n == 5


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        (f"%%corr x y\nn,x,y\n{ROWS}Mean,13.2,25.4\nSD,1.92,2.70\nCV,0.15,0.11", "exclude row 5"),
        ("%%corr\n0,1\n50.2,48.1\n47.7,52.5\n51.3,49.9", "add --header 1"),
        ("%%corr\nsubject,0,30\nA,5,7\nB,4,6\nC,6,9", "add --header 1"),
    ],
)
def test_a_row_that_may_be_no_data_is_pointed_out(ip, cell, said):
    assert any(said in one.message and (one.level == "warning" or one.is_prominent) for one in ip.ok(cell).findings)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ('%%corr x y\nname\tx\ty\na\t1\t2\n"\t2\t5\n"\t3\t4\nd\t4\t9', "a quote joins it to line 4"),
        ("%%corr\nborn,y\n01/15/55,69\n03/20/70,54\n04/21/80,44", "four digits"),
        ("%%corr --missing -99,9\nx;y\n1,5;2\n9;3\n-99,9;4\n3,5;7", "write -99.9"),
        ("%%corr x y --header 1 --table 2\nx,y\n1,2\n3,4\n5,7\n\nx,y\n10,20\n30,40\n50,90", "no names on line 1"),
        ("%%corr y ~ x --control a+b\nx,y,a,b\n1,2,3,4\n2,5,1,1\n3,4,2,7", "write (a+b)"),
        ("%%corr y ~ x --by a*b\nx,y,a,b\n1,2,3,4\n2,5,1,1\n3,4,2,7", "write (a*b)"),
        (
            "df = pd.DataFrame({'x': ['1,234', '?', '2,345'], 'y': [1, 2, 3]})\n%corr -d df x y --missing ?",
            "--decimal ,",
        ),
        ("df = pd.DataFrame({'a': ['u', 'v']})\n%corr -d df --counts '*'", "and then counts"),
    ],
)
def test_what_can_be_read_two_ways_is_refused(ip, cell, cause):
    assert cause in ip.refusal(cell)


def test_a_comparison_with_a_gap_has_no_answer(ip):
    ip.variables["df"] = df = pd.DataFrame({"x": [np.nan, np.nan, 1, 2, 7, 8], "y": [9, 9, 1, 2, 5, 7]})
    for cell in ("%corr -d df y ~ (x>5)", f"%%corr y ~ (x>5)\n{df.to_csv(index=False)}"):
        assert ip.ok(cell).difference.value == approx(6 - 1.5)
    assert ip.ok("%corr -d df y ~ (2*x>10)").n == 4
    assert ip.ok("%corr -d df y ~ ((x>5)|(y>8))").n == 6
    assert ip.ok(f"%%corr y ~ ((x>5)&(y>0))\n{df.to_csv(index=False)}").n == 4
    assert ip.ok("%corr -d df y ~ x --by (x>5)").groups[True].n == 2
    assert ip.ok(f"%%corr y ~ x --by (x>5)\n{df.to_csv(index=False)}").groups[True].n == 2
    assert ip.ok("%corr -d df y ~ ((x>5)|x.isna())").difference.value == approx(7.5 - 1.5)


def test_a_third_letter_beside_true_and_false_is_a_level():
    assert len(cm.corr(list("TFN" * 3), range(9)).means) == 3


def test_a_code_for_missing_is_found_among_decimals():
    assert cm.corr([Decimal(x) for x in (1, -99, 2, 4)], [2, 1, 4, 3], missing=-99).n == 3


def test_rows_are_handed_back_beside_a_column_with_a_bound(ip):
    assert list(ip.ok("%%corr y ~ x\nx,y,c\n1,2,<5\n2,5,7\n3,4,8").selected) == ["x", "y", "c"]
