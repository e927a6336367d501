import os
import subprocess
import sys

import IPython
import ipywidgets
import pytest
from IPython.core.completer import provisionalcompleter
from pytest import approx
from samples import correlated, shop_table
from scipy import stats

WIDGET = "application/vnd.jupyter.widget-view+json"
SHOPS = shop_table()
X, Y = correlated(30)


@pytest.fixture(autouse=True)
def _variables(ip):
    ip.variables.update(x=X, y=Y, shops=SHOPS.copy(), old=list("abcd"), new=list("bacx"))


@pytest.mark.parametrize(
    ("code", "times"),
    [
        ("%corr x y", 1),
        ("%corr x y\n1", 1),
        ("r = %corr x y", 1),
        ("%corr x y -v r;", 1),
        ("for _ in range(2):\n    %corr x y", 2),
        ("def f(a, b):\n    return get_ipython().run_line_magic('corr', 'a, [v * a[0] for v in b]')\nf(x, y)", 1),
        ("%%corr\n1 2\n2 5\n3 4", 1),
        ("%rankcompare old new", 1),
        ("cm.corr(x, y)", 1),
        ("r = cm.corr(x, y)", 0),
        ("r = %corr x y\ndisplay(r)", 2),
    ],
)
def test_it_draws_exactly_once(ip, code, times):
    ip.ok(code)
    assert [len(ip.shown(mime)) for mime in ("image/png", "text/html", WIDGET)] == [times] * 3


def test_a_stored_result_draws_again_in_a_later_cell(ip):
    ip.ok("%corr x y -v kept --static --title 'My title'")
    assert (len(ip.shown("image/png")), ip.shown(WIDGET)) == (1, [])
    assert ip.ok("kept").pearson.value == approx(stats.pearsonr(X, Y)[0])
    assert "My title" in ip.shown("text/plain")[1]


@pytest.mark.parametrize(
    "line",
    [
        '-d shops "unit price" sales',
        "-d shops sales ~ unit price",
        'shops["unit price"], shops.sales',
        'shops[["unit price", "sales"]]',
        "-d shops (`unit price` * 1) np.abs(sales)",
        '-d "my shops.csv" sales ~ "unit price"  # from a file',
        "-d shops.csv 売上$ ~ price",
        "-d shops wanted sales",
    ],
)
def test_ways_to_name_the_same_pair(ip, line):
    SHOPS.to_csv("my shops.csv")
    SHOPS.rename(columns={"sales": "売上$", "unit price": "price"}).to_csv("shops.csv")
    ip.variables.update(sales="not this one", wanted="unit price")
    assert ip.ok(f"%corr {line} --static").fit.slope == approx(stats.linregress(SHOPS["unit price"], SHOPS.sales).slope)


def test_each_form_of_the_line_reaches_its_function(ip):
    assert ip.ok("%corr shops").pearson.shape == ip.ok("%corr x y x*y").pearson.shape == (3, 3)
    assert list(ip.ok("%corr -d shops sales ~ ads + (ads ** 2)").coef.index) == ["intercept", "ads", "(ads ** 2)"]
    assert ip.ok("%corr --truth y y").r2 == 1
    assert list(ip.ok("%corr --truth y x, y / 2").models) == ["x", "y / 2"]
    assert ip.ok("%corr -d shops ads sales --by region --exclude 3,7 --log y").n == 58
    assert ip.ok("%rankcompare old, new, old[::-1]").kendall.loc["old", "old[::-1]"] == -1
    assert ip.ok("%rankcompare {1: old}, {1: new} -k 2 --qrels {1:{'b':1}}").measures.b.item() == 1
    assert ip.ok("%rankcompare -d shops --item shop ads sales").kendall == approx(
        SHOPS.ads.corr(SHOPS.sales, "kendall")
    )


@pytest.mark.parametrize(
    "body",
    [
        "old: green tea, NA, 007\nnew: NA, green tea",
        "old = ['green tea', 'NA', '007']\nnew = ['NA', 'green tea']",
        "old\tnew\ngreen tea\tNA\nNA\tgreen tea\n007",
        "old        new\ngreen tea  NA\nNA         green tea\n007",
        "Top drinks\n\nrank,old,new\n1,green tea,NA\n2,NA,green tea\n3,007,",
        "| old | new |\n|---|---|\n| green tea | NA |\n| NA | green tea |\n| 007 | |",
    ],
)
def test_pasted_lists_keep_their_items_as_typed(ip, body):
    moves = ip.ok(f"%%rankcompare --static\n{body}").moves
    assert moves.fillna(0).values.tolist() == [["green tea", 1, 2], ["NA", 2, 1], ["007", 3, 0]]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("%corr", "Give two variables"),
        ("%corr x", "x is not a table"),
        ("%corr x y[1:]", "x has 30 values and y[1:] has 29"),
        ("%corr x shopz.ads", "Did you mean 'shops'"),
        ("%corr -d shops ads sale", "Did you mean 'sales'"),
        ("%corr -d shops ads max", "no column 'max'"),
        ("%corr shops['ad'] x", "Your expression shops['ad'] raised KeyError: 'ad'. Did you mean 'ads'"),
        ("%corr x, 1 / 0", "raised ZeroDivisionError"),
        ("%corr x + y", "comma"),
        ("%corr -d shops sales ~ ads * 2", "parentheses"),
        ("%corr -d shops shop sales", "holds text"),
        ("%corr -d nowhere.csv a b", "no file"),
        ("%corr shops --lag 1", "--lag cannot be used"),
        ("%corr x y --confidence 95", "0.95"),
        ("%corr x y -v 1", "-v needs a name"),
        ("%corr $x {y}", "not a Python expression"),
        ("%corr [] []", "empty"),
        ("%%corr\nname,x\na,1\nb,2", "only 'x' does"),
        ("%%corr -d shops\n1,2", "-d has no use"),
        ("%%rankcompare\na\tb\nx\ty\n\tz\nw\tv", "gap on line 3"),
        ("%rankcompare old", "two or more"),
        ("%rankcompare old {1:new}", "many queries"),
        ("%rankcompare old new -k ten", "In -k"),
    ],
)
def test_a_mistake_gets_one_short_message(ip, code, cause):
    assert cause in ip.refusal(code)
    assert ip.outputs == []


