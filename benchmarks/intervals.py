"""How often the 95% intervals hold the true value, and how often p < 0.05 where nothing is there.

uv run python benchmarks/intervals.py [samples per cell]
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import heading, row
from scipy import signal

import corrmagic as cm

Rng = np.random.Generator
Columns = tuple[np.ndarray, np.ndarray]
NAMES = ("pearson", "spearman", "kendall")
SIZES = (50, 500)


def normal(rng: Rng, n: int) -> Columns:
    x, noise = rng.normal(size=(2, n))
    return x, 0.5 * x + np.sqrt(0.75) * noise


def skewed(rng: Rng, n: int) -> Columns:
    shared, own_x, own_y = rng.gamma(1, size=(3, n))
    return shared + own_x, shared + own_y


def heavy_tailed(rng: Rng, n: int) -> Columns:
    """Student's t with five degrees of freedom."""
    scale = np.sqrt(5 / rng.chisquare(5, n))
    x, y = normal(rng, n)
    return x * scale, y * scale


def fan(rng: Rng, n: int) -> Columns:
    x = rng.normal(size=n)
    return x, 0.5 * x + np.abs(x) * rng.normal(size=n)


def each(change: Callable[[np.ndarray], np.ndarray]) -> Callable[[Rng, int], Columns]:
    def made(rng: Rng, n: int) -> Columns:
        x, y = normal(rng, n)
        return change(x), change(y)

    return made


KINDS = {
    "normal": normal,
    "skewed": skewed,
    "lognormal": each(np.exp),
    "heavy tails": heavy_tailed,
    "a fan": fan,
    "five-point ratings": each(lambda values: np.digitize(values, [-1.3, -0.5, 0.4, 1.2])),
    "yes or no": each(lambda values: values > 0.4),
    "mostly zeros": each(lambda values: np.maximum(values - 0.3, 0)),
}


def check_normal_data() -> None:
    """Here the truth is known exactly, and every interval must hold it about as often as it says."""
    for rho in (0.3, 0.9):
        truths = dict(zip(NAMES, (rho, 6 / np.pi * np.arcsin(rho / 2), 2 / np.pi * np.arcsin(rho))))
        draws = (np.random.default_rng(seed).normal(size=(2, 50)) for seed in range(2000))
        results = [cm.corr(x, rho * x + np.sqrt(1 - rho**2) * noise) for x, noise in draws]
        for name, truth in truths.items():
            share = np.mean([low <= truth <= high for low, high in (getattr(result, name).ci for result in results)])
            assert 0.93 <= share <= 0.97, (name, rho, share)


def coverage(samples: int) -> None:
    headers = [f"{name.title()}, {n}" for name in NAMES for n in SIZES]
    heading("Intervals that hold the truth: as shown (textbook)", "Data", *headers)
    all_shares = []
    widths = {}
    for kind, make in KINDS.items():
        population = cm.corr(*make(np.random.default_rng(0), 2_000_000))
        cells = {}
        for n in SIZES:
            results = [cm.corr(*make(np.random.default_rng([n, seed]), n)) for seed in range(samples)]
            for name in NAMES:
                truth = getattr(population, name).value
                found = [getattr(result, name) for result in results]
                shown = np.array([one.ci for one in found])
                textbook = np.array([one.textbook.ci for one in found])
                shares = [np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1])) for ends in (shown, textbook)]
                cells[name, n] = f"{shares[0]:.1%} ({shares[1]:.0%})"
                all_shares.append(shares[0])
                if kind == "normal":
                    widths[name, n] = f"{np.ptp(shown, axis=1).mean() / np.ptp(textbook, axis=1).mean() - 1:+.1%}"
        row([kind, *(cells[name, n] for name in NAMES for n in SIZES)])
    row(["Width on normal data, against the textbook's", *(widths[name, n] for name in NAMES for n in SIZES)])
    print(f"\nThe lowest is {min(all_shares):.1%}, and the mean {np.mean(all_shares):.1%}.")


def series(memory: float) -> Callable[[Rng, int], dict[str, Any]]:
    def made(rng: Rng, n: int) -> dict[str, Any]:
        x, y = signal.lfilter([1], [1, -memory], rng.normal(size=(2, n + 50)))[:, 50:]
        return {"x": x, "y": y, "time": np.arange(n)}

    return made


def cancelling_slopes(rng: Rng, n: int) -> dict[str, Any]:
    group = np.arange(max(n, 60)) % 20
    x, noise = rng.normal(size=(2, len(group)))
    return {"x": x, "y": rng.normal(size=20)[group] * x + noise, "within": group}


def idle_weights(rng: Rng, n: int) -> dict[str, Any]:
    return {"x": rng.normal(size=n), "y": rng.normal(size=n), "weights": rng.lognormal(0, 1.5, n)}


def fan_under_a_control(rng: Rng, n: int) -> dict[str, Any]:
    control, own, noise = rng.normal(size=(3, n))
    return {"x": control + own, "y": control + np.abs(own) * noise, "control": control}


NOTHING_THERE = {
    "a fan, and a common cause in `--control`": fan_under_a_control,
    "two series with autocorrelation 0.8, `--time`": series(0.8),
    "two random walks, `--time`": series(1),
    "20 groups whose slopes cancel, `--within`": cancelling_slopes,
    "lognormal weights that mean nothing": idle_weights,
}


def false_alarms(samples: int) -> None:
    heading("False p < 0.05: as shown (textbook)", "Data", *(f"{name.title()}, {n}" for name in NAMES for n in SIZES))
    for kind, make in NOTHING_THERE.items():
        cells = {}
        for n in SIZES:
            results = [cm.corr(**make(np.random.default_rng([n, seed]), n)) for seed in range(samples)]
            for name in NAMES:
                found = [getattr(result, name) for result in results]
                pvalues = np.array([(one.pvalue, one.textbook.pvalue) for one in found])
                shown, textbook = np.mean(pvalues < 0.05, axis=0)
                cells[name, n] = "–" if np.isnan(pvalues).all() else f"{shown:.1%} ({textbook:.0%})"
        row([kind, *(cells[name, n] for name in NAMES for n in SIZES)])


if __name__ == "__main__":
    check_normal_data()
    samples_per_cell = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    coverage(samples_per_cell)
    false_alarms(samples_per_cell)
