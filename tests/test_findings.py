import numpy as np
import pytest
import shapes
from pytest import approx
from samples import ANSCOMBE, codes, correlated, finding
from scipy.signal import lfilter

import corrmagic as cm
from corrmagic import wording


def test_anscombes_quartet():
    first, second, third, fourth = (cm.corr(*columns) for columns in ANSCOMBE.values())
    assert codes(first) == ["small-n"]
    assert codes(second, "warning") == ["curved"]
    assert (finding(third, "influential").rows, finding(fourth, "influential").rows) == ((2,), (7,))


def warnings_of(make, n, seed):
    x, y, *kind = make(np.random.default_rng([seed, n]), n)
    return set(codes(cm.corr("x", "y", data={"x": x, "y": y, **dict(zip(["kind"], kind))}), "warning"))


@pytest.mark.parametrize("fault", shapes.MISLEADING)
def test_a_planted_fault_gets_its_warning_and_no_other(fault):
    code, make = shapes.MISLEADING[fault]
    found = [warnings_of(make, 200, seed) for seed in range(10)]
    if code == "serial":  # two random walks do draw shapes, which are reported beside it
        found = [warnings & {"serial"} for warnings in found]
    assert found.count({code}) >= 8


@pytest.mark.parametrize("kind", shapes.HARMLESS)
def test_clean_data_seldom_gets_a_warning(kind):
    found = [warnings_of(shapes.HARMLESS[kind], n, seed) for n in (20, 150, 5000) for seed in range(10)]
    assert sum(map(bool, found)) <= 2


def test_a_masked_group_is_named_by_its_original_rows_with_its_effect():
    x, y = correlated(50, 0.7)
    x[0], x[[10, 20, 30, 40]], y[[10, 20, 30, 40]] = np.nan, [-7, -7.1, -6.9, -7], [6, 6.2, 6.4, 6.6]
    found = finding(cm.corr(x, y), "influential")
    without = np.corrcoef(np.delete(x, [0, *found.rows]), np.delete(y, [0, *found.rows]))[0, 1]
    assert found.rows == (10, 20, 30, 40)
    assert f"Four rows decide this result: without them r is {without:+.2f}" in found.message


def test_one_wild_row_among_many_is_seen_and_drawn():
    x, y = correlated(200_000)
    y[123_456] = 1e6
    result = cm.corr(x, y)
    assert finding(result, "influential").rows == (123_456,)
    assert max(points.get_offsets()[:, 1].max() for points in result.figure().axes[0].collections) == 1e6


def test_a_stray_that_changes_little_is_only_a_note():
    x, y = correlated(1000)
    y[5] = 9
    assert (codes(cm.corr(x, y)), finding(cm.corr(x, y), "outlier").level) == (["outlier"], "note")


@pytest.mark.parametrize("n", [90, 30_000])
def test_a_reversal_names_the_column_without_being_asked(n):
    x, y = correlated(n, 0.6)
    kind = np.arange(n) % 3
    data = {"x": x + 3 * kind, "y": y - 3 * kind, "noise": np.arange(n) % 2, "species": np.array(list("abc"))[kind]}
    assert "groups of species" in finding(cm.corr("x", "y", data=data), "simpson").message


def test_a_column_cut_from_y_is_no_explanation():
    x, y = correlated(300, 0.3)
    assert codes(cm.corr("x", "y", data={"x": x, "y": y, "band": np.digitize(y, [-0.5, 0.5])})) == []


def test_a_curve_says_whether_a_log_scale_helps():
    x = np.random.default_rng(0).uniform(-2, 2, 80)
    noise = correlated(80, seed=3)[0] / 10
    assert "log scale for y straightens" in finding(cm.corr(x, np.exp(x + noise)), "curved").message
    assert "a change of direction" in finding(cm.corr(x, x * x + noise), "curved").message
    assert codes(cm.corr(x, np.exp(x + noise), log="y")) == []


def test_ratings_point_to_the_rank_coefficients():
    result = cm.corr(*(np.clip(column.round(), -2, 2) for column in correlated(200)))
    assert "Spearman or Kendall" in finding(result, "ties").message


def test_findings_do_not_depend_on_the_order_of_the_rows():
    x, y = shapes.oval(np.random.default_rng(0), 150)
    assert cm.corr(x, y).findings == cm.corr(x[::-1], y[::-1]).findings != ()


def test_with_nothing_to_report_it_says_what_was_checked():
    report = str(cm.corr(*correlated(100)))
    assert "Checked for outliers" in report
    assert "fine" not in report


def test_numbers_never_read_as_perfect_or_impossible_when_they_are_not():
    assert (wording.fixed(0.99996), wording.fixed(-0.0001), wording.p_value(0.0)) == ("0.99996", "0.000", "p < 0.001")
    assert float(cm.corr([1, 2, 3], [1, 2, 4]).pearson) == approx((27 / 28) ** 0.5)


def test_a_warning_within_a_group_is_not_hidden_by_the_whole():
    x, y = (np.concatenate(columns) for columns in zip(*ANSCOMBE.values()))
    result = cm.corr(x, y, by=np.repeat(list(ANSCOMBE), 11))
    assert {"curved", "influential"} <= set(codes(result, "warning"))
    assert set(finding(result, "influential").rows) >= {22 + 2, 33 + 7}


def test_a_bend_that_leaves_the_line_nearly_perfect_is_only_a_note():
    x = np.linspace(10, 12, 100)
    assert finding(cm.corr(x, x**2), "curved").level == "note"


def test_an_interval_far_from_zero_still_shows_two_different_ends():
    assert wording.span(1_000_000.12, 1_000_000.57) == "[1,000,000.12, 1,000,000.57]"


def test_a_curve_that_only_reaches_for_a_few_rows_names_the_rows():
    rng = np.random.default_rng(0)
    x = np.r_[rng.uniform(-2, 3.5, 27), 4, 4.1, 4.9]
    y = np.r_[0.75 * x[:27] + rng.normal(0, 0.3, 27), 0.8, 0.9, 1.3]
    result = cm.corr(x, y)
    assert (codes(result, "warning"), finding(result, "influential").rows) == (["influential"], (27, 28, 29))


@pytest.mark.parametrize(("groups", "level"), [(3, "warning"), (15, "note")])
def test_alike_neighbours_are_only_a_note_where_whole_groups_can_be_left_out(groups, level):
    x, y = lfilter([1], [1, -0.7], np.random.default_rng(0).normal(size=(2, 300)))
    assert finding(cm.corr(x, y + 0.12 * x, within=np.arange(300) * groups // 300), "serial").level == level
    assert finding(cm.corr(x, y + x, within=np.arange(300) * groups // 300), "serial").level == "note"  # still clear
