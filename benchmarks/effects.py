"""Simulates how often the interval of two shares holds, and how often `cluster` finds a relation that is not there."""

import itertools

import numpy as np
import pandas as pd
from scipy import stats

import corrmagic as cm

TRIALS = 400
UNITS = 20


def coverage_of_shares(rows: int = 15) -> None:
    """Sum the exact chance of every table whose interval holds the true difference."""
    intervals = np.full((rows + 1, rows + 1, 2), np.nan)
    for yes_a, yes_b in itertools.product(range(rows + 1), repeat=2):
        tally = {"arm": [0, 0, 1, 1], "yes": [1, 0, 1, 0], "n": [yes_a, rows - yes_a, yes_b, rows - yes_b]}
        intervals[yes_a, yes_b] = cm.corr("arm", "yes", data=pd.DataFrame(tally), counts="n").difference.ci
    has_an_interval = ~np.isnan(intervals[..., 0])  # a table without a yes, or without a no, has none
    held = []
    for a, b in itertools.product(np.arange(0.05, 1, 0.05), repeat=2):
        chances = np.outer(*(stats.binom.pmf(range(rows + 1), rows, chance) for chance in (a, b))) * has_an_interval
        held.append(chances[(intervals[..., 0] <= b - a) & (b - a <= intervals[..., 1])].sum() / chances.sum())
    print(f"Two shares, {rows} rows each: the interval holds {np.mean(held):.1%} on average, {min(held):.1%} at least")


def units_without_a_relation(seed: int) -> pd.DataFrame:
    """Return units of 2 to 15 rows. Most of each column's variation lies between them."""
    rng = np.random.default_rng(seed)
    unit = np.repeat(np.arange(UNITS), rng.integers(2, 16, UNITS))
    x, y, z = rng.normal(size=(3, UNITS))[:, unit] + rng.normal(0, 0.5, (3, len(unit)))
    kind = np.array(list("abc"))[rng.permutation(UNITS) % 3][unit]
    return pd.DataFrame({"unit": unit, "x": x, "y": y, "z": z, "arm": unit % 2, "kind": kind, "yes": y > 0})


def false_alarms() -> None:
    found = []
    for seed in range(TRIALS):
        options = {"data": units_without_a_relation(seed), "cluster": "unit"}
        pair = cm.corr("x", "y", **options)
        found.append(
            {
                "Pearson": pair.pearson.pvalue,
                "Spearman": pair.spearman.pvalue,
                "Kendall": pair.kendall.pvalue,
                "two shares": cm.corr("arm", "yes", **options).difference.pvalue,
                "η": cm.corr("kind", "y", **options).strength.pvalue,
                "V": cm.corr("kind", "yes", **options).strength.pvalue,
                "regression": cm.regress("y", ["x", "z"], **options).to_frame().pvalue["x"],
            }
        )
    for name, share in (pd.DataFrame(found) < 0.05).mean().items():
        print(f"{UNITS} units, {name}: {share:.1%} false p < 0.05")


if __name__ == "__main__":
    coverage_of_shares()
    false_alarms()
