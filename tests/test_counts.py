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


CELLS = pd.DataFrame({"No": [30, 44, 10, 25], "Yes": [10, 36, 40, 5]}, index=["East", "North", "South", "West"])
CASES = CELLS.stack().rename_axis(["region", "buys"]).reset_index(name="n").loc[lambda t: t.index.repeat(t.n)]
V = stats.contingency.association(CELLS)


@pytest.mark.parametrize("word", ["Total", "All", "Sum"])
def test_a_tallys_margins_are_no_cases(tmp_path, word):
    with_margins = pd.crosstab(CASES.region.values, CASES.buys.values, margins=True, margins_name=word)
    tally = with_margins.stack().rename_axis(["region", "buys"]).reset_index(name="n")
    tally.to_csv(tmp_path / "t.csv", index=False)
    for data in (tally, tmp_path / "t.csv"):
        result = cm.corr("region", "buys", data=data, counts="n")
        assert (result.n, result.strength.value) == (200, approx(V))


def test_a_level_named_all_counts_unless_it_adds_up():
    tally = pd.DataFrame({"took": ["None", "Some", "All"] * 2, "well": [0] * 3 + [1] * 3, "n": [9, 5, 2, 3, 6, 8]})
    assert cm.corr("took", "well", data=tally, counts="n").n == 33


@pytest.mark.parametrize(
    "cell",
    [
        "%corr crossed {}",
        "%%corr {}\n" + CELLS.to_csv(sep="\t"),
        "%%corr {}\nregion,A,B,Total\nEast,30,10,40\nNorth,44,36,80\nSouth,10,40,50\nWest,25,5,30\nTotal,109,91,200",
    ],
)
def test_a_two_way_table_is_refused_with_the_option_that_reads_it(ip, cell):
    ip.variables["crossed"] = pd.crosstab(CASES.region.values, CASES.buys.map({"No": "a", "Yes": "b"}).values)
    assert '--counts "*"' in ip.refusal(cell.format("--static"))
    result = ip.ok(cell.format('--static --counts "*"'))
    assert (result.n, result.strength.value) == (200, approx(V))


def test_a_tally_gets_the_warnings_of_its_cases():
    tally = pd.DataFrame({"x": np.repeat(range(10), 3), "z": [0, 1, 2] * 10, "n": 100}).eval("y = (x - 3)**2 + z")
    assert "curved" in [one.code for one in cm.regress("y", ["x", "z"], data=tally, counts="n").findings]
    assert "biased" in [one.code for one in cm.agree(tally.x, 2 * tally.x + tally.z, counts=tally.n).findings]
    coded = pd.DataFrame({"x": [1, 2, 3, 4, 5] * 2 + [3], "y": [1, 2, 3, 4, 5, 2, 3, 4, 5, 4, -999]})
    warning = cm.corr("x", "y", data=coded, counts=[9000] * 10 + [12]).findings[0]
    assert (warning.code, warning.rows, warning.message[:11]) == ("missing-code", (10,), "In 12 cases")


@pytest.mark.parametrize("option", ["counts", "weights"])
def test_shares_of_trials_do_not_get_the_curve_with_four_parameters(option):
    with pytest.raises(cm.CorrmagicError, match="yes or no"):
        cm.corr(range(6), np.array([2, 3, 9, 11, 17, 18]) / 20, fit="logistic", **{option: [20] * 6})


@pytest.mark.parametrize(
    "paste", ["k,1,2,3\nM,30,20,4\nF,15,35,9", "k,a,b,c,n\n4,30,20,4,54\n6,15,35,9,59", "k,a,b,c\n1,30,20,4\n2,15,35,9"]
)
def test_a_two_way_table_may_have_numbers_for_levels_and_a_margin_of_any_name(ip, paste):
    result = ip.ok(f'%%corr --counts "*" --static\n{paste}')
    assert (result.n, result.strength.value) == (113, approx(stats.contingency.association([[30, 20, 4], [15, 35, 9]])))


def test_a_level_named_total_counts_if_it_is_too_small_or_is_asked_for():
    tally = pd.DataFrame({"loss": ["Total", "Partial", "None"] * 2, "paid": [0] * 3 + [1] * 3})
    assert cm.corr("loss", "paid", data=tally, counts=[30, 12, 5, 10, 25, 40]).n == 122
    assert cm.corr("loss", "paid", data=tally, counts=[3, 2, 1, 7, 3, 4], keep_totals=True).n == 20
