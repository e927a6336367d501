import io
import json

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
import shapes
from bqplot import Scatter
from dashboards import act, control, copied, drawn, press, refusal, remove
from matplotlib.text import Text
from pytest import approx
from samples import ANSCOMBE, codes, correlated, shop_table
from scipy import stats

import corrmagic as cm

NAN = float("nan")
MARKUP = r"<img src=x onerror=alert(1)> $x^$ 売上"
SHOPS = shop_table().rename(columns={"ads": MARKUP}).assign(shop=MARKUP, region=[MARKUP, "_b"] * 30)
RUN = {MARKUP: [MARKUP, "b", "c"], "2": ["a", "b"]}
RESULTS = {
    "pair": lambda: cm.corr(MARKUP, "sales", data=SHOPS, by="region", exclude=[1]),
    "score": lambda: cm.score("sales", MARKUP, data=SHOPS, by="region"),
    "models": lambda: cm.score("sales", [MARKUP, "unit price"], data=SHOPS),
    "regress": lambda: cm.regress("sales", [MARKUP, "unit price"], data=SHOPS),
    "factor": lambda: cm.regress("sales", ["unit price", "region"], data=SHOPS),
    "matrix": lambda: cm.matrix(SHOPS),
    "screen": lambda: cm.screen("sales", SHOPS),
    "agree": lambda: cm.agree(MARKUP, "sales", data=SHOPS, by="region"),
    "lists": lambda: cm.rankcompare([MARKUP, "b", "c"], ["b", MARKUP]),
    "list matrix": lambda: cm.rankmatrix({MARKUP: ["a", "b"], "b": ["b", "a"], "c": ["c"]}),
    "runs": lambda: cm.compare_runs(RUN, {**RUN, "2": ["b", "x"]}, qrels={"2": {"b": 1}}),
    "leaderboard": lambda: cm.leaderboard({MARKUP: RUN, "b": RUN | {"2": ["b"]}}, qrels={"2": {"b": 1}}),
}
AWKWARD = {
    "no usable row": lambda: cm.corr([NAN, 1], [1, NAN]),
    "one row": lambda: cm.corr([1], [2]),
    "all excluded": lambda: cm.corr([1, 2], [2, 3], exclude=[0, 1]),
    "constant": lambda: cm.corr([5] * 3000, range(3000)),
    "huge": lambda: cm.corr([1e308, -1e308, 0, 5, 6], [1e-300, 0, 3e-300, 0, 0]),
    "exact line": lambda: cm.corr(range(40), np.arange(40) * 0.1),
    "one-row groups": lambda: cm.corr([1, 2, 3, NAN], [1, 3, 2, 1], by=["a", "b", None, "c"]),
    "nanoseconds": lambda: cm.corr(np.datetime64("2024-01-01", "ns") + np.arange(4), [1, 3, 2, 4]),
    "dates as y": lambda: cm.corr([1, 3, 2], np.array(["1999", "2010", "2024"], "M8[D]")),
    "a truth of 0 and 1": lambda: cm.score([0, 1, 1, 0] * 10, [0, 1, 0, 0, 1] * 8),
    "ratings as predictors": lambda: cm.regress([0, 1, 1, 0] * 10, {"a": [0, 1] * 20, "b": [0, 1, 0, 0, 1] * 8}),
    "no score": lambda: cm.score([NAN], [1]),
    "exact fit": lambda: cm.regress([1, 2, 4], {"a": [1, 0, 0], "b": [0, 1, 0]}),
    "constant response": lambda: cm.regress([1] * 9, {"a": range(9), "b": np.arange(9) ** 2}),
    "matrix of gaps": lambda: cm.matrix({"a": [1, 2, NAN], "b": [NAN, NAN, 1], "c": [3, 3, 3]}),
    "single items": lambda: cm.rankcompare(["a"], ["a"]),
    "disjoint": lambda: cm.rankcompare(["a"], ["b", "c"]),
    "one query": lambda: cm.compare_runs({1: ["a"]}, {1: ["b"]}, qrels={1: ["a"]}),
}


