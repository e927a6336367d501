"""How good a run is: the measures against trec_eval, and the gains against scipy and statsmodels."""

from itertools import chain, combinations, permutations, product

import numpy as np
import pytest
import pytrec_eval
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from samples import codes, finding
from scipy import stats
from statsmodels.stats.multitest import multipletests

import corrmagic as cm

TREC_NAMES = {
    "nDCG@3": "ndcg_cut_3",
    "nDCG": "ndcg",
    "AP": "map",
    "AP@3": "map_cut_3",
    "RR": "recip_rank",
    "P@3": "P_3",
    "R@3": "recall_3",
    "Success@2": "success_2",
    "Rprec": "Rprec",
    "Bpref": "bpref",
}
ITEMS = st.sampled_from(["1", "2", "9", "10", "a", "B", "b", "é"])
QUERIES = st.sampled_from("pqrs")
# 1 + 1e-9 equals 1 in single precision, which is what trec_eval compares.
SCORES = st.sampled_from([-3.0, 0.0, 1.0, 1 + 1e-9, 2.5, 40.0])
RUNS = st.dictionaries(QUERIES, st.dictionaries(ITEMS, SCORES, min_size=1)).map(lambda run: {"p": {"1": 1.0}} | run)
JUDGMENTS = st.dictionaries(QUERIES, st.dictionaries(ITEMS, st.integers(-1, 3))).map(
    # pytrec_eval crashes on a query whose grades are all negative.
    lambda qrels: {query: {"z": 0} | grades for query, grades in ({"p": {"1": 1}} | qrels).items()}
)


def has_a_judged_result(run, qrels):
    return any(item in qrels.get(query, ()) for query, items in run.items() for item in items)


def by_trec_eval(run, qrels, name, least_grade=1, judged_only=False):
    """For each judged query. One without an answer scores 0."""
    found = pytrec_eval.RelevanceEvaluator(qrels, {TREC_NAMES[name]}, least_grade, judged_only).evaluate(run)
    return np.array([found[query][TREC_NAMES[name]] if query in run else 0 for query in qrels])


def noisy_run(noise, seed=0):
    rng = np.random.default_rng(seed)
    return {
        query: {item: grade + noise * rng.normal() for item, grade in grades.items()} for query, grades in QRELS.items()
    }


