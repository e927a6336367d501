"""The same tests on real DuckDB, Polars and Spark."""

import dataclasses
import os
import shutil
import signal
import sys
import threading
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from samples import codes, correlated, finding
from scipy import stats
from sklearn import metrics

import corrmagic as cm
from corrmagic import errors
from corrmagic.engines import counts, scan

AWKWARD = 'fare "$" `a.b`; DROP --'


def start_spark():
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    options = {"driver.bindAddress": "127.0.0.1", "driver.host": "127.0.0.1", "ui.enabled": "false"}
    options |= {"sql.shuffle.partitions": "2", "ui.showConsoleProgress": "false", "sql.session.timeZone": "UTC"}
    options |= {"python.sql.dataFrameDebugging.enabled": "false"}
    # A short life repays neither the optimising compiler nor a second thread for garbage.
    options["driver.extraJavaOptions"] = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    return (
        SparkSession.builder.master("local[2]").config(map={f"spark.{k}": v for k, v in options.items()}).getOrCreate()
    )


@pytest.fixture(scope="module", params=["duckdb", "polars", "spark"])
def reader(request, unavailable):
    if request.param != "spark":
        yield duckdb.connect().read_parquet if request.param == "duckdb" else pl.scan_parquet
        return
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        unavailable("Spark needs Java, and none is installed")
    session = start_spark()
    yield session.read.parquet
    session.stop()


@pytest.fixture
def load(reader, tmp_path):
    def loaded(columns):
        pq.write_table(pa.table(columns), path := tmp_path / "table.parquet")
        return reader(str(path))

    return loaded


def within_bounds(result, x, y):
    return all(
        low - 1e-13 <= exact(x, y)[0] <= high + 1e-13
        for (low, high), exact in ((result.spearman.bounds, stats.spearmanr), (result.kendall.bounds, stats.kendalltau))
    )


def test_a_million_skewed_rows_with_gaps(load):
    x, y = (np.exp(1.5 * column) for column in correlated(1_000_000))
    x[::97], y[5::1001], y[7::5003] = np.nan, np.inf, -np.inf
    null = np.arange(len(x)) % 89 == 0
    result = cm.corr("distance", AWKWARD, data=load({"distance": x, AWKWARD: pa.array(y, mask=null)}), max_rows=100_000)
    keep = np.isfinite(x) & np.isfinite(y) & ~null
    line = stats.linregress(x[keep], y[keep])
    assert (result.n, result.dropped) == (keep.sum(), (~keep).sum())
    assert [result.pearson.value, result.fit.slope, result.fit.intercept] == approx([line.rvalue, *line[:2]], rel=1e-9)
    assert within_bounds(result, x[keep], y[keep])
    assert all(0 < high - low <= 0.01 for low, high in (result.spearman.bounds, result.kendall.bounds))
    assert {"approximate", "dropped-rows"} <= set(codes(result))
    assert "sample" in finding(result, "skewed").message
    drawn = np.vstack([points.get_offsets() for points in result.figure().axes[0].collections])
    assert drawn.max(axis=0).tolist() == [x[keep].max(), y[keep].max()]
    assert "guaranteed" in result.dashboard()._numbers.value


def test_few_values_are_exact_even_at_a_huge_offset(load, monkeypatch):
    monkeypatch.setattr(scan, "SAMPLED_ROWS", 300)
    x, y = (np.clip(column.round(), -2, 2).astype(int) for column in correlated(20_000))
    x[77] = 9  # too rare for the sample
    result = cm.corr("x", "y", data=load({"x": x + 2**60, "y": y + 1e12}), max_rows=100)
    for ours, exact in (
        (result.pearson, stats.pearsonr),
        (result.spearman, stats.spearmanr),
        (result.kendall, stats.kendalltau),
    ):
        assert ours.bounds == (ours.value, ours.value) == approx((exact(x, y)[0],) * 2, rel=1e-12)
    assert "approximate" not in codes(result)


def test_groups_and_logs(load):
    x, y = (np.exp(column) for column in correlated(6000))
    x[:9], shop = 0, np.array(["a", "it's", None] * 2000)
    y[shop == "a"] *= 1e9
    result = cm.corr("x", "y", data=load({"x": x, "y": y, "shop": shop}), by="shop", log="x", max_rows=100)
    assert list(result.groups) == ["a", "it's", None]
    for part, rows in ((result, x > 0), *((group, (shop == name) & (x > 0)) for name, group in result.groups.items())):
        line = stats.linregress(np.log10(x[rows]), y[rows])
        assert [part.n, part.fit.slope, part.pearson.value] == approx([rows.sum(), line.slope, line.rvalue], rel=1e-9)
        assert within_bounds(part, x[rows], y[rows])
    assert (result.dropped, result.groups["a"].dropped) == (9, 3)
    assert "it's" in str(result)


