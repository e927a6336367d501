"""Categories as predictors and robust errors, against statsmodels; and the hints for R's formulas."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from samples import codes, finding, panel
from statsmodels.stats.anova import anova_lm

import corrmagic as cm

FIRMS = panel().assign(code=lambda d: d.firm % 4 * 5)
FIRMS.loc[3, "region"] = None
REFERENCE = smf.ols("y ~ x + region + C(code)", FIRMS).fit()


def by_our_names(values):
    return values.rename(lambda name: re.sub(r"C\((\w+)\)", r"\1", name).replace("T.", "").lower()).to_dict()


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (FIRMS, "C(code)"),
        (FIRMS.astype({"code": float}), "C(code)"),
        (FIRMS.astype({"code": "category", "region": "category"}), "code"),
        (pl.from_pandas(FIRMS), "C(code)"),
    ],
)
def test_contrasts_tests_and_robust_errors(data, code):
    result = cm.regress("y", ["x", "region", code], data=data, intervals="textbook")
    assert result.coef.to_dict() == approx(by_our_names(REFERENCE.params))
    assert result.se.to_dict() == approx(by_our_names(REFERENCE.bse))
    assert result.robust_se.to_dict() == approx(by_our_names(REFERENCE.HC3_se))
    expected = anova_lm(REFERENCE, typ=2).loc[["x", "region", "C(code)"], ["df", "F", "PR(>F)"]]
    assert result.terms.to_numpy() == approx(expected.to_numpy())
    assert (result.n, result.dropped) == (119, 1)


def test_the_base_is_the_first_declared_level_that_has_rows():
    declared = FIRMS.assign(region=pd.Categorical(FIRMS.region, ["west", "south", "north", "east"]))
    assert list(cm.regress("y", ["region"], data=declared).coef.index) == ["intercept", "region[north]", "region[east]"]
    in_polars = pl.from_pandas(FIRMS).cast({"region": pl.Enum(["south", "north", "east"])})
    assert list(cm.regress("y", ["region"], data=in_polars).coef.index)[1] == "region[north]"


def test_predictions_take_the_levels_by_name():
    result = cm.regress("y", ["x", "region", "C(code)"], data=FIRMS)
    new = pd.DataFrame({"x": [1, 9], "region": ["south", "east"], "code": [15, 0]})
    expected = REFERENCE.get_prediction(new).summary_frame()[["mean", "obs_ci_lower"]]
    assert result.predict(new)[["value", "pi_low"]].to_numpy() == approx(expected.to_numpy())
    with pytest.raises(cm.CorrmagicError, match="no level 'west'"):
        result.predict(new.assign(region="west"))


def test_the_plot_of_a_factor_has_its_adjusted_means():
    result = cm.regress("y", ["x", "region"], data=FIRMS)
    fitted = smf.ols("y ~ x + region", FIRMS).fit()
    expected = fitted.predict({"x": [FIRMS.dropna().x.mean()] * 3, "region": ["east", "north", "south"]})
    assert result.dashboard().on_screen.plots[2].marks[-1].y == approx(expected)


def test_a_series_gets_newey_and_wests_errors_with_their_lags_stated():
    rng = np.random.default_rng(0)
    a, b, noise = (np.convolve(rng.normal(size=204), np.ones(5), "valid") for _ in range(3))
    series = pd.DataFrame({"day": np.arange(200), "a": a, "b": b, "y": a + noise})
    result = cm.regress("y", ["a", "b"], data=series.sample(frac=1, random_state=0), time="day")
    lags = int(re.search(r"\d+", result.robust_method)[0])
    expected = smf.ols("y ~ a + b", series).fit(cov_type="HAC", cov_kwds={"maxlags": lags})
    assert result.robust_se.to_dict() == approx(by_our_names(expected.bse))
    assert 5 <= lags <= 30
    assert f"robust intervals ({result.robust_method})" in str(result)
    assert finding(cm.regress("y", ["a", "b"], data=series), "serial").remedy["time"] == "day"


def test_a_small_base_level_is_no_collinearity():
    kind = np.array(["a"] * 2 + ["b", "c"] * 59)
    assert "collinear" not in codes(cm.regress("y", ["x", "kind"], data=FIRMS.assign(kind=kind)))


def test_one_text_column_of_a_paste_is_a_factor(ip):
    result = ip.ok("%%corr y ~ kind\nkind,y\na,1\nb,4\na,3\nb,8\nb,6")
    assert result.fit.slope == approx(4)
    assert ip.ok("%%corr y ~ C(dose)\ndose,y\n10,1\n2,4\n10,3\n2,8").fit.slope == approx(-4)


@pytest.mark.parametrize(
    ("terms", "hint"),
    [
        ("x | firm", "--control firm.*--by firm"),
        ("(x | firm)", "--control firm"),
        ("(year | firm)", "--control firm"),
        ("x + (1 | firm)", "--within firm"),
        ("x - 1", r"ols\('y ~ x - 1'"),
        ("0 + x", "through zero"),
        ("age^2", "--fit quadratic"),
        ("x + I(age**2)", r"age \+ \(age\*\*2\)"),
        ("poly(age, 3)", "--fit curve"),
        ("factor(firm)", r"C\(firm\)"),
        (".", r"y ~ \*"),
        ("x + y", "its own predictors"),
        ("x + name", "120 levels.*--within name"),
        ("x + digits", r"C\(digits\)"),
    ],
)
def test_a_refusal_points_to_what_does_the_job(ip, terms, hint):
    ip.variables["df"] = FIRMS.assign(name=[f"n{row}" for row in range(120)], digits=FIRMS.code.astype(str))
    assert re.search(hint, ip.refusal(f"%corr -d df y ~ {terms}"))


def test_either_of_two_conditions_is_still_a_column(ip):
    ip.variables["df"] = FIRMS.assign(is_old=FIRMS.age > 50)
    either = FIRMS.is_coastal | (FIRMS.age > 50)
    assert ip.ok("%corr -d df y ~ (is_old | is_coastal)").pearson.value == approx(FIRMS.y.corr(either))
