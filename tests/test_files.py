import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx
from samples import finding, shop_table

import corrmagic as cm
from corrmagic.inputs import limits
from corrmagic.inputs.text import long_file

FRAME = shop_table(30).round(3)
R = FRAME.ads.corr(FRAME.sales)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("売上高", {"encoding": "utf-8-sig"}),
        ("売上高", {"encoding": "utf-16", "sep": "\t"}),
        ("売上高", {"encoding": "cp932", "lineterminator": "\r\n"}),
        ("Größe €", {"encoding": "cp1252", "sep": ";", "decimal": ","}),
        ("sales", {"lineterminator": "\r", "quoting": 1}),
    ],
)
def test_text_files_as_other_programs_save_them(tmp_path, name, options):
    FRAME.rename(columns={"sales": name}).to_csv(path := tmp_path / "shops.csv", index=False, **options)
    assert cm.corr("ads", name, data=path).pearson.value == approx(R, rel=1e-14)


def test_another_encoding_can_be_named(tmp_path):
    FRAME.rename(columns={"sales": "продажи"}).to_csv(path := tmp_path / "shops.csv", encoding="koi8-r")
    assert cm.corr("ads", "продажи", data=path, encoding="koi8-r").n == 30
    with pytest.raises(cm.CorrmagicError, match="cannot be read as utf-8"):
        cm.corr("ads", "продажи", data=path, encoding="utf-8")


def test_a_workbook_follows_the_same_rules(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "shops.xlsx") as book:
        FRAME.head(5).to_excel(book, sheet_name="Draft", index=False)
        FRAME.to_excel(book, sheet_name="Final", index=False, startrow=2, startcol=1)
        book.sheets["Final"]["A1"] = "Quarterly report"
        book.sheets["Final"].append([None, "Total", None, None, FRAME.ads.sum(), FRAME.sales.sum()])
    assert "sheet=" in finding(cm.corr("ads", "sales", data=path), "read-as").message
    final = cm.corr("ads", "sales", data=path, sheet="Final", decimal=",")
    assert (final.n, final.pearson.value) == (30, approx(R, rel=1e-14))
    with pytest.raises(cm.CorrmagicError, match="Did you mean 'Final'"):
        cm.corr("ads", "sales", data=path, sheet="finl")


def test_parquet_and_gzip(tmp_path):
    FRAME.to_parquet(tmp_path / "shops.parquet")
    FRAME.to_csv(tmp_path / "shops.csv.gz")
    for path in tmp_path.iterdir():
        assert cm.corr("ads", "sales", data=path).pearson.value == approx(R, rel=1e-14)


LONG = pd.DataFrame(np.random.default_rng(0).uniform(1, 9, (8000, 2)), columns=["x", "y"]).assign(tag="a")
FAULTS = {
    "none": lambda lines: lines,
    "gap": lambda lines: [*lines[:5000], ",3,a", "NA,-,", *lines[5000:]],
    "empty rows": lambda lines: [*lines[:5000], "", *lines[5000:7000], ",,", *lines[7000:]],
    "empty cells only": lambda lines: [*lines[:7000], ",,", *lines[7000:]],
    "grouped": lambda lines: [*lines, '"1,200.5",3,a'],
    "totals": lambda lines: [*lines, f"{LONG.x.sum()},{LONG.y.sum()},"],
    "labelled totals": lambda lines: [*lines, "Total,3,"],
    "footer": lambda lines: [*lines, "Source: somewhere"],
    "repeated header": lambda lines: [*lines[:5000], lines[0], *lines[5000:]],
    "long row": lambda lines: [*lines[:5000], "1,2,a,b", *lines[5000:]],
    "text": lambda lines: [*lines[:5000], "1,oops,a", *lines[5000:]],
    "title and notes": lambda lines: ["Prices, by day", "", *lines, "", "Notes:,,", "1) revised,in March,2024"],
    "a blank line and a footer": lambda lines: [*lines[:5000], "", *lines[5000:], "Source: somewhere"],
    "comment": lambda lines: [*lines[:5000], "#1,2,a", *lines[5000:]],
    "two tables": lambda lines: [*lines[:5000], "", lines[0], *lines[5000:]],
    "spaces": lambda lines: [line.replace(",", " ") for line in lines],
    "decimal commas": lambda lines: [line.replace(",", ";").replace(".", ",") + ";" for line in lines],
}
READ_LINE_BY_LINE = {"repeated header", "long row", "comment", "two tables"}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_quick_way_through_a_long_file_agrees_with_the_rules(tmp_path, monkeypatch, fault):
    (path := tmp_path / "long.csv").write_text("\n".join(FAULTS[fault](LONG.to_csv(index=False).splitlines())))

    def outcome():
        try:
            return cm.corr("x", "y", data=path).to_dict()
        except cm.CorrmagicError as error:
            return str(error)

    read, tables = long_file.LongText.table, []
    monkeypatch.setattr(long_file.LongText, "table", lambda *given: tables.append(read(*given)) or tables[-1])
    quick = outcome()
    assert (tables[0] is None) == (fault in READ_LINE_BY_LINE)
    monkeypatch.setattr(long_file.LongText, "table", lambda *_: None)
    assert quick == outcome()


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.csv", "a.csv.gz"])
def test_a_damaged_file_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes(bytes(range(256)) * 9)
    with pytest.raises(cm.CorrmagicError, match=name):
        cm.corr("x", "y", data=tmp_path / name)


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "sales.csv").touch()
    with pytest.raises(cm.CorrmagicError, match=r"Did you mean 'sales\.csv'"):
        cm.corr("x", "y", data=tmp_path / "sale.csv")


def test_oversized_files_are_refused_before_they_are_loaded(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = 1, 2
    book.save(tmp_path / "sparse.xlsx")
    (tmp_path / "big.csv").write_bytes(b"1,2\n" * 10**5)
    (tmp_path / "packed.csv.gz").write_bytes(gzip.compress(b"1,2\n" * 10**5))
    monkeypatch.setattr(limits, "FILE_BYTES", 10**5)
    for path in tmp_path.iterdir():
        with pytest.raises(cm.CorrmagicError, match="the limit is"):
            cm.corr("x", "y", data=path)


@pytest.fixture
def long_lines():
    return [f"{row % 3:03},{row % 101},{row * 7 % 53}" for row in range(60_000)]


def test_a_subtotal_deep_in_a_long_file_is_left_out(tmp_path, long_lines):
    lines = [f"shop {line}" for line in long_lines]
    sums = [sum(row % 101 for row in range(40_000)), sum(row * 7 % 53 for row in range(40_000))]
    lines.insert(40_000, f"Subtotal,{sums[0]},{sums[1]}")
    (path := tmp_path / "long.csv").write_text("\n".join(["shop,x,y", *lines]))
    result, rows = cm.corr("x", "y", data=path), np.arange(60_000)
    assert (result.n, result.pearson.value) == (60_000, approx(np.corrcoef(rows % 101, rows * 7 % 53)[0, 1]))


def test_groups_are_named_alike_in_short_and_long_files(tmp_path, long_lines):
    for count in (30, 60_000):
        (tmp_path / f"{count}.csv").write_text("\n".join(["code,x,y", *long_lines[:count]]))
    short, long = (cm.corr("x", "y", data=tmp_path / f"{count}.csv", by="code") for count in (30, 60_000))
    assert list(short.groups) == list(long.groups)
    assert [group.n for group in long.groups.values()] == [20_000] * 3
