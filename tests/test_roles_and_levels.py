"""What each column is, and which levels it has. Every kind of request and every engine must find the same."""

import unicodedata

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from samples import codes, finding
from scipy import stats
from sklearn.metrics import cohen_kappa_score, roc_auc_score

import corrmagic as cm

RANDOM = np.random.default_rng(0)
N = 120
AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
X = RANDOM.normal(size=N).round(2)
STEP = np.clip(np.rint(2 + X + RANDOM.normal(size=N)), 0, 4).astype(int)
IS_YES = X + RANDOM.normal(size=N) > 0
CLEAN = pd.DataFrame({"x": X, "y": (X + RANDOM.normal(size=N)).round(2), "step": STEP, "yes": IS_YES * 1})
CLEAN["site"] = np.resize(["Malmö", "north", "south"], N)
AWKWARD = pd.DataFrame(
    {
        "id": np.argsort(np.argsort(X)) + 100,
        "x": CLEAN.x,
        "y": CLEAN.y,
        "answer": np.array(AGREE)[STEP],
        "smokes": np.where(IS_YES, np.resize(["Yes", "Yes", "Y", "yes"], N), np.resize(["no", "no", "N"], N)),
        "site": CLEAN.site,
        "email": [f"user{row}@example.org" for row in range(N)],
    }
)
AWKWARD.loc[:2, "site"] = [unicodedata.normalize("NFD", "Malmö"), "North", "south."]


def as_file(folder, suffix):
    path = folder / f"awkward.{suffix}"
    getattr(AWKWARD, {"xlsx": "to_excel"}.get(suffix, f"to_{suffix}"))(path, index=False)
    return path


SOURCES = {
    "pandas": lambda _: AWKWARD,
    "categories": lambda _: AWKWARD.astype(dict.fromkeys(["answer", "smokes", "site"], "category")),
    "polars": lambda _: pl.from_pandas(AWKWARD),
    "csv": lambda folder: as_file(folder, "csv"),
    "xlsx": lambda folder: as_file(folder, "xlsx"),
    "parquet": lambda folder: as_file(folder, "parquet"),
    "lazy polars": lambda _: pl.from_pandas(AWKWARD).lazy(),
    "duckdb": lambda _: duckdb.from_df(AWKWARD).project("* REPLACE (site COLLATE NOCASE AS site)"),
}


def check_the_pairs(data, **options):
    sites = cm.corr("site", "y", data=data, **options)
    assert sites.means["mean"].to_dict() == approx(CLEAN.groupby("site").y.mean().to_dict())
    assert "spellings were joined" in str(sites.findings)
    assert cm.corr("x", "smokes", data=data, **options).pearson.value == approx(stats.pearsonr(X, IS_YES)[0])
    turned = cm.corr("x", "smokes", data=data, levels="yes,no", **options)
    assert turned.pearson.value == approx(-stats.pearsonr(X, IS_YES)[0])
    scale = cm.corr("answer", "smokes", data=data, **options)
    assert list(scale.table.index) == AGREE
    assert scale.spearman.value == approx(stats.spearmanr(STEP, IS_YES)[0])
    groups = cm.corr("x", "y", data=data, by="site", **options).groups
    assert {level: group.n for level, group in groups.items()} == CLEAN.site.value_counts().to_dict()


def check_the_other_kinds(data):
    whole = cm.matrix(data)
    assert list(whole.strength) == ["x", "y", "answer", "smokes", "site"]
    assert "id (row numbers or ids); email (row labels)" in str(whole.findings)
    assert whole.spearman.loc["x", "answer"] == approx(stats.spearmanr(X, STEP)[0])
    assert sorted(cm.screen("y", data)) == ["answer", "site", "smokes", "x"]
    theirs = smf.logit("yes ~ x + site", CLEAN).fit(disp=False).params
    assert cm.regress("smokes", ["x", "site"], data=data).coef["site[north]"] == approx(theirs["site[T.north]"])
    assert cm.score("smokes", "x", data=data).auc == approx(roc_auc_score(IS_YES, X))
    within = smf.ols("y ~ x + site", CLEAN).fit().params["x"]
    assert cm.corr("x", "y", data=data, within="site").fit.slope == approx(within)
    assert cm.corr("x", "y", data=data, control="site").fit.slope == approx(within)


