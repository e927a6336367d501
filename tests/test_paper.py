"""Figures and tables for a paper."""

import matplotlib as mpl
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from samples import ANSCOMBE, shop_table
from scipy import stats

import corrmagic as cm

X, Y = ANSCOMBE["III"]


def all_text(artist):
    return " ".join(" ".join(text.get_text() for text in artist.findobj(Text)).split())


def test_the_plot_goes_into_the_users_axes_in_the_users_style():
    with mpl.rc_context({"font.size": 17, "font.family": "serif", "axes.prop_cycle": "cycler(color=['#123456'])"}):
        page = Figure()
        left, right = page.subplots(1, 2)
        assert cm.corr(*ANSCOMBE["I"]).figure(right, notes=False) is page
        assert to_hex(right.lines[0].get_color()) == "#123456"
    assert (left.has_data(), right.has_data()) == (False, True)
    assert (right.xaxis.label.get_fontsize(), right.xaxis.label.get_fontfamily()) == (17, ["serif"])
    low, high = stats.pearsonr(*ANSCOMBE["I"]).confidence_interval()
    assert f"y = 3 + 0.5001 × x r = 0.82, 95% CI [{low:.2f}, {high:.2f}]" in all_text(right)


@pytest.mark.parametrize("notes", [True, False])
@pytest.mark.parametrize("own_axes", [True, False])
def test_findings_are_left_out_only_on_request(notes, own_axes):
    figure = cm.corr(X, Y).figure(Figure().subplots() if own_axes else None, notes=notes)
    assert ("Check row 2" in all_text(figure)) == notes


def test_the_table_is_the_lower_triangle():
    shops = shop_table()[["unit price", "ads", "sales"]].rename(columns={"ads": "=ads"})
    result = cm.matrix(shops)
    table = result.to_table().replace("−", "-", regex=True)
    test = stats.pearsonr(shops["unit price"], shops.sales)
    assert table.loc["sales", "unit price"] == "{:.2f} [{:.2f}, {:.2f}]".format(test[0], *test.confidence_interval())
    assert table.loc["sales", ["M", "SD"]].tolist() == [f"{shops.sales.mean():.4g}", f"{shops.sales.std():.3g}"]
    assert table.loc["unit price", "=ads"] == ""
    copied = dict(result.dashboard()._clipboard.entries)["Copy table"]
    assert copied.splitlines()[2].split("\t") == ["'=ads", *result.to_table().loc["=ads"]]