def texts(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", [*RESULTS, *AWKWARD])
def test_every_result_shows_itself_in_every_medium(ip, name):
    result = ip.variables["result"] = (RESULTS | AWKWARD)[name]()
    ip.ok("result")
    assert len(ip.shown("image/png")) == len(ip.shown("application/vnd.jupyter.widget-view+json")) == 1
    assert "<img" not in ip.shown("text/html")[0]
    assert "$x^$" not in ip.shown("text/html")[0]
    figure = result.figure()
    figure.savefig(io.BytesIO(), format="svg")
    for axes in figure.axes:
        for points in axes.collections:
            x, y = points.get_offsets().T
            assert all(min(axes.get_xlim()) <= value <= max(axes.get_xlim()) for value in x)
            assert all(min(axes.get_ylim()) <= value <= max(axes.get_ylim()) for value in y)
    kind, page = result._mime_()  # marimo's protocol
    assert (kind, page.count("<img"), page.count("corrmagic-finding") >= len(result.findings)) == ("text/html", 1, True)
    for finding in result.findings:
        for medium in (texts(figure), str(result)):
            assert " ".join(finding.message.split()) in " ".join(medium.split())
    assert "└" in str(result)
    assert len(result.to_frame())
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["findings"] == result.to_dict()["findings"]


@pytest.mark.parametrize("name", ["pair", *list(AWKWARD)[:9]])
def test_every_view_of_a_pair_sends_only_finite_floats(name):
    dashboard = (RESULTS | AWKWARD)[name]().dashboard()
    for _, view in control(dashboard, "view").options:
        control(dashboard, "view").value = view
        points = [values for m in dashboard._chart.figure.marks if isinstance(m, Scatter) for values in (m.x, m.y)]
        assert all(values.dtype == float and np.isfinite(values).all() for values in points)
        assert all(scale.min < scale.max for scale in dashboard._chart._scales.values())


def test_the_figure_has_the_data_and_the_words_as_typed_and_touches_no_settings():
    before = dict(mpl.rcParams)
    figure = cm.corr(MARKUP, "sales", data=SHOPS).figure()
    assert np.array_equal(figure.axes[0].collections[0].get_offsets(), SHOPS[[MARKUP, "sales"]])
    assert (figure.axes[0].get_xlabel(), figure.axes[0].xaxis.label.get_parse_math()) == (MARKUP, False)
    assert dict(mpl.rcParams) == before


def test_huge_offsets_get_ticks_that_differ():
    axes = cm.corr(2**60 + np.arange(5), [1, 3, 2, 5, 4]).figure().axes[0]
    shift = int(axes.get_xlabel().split("− ")[1].replace(",", ""))
    assert [shift + int(x) for x in axes.collections[0].get_offsets()[:, 0]] == list(range(2**60, 2**60 + 5))


@pytest.mark.parametrize("n", [2000, 300_000])
def test_many_rows_stay_small_on_screen_and_on_disk(ip, n):
    ip.variables["x"], ip.variables["y"] = np.random.default_rng(0).random((2, n))
    result = ip.ok("%corr x y")
    assert len(json.dumps(ip.outputs)) < 250_000
    assert result.n == n
    assert len(drawn(result.dashboard(), "point").x) <= 2000
    assert len(result.figure().axes[0].images) == (n > 2000)


def test_a_click_after_a_dropped_row_excludes_the_right_one_and_can_be_undone():
    x, y = correlated(20)
    x[2] = NAN
    dashboard = cm.corr(x, y).dashboard()
    act(dashboard, click=int(drawn(dashboard, "point").ids[4]))
    assert dashboard.result.excluded == (5,)
    assert drawn(dashboard, "excluded").x.tolist() == [x[5]]
    for rows in ([2], [2, 5]):
        assert f"{stats.pearsonr(np.delete(x, rows), np.delete(y, rows))[0]:.3f}" in dashboard._numbers.value
    assert "excluded 1 observation (row 5" in copied(dashboard)["Copy sentence"]
    act(dashboard, click=5)
    assert dashboard.result.n == 19


def test_a_finding_lights_its_rows_and_its_button_applies_the_remedy():
    dashboard = cm.corr(*ANSCOMBE["III"]).dashboard()
    assert "line without the flagged rows" in dashboard._chart._legend.value
    assert dashboard._heading.store.content["findings"][0]["ids"] == [2]
    press(dashboard, "Exclude it")
    assert dashboard.result.excluded == (2,)
    remove(dashboard, "1 row excluded")
    assert dashboard.result.excluded == ()
    x = np.random.default_rng(0).uniform(0, 4, 50)
    growth = cm.corr(x, np.exp(x + correlated(50, seed=4)[0] / 9)).dashboard()
    press(growth, "Try log y")
    assert (growth._built_controls["log y"].value, codes(growth.result)) == (True, [])


@pytest.mark.parametrize(
    "code",
    [
        "%corr -d shops ads sales --confidence 0.9",
        "%%corr ads sales\n" + shop_table().to_csv(),
        "cm.corr('ads', 'sales',\n data=shops, confidence=0.9)",
    ],
    ids=["line", "cell", "function"],
)
def test_the_copied_code_reproduces_the_state(ip, code):
    ip.variables["shops"] = shop_table()
    dashboard = ip.ok(code).dashboard()
    act(dashboard, click=3)
    control(dashboard, "x").value, control(dashboard, "by").value, control(dashboard, "log y").value = (
        "unit price",
        "region",
        True,
    )
    state = dashboard.result.to_dict()
    assert (state["x"], state["log"], state["excluded"], list(state["groups"])) == (
        "unit price",
        "y",
        [3],
        ["north", "south"],
    )
    assert ip.ok(copied(dashboard)["Copy as code"]).to_dict() == state


@pytest.mark.parametrize("code", ["%corr shops", "%corr shops.ads, shops.sales + 1, -shops.ads", "cm.matrix(shops)"])
def test_the_copied_code_of_a_matrix_gives_the_chosen_pair(ip, code):
    ip.variables["shops"] = shop_table()
    dashboard = ip.ok(code).dashboard()
    dashboard._heatmap.store._handle_custom_msg({"pick": [2, 1]}, [])
    assert ip.ok(copied(dashboard.pair)["Copy as code"]).fit == dashboard.pair.result.fit


def test_predicting_in_the_dashboard():
    x, y = ANSCOMBE["III"]
    dashboard, line = cm.corr(x, y).dashboard(), stats.linregress(x, y)
    control(dashboard, "predict").value = "30"
    assert dashboard._chart.figure.marks[-1].y == approx([line.intercept + 30 * line.slope])
    assert "Extrapolation" in dashboard._numbers.value
    assert "The flagged rows change this" in dashboard._numbers.value
    control(dashboard, "predict").value = "soon"
    assert "is not a number" in refusal(dashboard)
    assert control(dashboard, "predict").value == "30"


def test_a_control_that_cannot_apply_says_why_and_goes_back():
    dashboard = cm.corr("ads", "sales", data=shop_table(200)).dashboard()
    control(dashboard, "by").value = "shop"
    assert "200 different values" in refusal(dashboard)
    assert control(dashboard, "by").label == "none"


def test_a_prediction_is_typed_as_the_paste_was_and_does_not_outlive_its_pair(ip):
    dashboard = ip.ok("%%corr a b\na;b;c\n1,1;2;5\n2,2;3;1\n3,3;7;2").dashboard()
    control(dashboard, "predict").value = "1,500"
    assert "At a = 1.5" in dashboard._numbers.value
    control(dashboard, "log y").value = True
    assert "At a = 1.5" in dashboard._numbers.value
    control(dashboard, "x").value = "c"
    assert (control(dashboard, "predict").value, "At " in dashboard._numbers.value) == ("", False)


@pytest.mark.parametrize("name", RESULTS)
def test_setting_the_result_redraws(name):
    others = {
        "pair": lambda: cm.corr(*ANSCOMBE["I"]),
        "score": lambda: cm.score(*ANSCOMBE["I"]),
        "models": lambda: cm.score(*ANSCOMBE["II"]),
        "regress": lambda: cm.regress(ANSCOMBE["I"][1], [ANSCOMBE["II"][1], ANSCOMBE["III"][1], range(11)]),
        "matrix": lambda: cm.matrix({name: y for name, (_, y) in ANSCOMBE.items()}),
        "factor": lambda: cm.regress("ads", ["region"], data=shop_table()),
        "screen": lambda: cm.screen("I", {name: y for name, (_, y) in ANSCOMBE.items()}),
        "agree": lambda: cm.agree(*ANSCOMBE["I"]),
        "leaderboard": lambda: cm.leaderboard({"p": {7: ["a", "b"]}, "q": {7: ["b"]}}, qrels={7: "b"}),
        "lists": lambda: cm.rankcompare(list("abcdef"), list("fedcba")),
        "list matrix": lambda: cm.rankmatrix({"p": list("abcd"), "q": list("dcba")}),
        "runs": lambda: cm.compare_runs({7: list("abcde")}, {7: list("abced")}),
    }
    dashboard, fresh = RESULTS[name]().dashboard(), others[name]().dashboard()
    dashboard.result = fresh.result
    assert dashboard._heading.store.content == fresh._heading.store.content
    assert dashboard._numbers.value == fresh._numbers.value


ADJUSTED = [
    {"fit": "robust"},
    {"fit": "curve", "by": "region"},
    {"fit": "power"},
    {"control": ["unit price"]},
    {"time": "week", "lag": 2},
    {"log": "x", "within": "region", "time": "week", "changes": True, "weights": "unit price"},
]


@pytest.mark.parametrize("options", ADJUSTED, ids="+".join)
def test_an_adjusted_pair_draws_every_view_and_its_code_reproduces_it(ip, options):
    ip.variables["shops"] = shop_table().assign(week=np.arange(60))
    keywords = ", ".join(f"{name}={value!r}" for name, value in options.items())
    dashboard = ip.ok(f"cm.corr('ads', 'sales', data=shops, {keywords})").dashboard()
    act(dashboard, click=int(dashboard._chart.overlay.ids[3]))
    assert len(dashboard.result.excluded) == 1
    assert ip.ok(copied(dashboard)["Copy as code"]).to_dict() == dashboard.result.to_dict()
    for _, view in control(dashboard, "view").options:
        control(dashboard, "view").value = view
        assert refusal(dashboard) == ""
        assert all(np.isfinite(mark.y).all() for mark in dashboard._chart.figure.marks if isinstance(mark, Scatter))


@pytest.mark.parametrize(
    ("make", "button", "said"),
    [
        (shapes.best_temperature, "Fit a curve", "smooth curve"),
        (shapes.slipped_decimal_point, "Fit a robust line", "robust line"),
        (shapes.harder_cases_get_more, "Look within kind", "within kind"),
        (shapes.share_prices, "Compare the changes", "changes in"),
    ],
)
def test_a_button_answers_its_warning_says_so_and_is_undone_in_one_click(make, button, said):
    x, y, *kind = make(np.random.default_rng(5), 200)
    result = cm.corr("x", "y", data={"x": x, "y": y, **dict(zip(["kind"], kind))})
    dashboard = result.dashboard()
    press(dashboard, button)
    assert codes(dashboard.result, "warning") == []
    assert said in dashboard._heading.store.content["title"]
    assert said in copied(dashboard)["Copy sentence"]
    dashboard._undo.click()
    assert dashboard.result.to_dict() == result.to_dict()


def test_the_button_for_a_missing_code_drops_its_rows_and_is_in_the_copied_code(ip):
    table = ip.variables["shops"] = shop_table()
    table.loc[:9, "ads"] = -99
    dashboard = ip.ok("%corr -d shops ads sales").dashboard()
    press(dashboard, "Treat as missing")
    assert dashboard.result.pearson.value == approx(table[10:].ads.corr(table.sales))
    assert ip.ok(copied(dashboard)["Copy as code"]).to_dict() == dashboard.result.to_dict()


def test_long_lists_are_shaded_on_their_reversed_axes(ip):
    ip.ok("a = list(range(3000))\n%rankcompare --static a, a[::-1]")
    assert len(ip.shown("image/png")) == 1


def test_ticks_part_their_thousands_alike_and_dates_have_enough():
    days = pd.date_range("2019", periods=50, freq="20D")
    axes = cm.corr(days, np.linspace(0, 21_000, 50)).figure().axes[0]
    assert {"5,000", "10,000"} <= {label.get_text() for label in axes.get_yticklabels()}
    assert len(axes.get_xticklabels()) >= 4
