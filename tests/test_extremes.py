"""At any magnitude, every function gives a result or a CorrmagicError: no stray warning, and no point off its axes."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corrmagic as cm
from corrmagic.spec.options import OPTIONS

SCALES = [1.0, 1.0, 1e-310, 1e-200, 1e-25, 1e25, 1e150, 1e200, 1e307]
SHAPES = {
    "normal": lambda v: v,
    "positive": lambda v: 1 + v * v / 2,
    "ratings": lambda v: np.clip(v.round(), -1, 1) + 2,
    "yes and no": lambda v: (v > 0) * 1.0,
    "constant": np.ones_like,
    "barely varying": lambda v: 1 + v * 1e-15,
    "one far row": lambda v: np.append(v[1:] * 1e-60, 1),
    "gaps": lambda v: np.where(v > 1, np.nan, np.where(v < -1.5, np.inf, v)),
}
COLUMN = st.tuples(st.sampled_from(list(SHAPES)), st.sampled_from([*SCALES, "float16"]))
PAIR_OPTIONS = {
    **{f"fit {name}": {"fit": name} for name in OPTIONS["fit"].choices},
    "log": {"log": "xy"},
    "by": {"by": "group"},
    "control": {"control": ["c"]},
    "within": {"within": "group"},
    "weights": {"weights": "c"},
    "time": {"time": "step"},
    "changes": {"changes": True},
    "lag": {"lag": 1},
    "exclude": {"exclude": [0]},
    "view": {"view": "residuals"},
    "predict": {"predict": 2},
    "zoom": {"zoom": [0.5, 1.5, -1, 2]},
}


def scored(table, name):
    return dict(enumerate(table[name]))


def run_of(table, name):
    return {group: scored(rows, name) for group, rows in table.groupby("group")}


CALLS = {
    **{name: lambda t, o=options: cm.corr("a", "b", data=t, **o) for name, options in PAIR_OPTIONS.items()},
    "matrix": lambda t: cm.matrix(t, ["a", "b", "c"]),
    "matrix control": lambda t: cm.matrix(t, ["a", "b"], control=["c"]),
    "screen": lambda t: cm.screen("a", t),
    "agree": lambda t: cm.agree("a", "b", data=t, by="group"),
    "regress": lambda t: cm.regress("a", ["b", "c"], data=t),
    "factor": lambda t: cm.regress("a", ["b", "group"], data=t),
    "score": lambda t: cm.score("a", "b", data=t, by="group"),
    "models": lambda t: cm.score("a", ["b", "c"], data=t),
    "rankcompare": lambda t: cm.rankcompare(scored(t, "a"), scored(t, "b"), k=5),
    "rankmatrix": lambda t: cm.rankmatrix({name: scored(t, name) for name in "abc"}),
    "runs": lambda t: cm.compare_runs(run_of(t, "a"), run_of(t, "b"), qrels=run_of(t, "c"), ties="trec"),
    "leaderboard": lambda t: cm.leaderboard({name: run_of(t, name) for name in "ab"}, qrels=run_of(t, "c")),
}


def table_of(n, seed, columns):
    noise = np.random.default_rng(seed).normal(size=(4, n))
    table = pd.DataFrame({"group": np.array(["p", "q", "r"])[np.arange(n) % 3], "step": np.arange(n)})
    for name, own, (shape, scale) in zip("abc", noise, columns):
        values = SHAPES[shape](np.clip(own + noise[3], -4, 4) / 1.2)
        table[name] = (values * 5000).astype(np.float16) if scale == "float16" else values * scale
    return table


def hold_to_account(call):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        try:
            result = call()
        except cm.CorrmagicError:
            return
        json.dumps(result.to_dict(), allow_nan=False)
        assert not any("nan" in finding.message.split() for finding in result.findings)
        result._mime_()
        for axes in result.figure().axes:
            for points in axes.collections:
                for places, ends in zip(points.get_offsets().T, (axes.get_xlim(), axes.get_ylim())):
                    assert ((min(ends) <= places) & (places <= max(ends))).all()


@pytest.mark.parametrize("name", CALLS)
@settings(max_examples=6)
@given(st.sampled_from([40, 12, 3, 2]), st.integers(0, 99), st.tuples(COLUMN, COLUMN, COLUMN))
def test_any_magnitude(name, n, seed, columns):
    table = table_of(n, seed, columns)
    hold_to_account(lambda: CALLS[name](table))


def test_errors_four_hundred_orders_of_magnitude_apart():
    hold_to_account(lambda: cm.score([1e200, 3e200], [1e-200, 2e-200]))
    assert cm.score([1e200, 3e200], [1e-200, 2e-200]).rmse == pytest.approx(5**0.5 * 1e200)
