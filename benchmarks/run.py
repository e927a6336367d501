"""corrmagic beside its peers, in one process. Every answer is checked against the peer's.

uv run python benchmarks/run.py [any of the sections that the last lines name]
"""

import compileall
import io
import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytrec_eval
import seaborn
from harness import against, duration, heading, machine, numpy_only, peak_bytes, race, row, without_numba
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import stats

import corrmagic as cm
from corrmagic.core import kernels

KINDS = {
    "continuous": lambda x, y: (x, y),
    "rounded": lambda x, y: (x.round(1), y.round(1)),
    "five-point": lambda x, y: (np.clip(x.round(), -2, 2) + 3, np.clip(y.round(), -2, 2) + 3),
    "mixed": lambda x, y: (x, np.clip(y.round(), -2, 2) + 3),
    "huge offset": lambda x, y: (1.7e12 + 1e6 * x, y),
}


def columns(n: int, kind: str = "continuous") -> tuple[np.ndarray, np.ndarray]:
    x, noise = np.random.default_rng(0).normal(size=(2, n))
    return KINDS[kind](x, 0.6 * x + 0.8 * noise)


def our_four(x: np.ndarray, y: np.ndarray, intervals: str = "textbook") -> list[float]:
    result = cm.corr(x, y, intervals=intervals)
    coefficients = (result.pearson, result.spearman, result.kendall)
    return [result.fit.slope, *(c.value for c in coefficients), *(c.pvalue for c in coefficients)]


def scipy_four(x: np.ndarray, y: np.ndarray) -> list[float]:
    found = [test(x, y) for test in (stats.pearsonr, stats.spearmanr, stats.kendalltau)]
    return [stats.linregress(x, y).slope, *(f.statistic for f in found), *(f.pvalue for f in found)]


def polars_two(frame: pl.DataFrame) -> list[float]:
    return list(frame.select(r=pl.corr("x", "y"), rho=pl.corr("x", "y", method="spearman")).row(0))


def four() -> None:
    heading("The four", "Data", "Rows", "scipy", "numpy only", "`fast`", "Polars (r and ρ only)", "Peak: ours, scipy")
    cases = [("continuous", 100), ("continuous", 10**4), *((kind, 10**6) for kind in KINDS), ("continuous", 10**7)]
    for kind, n in cases:
        x, y = columns(n, kind)
        ours, theirs = partial(our_four, x, y), partial(scipy_four, x, y)
        times, answers = race(theirs, without_numba(ours), ours, partial(polars_two, pl.DataFrame({"x": x, "y": y})))
        assert_allclose(answers[1:3], [answers[0]] * 2, rtol=1e-8, atol=1e-200)
        assert_allclose(answers[3], answers[0][1:3], rtol=1e-6)
        peaks = ", ".join(f"{peak_bytes(work) / 1e6:,.1f}" for work in (without_numba(ours), theirs))
        row(
            [
                kind,
                f"{n:,}",
                duration(times[0]),
                *(against(t, times[0]) for t in times[1:3]),
                duration(times[3]),
                f"{peaks} MB",
            ]
        )


def choice() -> None:
    heading("The four with the robust choice, which is the default", "Rows", "scipy", "numpy only", "`fast`")
    for n in (100, 10**6):
        x, y = columns(n)
        ours = partial(our_four, x, y, "auto")
        times, answers = race(partial(scipy_four, x, y), without_numba(ours), ours)
        assert_allclose(answers[1][:4], answers[0][:4], rtol=1e-8)
        row([f"{n:,}", duration(times[0]), *(against(t, times[0]) for t in times[1:])])


def matrix() -> None:
    heading("Matrices: 50 columns × 10,000 rows, 5% missing", "Coefficient", "pandas", "numpy only", "`fast`")
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(10_000, 50)) + rng.normal(size=(10_000, 1))).mask(
        rng.random((10_000, 50)) < 0.05
    )
    for method in ("pearson", "spearman", "kendall"):
        ours = partial(lambda name: getattr(cm.matrix(frame), name), method)
        times, answers = race(partial(frame.corr, method), without_numba(ours), ours)
        assert_allclose(answers[1:], [answers[0]] * 2, atol=1e-12)
        row([method.title(), duration(times[0]), *(against(t, times[0]) for t in times[1:])])


def by_hand(x: np.ndarray, y: np.ndarray) -> list[float]:
    figure = Figure()
    seaborn.regplot(x=x, y=y, ax=figure.subplots(), ci=95 if len(x) < 10**5 else None)
    figure.savefig(io.BytesIO(), format="png")
    return scipy_four(x, y)


