"""The intervals of η and V, and what they cost with many levels."""

import tracemalloc

import numpy as np
import pytest

import corrmagic as cm
from corrmagic.errors import CorrmagicError


def as_words(codes):
    return np.char.add("level ", codes.astype(str))


@pytest.mark.parametrize("levels", [3, 25, 150])
def test_an_interval_holds_its_estimate(levels):
    rng = np.random.default_rng(levels)
    for effect in (0, 0.3, 0.9):
        x, other = rng.integers(0, levels, (2, 900))
        for y in (as_words(np.where(rng.random(900) < effect, x, other)), effect * (x % 2) + rng.lognormal(size=900)):
            strength = cm.corr(as_words(x), y).strength
            for found in (strength.textbook, strength.robust):
                assert found.ci[0] <= strength.value <= found.ci[1]


def test_the_interval_of_eta_holds_the_truth_on_skewed_values():
    variance = np.expm1(0.64) * np.exp(0.64)  # of the lognormal errors; that of the means is a quarter
    truth = np.sqrt(0.25 / (0.25 + variance))
    rng = np.random.default_rng(0)
    held = 0
    for level in rng.integers(0, 4, (300, 200)):
        low, high = cm.corr(as_words(level), level % 2 + rng.lognormal(0, 0.8, 200)).strength.ci
        held += low <= truth <= high
    assert held >= 0.91 * 300


def test_a_table_that_is_too_large_for_so_many_groups_is_refused_before_it_is_counted():
    x, y, group = (as_words(np.random.default_rng(top).integers(0, top, 20_000)) for top in (999, 1000, 100))
    tracemalloc.start()
    with pytest.raises(CorrmagicError, match="99,900,000 cells in all groups"):
        _ = cm.corr(x, y, by=group).verdict
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6


def test_the_interval_of_eta_within_many_small_groups_holds_the_truth():
    patient, treatment = np.divmod(np.arange(450), 3)
    truth = np.sqrt(1 / (1 + 2))  # of three repeats, the treatments' squares add up to 1, and the errors' to 2
    rng = np.random.default_rng(0)
    held = 0
    for _ in range(60):
        y = rng.normal(0, 3, 150)[patient] + (treatment - 1) / np.sqrt(2) + rng.normal(size=450)
        low, high = cm.corr(as_words(treatment), y, within=patient).strength.ci
        held += low <= truth <= high
    assert held >= 53
