"""Parquet folders, and the types that pandas and DuckDB have beyond Parquet's own."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import shop_table
from scipy import stats

import corrmagic as cm

IN_MEMORY_AND_IN_THE_ENGINE = pytest.mark.parametrize("max_rows", [1000, 3])


@IN_MEMORY_AND_IN_THE_ENGINE
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_files_whose_types_differ(tmp_path, max_rows, dtype):
    first = pd.DataFrame({"x": np.array([1, 5, 2]) + 2**25 + 1, "y": [1.0, 4, 2]})
    second = pd.DataFrame({"y": [3.0, 1, 7], "x": np.array([0.5, 2.25, 7.75], dtype)})
    first.to_parquet(tmp_path / "a.parquet")
    second.to_parquet(tmp_path / "b.parquet")
    both = pd.concat([first, second])
    result = cm.corr("x", "y", data=f"{tmp_path}/*.parquet", max_rows=max_rows)
    assert result.fit.slope == approx(stats.linregress(both.x, both.y).slope, rel=1e-11)


@pytest.mark.parametrize("pattern", ["", "/**/*.parquet"])
def test_a_folder_has_its_partitions_and_not_its_hidden_files(tmp_path, pattern):
    table = shop_table(30)
    table.to_parquet(tmp_path / "t", partition_cols=["region"])
    (tmp_path / "t" / "_temporary").mkdir()
    table.to_parquet(tmp_path / "t" / "_temporary" / "part.parquet")
    (tmp_path / "t" / "_SUCCESS").touch()
    result = cm.corr("ads", "sales", data=f"{tmp_path}/t{pattern}", by="region")
    assert {name: group.n for name, group in result.groups.items()} == table.region.value_counts().to_dict()


@IN_MEMORY_AND_IN_THE_ENGINE
@pytest.mark.parametrize("frequency", ["M", "Q-MAR", "Y", "W", "h"])
def test_periods_are_dates(tmp_path, max_rows, frequency):
    table = pd.DataFrame({"x": pd.period_range("1968-01", periods=12, freq=frequency), "y": np.arange(12.0) ** 2})
    table.loc[3, "x"] = pd.NaT
    table.to_parquet(path := tmp_path / "t.parquet")
    days = (table.x.dropna().dt.start_time - pd.Timestamp(0)) / pd.Timedelta(days=1)
    for data in (path, tmp_path):
        fit = cm.corr("x", "y", data=data, max_rows=max_rows).fit
        assert [fit.slope, fit.intercept] == approx(stats.linregress(days, table.y.drop(3))[:2])


def test_files_that_count_in_different_units_are_refused(tmp_path):
    for unit in ("s", "ns"):
        pd.DataFrame({"x": np.arange(3).astype(f"m8[{unit}]"), "y": 1}).to_parquet(tmp_path / f"{unit}.parquet")
    with pytest.raises(cm.CorrmagicError, match="different units"):
        cm.corr("x", "y", data=tmp_path)


@IN_MEMORY_AND_IN_THE_ENGINE
@pytest.mark.parametrize(
    ("x", "rows", "slope"),
    [
        ("CASE WHEN i = 3 THEN 'infinity'::DATE ELSE DATE '2020-01-01' + i::INT END", 19, 1),
        ("CASE WHEN i = 3 THEN '-infinity'::TIMESTAMP ELSE TIMESTAMP '2020-01-01' + to_days(i) END", 19, 1),
        ("to_hours(i - 5)", 20, 24),
        ("to_years(i)", 20, 1 / 365.25),
    ],
)
def test_duckdbs_infinite_dates_and_intervals(max_rows, x, rows, slope):
    result = cm.corr("x", "y", data=duckdb.sql(f"SELECT {x} AS x, i AS y FROM range(20) t(i)"), max_rows=max_rows)
    assert (result.n, result.fit.slope) == (rows, approx(slope))


def test_a_folders_files_need_no_suffix(tmp_path):
    table = pd.DataFrame({"x": np.arange(40.0), "y": np.arange(40.0) ** 2})
    table[:20].to_parquet(tmp_path / "a.parquet")
    table[20:].to_parquet(tmp_path / "000000_0")
    (tmp_path / "README").write_text("notes")
    assert cm.corr("x", "y", data=tmp_path).n == 40