def test_dates_and_booleans(load):
    days, flags = np.arange(3000) % 400, np.arange(3000) % 400 > 150
    result = cm.corr("day", "flag", data=load({"day": np.datetime64("2024-01-01") + days, "flag": flags}), max_rows=9)
    assert result.fit.slope == approx(stats.linregress(days, flags).slope, rel=1e-9)
    assert "2024-0" in str(result)


def test_truth_through_the_magic(load, ip):
    truth, guess = correlated(5000)
    ip.variables["table"] = load({"truth": truth, "guess": guess, "other": truth / 2, "part": np.arange(5000) % 2})
    result = ip.ok("%corr -d table --truth truth guess, other --by part --max-rows 100")
    theirs = [f(truth, guess) for f in (metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error)]
    assert [result["guess"].r2, result["guess"].rmse, result["guess"].mae] == approx(theirs, rel=1e-9)
    assert result["guess"].groups[1].bias == approx((guess - truth)[1::2].mean())
    assert len(ip.shown("image/png")) == 1


def test_a_small_table_takes_the_usual_path_and_a_large_one_refuses_row_numbers(load):
    x, y = correlated(50)
    x[3:40] = np.nan
    table = load({"x": x, "y": y, "name": ["n"] * 50})
    assert cm.corr("x", "y", data=table, exclude=[45]).to_dict() == cm.corr(x, y, exclude=[45]).to_dict()
    sparse = cm.corr("x", "y", data=table, max_rows=13)
    assert (sparse.kendall, sparse.dropped) == (cm.corr(x, y).kendall, 37)
    assert cm.matrix(table).n.loc["x", "y"] == 13
    large = cm.corr("x", "y", data=table, max_rows=12)
    for attempt in (
        large.influence,
        lambda: large.without(1),
        lambda: cm.corr("x", "y", data=table, max_rows=12, exclude=[1]),
        lambda: cm.matrix(table, max_rows=12),
    ):
        with pytest.raises(cm.CorrmagicError, match="max_rows="):
            attempt()
    assert "constant" in codes(cm.corr("x", "name", data=table))


def test_a_missing_file_is_one_clear_message(load, tmp_path):
    table = load({"x": [1.0, 2.0], "y": [2.0, 1.0]})
    (tmp_path / "table.parquet").unlink()
    with pytest.raises(cm.CorrmagicError, match="failed while") as refusal:
        cm.corr("x", "y", data=table)
    assert len(str(refusal.value)) < 450


COLUMNS = {
    "continuous": lambda v: v,
    "heavy ties": lambda v: (2 * v).round(),
    "one dominant value": lambda v: np.where(abs(v) < 1.3, 0.25, v),
    "sorted": np.sort,
    "long tail": lambda v: np.exp(5 * v),
}


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from([1, 2, 3, 8, 64]), *[st.sampled_from(list(COLUMNS))] * 2)
def test_the_exact_value_lies_within_the_bounds(seed, bins, x_kind, y_kind):
    x, y = correlated(40 + seed % 300, (seed % 199 - 99) / 99.5, seed)
    x, y = COLUMNS[x_kind](x), COLUMNS[y_kind](y)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "BINS", bins)
        patch.setattr(scan, "SAMPLED_ROWS", 30)
        result = cm.corr("x", "y", data=pl.LazyFrame({"x": x, "y": y}), max_rows=0)
    assert within_bounds(result, x, y)


def test_the_users_connection_is_left_as_it_was():
    connection = duckdb.connect()
    table = connection.sql("SELECT range AS x, range % 7 AS y FROM range(5000)")

    def state():
        return [connection.sql(f"FROM duckdb_{what}()").fetchall() for what in ("settings", "views", "tables")]

    before = state()
    assert cm.corr("x", "y", data=table, max_rows=10).n == 5000
    assert state() == before