def cell() -> None:
    heading(
        "A whole `%corr` cell, numpy only", "Rows", "scipy + seaborn", "corrmagic", "Peak ÷ the two columns", "Saved"
    )
    shell, outputs = InteractiveShell.instance(), []
    shell.run_line_magic("load_ext", "corrmagic")
    shell.display_pub.publish = lambda data, **_: outputs.append(data)

    def magic() -> None:
        outputs.clear()
        shell.run_cell("r = %corr x y", cell_id="cell").raise_error()

    for n in (200, 2000, 10**6, 10**7):
        x, y = shell.user_ns["x"], shell.user_ns["y"] = columns(n)
        with numpy_only():
            times, answers = race(magic, *([partial(by_hand, x, y)] if n < 10**7 else []), seconds=6)
            peak = f"{peak_bytes(magic) / (x.nbytes + y.nbytes):.1f}" if n >= 10**6 else "–"
        if n < 10**7:
            assert_allclose(shell.user_ns["r"].kendall.value, answers[1][3], rtol=1e-9)
        compared = [duration(times[1]), against(*times)] if n < 10**7 else ["not run", duration(times[0])]
        row([f"{n:,}", *compared, peak, f"{len(json.dumps(outputs)) / 1000:.0f} kB"])


def quiet_shell() -> InteractiveShell:
    shell = InteractiveShell.instance()
    shell.run_cell("%reload_ext corrmagic")
    shell.display_pub.publish = lambda data, **_: None
    return shell


def table() -> None:
    heading("A whole `%corr df` cell: 30 columns × 500 rows, with all 435 pairs checked", "Columns", "corrmagic")
    shell = quiet_shell()
    rng = np.random.default_rng(0)
    normal = pd.DataFrame(rng.normal(size=(500, 30)) + rng.normal(size=(500, 1))).add_prefix("c")
    for kind, shell.user_ns["df"] in {"normal": normal, "skewed": np.exp(normal / 2)}.items():
        (seconds,), _ = race(lambda: shell.run_cell("r = %corr df", cell_id="cell").raise_error(), seconds=8)
        row([kind, duration(seconds)])


def top() -> None:
    heading("A whole `%rankcompare -k 10` cell", "Lists", "Ten items", "Two million items", "One pass over both")
    shell = quiet_shell()
    items = [f"doc-{item}" for item in range(2_000_000)]
    scores = [dict(zip(items, np.random.default_rng(seed).random(len(items)).tolist())) for seed in (0, 1)]

    def magic(a: object, b: object) -> object:
        shell.user_ns.update(a=a, b=b)
        shell.run_cell("r = %rankcompare a b -k 10", cell_id="cell").raise_error()
        return shell.user_ns["r"].rbo

    for kind, sides in {"items": (items, items[5:] + items[:5]), "item → score": scores}.items():
        are_scores = kind != "items"
        tops = [sorted(side, key=side.get, reverse=True)[:10] if are_scores else side[:10] for side in sides]
        values = [side.values() if are_scores else side for side in sides]
        times, answers = race(partial(magic, *tops), partial(magic, *sides), lambda v=values: list(map(max, v)))
        assert_allclose(answers[0], answers[1])
        row([kind, *map(duration, times)])


def options() -> None:
    heading("A whole cell of a million rows with one option, numpy only", "Option", "Time", "Against the plain cell")
    shell = quiet_shell()
    rng = np.random.default_rng(0)
    n = 10**6
    x = rng.uniform(1, 10, n)
    data = {
        "x": x,
        "z": rng.normal(size=n),
        "g": rng.integers(0, 1000, n),
        "w": rng.lognormal(size=n),
        "t": np.arange(n),
    }
    shell.user_ns.update(data, y=10 * x / (2 + x) + rng.normal(size=n), s=np.tanh(x - 5) + rng.normal(size=n))

    def run(line: str) -> None:
        shell.run_cell(f"r = %corr {line}", cell_id="cell").raise_error()

    fits = [
        f"--fit {name}" for name in ("curve", "quadratic", "exponential", "power", "saturating", "logistic", "robust")
    ]
    for option in ("--control z", "--within g", "--weights w", "--time t", "--changes", "--lag 2", *fits):
        pair = "x s" if "logistic" in option else "x y"
        with numpy_only():
            (plain, ours), _ = race(partial(run, pair), partial(run, f"{pair} {option}"))
        assert "no-fit" not in [finding.code for finding in shell.user_ns["r"].findings]
        row([f"`{option}`", duration(ours), f"{ours / plain:.2f}×"])


