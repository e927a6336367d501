"""What programs read from results. A later release may add to these names, and may drop none."""

import inspect
import json
import pickle

import pytest
from samples import correlated

import corrmagic as cm

X, Y = correlated(30)
A, B = {"1": list("abc"), "2": list("bcd")}, {"1": list("bac"), "2": list("cbe")}
COEFFICIENTS, ERRORS = "pearson spearman kendall", "n r2 r2_fitted rmse mae bias"
MEASURES = "n_shared n_union concordant discordant undecided kendall kendall_shared spearman spearman_reranked rbo"
SETTINGS, TERMS = "k penalty persistence", "coef se pvalue ci_low ci_high vif"
# name: (the call, the keys of to_dict(), the columns of to_frame())
RESULTS = {
    "corr": (
        lambda: cm.corr(X, Y),
        f"x y log confidence n dropped excluded {COEFFICIENTS} fit groups",
        "value pvalue ci_low ci_high method n",
    ),
    "matrix": (lambda: cm.matrix({"a": X, "b": Y, "c": X * Y}), f"columns n {COEFFICIENTS}", f"x y n {COEFFICIENTS}"),
    "regress": (
        lambda: cm.regress(Y, [X, X**2]),
        f"y n dropped excluded r2 adj_r2 ss_total ss_regression ss_residual {TERMS}",
        f"{TERMS} partial",
    ),
    "score": (lambda: cm.score(Y, X), f"{ERRORS} dropped excluded {COEFFICIENTS} groups", ERRORS),
    "models": (lambda: cm.score(Y, {"a": X, "b": X / 2}), "n models gaps", ERRORS),
    "rankcompare": (lambda: cm.rankcompare(A["1"], B["1"]), f"a b {SETTINGS} {MEASURES} moves", MEASURES),
    "rankmatrix": (lambda: cm.rankmatrix(A | {"3": B["1"]}), f"lists {SETTINGS} {MEASURES}", f"a b {MEASURES}"),
    "runs": (
        lambda: cm.compare_runs(A, B, qrels={"1": {"a": 1}, "2": {"b": 1}}),
        f"a b {SETTINGS} means top_changed measures queries",
        f"{MEASURES} gain nDCG@10_a nDCG@10_b",
    ),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_exports_keep_their_names(kind):
    call, keys, columns = RESULTS[kind]
    result = call()
    assert set(json.loads(json.dumps(result.to_dict(), allow_nan=False))) >= {*keys.split(), "verdict", "findings"}
    assert set(result.to_frame()) >= set(columns.split())


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_can_pass_between_processes(kind):
    result = RESULTS[kind][0]()
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_is_of_an_exported_type_with_documented_members_and_a_stable_repr(kind):
    result, again = RESULTS[kind][0](), RESULTS[kind][0]()
    assert type(result).__name__ in cm.__all__
    members = [name for name in dir(result) if not name.startswith("_")]
    assert [name for name in members if not inspect.getdoc(getattr(type(result), name))] == []
    assert repr(result) == repr(again) == repr(pickle.loads(pickle.dumps(result)))
    with pytest.raises(AttributeError):
        result.findings = ()