@pytest.mark.parametrize("source", SOURCES)
def test_every_kind_of_request_and_every_source_agree_on_an_awkward_table(ip, tmp_path, source):
    ip.variables["data"] = data = SOURCES[source](tmp_path)
    check_the_pairs(data)
    check_the_other_kinds(data)
    assert ip.ok("%corr data --agree --static").bias == approx((CLEAN.y - CLEAN.x).mean())
    if source in ("parquet", "lazy polars", "duckdb"):
        check_the_pairs(data, max_rows=10)


def read(tmp_path, cells):
    """The levels that a file's column of these cells has, and how many rows count."""
    pd.DataFrame({"kind": cells * 6, "y": range(6 * len(cells))}).to_csv(tmp_path / "t.csv", index=False)
    result = cm.corr("kind", "y", data=tmp_path / "t.csv")
    return sorted(result.means.index), result.n // 6


@pytest.mark.parametrize("mark", ["NA", "#N/A", "?", "-", "null", "n/a"])
@pytest.mark.parametrize("levels", [["east", "north", "west"], ["F", "M"], ["NO", "YES"], ["CTRL", "TRT"]])
def test_a_mark_is_missing_in_a_files_categories(tmp_path, levels, mark):
    assert read(tmp_path, [*levels, mark]) == (levels, len(levels))


@pytest.mark.parametrize(
    "levels",
    [
        ["Mild", "None", "Severe"],
        ["AS", "EU", "NA"],
        ["APAC", "EMEA", "NA"],
        ["Ca", "Mg", "Na"],
        ["+", "-"],
        ["AA", "Aa", "aa"],
        ["AABB", "AaBb", "aabb"],
        ["E", "N", "S", "W"],
    ],
)
def test_a_level_that_only_looks_like_a_mark_or_a_misspelling_stays(tmp_path, levels):
    assert read(tmp_path, levels) == (levels, len(levels))


@pytest.mark.parametrize(
    "scale",
    [
        AGREE,
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        ["very dissatisfied", "somewhat dissatisfied", "neither satisfied nor dissatisfied", "satisfied"],
        ["Not at all useful", "Slightly useful", "Very useful", "Extremely useful"],
        ["low", "medium", "high"],
        ["0", "1", "2", "3+"],
        ["1 - Very poor", "2", "3", "4", "5 - Very good"],
        ["1 - Poor", "2 - Fair", "3 - Good"],
        ["<18", "18-24", "25-100", "101+"],
    ],
    ids=lambda scale: scale[-1],
)
def test_a_usual_scale_has_its_order(tmp_path, scale):
    steps = np.minimum(STEP, len(scale) - 1)
    table = pd.DataFrame({"answer": np.array(scale)[steps], "x": X})
    table.to_csv(tmp_path / "t.csv", index=False)
    for data in (table, tmp_path / "t.csv"):
        result = cm.corr("answer", "x", data=data)
        assert list(result.means.index) == scale
        assert result.spearman.value == approx(stats.spearmanr(steps, X)[0])


@pytest.mark.parametrize("levels", [["1. White", "2. Black", "3. Asian"], ["6 months", "1 year", "2+ years"]])
def test_other_numbered_levels_have_no_order(levels):
    assert np.isnan(cm.corr(np.resize(levels, N), X).spearman.value)


def test_two_scales_are_told_by_their_trend_and_an_answer_off_the_scale_is_named():
    other = np.array(AGREE)[np.clip(np.rint(2 + X + RANDOM.normal(size=N)), 0, 4).astype(int)][:50]
    result = cm.corr(AWKWARD.answer[:50], other)
    assert f"as answer rises, a moderate relation (ρ = {result.spearman.value:.2f}" in result.verdict
    other[0] = "Don't know"
    assert 'missing="Don\'t know"' in str(cm.corr(X[:50], other))
    assert cm.corr(X[:50], other, missing="Don't know").spearman.value > 0


