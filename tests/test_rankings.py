from itertools import chain, combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from samples import codes
from scipy import stats

import corrmagic as cm

scored = st.dictionaries(st.sampled_from("abcdefghijkl"), st.integers(10, 15), min_size=1)
untied = st.lists(st.integers(0, 14), unique=True, min_size=1)


def pair_counts(a, b):
    kinds = []
    for i, j in combinations({*a, *b}, 2):
        in_a, in_b = (np.sign(side.get(i, -1) - side.get(j, -1)) for side in (a, b))
        equal_in_both = in_a == in_b == 0 and i in a and i in b
        kinds.append("concordant" if equal_in_both or in_a * in_b > 0 else "discordant" if in_a * in_b else "undecided")
    return tuple(kinds.count(kind) for kind in ("concordant", "discordant", "undecided"))


def presence(scores, item, depth):
    if item not in scores:
        return 0
    above = sum(score > scores[item] for score in scores.values())
    return np.clip((depth - above) / sum(score == scores[item] for score in scores.values()), 0, 1)


def rbo_by_definition(a, b, p):
    short, long = sorted((a, b), key=len)
    agreements = []
    for depth in range(1, len(long) + 1):
        s, t = (np.array([presence(side, item, depth) for item in {*a, *b}]) for side in (short, long))
        if depth <= len(short):
            agreements.append(s @ t / np.sqrt((s @ s) * (t @ t)))
        else:
            unshared = [share for item in long.keys() - short if (share := presence(long, item, depth))]
            assumed = (depth - len(short)) * agreements[len(short) - 1] * np.mean(unshared)
            agreements.append((s @ t + assumed) / np.sqrt(depth * (t @ t)))
    return (1 - p) * sum(value * p**d for d, value in enumerate(agreements)) + agreements[-1] * p ** len(long)


@settings(max_examples=300)
@given(scored, scored)
def test_every_measure_equals_its_definition(a, b):
    result = cm.rankcompare(a, b, penalty=0.3, persistence=0.8)
    counts = pair_counts(a, b)
    assert (result.concordant, result.discordant, result.undecided) == counts
    assert result.kendall == approx(1 - 2 * (counts[1] + 0.3 * counts[2]) / (sum(counts) or np.nan), nan_ok=True)
    assert result.rbo == approx(rbo_by_definition(a, b, 0.8))
    ranks = pd.DataFrame({"a": pd.Series(a).rank(ascending=False), "b": pd.Series(b).rank(ascending=False)}).dropna()
    ours = [result.spearman, result.spearman_reranked, result.kendall_shared]
    if ranks.nunique().min() > 1:
        assert ours == approx(
            [f(ranks.a, ranks.b)[0] for f in (stats.pearsonr, stats.spearmanr, stats.kendalltau)], abs=1e-12
        )
    else:
        assert np.isnan(ours).all()
        assert codes(result, "warning")


@given(untied, untied)
def test_rbo_equals_webbers_equation_32(a, b):
    s, long, p = *sorted((len(a), len(b))), 0.9
    x = [len(set(a[:d]) & set(b[:d])) for d in range(long + 1)]
    seen = sum((x[d] / d + max(d - s, 0) * x[s] / (s * d)) * p**d for d in range(1, long + 1))
    assert cm.rankcompare(a, b).rbo == approx((1 - p) / p * seen + ((x[long] - x[s]) / long + x[s] / s) * p**long)


def test_rbo_with_ties_equals_the_published_example():
    # From the documentation of Corsi and Urbano's own implementation.
    x = {"red": 4, "blue": 3, "green": 3, "yellow": 2, "pink": 1}
    y = {"blue": 4, "red": 4, "white": 3, "yellow": 2, "black": 2, "purple": 2, "green": 1}
    assert cm.rankcompare(x, y, persistence=0.95).rbo == approx(0.7207131, abs=1e-7)


@given(scored, scored, st.none() | st.integers(1, 8))
def test_neither_swapping_nor_input_order_changes_a_measure(a, b, k):
    numbers = cm.rankcompare(a, b, k=k).to_frame().to_numpy()
    assert cm.rankcompare(b, dict(reversed(a.items())), k=k).to_frame().to_numpy() == approx(numbers, nan_ok=True)
    itself = cm.rankcompare(a, dict(reversed(a.items())), k=k)
    assert itself.rbo == 1
    assert itself.kendall == 1 or itself.n_union == 1


def test_long_lists_equal_scipy():
    order = np.random.default_rng(0).permutation(5000)
    result = cm.rankcompare(range(5000), order)
    assert result.kendall == approx(stats.kendalltau(range(5000), order)[0])
    assert "5,000 items" in str(result)


def test_hard_cases():
    assert cm.rankcompare([1, 4, 2, 3], [4, 1, 2, 3]).kendall == approx(2 / 3)
    assert cm.rankcompare(list("abc"), list("baxcy")).rbo == approx(0.779445)
    repeated = cm.rankcompare(["a", "b", "a", "c"], ["a", "b", "c"])
    assert (repeated.kendall, repeated.rbo, repeated.n_union, codes(repeated)) == (1, 1, 3, ["duplicates"])
    tied = cm.rankcompare({"a": 3, "b": 1, "c": 1}, {"c": 1, "b": 1, "a": 3}, k=2)
    assert (tied.kendall, tied.rbo, tied.n_shared, codes(tied)) == (1, 1, 3, ["read-as", "ties"])
    assert cm.rankcompare(range(10), range(100)).kendall == approx(0.19, abs=0.005)


