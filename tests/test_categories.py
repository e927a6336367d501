"""Categories, yes-or-no outcomes and raters, against scipy, statsmodels and scikit-learn."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from samples import codes, finding, panel
from scipy import stats
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from statsmodels.stats import inter_rater, oneway
from statsmodels.stats.anova import anova_lm

import corrmagic as cm

RNG = np.random.default_rng(5)
TABLE = panel().assign(
    team=lambda table: np.array(list("abcd"))[(table.firm + RNG.integers(0, 2, 120)) % 4],
    sex=RNG.choice(["m", "f"], 120),
    left=lambda table: np.where(RNG.random(120) < table.age / 70, "yes", "no"),
    is_gone=lambda table: 1 * (table.left == "yes"),
)


@pytest.mark.parametrize("names", [("region", "y"), ("y", "region")])
def test_a_category_and_a_number_get_eta_and_the_means(names):
    got = cm.corr(*names, data=TABLE)
    groups = [rows for _, rows in TABLE.groupby("region").y]
    assert (got.strength.name, got.strength.value**2) == ("eta", approx(smf.ols("y ~ region", TABLE).fit().rsquared))
    assert got.strength.textbook.pvalue == approx(stats.f_oneway(*groups).pvalue)
    assert got.strength.robust.pvalue == approx(oneway.anova_oneway(groups).pvalue)
    east = groups[0]
    assert tuple(got.means.loc["east"]) == approx((40, east.mean(), *stats.ttest_1samp(east, 0).confidence_interval()))
    assert got.means["mean"].is_monotonic_decreasing
    assert np.isnan([got.pearson.value, got.spearman.value]).all()


def test_eta_under_controls_is_that_of_an_analysis_of_covariance():
    tests = anova_lm(smf.ols("y ~ team + age + sex", TABLE).fit(), typ=2)
    got = cm.corr("team", "y", data=TABLE, control=["age", "sex"]).strength
    assert got.value**2 == approx(tests.sum_sq["team"] / (tests.sum_sq["team"] + tests.sum_sq["Residual"]))
    assert got.textbook.pvalue == approx(tests["PR(>F)"]["team"])


def test_ordered_categories_keep_their_order_and_their_ranks():
    grades = pd.Categorical(TABLE.region, ["south", "east", "north"], ordered=True)
    got = cm.corr(grades, TABLE.y)
    assert list(got.means.index) == ["south", "east", "north"]
    assert got.spearman.value == approx(stats.spearmanr(grades.codes, TABLE.y).statistic)


@pytest.mark.parametrize("other", ["team", "sex"])
def test_two_categories_get_v_and_their_table(other):
    counts = pd.crosstab(TABLE.region, TABLE[other])
    got = cm.corr("region", other, data=TABLE)
    assert (got.strength.name, got.strength.value) == ("V", approx(stats.contingency.association(counts)))
    assert got.strength.textbook.pvalue == approx(stats.chi2_contingency(counts, correction=False).pvalue)
    assert got.table.to_dict() == counts.to_dict()


def test_the_robust_p_of_a_sparse_table_is_near_the_permutation_tests():
    x, y = list("aaaaaaaabbbbbbbbccdd"), list("uuuuuuvvuuvvvvvvwuww")
    counts = pd.crosstab(np.array(x), np.array(y)).to_numpy()
    drawn = stats.random_table(counts.sum(axis=1), counts.sum(axis=0)).rvs(20_000, random_state=0)
    expected = stats.contingency.expected_freq(counts)
    statistics = ((np.concatenate([[counts], drawn]) - expected) ** 2 / expected).sum(axis=(1, 2))
    got = cm.corr(x, y)
    assert got.strength.robust.pvalue == approx(np.mean(statistics[1:] >= statistics[0] - 1e-9), abs=0.004)
    assert any("too few for χ²" in found.message for found in got.findings)


@pytest.mark.parametrize("seed", range(6))
def test_an_interval_holds_zero_exactly_when_its_p_says_so(seed):
    rng = np.random.default_rng(seed)
    level = rng.integers(0, 5, 60)
    number = rng.lognormal(0.25 * level)
    for y in (number, np.array(list("pqr"))[np.digitize(number, [1, 2.5])]):
        strength = cm.corr(np.array(list("abcde"))[level], y).strength
        for found in (strength.textbook, strength.robust):
            assert (found.ci[0] > 0) == (found.pvalue < 0.05)
            assert found.ci[0] < found.ci[1] <= 1


def test_two_levels_count_as_0_and_1_and_take_every_option():
    got = cm.corr("sex", "y", data=TABLE, control="C(region)")
    assert got.fit.slope == approx(smf.ols("y ~ sex + region", TABLE).fit().params["sex[T.m]"])
    assert "m is 1 and f is 0" in finding(got, "read-as").message
    declared = pd.Categorical(TABLE.sex, ["m", "f"])
    assert cm.corr(declared, TABLE.y).pearson.value == approx(stats.pearsonr(TABLE.sex == "f", TABLE.y).statistic)


def test_a_yes_or_no_gets_a_logistic_curve():
    theirs = smf.logit("is_gone ~ age", TABLE).fit(disp=False)
    got = cm.corr("age", "left", data=TABLE, intervals="textbook")
    assert (*got.model.params, *got.model.se) == approx((*theirs.params, *theirs.bse))
    assert got.odds_ratio.ci == approx(tuple(np.exp(theirs.conf_int().loc["age"])))
    assert got.auc == approx(roc_auc_score(TABLE.is_gone, theirs.predict()))
    far = theirs.get_prediction(pd.DataFrame({"age": [120]}))
    assert tuple(got.predict(120).iloc[0, :3]) == approx((far.predicted[0], *far.conf_int()[0]))
    assert cm.corr("age", "left", data=TABLE, fit="line").model.params["slope"] == approx(got.fit.slope)
    adjusted = smf.logit("is_gone ~ age + x + region", TABLE).fit(disp=False).params["age"]
    assert cm.corr("age", "left", data=TABLE, control=["x", "region"]).odds_ratio.value == approx(np.exp(adjusted))


def test_several_predictors_of_a_yes_or_no_give_odds_ratios():
    theirs = smf.logit("is_gone ~ age + region", TABLE).fit(disp=False)
    got = cm.regress("left", ["age", "region"], data=TABLE, intervals="textbook")
    own = "region[T.south]"
    expected = theirs.params[own], theirs.bse[own], theirs.pvalues[own]
    assert tuple(got.to_frame().loc["region[south]", ["coef", "se", "pvalue"]]) == approx(expected)
    assert tuple(got.odds_ratios.loc["age"]) == approx(np.exp([theirs.params["age"], *theirs.conf_int().loc["age"]]))
    assert got.terms.pvalue["region"] == approx(theirs.wald_test_terms(scalar=True).table.pvalue["region"])
    line = cm.regress("left", ["age", "region"], data=TABLE, fit="line")
    assert line.coef["age"] == approx(smf.ols("is_gone ~ age + region", TABLE).fit().params["age"])


def test_within_groups_a_yes_or_no_gets_the_line_and_the_groups_share_is_not_the_predictors():
    got = cm.regress("left", ["age", "x"], data=TABLE, within="team")
    left = TABLE[["is_gone", "age", "x"]] - TABLE.groupby("team")[["is_gone", "age", "x"]].transform("mean")
    theirs = smf.ols("is_gone ~ age + x", left).fit()
    assert (got.coef["age"], got.r2) == approx((theirs.params["age"], theirs.rsquared))
    assert "percentage points" in got.verdict
    assert np.isnan(cm.corr("age", "left", data=TABLE, within="team").odds_ratio.value)
    with pytest.raises(cm.CorrmagicError, match="inflate"):
        cm.regress("left", ["age", "x"], data=TABLE, within="team", fit="logistic")


def test_where_the_classes_do_not_overlap_there_is_no_odds_ratio():
    pair = cm.corr(TABLE.age, TABLE.age > 40)
    assert (codes(pair, "warning"), np.isnan(pair.odds_ratio.value)) == (["separation"], True)
    table = TABLE.assign(is_gone=TABLE.is_gone.where(TABLE.region != "south", 1))
    model = cm.regress("is_gone", ["age", "region"], data=table)
    assert "region[south] separates" in finding(model, "separation").message
    assert model.odds_ratios.value.isna().to_dict() == {"age": False, "region[north]": False, "region[south]": True}


def test_a_bend_in_the_log_odds_is_named():
    x = np.random.default_rng(0).uniform(-3, 3, 600)
    chance = np.random.default_rng(1).random(600)
    assert "curved" in codes(cm.corr(x, chance < 1 / (1 + np.exp(2 - x * x))), "warning")
    assert codes(cm.corr(x, chance < 1 / (1 + np.exp(-x))), "warning") == []


def test_a_tiny_level_or_one_row_that_decides_eta_is_named_and_its_remedy_works():
    y = np.random.default_rng(0).normal(size=82)
    y[-2:] += 7
    level = [*"abcd" * 20, "e", "e"]
    found = finding(cm.corr(level, y), "influential")
    assert found.rows == (80, 81)
    assert "no clear relation" in cm.corr(level, y, **found.remedy).verdict
    y = np.tile([0.0, 1, 2], 20) + np.random.default_rng(0).normal(0, 0.5, 60)
    y[0] = 60
    assert finding(cm.corr(list("abc" * 20), y), "influential").rows == (0,)


def test_a_numeric_column_that_reverses_the_relation_is_named():
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 80, 2000)
    smokes = rng.random(2000) < 1 - age / 90
    table = pd.DataFrame({"age": age, "smokes": smokes, "died": rng.random(2000) < (age - 20) / 70 + 0.08 * smokes})
    got = cm.corr("smokes", "died", data=table)
    remedy = finding(got, "simpson").remedy
    assert remedy == {"control": ["age"]}
    assert got.odds_ratio.value < 1 < cm.corr("smokes", "died", data=table, **remedy).odds_ratio.value


def test_a_table_keeps_its_categories_but_not_the_names_of_its_rows():
    table = TABLE[["x", "y", "region", "team", "sex"]].assign(name=[f"n{row}" for row in range(120)])
    got = cm.matrix(table)
    assert (list(got.strength), list(got.pearson)) == (["x", "y", "region", "team", "sex"], ["x", "y"])
    for _, row in got.to_frame().iterrows():
        alone = cm.corr(row.x, row.y, data=table).strength
        assert (got.strength[row.x][row.y], row.strength, row.strength_pvalue) == approx(
            (alone.value,) * 2 + (alone.pvalue,)
        )
        assert row.measure == alone.name
    assert "name (row labels)" in str(got.findings)
    with pytest.raises(cm.CorrmagicError, match="different in every row"):
        cm.corr("name", "y", data=table)


def test_many_levels_do_not_lead_by_chance():
    x, noise = np.random.default_rng(1).normal(size=(2, 200))
    got = cm.screen("y", {"y": 0.4 * x + noise, "x": x, "town": [f"t{row % 67}" for row in range(200)]})
    assert got.to_frame().strength.is_monotonic_increasing
    assert list(got) == ["x", "town"]


def test_a_few_words_among_numbers_make_no_category():
    with pytest.raises(cm.CorrmagicError, match="text where a number is needed"):
        cm.corr(["1.5", "2", "broken", "2", "3"], [1, 2, 3, 4, 5])


@pytest.mark.parametrize("engine", [pl.LazyFrame, duckdb.from_df])
@pytest.mark.parametrize("names", [("region", "y"), ("y", "team"), ("region", "team"), ("sex", "y"), ("sex", "team")])
def test_an_engine_gives_the_same_means_and_counts(engine, names):
    table = TABLE[["region", "team", "sex", "y", "left"]].assign(team=TABLE.team.where(TABLE.index > 2))
    local = cm.corr(*names, data=table, by="left")
    remote = cm.corr(*names, data=engine(table), by="left", max_rows=50)
    for ours, theirs in ((remote, local), (remote.groups["yes"], local.groups["yes"])):
        assert (ours.n, ours.dropped, ours.strength.name) == (theirs.n, theirs.dropped, theirs.strength.name)
        assert (ours.strength.value, *ours.strength.textbook.ci) == approx(
            (theirs.strength.value, *theirs.strength.textbook.ci)
        )
    assert remote.groups["yes"].verdict == local.groups["yes"].verdict
    if names != ("sex", "y"):  # whose groups are pooled, which takes the rows
        assert remote.verdict == local.verdict
    assert remote.figure().axes


def test_in_an_engine_the_chance_of_a_yes_is_refused_with_the_way_out():
    got = cm.corr("age", "is_gone", data=pl.LazyFrame(TABLE[["age", "is_gone"]]), max_rows=50)
    with pytest.raises(cm.CorrmagicError, match="raise max_rows"):
        got.predict(30)


GRADES = pd.DataFrame({name: np.clip(TABLE.firm % 4 + RNG.choice([-1, 0, 0, 1], 120), 0, 3) for name in "abc"})
WORDS = GRADES.map(["spam", "news", "shop", "help"].__getitem__)


def test_kappa_for_labels_and_for_grades():
    theirs = inter_rater.cohens_kappa(pd.crosstab(WORDS.a, WORDS.b).to_numpy())
    got = cm.agree("a", "b", data=WORDS).kappa
    assert (got.value, *got.ci) == approx((theirs.kappa, theirs.kappa_low, theirs.kappa_upp))
    weighted = cm.agree(GRADES.a, GRADES.b).weighted_kappa
    assert weighted.value == approx(cohen_kappa_score(GRADES.a, GRADES.b, weights="quadratic"))
    assert cm.agree(WORDS).kappa.value == approx(inter_rater.fleiss_kappa(inter_rater.aggregate_raters(GRADES)[0]))


def test_a_label_that_only_one_rater_uses_is_a_disagreement():
    a, b = ["x", "y", "y", "x", "y"], ["y", "z", "y", "z", "y"]
    assert cm.agree(a, b).kappa.value == approx(cohen_kappa_score(a, b))


def test_icc_and_alpha_of_the_published_example():
    """Shrout and Fleiss (1979), "Intraclass correlations", Psychological Bulletin 86, Table 2."""
    got = cm.agree([9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7])
    assert (got.icc.value, *got.icc.ci) == approx((0.290, 0.019, 0.761), abs=0.001)
    assert (got.alpha.value, *got.alpha.ci) == approx((0.909, 0.676, 0.986), abs=0.001)


def test_an_item_that_runs_backwards_is_named():
    assert finding(cm.agree(GRADES.assign(d=3 - GRADES.a)), "backwards").message.startswith("d runs backwards")
    assert "backwards" not in codes(cm.agree(GRADES))


def test_delongs_interval_for_an_auc_and_for_a_gap():
    is_gone = TABLE.is_gone == 1
    wins = {
        name: (1 + np.sign(np.subtract.outer(*(TABLE[name].round()[side].to_numpy() for side in (is_gone, ~is_gone)))))
        / 2
        for name in ("age", "x")
    }

    def interval(matrix):
        variance = sum(matrix.mean(axis=axis).var(ddof=1) / matrix.shape[1 - axis] for axis in (0, 1))
        return stats.norm.interval(0.95, matrix.mean(), np.sqrt(variance))

    got = cm.score(TABLE.is_gone, {name: TABLE[name].round() for name in wins})
    assert got["age"].auc_ci == approx(interval(wins["age"]))
    assert tuple(got.gaps.loc["x", ["auc_low", "auc_high"]]) == approx(interval(wins["x"] - wins["age"]))