QRELS = {str(query): {f"d{query}-{item}": (query + item) % 5 // 2 for item in range(30)} for query in range(24)}
THREE = {"base": noisy_run(2), "good": noisy_run(1, 1), "poor": noisy_run(3, 2)}


@given(RUNS, RUNS, JUDGMENTS)
def test_every_measure_equals_trec_evals(a, b, qrels):
    assume(has_a_judged_result(a, qrels))
    result = cm.compare_runs(a, b, qrels=qrels, measures=list(TREC_NAMES), ties="trec")
    queries = result.queries.loc[list(qrels)]
    for name, (side, run) in product(TREC_NAMES, zip("ab", (a, b))):
        expected = by_trec_eval(run, qrels, name)
        assert queries[f"{name}_{side}"].tolist() == approx(expected, abs=1e-12)
        assert result.measures.loc[name, side] == approx(expected.mean(), abs=1e-12)


@given(RUNS, JUDGMENTS)
def test_judged_only_is_trec_evals(run, qrels):
    assume(has_a_judged_result(run, qrels))
    names = ["nDCG(judged_only=True)@3", "AP(judged_only=True)", "P(rel=1,judged_only=True)@3"]
    means = cm.leaderboard({"a": run}, qrels=qrels, measures=",".join(names), ties="trec").means
    expected = [by_trec_eval(run, qrels, name, judged_only=True).mean() for name in ("nDCG@3", "AP", "P@3")]
    assert means.loc["a", names].tolist() == approx(expected)


@given(RUNS, JUDGMENTS)
def test_a_least_grade_is_trec_evals_relevance_level(run, qrels):
    assume(has_a_judged_result(run, qrels))
    means = cm.leaderboard({"a": run}, qrels=qrels, measures=list(TREC_NAMES.values()), ties="trec", relevant=2).means
    assert means.loc["a"].to_dict() == approx({name: by_trec_eval(run, qrels, name, 2).mean() for name in TREC_NAMES})
    means = cm.leaderboard({"a": run}, qrels=qrels, measures="AP(rel=2),P(rel=2)@3,RR(rel=2)", ties="trec").means
    assert means.loc["a"].tolist() == approx([by_trec_eval(run, qrels, name, 2).mean() for name in ("AP", "P@3", "RR")])


@given(st.dictionaries(ITEMS, st.integers(10, 12), min_size=1, max_size=5), JUDGMENTS)
def test_by_default_a_measure_is_the_mean_over_every_order_of_its_ties(scores, qrels):
    assume(has_a_judged_result({"p": scores}, qrels))
    ties = [[item for item in scores if scores[item] == level] for level in (12, 11, 10)]
    orders = [list(chain(*parts)) for parts in product(*map(permutations, ties))]
    untied = {str(n): {item: -float(place) for place, item in enumerate(order)} for n, order in enumerate(orders)}
    expected = [by_trec_eval(untied, dict.fromkeys(untied, qrels["p"]), name).mean() for name in TREC_NAMES]
    means = cm.leaderboard({"a": {"p": scores}}, qrels={"p": qrels["p"]}, measures=list(TREC_NAMES)).means
    assert means.loc["a"].tolist() == approx(expected, abs=1e-12)


def test_judged_counts_every_grade():
    means = cm.leaderboard(
        {"a": {"q": list("abcd")}}, qrels={"q": {"a": 0, "c": -1, "d": 2}}, measures="Judged@3"
    ).means
    assert means.iloc[0, 0] == approx(2 / 3)


def test_a_gain_has_the_paired_t_test():
    a, b = (by_trec_eval(THREE[name], QRELS, "AP") for name in ("base", "good"))
    test = stats.ttest_rel(b, a)
    row = cm.compare_runs(THREE["base"], THREE["good"], qrels=QRELS, measures="AP", confidence=0.9).measures.loc["AP"]
    expected = [(b - a).mean(), *test.confidence_interval(0.9), test.pvalue, (b > a).sum(), (b < a).sum()]
    assert row[["gain", "ci_low", "ci_high", "pvalue", "wins", "losses"]].tolist() == approx(expected)


def test_two_equal_gains_prove_nothing():
    result = cm.compare_runs({1: [1, 2], 2: [1, 2]}, {1: [2, 1], 2: [2, 1]}, qrels={1: 2, 2: 2})
    assert not result.measures.pvalue.iloc[0] < 0.05


def test_a_leaderboard_adjusts_each_measures_pairs():
    board = cm.leaderboard(THREE, qrels=QRELS, measures="AP,P@3")
    for name, pairs in board.pairs.groupby("measure"):
        scores = {run: by_trec_eval(THREE[run], QRELS, name) for run in THREE}
        pvalues = [stats.ttest_rel(scores[b], scores[a]).pvalue for a, b in combinations(THREE, 2)]
        assert list(zip(pairs.a, pairs.b)) == list(combinations(THREE, 2))
        assert pairs.adjusted.tolist() == approx(multipletests(pvalues, method="holm")[1])
        assert board.means[name].tolist() == approx([values.mean() for values in scores.values()])
    overlaps = [cm.rankcompare(THREE["good"][query], THREE["poor"][query]).rbo for query in QRELS]
    assert board.rbo.loc["poor", "good"] == approx(np.mean(overlaps))
    assert board["good", "poor"].measures.gain["AP"] == approx(board.means.AP["poor"] - board.means.AP["good"])


def test_returning_nothing_is_no_gain():
    silent = {query: scores for query, scores in THREE["base"].items() if query not in ("3", "4")}
    result = cm.compare_runs(THREE["base"], silent, qrels=QRELS, measures="nDCG@3")
    assert result.measures.b.item() == approx(by_trec_eval(silent, QRELS, "nDCG@3").mean())
    assert result.measures.losses.tolist() == [2]
    assert np.isnan(result.queries.rbo["3"])
    assert finding(result, "missing-queries").level == "warning"


def test_depth_is_named_where_it_decides_and_the_remedy_removes_it():
    whole = THREE["base"]
    top = {query: sorted(scores, key=scores.get, reverse=True)[:10] for query, scores in whole.items()}
    assert cm.compare_runs(whole, top, qrels=QRELS).measures.losses.tolist() == [0]
    found = finding(cm.compare_runs(whole, top, qrels=QRELS, measures="AP"), "unequal-depth")
    assert found.level == "warning"
    assert cm.compare_runs(whole, top, qrels=QRELS, **found.remedy).measures.gain.tolist() == [0]


def test_recall_against_an_exact_search():
    exact = np.arange(200).reshape(10, 20)
    padded = np.where(np.arange(20) < 4, exact, -1)
    board = cm.leaderboard({"shifted": exact + 3, "padded": padded}, truth=exact)
    assert board.means["R@10"].tolist() == approx([0.7, 0.4])


def test_each_segment_is_measured_on_its_own_queries():
    by = {query: "head" if int(query) < 9 else "tail" for query in QRELS}
    head = {query: grades for query, grades in QRELS.items() if by[query] == "head"}
    result = cm.compare_runs(THREE["base"], THREE["good"], qrels=QRELS, measures="AP", by=by)
    assert result.groups["head"].measures.b["AP"] == approx(by_trec_eval(THREE["good"], head, "AP").mean())
    assert "tail" in str(result)


def test_a_run_that_gives_everyone_the_same_is_named():
    rng = np.random.default_rng(0)
    varied = {user: rng.choice(1000, 10, replace=False).tolist() for user in range(100)}
    popular = {user: [*range(1000, 1008), *items[:2]] for user, items in varied.items()}
    message = finding(cm.compare_runs(varied, popular), "concentrated").message
    assert "8 items" in message
    assert "80%" in message
    assert "concentrated" not in codes(cm.compare_runs(varied, varied))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"qrels": QRELS, "measures": "infAP"}, "no measure 'infAP'"),
        ({"measures": "AP"}, "qrels"),
        ({"qrels": {"other": "d"}}, "judgments"),
        ({"qrels": QRELS, "topics": {"other": "text"}}, "names none"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.compare_runs(THREE["base"], THREE["good"], **options)


@pytest.mark.parametrize("right", [1, 10, 60])
def test_recall_at_each_depth_is_against_the_exact_top_of_that_depth(right):
    exact = np.arange(500).reshape(5, 100)
    found = np.where(np.arange(100) < right, exact, exact + 1000)
    means = cm.leaderboard({"found": found}, truth=exact, measures="R@1,R@10,R@100").means
    assert means.iloc[0].tolist() == approx([min(right / depth, 1) for depth in (1, 10, 100)])


def test_either_of_two_equally_near_neighbours_counts():
    exact = {query: {"a": 0.9, "b": 0.8, "c": 0.5, "d": 0.5, "e": 0.1} for query in "12"}
    board = cm.leaderboard(
        {"found": {"1": list("abd"), "2": list("abc")}}, truth=exact, k=3, measures="R@3,nDCG@3,AP@3"
    )
    assert board.means.iloc[0].tolist() == approx([1, 1, 1])


def test_an_exact_search_must_reach_the_measures_depth():
    found = np.arange(100).reshape(5, 20)
    assert list(cm.leaderboard({"found": found}, truth=found[:, :5]).means) == ["R@5"]
    for options in ({"k": 10}, {"measures": "R@1,R@6"}):
        with pytest.raises(cm.CorrmagicError, match="stops at 5"):
            cm.leaderboard({"found": found}, truth=found[:, :5], **options)