@pytest.mark.parametrize("magic", ["corr", "rankcompare"])
def test_help_shows_examples(ip, magic):
    ip.ok(f"%{magic} --help")
    assert f"%%{magic}\n" in ip.printed.stdout
    assert ip.shell.object_inspect(f"%{magic}")["docstring"].startswith(ip.printed.stdout[:40])


def open_widgets():
    return ipywidgets.widgets.widget._instances if ipywidgets.__version__ >= "8" else ipywidgets.Widget.widgets


def completions(ip, typed):
    """Before IPython 8.6, a matcher cannot silence the others, so theirs are left out here."""
    completer = ip.shell.Completer
    with provisionalcompleter():
        found = list(completer.completions(typed, len(typed)))
    return found if IPython.version_info >= (8, 6) else [one for one in found if "_plain_matcher" in one._origin]


@pytest.mark.parametrize("code", ["%corr -d shops ads sales", "%corr shops", "%rankcompare old, new, old"])
def test_running_a_cell_again_closes_its_old_widgets_and_no_others(ip, code):
    alive = open_widgets()
    ip.ok("%corr x y", cell_id="other")
    before = set(alive)
    ip.ok(code, cell_id="this")
    assert set(alive) > before
    ip.ok("1", cell_id="this")
    assert set(alive) == before


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("%corr x y --ex", {"--exclude"}),
        ("%corr x y --align ", {"index", "position"}),
        ("r = %corr -d shops sales ~ un", {'"unit price"'}),
        ('%corr -d shops "unit p', {'"unit price"'}),
        ("%corr -d data.csv s", {"shop", "sales"}),
        ("%corr -d da", {"data.csv"}),
        ("%rankcompare old ne", {"new"}),
        ("%corr -d shops ads sales --by=re", {"region"}),
        ('%corr --data=shops --control=ads,"un', {'"unit price"'}),
        ('%corr -d shops --label="sh', {'"shop"'}),
        ("%corr x y --view=r", {"ranks", "residuals", "r2"}),
        ("%corr x y --fit q", {"quadratic"}),
        ("%corr x y --wi", {"--within"}),
        ("%rankcompare old new --measure AP,R", {"RR@10", "R@100"}),
    ],
)
def test_completion(ip, typed, offered):
    SHOPS.to_csv("data.csv")
    found = completions(ip, typed)
    lines = {typed[: completion.start] + completion.text for completion in found}
    assert len(lines) == len(offered)
    assert {text for text in offered for line in lines if line.endswith(text)} == offered
    assert all(line.replace('"', "").startswith(typed.replace('"', "")) for line in lines)


def python(*arguments):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, check=True, encoding="utf-8", env=os.environ
    ).stdout


def test_the_terminal_gets_one_text_report_with_a_plot():
    printed = python("-m", "IPython", "--ext", "corrmagic", "-c", "%corr [1,2,3,4] [2,1,5,7]")
    assert (printed.count("●"), printed.count("\nPearson r")) == (4, 1)


def test_loading_and_computing_import_no_heavy_library():
    code = "import sys, corrmagic as cm; cm.corr([1,2,3], [3,1,2]).to_dict(); print(*sys.modules)"
    loaded = set(python("-m", "IPython", "--ext", "corrmagic", "-c", code).split())
    heavy = {
        "matplotlib",
        "bqplot",
        "ipywidgets",
        "anywidget",
        "pandas",
        "scipy.stats",
        "numba",
        "duckdb",
        "polars",
        "pyspark",
    }
    assert "corrmagic" in loaded
    assert not loaded & heavy


def test_colab_names_its_cell_in_the_request(ip, monkeypatch):
    alive = open_widgets()
    before = set(alive)
    monkeypatch.setattr(ip.shell, "parent_header", {"metadata": {"colab": {"cell_id": "c"}}}, raising=False)
    ip.ok("%corr x y")
    assert set(alive) > before
    ip.ok("1")
    assert set(alive) <= before


def test_completion_ignores_case_and_a_typo_of_another_tools_word_finds_the_option(ip):
    ip.variables["df"] = {"Price": [1, 2, 4], "size": [2, 1, 3]}
    assert [one.text for one in completions(ip, "%corr -d df pr")] == ["Price"]
    assert "'--by'" in ip.refusal("%corr df --grup size")