def test_parquet_files_are_scanned_when_large_or_many(tmp_path, monkeypatch):
    x, y = correlated(4000)
    for part in (0, 1):
        pq.write_table(pa.table({"x": x[part::2], "y": y[part::2]}), tmp_path / f"it's {part}.parquet")
    for max_rows in (10, 10**6):
        result = cm.corr("x", "y", data=tmp_path / "*.parquet", max_rows=max_rows)
        assert (result.pearson.value, "approximate" in codes(result)) == (
            approx(stats.pearsonr(x, y)[0]),
            max_rows == 10,
        )
    assert "approximate" in codes(cm.corr("x", "y", data=tmp_path / "it's 0.parquet", max_rows=10))
    monkeypatch.setattr(errors, "find_spec", lambda module: None if module == "duckdb" else True)
    with pytest.raises(cm.CorrmagicError, match="pip install duckdb"):
        cm.corr("x", "y", data=tmp_path / "*.parquet")


def test_a_stopped_spark_session_is_one_clear_message(unavailable):
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        unavailable("Spark needs Java, and none is installed")
    session = start_spark()
    table = session.range(9).selectExpr("id AS x", "id AS y")
    session.stop()
    with pytest.raises(cm.CorrmagicError, match=r"Spark failed while .* session is still open"):
        cm.corr("x", "y", data=table)


def test_each_group_gets_bins_of_its_own(load):
    x, y = correlated(60_000)
    shop = np.arange(60_000) % 3
    x, y = x + 1e6 * shop**3, y * 1e-4**shop
    shop[:57_000] %= 2  # the third group is rare
    x, y = np.where(shop == 2, 1e9 + x % 1e3 / 1e3, x), np.where(shop == 2, y * 1e-9, y)
    result = cm.corr("x", "y", data=load({"x": x, "y": y, "shop": shop}), by="shop", max_rows=100)
    for name, group in result.groups.items():
        assert within_bounds(group, x[shop == name], y[shop == name])
        assert all(high - low < 0.02 for low, high in (group.spearman.bounds, group.kendall.bounds))


def test_a_nearly_exact_line_keeps_its_residuals(load):
    x, noise = correlated(5000, 0)
    y = 3 * x + 1e-7 * noise
    result = cm.corr("x", "y", data=load({"x": x, "y": y}), max_rows=100)
    assert result.fit.ss_residual == approx(np.polyfit(x, y, 1, full=True)[1][0], rel=1e-6, abs=0)


def test_a_table_that_changes_between_scans_is_refused():
    table = duckdb.sql("SELECT range AS x, range % 7 AS y FROM range(400000) WHERE random() < 0.5")
    with pytest.raises(cm.CorrmagicError, match="other rows on a later scan"):
        cm.corr("x", "y", data=table, max_rows=10)


def endless_table(reader):
    """One that would take hours to scan, and a way to tell whether the engine is free again."""
    owner = getattr(reader, "__self__", None)
    if reader is pl.scan_parquet:
        pytest.importorskip("polars", minversion="1.30", reason="an older Polars refuses so long a join")
        side = pl.LazyFrame({"x": np.arange(2e6)})
        return side.join(side.rename({"x": "y"}), how="cross"), lambda: side.select(pl.len()).collect().item() > 0
    if isinstance(owner, duckdb.DuckDBPyConnection):
        pytest.importorskip("duckdb", minversion="2", reason="an older DuckDB lets a relation's query run on")
        table = owner.sql("SELECT random() AS x, random() AS y FROM range(1000000000000)")
        return table, lambda: owner.sql("SELECT 1").fetchall() == [(1,)]
    session = owner._spark
    table = session.range(10**13, numPartitions=2).selectExpr("rand() AS x", "rand() AS y")
    return table, lambda: session.range(3).count() == 3  # it would wait for both cores


def test_an_interrupt_stops_the_query_itself(reader):
    table, is_free = endless_table(reader)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # as a kernel does before each cell
    interrupt = threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT))
    interrupt.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            cm.corr("x", "y", data=table)
    finally:
        interrupt.cancel()
        signal.signal(signal.SIGINT, previous)
    assert is_free()