def test_ids_that_differ_only_in_type_match_and_it_says_so():
    result = cm.rankcompare(np.array([1, 2, 3]), ["1", "2", "3"])
    assert (result.n_shared, codes(result)) == (3, ["read-as"])


def test_a_missing_id_holds_the_place_of_its_score_wherever_it_was_given():
    for scores in ({"a": 0.5, None: 0.9}, {None: 0.9, "a": 0.5}):
        assert cm.rankcompare(scores, ["a"]).moves.set_index("item").rank_a["a"] == 2
        assert cm.leaderboard({"run": {"q": scores}}, qrels={"q": "a"}, measures="RR").means.RR.item() == 0.5


def test_moves_and_blank_entries():
    result = cm.rankcompare(pd.Series(["a", "b", None]), pd.Series({"c": 9, "a": 2, "z": np.nan}))
    assert result.moves.fillna(0).values.tolist() == [["a", 1, 2], ["b", 2, 0], ["c", 0, 1]]
    assert "dropped-rows" in codes(result)


@pytest.mark.parametrize(
    ("a", "options", "cause"),
    [
        (pd.Series([3, 1, 2]), {}, "items or scores"),
        ([], {}, "no items"),
        ({"a", "b"}, {}, "no order"),
        ("abc", {}, "is text"),
        ({"a": "high"}, {}, "score"),
        ([["a"], ["b"]], {}, "cannot be compared"),
        (["a"], {"k": 0}, "k="),
        (["a"], {"penalty": 2}, "penalty="),
        (["a"], {"persistence": 1}, "persistence="),
    ],
)
def test_refusals(a, options, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.rankcompare(a, ["a", "b"], **options)


def test_a_matrix_holds_every_pair():
    lists = {"a": list("abcd"), "b": list("badx"), "c": list("dcba")}
    result = cm.rankmatrix(lists, penalty=0)
    scores = {name: {item: 9 - place for place, item in enumerate(items)} for name, items in lists.items()}
    for one, other in combinations(lists, 2):
        counts = pair_counts(scores[one], scores[other])
        assert result.kendall.loc[other, one] == result[one, other].kendall == approx(1 - 2 * counts[1] / sum(counts))
        assert result.rbo.loc[one, other] == approx(rbo_by_definition(scores[one], scores[other], 0.9))
    assert result.n_shared.loc["a", "b"] == 3


def ap_correlation(truth, order):
    """By its definition: of the items above each one, the share that truly belong there."""
    shares = [
        np.mean([truth.index(above) < truth.index(item) for above in order[:place]])
        for place, item in enumerate(order)
        if place
    ]
    return 2 * np.mean(shares) - 1


def every_order(scores):
    ties = [[item for item in scores if scores[item] == level] for level in sorted(set(scores.values()), reverse=True)]
    return [list(chain(*parts)) for parts in product(*map(permutations, ties))]


@pytest.mark.parametrize("seed", range(12))
def test_the_ap_correlation_is_the_mean_over_the_orders_of_ties(seed):
    rng = np.random.default_rng(seed)
    a, b = (dict(zip("abcdef", (rng.integers(0, 4 + seed, 6) + 0.1).tolist())) for _ in range(2))
    expected = np.mean([ap_correlation(truth, order) for truth in every_order(a) for order in every_order(b)])
    assert cm.rankcompare(a | {"only in a": 2}, b).tau_ap == approx(expected)


def test_items_that_are_tied_for_first_in_both_lists_have_not_moved():
    a = dict.fromkeys("abcdefghijkl", 1.0) | {"m": 0.5}
    result = cm.rankcompare(a, a | {"m": 1.0, "n": 0.1})
    slopes = result.dashboard().on_screen.pictures[-1]
    assert {item.role for item in slopes.items if item.label in "abcdefghijkl"} == {"same"}
    assert "All scores are equal" not in str(result)


@pytest.mark.parametrize("ranks", [[1, 2, 3, 4], [0, 1, 2, 3], [3.0, 1.0, 4.0, 2.0], [1, 2.5, 2.5, 4, 5, 6]])
def test_numbers_that_count_the_places_are_not_taken_for_scores(ranks):
    given = dict(zip("abcdef", ranks))
    best_first = sorted(given, key=given.get)
    for compare, a, b in (
        (cm.rankcompare, given, best_first),
        (cm.rankcompare, pd.Series(given), best_first),
        (cm.compare_runs, {"q": given}, {"q": best_first}),
    ):
        with pytest.raises(cm.CorrmagicError, match="lowest_first=True"):
            compare(a, b)
        assert compare(a, b, lowest_first=True).to_frame().discordant.tolist() == [0]
    assert cm.rankcompare(pd.Series(given, name="rank"), best_first).discordant == 0
