"""What a verdict means: its direction, its doubt, the warning that leads, and the number that it quotes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import corrmagic as cm
from corrmagic.codes import CODES
from corrmagic.finding import Finding
from corrmagic.results.base import analysis_of, result_of
from corrmagic.views.pages.answer import Answer, Estimate, Name, verdict_of
from tests.samples import ANSCOMBE, correlated, shop_table


def numbers_in(text):
    return [float(one.replace("−", "-").replace(",", "")) for one in re.findall(r"−?\d[\d,]*\.?\d*(?<![,.])", text)]


def warning(code, *columns):
    return Finding(code, "warning", "Unused.", columns=columns)


def said(**fields):
    return verdict_of(lambda _: Answer("the answer", "holds", **fields))


def test_the_heaviest_warning_leads_wherever_it_stands():
    light, heavy = warning("uneven-spread"), warning("missing-code", "age")
    assert said(findings=[light, heavy]) == said(findings=[heavy, light]) == said(findings=[heavy])
    assert "age" in said(findings=[light, heavy])


def test_a_note_and_a_warning_that_is_allowed_for_are_no_caveat():
    assert said(findings=[replace(warning("curved"), level="note")]) == "The answer holds."
    assert said(findings=[warning("curved")], accounts_for=["curved"]) == "The answer holds."


def test_a_warning_goes_before_an_aside_and_is_never_dropped_for_length():
    assert said(asides=["First.", "Second."]) == "The answer holds. First."
    assert "But" in said(asides=["First."], findings=[warning("curved")])
    long = Answer(Name("x" * 280), "holds", asides=["An aside that does not fit."])
    assert verdict_of(lambda _: long).endswith("holds.")
    warned = verdict_of(lambda width: replace(long, subject=Name("x" * (250 + width)), findings=[warning("curved")]))
    assert warned.endswith("bends.")


def test_only_a_warning_that_overturns_brings_the_better_reading():
    def instead(_):
        return Answer("another reading", "holds")

    assert said(findings=[warning("curved")], instead=instead) == "Another reading holds."
    assert said(findings=[warning("uneven-spread")], instead=instead).startswith("The answer holds. But")


def test_a_name_keeps_its_case_and_our_words_do_not():
    assert verdict_of(lambda _: Answer(Name("pH"), "holds")) == "pH holds."
    assert verdict_of(lambda _: Answer(Name("pH"), "holds", "with a fixed, ")) == "With a fixed, pH holds."


@pytest.mark.parametrize(
    ("pvalue", "adjusted", "is_doubted"), [(0.01, 0.2, True), (0.01, 0.04, False), (0.3, 1, False)]
)
def test_what_is_clear_only_on_its_own_may_be_chance(pvalue, adjusted, is_doubted):
    estimate = Estimate("r", 0.3, (0.1, 0.5), 0.95, pvalue, 20, adjusted)
    assert ("may be chance" in said(estimate=estimate)) == is_doubted


@pytest.mark.parametrize(("rho", "verb", "other"), [(0.7, "rises", "falls"), (-0.7, "falls", "rises")])
def test_a_line_has_its_direction_its_slope_and_that_ones_interval(rho, verb, other):
    x, y = correlated(80, rho)
    verdict = cm.corr(x, 40 * y, intervals="textbook").verdict
    line = stats.linregress(x, 40 * y)
    half = stats.t.ppf(0.975, 78) * line.stderr
    slope = abs(line.slope)
    assert f"y {verb} by" in verdict
    assert other not in verdict
    assert "a strong relation" in verdict
    assert numbers_in(verdict) == approx([slope, 1, 95, slope - half, slope + half, line.rvalue], rel=0.03)


def test_noise_is_no_relation_and_says_how_much_it_leaves_open():
    few, many = (cm.corr(*correlated(n, 0, seed=3)).verdict for n in (15, 5000))
    assert "no clear relation" in few
    assert "cannot be ruled out" in few
    assert "at most very weak" in many


@pytest.mark.parametrize(
    ("sign", "course", "turn"), [(-1, "rises and then falls", "highest"), (1, "falls and then rises", "lowest")]
)
def test_a_hump_and_a_dip_lead_with_their_turn(sign, course, turn):
    x = np.random.default_rng(0).uniform(0, 100, 200)
    verdict = cm.corr(x, sign * (x - 40) ** 2 + np.random.default_rng(1).normal(0, 90, 200)).verdict
    assert verdict.startswith(f"y {course}")
    assert float(re.search(rf"{turn} \(.*?\) near (\d+)", verdict)[1]) == approx(40, abs=3)


def test_far_rows_that_turn_the_line_are_left_out_of_the_answer_but_not_of_the_fields():
    x, y = correlated(40, 0.8)
    result = cm.corr(np.append(x, [9, 9.5]), np.append(y, [-9, -9.5]))
    first, second = result.verdict.split(". With them")
    assert first.startswith("Without two far rows, y rises")
    assert numbers_in(first)[-1] == approx(stats.pearsonr(x, y).statistic, abs=0.006)
    assert numbers_in(second)[-1] == approx(result.pearson.value, abs=0.006)
    assert (result.n, result.pearson.value < 0) == (42, True)


def test_a_far_row_that_only_tilts_the_line_is_told_with_both_slopes():
    verdict = cm.corr(*ANSCOMBE["III"]).verdict
    assert re.match(r"Without one far row, y rises by 0.345.*With that row, it rises by 0.5", verdict)


def test_ranks_lead_where_only_they_are_clear():
    x, y = correlated(200, 0.4)
    result = cm.corr(x, np.exp(6 * y) - 1)
    assert result.pearson.pvalue > 0.05
    assert "rise" in result.verdict.split("(")[0]


def simpson(names=("group", "ward", "x", "y"), levels="abc"):
    rng = np.random.default_rng(0)
    ward = np.arange(150) % 3
    x = 3 * ward + rng.normal(size=150)
    columns = [
        rng.choice(list(levels[:2]), 150),
        np.array(list(levels))[ward],
        x,
        6 * ward - x + rng.normal(0, 0.7, 150),
    ]
    return pd.DataFrame(dict(zip(names, columns))).sample(frac=1, random_state=0).reset_index(drop=True)


def test_a_reversal_leads_with_the_groups_and_blames_the_right_column():
    table = simpson()
    verdict = cm.corr("x", "y", data=table).verdict
    assert re.match(r"The answer depends on ward: within its groups, y falls.*Over all rows, it rises", verdict)
    assert "gaps between the groups" in cm.corr("x", "y", data=table, by="ward").verdict
    assert "gaps between the groups" not in cm.corr("x", "y", data=table, by="group").verdict


@pytest.mark.parametrize(("shift", "word"), [(5, "higher"), (-5, "lower"), (0.01, "could be chance")])
def test_two_groups_are_compared_second_against_first(shift, word):
    noise = np.random.default_rng(0).normal(0, 4, 50)
    table = pd.DataFrame({"arm": ["A"] * 50 + ["B"] * 50, "y": np.append(100 + noise, 100 + shift + noise)})
    verdict = cm.corr("arm", "y", data=table).verdict
    means = table.groupby("arm").y.mean()
    assert numbers_in(verdict)[:2] == approx([means["B"], means["A"]], abs=0.06)
    assert "where arm is B" in verdict
    assert word in verdict


def test_the_levels_with_the_lowest_and_highest_mean_are_named():
    table = pd.DataFrame(
        {"g": list("pqr") * 20, "y": np.tile([20, 10, 30], 20) + np.random.default_rng(0).normal(size=60)}
    )
    assert re.search(r"from (9|10)[.\d]* for q to (29|30)[.\d]* for r", cm.corr("g", "y", data=table).verdict)


def test_a_regression_answers_for_the_first_predictor():
    table = shop_table()
    assert "With unit price held fixed, sales rises" in cm.regress("sales", ["ads", "unit price"], data=table).verdict
    assert "With ads held fixed, sales falls" in cm.regress("sales", ["unit price", "ads"], data=table).verdict


def every_kind():
    table = shop_table()
    table["guess"] = table.sales + np.random.default_rng(0).normal(0, 9, 60)
    table["worse"] = table.sales + np.random.default_rng(1).normal(0, 19, 60)
    runs = {
        name: {f"q{q}": list(np.random.default_rng(q + seed).permutation(9)) for q in range(30)}
        for seed, name in enumerate("abc")
    }
    qrels = {f"q{q}": {q % 9: 1} for q in range(30)}
    return {
        "corr": lambda: cm.corr("ads", "sales", data=table),
        "matrix": lambda: cm.matrix(table),
        "screen": lambda: cm.screen("sales", table),
        "regress": lambda: cm.regress("sales", ["ads", "unit price"], data=table),
        "agree": lambda: cm.agree(table.sales, table.guess),
        "raters": lambda: cm.agree(table.sales, table.guess, table.worse),
        "score": lambda: cm.score(table.sales, table.guess),
        "models": lambda: cm.score(table.sales, table[["guess", "worse"]]),
        "rank": lambda: cm.rankcompare(list("abcdef"), list("bacdfe")),
        "rankmatrix": lambda: cm.rankmatrix({"a": list("abcdef"), "b": list("bacdfe"), "c": list("cabdef")}),
        "runs": lambda: cm.compare_runs(runs["a"], runs["b"], qrels=qrels),
        "leaderboard": lambda: cm.leaderboard(runs, qrels=qrels),
    }


# The answer of lists counts their shared items, and judged quality does not rest on those. A regression answers for
# one predictor, which the overlap of others does not touch.
IN_THE_ANSWER = {
    "rank": ["low-overlap"],
    "runs": ["low-overlap"],
    "leaderboard": ["low-overlap"],
    "regress": ["collinear"],
}


@pytest.mark.parametrize("kind", every_kind())
def test_every_kind_carries_every_warning_or_the_table_says_why_not(kind):
    analysis = analysis_of(every_kind()[kind]())
    plain = result_of(analysis).verdict
    for code, row in CODES.items():
        assert bool(row.phrase) != bool(row.unsaid_because), code
        verdict = result_of(replace(analysis, notes=(warning(code),))).verdict
        if row.unsaid_because or code in IN_THE_ANSWER.get(kind, ()):
            assert verdict == plain
        else:  # unless the data has a heavier warning of its own
            carried = [one.code for one in analysis.findings if one.level == "warning" and CODES[one.code].phrase]
            is_outweighed = any(list(CODES).index(own) <= list(CODES).index(code) for own in carried)
            has_a_better_reading = kind == "corr" and row.overturns and verdict != plain
            assert (row.caveat or row.phrase) in verdict or is_outweighed or has_a_better_reading, code


AWKWARD = ["group", "Avg. Price", "changes in x", "the chance that", "But", "weights", "AUC", "r = 1. X", "ward", "pH"]


@settings(max_examples=25)
@given(st.permutations(AWKWARD), st.integers(0, 5))
def test_renaming_columns_and_levels_changes_only_the_names(names, request_number):
    def verdict(columns, levels):
        group, ward, x, y = columns
        table = simpson(columns, levels)
        table.loc[:5, x] = -999 if request_number == 5 else table.loc[:5, x]
        return (
            lambda: cm.corr(x, y, data=table),
            lambda: cm.corr(x, y, data=table, by=group),
            lambda: cm.corr(ward, y, data=table),
            lambda: cm.regress(y, [x, ward], data=table),
            lambda: cm.corr(group, y, data=table, control=x),
            lambda: cm.corr(x, y, data=table),
        )[request_number]().verdict

    plain = [f"col{letter}" for letter in "PQRS"], ["levP", "levQ", "levR"]
    awkward = names[:4], ["A. b", "groups", "rises"]
    renamed = dict(zip([*plain[0], *plain[1]], [*awkward[0], *awkward[1]]))
    assert re.sub("|".join(renamed), lambda found: renamed[found[0]], verdict(*plain)) == verdict(*awkward)


def by_two_groups(y, **options):
    return cm.corr(np.linspace(-2, 2, 200), y, by=np.array(["A", "B"] * 100), **options).verdict


def test_groups_are_not_called_unrelated_where_they_bend_nor_all_alike_where_one_is_flat():
    x, noise = np.linspace(-2, 2, 200), np.random.default_rng(0).normal(0, 0.2, 200)
    assert re.search(r"explains 9\d%", by_two_groups(x * x + noise, fit="quadratic"))
    assert "the relation bends" in by_two_groups(x * x + noise)
    one_is_flat = by_two_groups(np.where(np.arange(200) % 2, 3, x + noise))
    assert "ithin each" not in one_is_flat
    assert "is A" in one_is_flat


def test_a_duration_is_told_in_a_unit_that_suits_it():
    seconds = 300 + 120 * (np.arange(100) % 2) + np.random.default_rng(0).normal(0, 9, 100)
    verdict = cm.corr(np.array(["A", "B"] * 50), pd.Series(pd.to_timedelta(seconds, "s"))).verdict
    assert numbers_in(verdict)[:3] == approx([7, 5, 2], abs=0.1)
    assert "minutes" in verdict


def test_addresses_that_repeat_are_no_category_of_a_table(tmp_path):
    x, y = correlated(200)
    table = pd.DataFrame({"x": x, "y": y, "mail": [f"p{row // 4}@example.org" for row in range(200)]})
    cm.matrix(table).save(tmp_path / "t.html")
    assert "@example.org" not in (tmp_path / "t.html").read_text()