LEVELS = ["low", "mid", "it's high", "unused", "top"]
TYPES = {
    "float16": lambda v: v.astype(np.float16),
    "float32": lambda v: v.astype(np.float32),
    "int8": lambda v: v.astype(np.int8),
    "uint64": lambda v: v.astype(np.uint64) + np.uint64(2**63),
    "boolean": lambda v: v > 20,
    "wide integer": lambda v: [Decimal(10**20 + int(one)) for one in v],
    "decimal": lambda v: [Decimal(int(one)) / 100 for one in v],
    "date": lambda v: np.datetime64("2024-01-01") + v,
    "timestamp": lambda v: np.datetime64("2024-01-01", "ns") + v,
    **{f"duration in {unit}": lambda v, unit=unit: v.astype(f"m8[{unit}]") for unit in ("s", "ms", "us", "ns")},
    "ordered": lambda v: pd.Categorical.from_codes(np.array([0, 1, 2, 4])[v % 4], LEVELS, ordered=True),
    "constant": lambda v: v * 0.0 + 3,
    "all null": lambda v: pa.nulls(len(v), pa.float64()),
    "of no type": lambda v: pa.nulls(len(v)),
}


@pytest.mark.parametrize("kind", TYPES)
@settings(max_examples=2)
@given(st.integers(0, 10**6), st.booleans())
def test_a_column_means_the_same_on_both_sides_of_the_limit(tmp_path_factory, kind, seed, is_x):
    random = np.random.default_rng(seed)
    values = random.integers(0, 40, 200)
    typed = pa.array(TYPES[kind](values)).take(pa.array(range(200), mask=random.random(200) < 0.1))
    path = tmp_path_factory.mktemp("types") / "table.parquet"
    pq.write_table(pa.table({"typed": typed, "plain": values + random.normal(0, 9, 200)}), path)
    names = ("typed", "plain") if is_x else ("plain", "typed")
    loaded = cm.corr(*names, data=path)
    drawn = loaded.figure()
    for other in (cm.corr(*names, data=path, max_rows=20), cm.corr(*names, data=path, max_rows=199)):
        assert (other.n, other.dropped) == (loaded.n, loaded.dropped)
        ours, theirs = (dataclasses.astuple(result.fit) for result in (other, loaded))
        assert ours == approx(theirs, rel=1e-7, abs=0, nan_ok=True)
        for name in ("pearson", "spearman", "kendall"):
            exact, (low, high) = getattr(loaded, name).value, getattr(other, name).bounds
            assert np.isnan([exact, low, high]).all() or low - 1e-9 <= exact <= high + 1e-9
        assert ("constant" in codes(other)) == ("constant" in codes(loaded))
        for ours, theirs in zip(other.figure().axes, drawn.axes):
            assert (ours.get_xlabel(), ours.get_ylabel()) == (theirs.get_xlabel(), theirs.get_ylabel())


def test_wide_integers_stay_apart(load):
    x = np.arange(300) % 17
    result = cm.corr("x", "y", data=load({"x": TYPES["wide integer"](x), "y": x**2}), max_rows=10)
    assert result.fit.slope == approx(stats.linregress(x, x**2).slope)


def test_files_that_order_different_categories_are_refused(tmp_path):
    for part, levels in enumerate(["ab", "abc"]):
        grades = pd.Categorical(list(levels) * 6, list(levels), ordered=True)
        pd.DataFrame({"x": grades, "y": range(len(grades))}).to_parquet(tmp_path / f"{part}.parquet")
    with pytest.raises(cm.CorrmagicError, match="different categories of x"):
        cm.corr("x", "y", data=tmp_path / "*.parquet")


def test_times_without_a_zone_are_not_moved_by_sparks_session(reader, load):
    times = pd.date_range("2024-03-09", periods=72, freq="h").as_unit("us")
    table = load({"x": times, "y": np.arange(72.0)})
    settings = getattr(getattr(table, "sparkSession", None), "conf", None)
    if settings:
        settings.set("spark.sql.session.timeZone", "America/New_York")
    try:
        fits = [cm.corr("x", "y", data=table, max_rows=rows).fit for rows in (10, 1000)]
    finally:
        if settings:
            settings.set("spark.sql.session.timeZone", "UTC")
    first_day = np.datetime64("2024-03-09").astype(int)
    assert [(fit.slope, fit.intercept) for fit in fits] == [approx((24, -24 * first_day), rel=1e-9)] * 2


def test_an_engine_finds_the_levels_that_memory_does(load):
    x = np.random.default_rng(0).normal(size=300)
    is_yes = x + np.sin(range(300)) > 0
    table = load({"x": x, "y": np.where(is_yes, np.resize(["Yes", "Y"], 300), "no"), "g": ["oak", "Oak", "elm"] * 100})
    result = cm.corr("x", "y", data=table, by="g", max_rows=100)
    assert result.pearson.value == approx(stats.pearsonr(x, is_yes)[0])
    assert sorted(group.n for group in result.groups.values()) == [100, 200]
