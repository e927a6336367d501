"""A tally gives the numbers of its repeated rows."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import finding
from scipy import stats

import corrmagic as cm


def tally(seed, rows=40):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 9, rows)
    columns = {"x": x, "y": x // 3 + rng.integers(0, 5, rows), "z": rng.normal(size=rows)}
    levels = {"g": rng.choice(list("abc"), rows), "h": rng.choice(list("abc"), rows), "yes": rng.random(rows) < x / 9}
    return pd.DataFrame(columns | levels | {"n": rng.integers(0, 7, rows)})


def numbers_in(exported, path=""):
    if isinstance(exported, dict | list):
        entries = exported.items() if isinstance(exported, dict) else enumerate(exported)
        parts = (numbers_in(value, f"{path}.{key}") for key, value in entries if key not in ("findings", "gaps"))
        return {name: value for part in parts for name, value in part.items()}
    return {path: exported} if isinstance(exported, int | float) else {}


CALLS = {
    "pair": lambda data, **o: cm.corr("x", "y", data=data, **o),
    "groups": lambda data, **o: cm.corr("x", "y", data=data, by="g", fit="quadratic", **o),
    "controls": lambda data, **o: cm.corr("x", "y", data=data, control=["z", "g"], **o),
    "levels": lambda data, **o: cm.corr("g", "y", data=data, **o),
    "levels with controls": lambda data, **o: cm.corr("g", "y", data=data, control="z", **o),
    "crossed": lambda data, **o: cm.corr("g", "h", data=data, **o),
    "logistic": lambda data, **o: cm.corr("x", "yes", data=data, **o),
    "matrix": lambda data, **o: cm.matrix(data, ["x", "y", "g"], **o),
    "screen": lambda data, **o: cm.screen("y", data, ["x", "g"], **o),
    "regress": lambda data, **o: cm.regress("y", ["x", "g"], data=data, **o),
    "odds": lambda data, **o: cm.regress("yes", ["x", "z"], data=data, **o),
    "agree": lambda data, **o: cm.agree("x", "y", data=data, **o),
    "labels": lambda data, **o: cm.agree("g", "h", data=data, **o),
    "score": lambda data, **o: cm.score("yes", "x", data=data, **o),
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", CALLS)
def test_every_number_is_that_of_the_repeated_rows(name, seed):
    table = tally(seed)
    counted = numbers_in(CALLS[name](table, counts="n").to_dict())
    repeated = numbers_in(CALLS[name](table.loc[table.index.repeat(table.n)].reset_index(drop=True)).to_dict())
    assert counted == approx(repeated, rel=1e-5, abs=1e-9)


def test_a_few_cases_get_the_exact_tests():
    got = cm.corr([1, 2, 3, 4], [1, 3, 2, 5], counts=[2, 1, 1, 2]).spearman.textbook
    assert got == cm.corr([1, 1, 2, 3, 4, 4], [1, 1, 3, 2, 5, 5]).spearman.textbook
    assert got.method == "exact"


def test_billions_of_cases_are_never_built():
    counts = np.array([[3, 1], [2, 5]]) * 10**9
    got = cm.corr([0, 0, 1, 1], [0, 1, 0, 1], counts=counts.ravel())
    assert (got.n, got.odds_ratio.value) == (11 * 10**9, approx(7.5))
    assert got.kendall.value == approx(stats.contingency.association(counts // 10**9))
    assert "11,000,000,000 cases" in str(got)


@pytest.mark.parametrize("count", [-1, 2.5, np.inf])
def test_what_is_no_count_is_refused(count):
    with pytest.raises(cm.CorrmagicError, match=r"whole number from 0.* row 1"):
        cm.corr([1, 2, 3], [1, 3, 2], counts=[1, count, 2])


def test_weights_that_look_like_a_tally_are_asked_about():
    table = pd.DataFrame({"g": list("aaabbbccc"), "h": list("uvw" * 3), "people": [90, 20, 7, 30, 80, 9, 5, 6, 70]})
    remedy = finding(cm.corr("g", "h", data=table, weights="people"), "tally").remedy
    assert cm.corr("g", "h", data=table, **remedy).n == 317


def test_a_tally_without_its_counts_is_pointed_out():
    tally = {"hair": list("aabbcc"), "eye": list("xyxyxy"), "Freq": [50, 3, 20, 22, 4, 60]}
    result = cm.corr("hair", "eye", data=tally)
    assert "tally" in result.verdict
    assert cm.corr("hair", "eye", data=tally, **result.findings[0].remedy).n == 159
