import numpy as np
import pandas as pd
import pytest
from dashboards import act
from pytest import approx
from samples import codes, shop_table
from scipy import stats
from statsmodels.stats.multitest import multipletests

import corrmagic as cm
from corrmagic import wording
from corrmagic.core import all_pairs as core_matrix


def gappy(rows, missing):
    rng = np.random.default_rng(rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 6)) + rng.normal(size=(rows, 1)), columns=list("abcdef"))
    frame = frame.assign(b=frame.b.round(), c=frame.c.round(1), d=frame.d > 0).astype(float)
    return frame.mask(rng.random(frame.shape) < missing)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(("rows", "missing"), [(8, 0.4), (150, 0), (150, 0.2), (20_000, 0.05)])
def test_all_three_matrices_equal_pandas(rows, missing):
    frame = gappy(rows, missing)
    result = cm.matrix(frame)
    for method in ("pearson", "spearman", "kendall"):
        assert getattr(result, method).to_numpy() == approx(frame.corr(method).to_numpy(), abs=1e-12, nan_ok=True)
    assert result.n.equals(frame.notna().astype(int).T @ frame.notna().astype(int))


def test_spearman_in_tiles(monkeypatch):
    monkeypatch.setattr(core_matrix, "_WORKING_ITEMS", 150 * 16)
    frame = gappy(150, 0.2)
    assert cm.matrix(frame).spearman.to_numpy() == approx(frame.corr("spearman").to_numpy(), abs=1e-12)


def test_a_pair_is_centred_on_its_own_rows():
    data = {"a": [1e15, 1, 2, 4, 3], "b": [np.nan, 1, 3, 4, 9], "c": [7, 0.1, 0.1, 0.1, 0.1]}
    pearson = cm.matrix(data).pearson
    assert pearson.loc["a", "b"] == approx(stats.pearsonr([1, 2, 4, 3], [1, 3, 4, 9])[0], rel=1e-14)
    assert np.isnan(pearson.loc["b", "c"])


def test_it_says_which_columns_it_left_out_and_opens_a_pair():
    frame = shop_table().assign(typo=[*range(59), "n.k."])
    result = cm.matrix(frame)
    assert list(result.pearson) == ["unit price", "ads", "sales"]
    assert any("left out: shop (row labels); typo (" in one.message for one in result.findings)
    assert result["ads", "sales"].fit.slope == approx(stats.linregress(frame.ads, frame.sales).slope)
    edited = result.pearson
    edited.iloc[0, 1] = 9
    assert result.pearson.iloc[0, 1] < 1


@pytest.mark.parametrize("columns", [3, 40])
def test_a_misleading_cell_is_marked_also_among_many(columns):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(-1, 1, (300, columns)))
    frame[2] = frame[1] ** 2 + frame[2] / 9
    result = cm.matrix(frame)
    assert result._analysis.marked[1, 2]
    assert result._analysis.marked.sum() <= 2 + columns / 10
    assert "curved" in codes(result)


def test_shown_p_values_are_adjusted():
    frame = pd.DataFrame(np.random.default_rng(5).normal(size=(30, 4)))
    smallest = min(stats.pearsonr(frame[i], frame[j]).pvalue for i in range(4) for j in range(i))
    assert smallest < 1 / 6
    result = cm.matrix(frame, intervals="textbook")
    for shown in (str(result), result.dashboard().pair.result.verdict):
        assert wording.p_value(6 * smallest) in shown
        assert "adjusted for 6 pairs" in " ".join(shown.split())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("rows", "missing"), [(12, 0.3), (30, 0), (150, 0.2)])
@pytest.mark.parametrize("name", ["pearson", "spearman", "kendall"])
def test_the_export_has_each_pairs_own_interval_and_p(rows, missing, name):
    frame = gappy(rows, missing)
    found = cm.matrix(frame).to_frame().dropna(subset=name)
    alone = [getattr(cm.corr(x, y, data=frame), name) for x, y in zip(found.x, found.y)]
    columns = [f"{name}_{part}" for part in ("low", "high", "pvalue")]
    assert found[columns].to_numpy() == approx(np.array([(*one.ci, one.pvalue) for one in alone]), nan_ok=True)
    assert found[f"{name}_adjusted"].tolist() == approx(multipletests(found[f"{name}_pvalue"], method="holm")[1])


@pytest.mark.parametrize("options", [{}, {"intervals": "robust"}, {"confidence": 0.8, "exclude": [2], "log": ["tail"]}])
@pytest.mark.parametrize("rows", [9, 60, 300])
def test_pairs_that_are_computed_together_equal_the_opened_ones(rows, options):
    random = np.random.default_rng(rows)
    base, *noise = random.normal(size=(9, rows))
    columns = {
        "plain": base + noise[0],
        "tail": np.exp(base + noise[1]),
        "scale": (base + noise[2]).round(),
        "yes": (base > noise[3]) * 1.0,
        "far": 1e12 + noise[4].round(2),
        "tiny": 1e-200 * (0.2 * base + noise[5]),
        "fan": base * noise[6],
        "all but constant": np.where(np.arange(rows) == 4, 7.0, 3.0),
        "twin": base + noise[0] + 1e-9 * noise[7],
    }
    frame = pd.DataFrame(columns).mask(random.random((rows, 9)) < [0.1, 0.1, 0.1, 0, 0, 0, 0, 0, 0])
    table = cm.matrix(frame, **options)
    found = table.to_frame()
    opened = [table[x, y] for x, y in zip(found.x, found.y)]
    assert "robust" in {pair.intervals for pair in opened}
    for name in ("pearson", "spearman", "kendall"):
        alone = [(one.value, *one.ci, one.pvalue) for one in (getattr(pair, name) for pair in opened)]
        together = found[[name, f"{name}_low", f"{name}_high", f"{name}_pvalue"]].to_numpy()
        assert together == approx(np.array(alone), rel=1e-8, abs=1e-12, nan_ok=True)


def test_a_thin_column_is_not_the_strongest_and_an_empty_one_is_not_marked():
    frame = gappy(400, 0).assign(thin=lambda d: d.a.where(d.index < 3), empty=np.nan)
    report = cm.matrix(frame).dashboard().on_screen
    assert not any("thin" in row[0] for row in report.blocks[0].rows)
    assert not report.pictures[0].marked[-1].any()


def test_all_misleading_pairs_are_listed_and_exclusions_survive_going_back():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 8)))
    frame.iloc[0] = 30
    dashboard = cm.matrix(frame).dashboard()
    dashboard._which.value = True
    assert len(dashboard._marked.table.store.content["rows"]) == 28
    dashboard._open([1, 2])
    act(dashboard.pair, click=0)
    dashboard._open([3, 4])
    dashboard._open([1, 2])
    assert dashboard.pair.result.excluded == (0,)
