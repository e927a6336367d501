"""Parquet through DuckDB: time and memory, and Spearman by window ranks in the same engine.

uv run python benchmarks/engines.py [rows ...]        (200 million rows need 3 GB of disk)
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from harness import against, duration, heading, machine, race, row

import corrmagic as cm

WINDOWS = """
SELECT corr(a, b) FROM (
    SELECT rank() OVER (ORDER BY x) + (count(*) OVER (PARTITION BY x) - 1) / 2 AS a,
           rank() OVER (ORDER BY y) + (count(*) OVER (PARTITION BY y) - 1) / 2 AS b
    FROM read_parquet(?))
"""
SKEWED = "SELECT exp(3 * u) AS x, exp(2 * u + 2 * random()) AS y FROM (SELECT random() AS u FROM range({:d}))"


def everything(path: str) -> object:
    result = cm.corr("x", "y", data=path)
    result.to_dict()
    return result


def alone(path: str) -> None:
    """In its own process, so that the peak is this work's."""
    start = time.perf_counter()
    result = everything(path)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    widths = [high - low for low, high in (result.spearman.bounds, result.kendall.bounds)]
    print(
        duration(seconds),
        f"{peak / (1e9 if sys.platform == 'darwin' else 1e6):.2f} GB",
        "{:.4f}, {:.4f}".format(*widths),
        sep="|",
    )


def main(sizes: list[int]) -> None:
    print(machine())
    heading(
        "DuckDB", "Rows", "First run", "Peak memory", "Width of the bounds: ρ, τ", "Window Spearman", "corrmagic, warm"
    )
    with tempfile.TemporaryDirectory() as folder:
        measured = {}
        for n in sizes:  # first, because a child process inherits its parent's peak
            subprocess.run(
                [sys.executable, __file__, "write", path := str(Path(folder, f"{n}.parquet")), str(n)], check=True
            )
            measured[n, path] = (
                subprocess.check_output([sys.executable, __file__, "alone", path], text=True).strip().split("|")
            )
        for (n, path), cells in measured.items():
            compared = ["not run", "not run"]
            if n <= 20_000_000:
                times, (exact, result) = race(
                    lambda p=path: duckdb.execute(WINDOWS, [p]).fetchall()[0][0], lambda p=path: everything(p)
                )
                assert result.spearman.bounds[0] <= exact <= result.spearman.bounds[1]
                compared = [duration(times[0]), against(times[1], times[0])]
            row([f"{n:,}", *cells, *compared])


if __name__ == "__main__":
    duckdb.execute("SET enable_progress_bar = false")
    match sys.argv[1:]:
        case ["write", path, n]:
            duckdb.execute("SELECT setseed(0)").fetchall()
            duckdb.sql(SKEWED.format(int(n))).write_parquet(path)
        case ["alone", path]:
            alone(path)
        case sizes:
            main([int(n) for n in sizes] or [20_000_000, 200_000_000])
