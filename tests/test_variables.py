import dataclasses
import datetime as dt
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from samples import codes, shop_table
from scipy import stats

import corrmagic as cm

X, Y = [1, 2, None, 4, 5], [2, 1, 7, 5, 9]
LINE = stats.linregress([1, 2, 4, 5], [2, 1, 5, 9])
DAYS = [day and dt.date(2024, 1, day) for day in X]
SPANS = [day and dt.timedelta(days=day) for day in X]
BIG = [value and value + 2**60 for value in X]
DECIMALS = [value and Decimal(10**20) + value for value in X]
FORMS = {
    "list": X,
    "tuple": tuple(X),
    "mapping": dict(zip("abcde", X)),
    "masked": np.ma.masked_equal([1, 2, -999, 4, 5], -999),
    "column vector": np.array(X, float)[:, None],
    "float32": np.array(X, np.float32),
    "nullable": pd.array(X, dtype="Int64"),
    "nullable past 2**53": pd.Series(BIG, dtype="Int64"),
    "arrow-backed": pd.Series(X, dtype="int64[pyarrow]"),
    "one-column frame": pd.DataFrame({"x": X}),
    "decimals": DECIMALS,
    "dates": DAYS,
    "datetime index": pd.to_datetime(DAYS),
    "zoned": pd.Series(pd.to_datetime(DAYS)).dt.tz_localize("Asia/Tokyo"),
    "periods": pd.Series(pd.to_datetime(DAYS)).dt.to_period("D"),
    "numpy days": np.array(DAYS, "M8[D]"),
    "durations": SPANS,
    "pandas durations": pd.to_timedelta(SPANS),
    **{f"polars {i}": pl.Series(values) for i, values in enumerate((X, BIG, DAYS, SPANS, DECIMALS))},
    **{f"arrow {i}": pa.array(values) for i, values in enumerate((X, BIG, DAYS, SPANS, DECIMALS))},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_variable_gives_the_same_line(form):
    result = cm.corr(FORMS[form], Y)
    assert (result.n, result.dropped) == (4, 1)
    assert [result.fit.slope, result.pearson.value, result.kendall.value] == approx([LINE.slope, LINE.rvalue, 2 / 3])
    assert result.dashboard().result is result


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pl.Series, lambda v: pd.array(v, dtype="boolean")])
def test_booleans_are_zero_and_one(make):
    assert cm.corr(make([True, False, True, False]), [5, 1, 7, 3]).fit.slope == approx(4)


SIZES = ["S", "M", "L", "XL"]


@pytest.mark.parametrize(
    "sizes",
    [
        pd.Categorical(SIZES, SIZES, ordered=True),
        pl.Series(SIZES, dtype=pl.Enum(SIZES)),
        pa.DictionaryArray.from_arrays([0, 1, 2, 3], SIZES, ordered=True),
    ],
)
def test_ordered_categories_have_rank_coefficients_only(sizes):
    result = cm.corr(sizes, [1, 2, 3, 4])
    assert (result.spearman.value, result.kendall.value) == (1, 1)
    assert np.isnan([result.pearson.value, result.fit.slope]).all()
    assert "XL" in str(result)


def test_dates_predict_and_are_drawn_as_dates():
    result = cm.corr(pd.to_datetime(["2024-01-01", "2024-01-02", None, "2024-01-04", "2024-01-08"]), [1, 3, 4, 7, 15])
    assert result.predict("2024-01-11").value.item() == approx(21)
    assert "2024-01-0" in result.figure().axes[0].get_xticklabels()[0].get_text()


def test_the_same_labels_in_another_order_pair_by_label():
    result = cm.corr(pd.Series({"a": 1, "b": 2, "c": 3, "d": 4}), pd.Series({"d": 40, "c": 30, "b": 20, "a": 10}))
    assert result.pearson.value == 1
    assert "aligned" in codes(result)


@pytest.mark.parametrize("index", [[7, 2, 0, 5], [3, 2, 1, 0], [0, 0, 1, 1]])
def test_other_mismatched_indexes_are_refused(index):
    split, fresh = pd.Series([1, 2, 3, 4], index=index), pd.Series([1, 2, 3, 5])
    with pytest.raises(cm.CorrmagicError, match=r'align="index"|align="position"'):
        cm.corr(split, fresh)
    assert cm.corr(split, fresh, align="position").spearman.value == 1


def test_aligning_by_index_counts_the_labels_that_either_side_lacks():
    result = cm.corr({"a": 1, "b": 2, "c": 4, "d": 9}, {"z": 0, "c": 8, "b": 4, "a": 2}, align="index")
    assert (result.n, result.dropped, result.fit.slope) == (3, 2, approx(2))


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (["1", "2", "3"], "holds text"),
        ([1, "two", 3], "row 1 is 'two'"),
        ({1, 2, 3}, "no order"),
        (7, "type int"),
        (np.ones((3, 2)), "shape"),
        ([1j, 2, 3], "complex"),
        (iter([1, 2, 3]), r"list\(x\)"),
        (range(10**12), "limit"),
    ],
)
def test_what_is_not_a_series_of_numbers_is_refused(x, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.corr(x, [1, 2, 3])


@pytest.mark.parametrize("convert", [lambda f: f, pl.from_pandas, pa.table, lambda f: f.to_dict("list")])
def test_every_kind_of_table_gives_groups_and_labels(convert):
    frame = shop_table()
    result = cm.corr("unit price", "sales", data=convert(frame), by="region")
    assert list(result.groups) == ["north", "south"]
    for region, part in frame.groupby("region"):
        assert result.groups[region].pearson.value == approx(part["unit price"].corr(part.sales))
    assert "row 7 (shop 7)" in "".join(result.dashboard()._chart.overlay.store.content["tips"])


def test_a_result_neither_changes_the_data_nor_follows_it():
    frame = shop_table()
    columns = {name: frame[name].to_numpy().copy() for name in frame}
    result = cm.corr("ads", "sales", data=columns, by="region")
    assert all(np.array_equal(columns[name], frame[name]) and columns[name].flags.writeable for name in frame)
    columns["ads"][:], columns["region"][:], columns["shop"][:] = 0, "west", ""
    assert result.to_dict() == cm.corr("ads", "sales", data=frame, by="region").to_dict()
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.pearson = None


def test_to_dict_is_strict_json():
    written = json.loads(json.dumps(cm.corr([1, 2, 3], [4, 4, 4], by=np.array([1, 1, 2])).to_dict(), allow_nan=False))
    assert (written["pearson"]["value"], written["fit"]["slope"], written["groups"]["1"]["n"]) == (None, 0, 2)