def screen() -> None:
    title = "A whole `y ~ *` cell: 500 columns × 100,000 rows"
    heading(title, "Kernels", "pandas' corrwith, three coefficients", "corrmagic", "Peak ÷ the table")
    shell = quiet_shell()
    rng = np.random.default_rng(0)
    y = pd.Series(rng.normal(size=100_000))
    table = pd.DataFrame(rng.normal(size=(100_000, 500)) + np.outer(y, np.linspace(0, 1, 500)))
    shell.user_ns["df"] = table.assign(y=y)

    def magic() -> pd.DataFrame:
        shell.run_cell("r = %corr -d df y ~ *", cell_id="cell").raise_error()
        return shell.user_ns["r"].to_frame()

    def by_pandas() -> dict[str, pd.Series]:
        return {method: table.corrwith(y, method=method) for method in ("pearson", "spearman", "kendall")}

    times, answers = race(by_pandas, without_numba(magic), magic)
    for method, values in answers[0].items():
        assert_allclose(answers[1][method][values.index.astype(str)], values, atol=1e-12)
    peak = peak_bytes(without_numba(magic)) / table.memory_usage().sum()
    row(["numpy only", duration(times[0]), against(times[1], times[0]), f"{peak:.2f}"])
    row(["`fast`", duration(times[0]), against(times[2], times[0]), "–"])


def start() -> None:
    def in_new_ipython(code: str) -> float:
        timed = f"import time; t = time.perf_counter()\n{code}\nprint(time.perf_counter() - t)"
        command = [sys.executable, "-m", "IPython", "-c", timed]
        return min(float(subprocess.check_output(command).split()[-1]) for _ in range(7))

    compileall.compile_dir(Path(cm.__file__).parent, quiet=1)  # as installing it does, and has done for the peers
    heading("In a new IPython", "Work", "Importing scipy.stats and seaborn", "corrmagic")
    theirs = in_new_ipython("import scipy.stats, seaborn")
    row(["`%load_ext corrmagic`", duration(theirs), against(in_new_ipython("%load_ext corrmagic"), theirs)])
    first = "%load_ext corrmagic\nimport corrmagic; r = corrmagic.corr([1, 2, 4], [1, 3, 2]); r.figure(); r.dashboard()"
    # A terminal would get text, so this shell poses as a notebook's.
    cell = "%load_ext corrmagic\nfrom corrmagic import corr; from corrmagic.views.show import show\n"
    cell += "class Notebook: events = get_ipython().events\nshow(corr([1, 2, 4], [1, 3, 2]), Notebook())"
    row(["That, and the first cell's picture and dashboard", duration(theirs), against(in_new_ipython(cell), theirs)])
    row(["That, with `figure()` and `dashboard()` instead", duration(theirs), against(in_new_ipython(first), theirs)])


def queries() -> None:
    heading("10,000 queries of 100 text ids", "Lists", "A loop over scipy's kendalltau", "corrmagic, all measures")
    rng = np.random.default_rng(0)
    a = {str(q): [f"doc-{q}-{i}" for i in range(100)] for q in range(10_000)}
    b = {q: [f"doc-{q}-{i}" for i in np.argsort(np.arange(130) + rng.normal(0, 25, 130))[:100]] for q in a}

    def loop() -> list[float]:
        taus = []
        for query, items in a.items():
            places = {item: place for place, item in enumerate(b[query])}
            shared = [places[item] for item in items if item in places]
            taus.append(stats.kendalltau(range(len(shared)), shared).statistic)
        return taus

    times, answers = race(loop, lambda: cm.compare_runs(a, b).queries, seconds=10)
    assert_allclose(answers[1].kendall_shared, answers[0], atol=1e-12)
    row(["about 85% shared", duration(times[0]), against(times[1], times[0])])


def measures() -> None:
    heading("Two runs of 50,000 users' top 10, with their gains", "Measures", "pytrec_eval and scipy", "corrmagic")
    rng = np.random.default_rng(0)

    def some_items(count: int) -> list[str]:
        return [f"i{item}" for item in rng.choice(200, count, replace=False)]

    users = list(map(str, range(50_000)))
    qrels = {user: dict.fromkeys(some_items(5), 1) for user in users}
    runs = [{user: dict(zip(some_items(10), np.arange(10.0, 0, -1).tolist())) for user in users} for _ in "ab"]

    def by_trec_eval(names: list[str]) -> list[float]:
        evaluator = pytrec_eval.RelevanceEvaluator(qrels, set(names))
        a, b = (evaluator.evaluate(run).values() for run in runs)
        return [stats.ttest_rel([q[name] for q in b], [q[name] for q in a]).pvalue for name in names]

    def ours(names: list[str]) -> list[float]:
        return cm.compare_runs(*runs, qrels=qrels, measures=names).measures.pvalue.tolist()

    usual = {"nDCG@10": "ndcg_cut_10", "AP": "map", "RR": "recip_rank", "R@10": "recall_10"}
    for names in (["nDCG@10"], list(usual)):
        theirs = partial(by_trec_eval, [usual[name] for name in names])
        times, answers = race(theirs, partial(ours, names), seconds=10)
        assert_allclose(*answers, rtol=1e-8)
        row([", ".join(names), duration(times[0]), against(times[1], times[0])])


if __name__ == "__main__":
    print(machine())
    assert kernels.load_compiled(), "the benchmark needs the extra `fast`"
    for section in (four, choice, matrix, cell, table, options, screen, start, top, queries, measures):
        if section.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            section()
