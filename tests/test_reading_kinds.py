"""Files that were once misread or refused, each beside the numbers that it holds."""

import datetime
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import pasted
from scipy import stats

import corrmagic as cm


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