def test_levels_gives_the_order_the_event_and_the_base(ip):
    ip.variables["df"] = table = CLEAN.assign(size=np.array(list("CAB"))[STEP % 3], status=2 - CLEAN.yes)
    ordered = ip.ok("%corr -d df y ~ size --levels C,A,B --static")
    assert ordered.spearman.value == approx(stats.spearmanr(STEP % 3, CLEAN.y)[0])
    assert list(cm.regress("y", ["x", "size"], data=table, levels=["B", "C", "A"]).coef.index[2:]) == [
        "size[C]",
        "size[A]",
    ]
    slope = smf.logit("yes ~ x", CLEAN).fit(disp=False).params["x"]
    assert ip.ok("%corr -d df status ~ x --levels 2,1 --static").model.params["slope"] == approx(slope)
    assert cm.corr("x", "status", data=table, fit="logistic").model.params["slope"] == approx(-slope)
    assert cm.regress("status", ["x"], data=table, fit="logistic").coef["x"] == approx(-slope)
    assert "unused-option" in codes(cm.corr("size", "y", data=table, levels="C,A,D"))


@pytest.mark.parametrize(
    ("other", "event"),
    [("not cancer", "cancer"), ("normal", "abnormal"), ("false", "true"), ("nein", "ja"), ("non-smoker", "smoker")],
)
def test_the_event_is_the_class_and_not_its_absence(other, event):
    truth = np.where(IS_YES, event, other)
    scored = cm.score(truth, X)
    assert scored.auc == approx(roc_auc_score(IS_YES, X))
    assert f"is {event} above" in scored.verdict
    assert cm.corr(X, truth).predict(0).value.item() == approx(cm.corr(X, IS_YES).predict(0).value.item())
    assert cm.corr(truth, X).predict(event).value.item() == approx(X[IS_YES].mean())


def test_an_event_that_the_predictions_contradict_is_asked_for():
    truth, models = np.where(IS_YES, "cat", "dog"), {"noise": RANDOM.random(N), "good": X}
    with pytest.raises(cm.CorrmagicError, match=r"levels=\['dog', 'cat'\]"):
        cm.score(truth, models)
    assert cm.score(truth, models, levels=["dog", "cat"])["good"].auc == approx(roc_auc_score(IS_YES, X))
    assert cm.score(truth, models, levels=["cat", "dog"])["good"].auc == approx(roc_auc_score(~IS_YES, X))
    assert cm.score(np.where(IS_YES, "yes", "no"), -X).auc < 0.5


def test_raters_share_one_list_of_labels():
    first = np.where(IS_YES, "Yes", "No")
    second = np.where(np.arange(N) % 9, np.where(X > 0, "Yes", "No"), "Unsure")
    assert cm.agree(first, second).kappa.value == approx(cohen_kappa_score(first, second))
    assert cm.agree(first, np.char.lower(second)).kappa.value == approx(cohen_kappa_score(first, second))
    for a, b in ((first, np.where(X > 0, "Y", "N")), (IS_YES, X > 0)):
        assert f"κ = {cohen_kappa_score(IS_YES, X > 0):.2f}" in cm.agree(a, b).verdict


def test_a_mistyped_score_among_three_raters_is_found_and_others_are_not():
    scores = pd.DataFrame({rater: 70 + 8 * X + RANDOM.normal(0, 2, N) for rater in "abc"})
    assert codes(cm.agree(scores), "warning") == []
    scores.loc[11, "b"] = 170
    found = finding(cm.agree(scores), "influential")
    assert (found.rows, found.message[:2]) == ((11,), "b ")
    assert codes(cm.agree(scores, **found.remedy), "warning") == []


@pytest.mark.parametrize(
    ("name", "values", "is_kept"),
    [
        ("Unnamed: 0", range(N), False),
        ("rownames", np.argsort(X), False),
        ("customerId", np.arange(N) // 3, False),
        ("store", range(1, N + 1), False),
        ("year", range(1900, 1900 + N), True),
        ("day", range(1, N + 1), True),
        ("dose", range(1, N + 1), True),
        ("case", IS_YES * 1, True),
        ("ID", X + 5, True),
    ],
)
def test_a_row_counter_is_left_out_unless_it_is_named(name, values, is_kept):
    table = CLEAN[["x", "y", "step"]].assign(**{name: values})
    assert (name in cm.matrix(table).pearson) == is_kept
    assert (name in list(cm.screen("y", table))) == is_kept
    assert name in cm.matrix(table, ["x", "y", name]).pearson


def test_a_counter_is_neither_an_item_of_a_scale_nor_a_confounder(ip):
    items = pd.DataFrame({f"q{item}": np.clip(STEP + RANDOM.integers(-1, 2, N), 0, 4) for item in range(4)})
    alpha = 4 / 3 * (1 - items.var().sum() / items.sum(axis=1).var())
    survey = items.assign(id=range(N), sent=pd.date_range("2024", periods=N, freq="h"), site=CLEAN.site)
    survey.to_csv("survey.csv", index=False)
    assert ip.ok("%corr survey.csv --agree --static").alpha.value == approx(alpha)
    assert cm.agree(survey).alpha.value == approx(alpha)
    trend, noise = np.arange(N), np.resize([-20, 20], N)
    table = pd.DataFrame({"x": trend + noise, "y": trend - noise + np.resize([-30, -30, 30, 30], N)})
    assert "simpson" in codes(cm.corr("x", "y", data=table.assign(age=trend)))
    assert "simpson" not in codes(cm.corr("x", "y", data=table.assign(rownames=trend)))


def test_a_bound_among_numbers_is_not_advised_to_go_missing(ip):
    message = ip.refusal("%%corr age y\nage,y\n" + "".join(f"{age},{age % 7}\n" for age in range(40, 90)) + "90+,3")
    assert "C(age)" in message
    assert "--missing" not in message


def test_a_surveys_second_line_of_names_is_no_row(ip):
    rows = "".join(f"{1000 + row},{'Yes' if row % 3 else 'No'},{row % 4},{row % 5}\n" for row in range(20))
    head = "Respondent ID,Do you cycle?,Rate these,\n,Response,Roads,Paths\n"
    result = ip.ok(f'%%corr "Do you cycle?" Paths --static\n{head}{rows}')
    assert (result.n, result.pearson.value) == (20, approx(stats.pearsonr(np.arange(20) % 3 > 0, np.arange(20) % 5)[0]))


def test_an_arff_file_is_refused(ip):
    assert "ARFF" in ip.refusal("%%corr\n@relation r\n@attribute a numeric\n@attribute b numeric\n@data\n1,2\n2,5\n3,4")


def test_levels_reaches_every_column_of_a_file_that_holds_them(tmp_path):
    sizes = np.array(list("SML"))
    CLEAN[["x"]].assign(a=sizes[STEP % 3], b=sizes[STEP // 2]).to_csv(tmp_path / "t.csv", index=False)
    whole = cm.matrix(tmp_path / "t.csv", levels="S,M,L")
    assert whole.spearman.loc["a", "b"] == approx(stats.spearmanr(STEP % 3, STEP // 2)[0])


def test_raters_may_write_yes_as_1_and_are_refused_if_they_share_no_label():
    words = np.where(IS_YES, "yes", "no")
    assert cm.agree(words, (X > 0) * 1).kappa.value == approx(cohen_kappa_score(IS_YES, X > 0))
    with pytest.raises(cm.CorrmagicError, match="share no label"):
        cm.agree(words, np.where(X > 0, "cat", "dog"))


def test_a_judge_whose_ranks_order_the_rows_is_no_row_counter():
    ranks = pd.DataFrame(
        {
            judge: stats.rankdata(np.arange(30) + RANDOM.normal(0, noise, 30)).astype(int)
            for judge, noise in {"ann": 0, "bob": 3, "eve": 3}.items()
        }
    )
    assert cm.agree(ranks).to_dict()["columns"] == ["ann", "bob", "eve"]


def test_true_and_false_may_be_abbreviated_or_stand_beside_a_third_answer(tmp_path):
    assert read(tmp_path, ["TRUE", "TRUE", "FALSE", "FALSE", "T", "F"]) == (["FALSE", "TRUE"], 6)
    assert read(tmp_path, ["True", "False", "unknown"]) == (["False", "True", "unknown"], 3)
