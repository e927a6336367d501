"""What a whole table says: its verdict, its marks, its causes and its small plots."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import finding
from scipy import stats

import corrmagic as cm
from corrmagic.core.seriation import similar_together


def noise(rows=200, columns="abcdef", seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, len(columns))), columns=list(columns))


def one_block():
    table = noise()
    common = 2 * noise(seed=1).a
    return table.assign(a=table.a + common, c=table.c - common, e=table.e + common, f=table.f + common)


def marked(result):
    pairs = result.to_frame().query("marked")
    return set(pairs.x + pairs.y)


def warnings_of(result):
    return [one for one in result.findings if one.level == "warning"]


def heat_map(result):
    return result.dashboard().on_screen.pictures[0]


def test_the_verdict_names_what_moves_together_and_those_columns_stand_together():
    table = one_block()
    result = cm.matrix(table)
    sizes = table[list("acef")].corr().abs().to_numpy()[np.triu_indices(4, 1)]
    sentence = f"a, e and f move together, and c against them (r {sizes.min():.2f} to {sizes.max():.2f} in size)."
    assert result.verdict == sentence
    assert np.ptp([heat_map(result).names.index(name) for name in "acef"]) == 3
    assert list(result.pearson) == list(table)


def test_shuffled_blocks_are_put_back_together():
    block = np.random.default_rng(0).permutation(np.arange(20) // 5)
    order = similar_together(np.where(block[:, None] == block, 0.8, 0.1))
    assert sorted(order) == list(range(20))
    assert np.count_nonzero(np.diff(block[order])) == 3


def test_noise_has_no_block_and_hardly_a_mark():
    results = [cm.matrix(noise(40, "abcdefgh", seed)) for seed in range(12)]
    assert sum(result.verdict.startswith("No two columns clearly move together") for result in results) >= 10
    assert sum(len(marked(result)) for result in results) <= 3


def test_near_copies_are_a_note_and_no_headline():
    table = noise().assign(b=lambda d: d.a + d.b, twin=lambda d: d.f + d.e / 100)
    table["maker"] = np.resize(list("pqrstu"), 200)
    table["country"] = np.resize(list("xxyyzz"), 200)
    result = cm.matrix(table)
    assert result.verdict.startswith("b rises strongly as a rises")
    assert set(finding(result, "collinear").columns) == {"f", "twin", "maker", "country"}
    assert cm.matrix(table[["f", "twin"]]).verdict.startswith("twin rises very strongly")


@pytest.mark.parametrize("rows", [25, 400, 20_000])
def test_a_far_row_is_marked_drawn_and_excluded_by_its_remedy(rows):
    table = noise(rows)
    table.loc[7, ["a", "b", "c"]] = 2 * rows**0.5
    result = cm.matrix(table)
    assert marked(result) >= {"ab", "ac", "bc"}
    (warning,) = warnings_of(result)
    assert (warning.code, warning.rows) == ("influential", (7,))
    assert "far rows decide" in result.verdict or "No two" in result.verdict
    heat = heat_map(result)
    assert np.median(heat.plots.places[heat.names.index("a")]) < 0.25
    assert not any("a" in pair for pair in marked(cm.matrix(table, **warning.remedy)))


def test_a_far_row_is_marked_beside_a_category():
    table = noise(60, "ab").assign(kind=np.resize(list("xyz"), 60))
    table["a"] += 2 * (table.kind == "x")
    table.loc[4, "a"] = 60
    assert "akind" in marked(cm.matrix(table))


def test_a_long_tail_is_said_once_of_its_column():
    table = one_block().assign(a=lambda d: np.exp(1.3 * d.a))
    result = cm.matrix(table)
    assert marked(result) >= {"ac", "ae", "af"}
    tail = warnings_of(result)[0]
    assert (tail.code, tail.columns, tail.remedy) == ("skewed", ("a",), {"log": ["a"]})
    assert not warnings_of(cm.matrix(table, **tail.remedy))


def test_groups_that_reverse_pairs_are_one_warning_with_a_button_and_colour_the_points():
    table = noise(150, "abc").assign(b=lambda d: d.b + d.a, kind=np.resize(list("xyz"), 150))
    step = 2.0 * (np.arange(150) % 3)
    dashboard = cm.matrix(table.assign(a=table.a + step, b=table.b - 1.5 * step)).dashboard()
    assert finding(dashboard.result, "simpson").remedy == {"by": "kind"}
    dashboard._apply([0, "Split by kind"])
    assert list(dashboard.result.strength) == list("abc")  # as the typed line gives them
    plots = dashboard.on_screen.pictures[0].plots
    assert (list(plots.labels), np.bincount(plots.series).tolist()) == (list("xyz"), [50] * 3)
    dashboard._step_back()
    assert "kind" in dashboard.on_screen.pictures[0].names


def test_a_wide_table_counts_the_doubtful_pairs_that_it_did_not_check():
    table = noise(30, [f"c{index}" for index in range(34)])
    table.loc[0] = 40
    result = cm.matrix(table)
    unmarked = (~result.to_frame().marked).sum()
    assert 0 < unmarked < 561
    assert f"{unmarked} less doubtful pairs got no full check" in result.dashboard().on_screen.blocks[1].text


def test_codes_for_missing_come_first_and_there_are_at_most_three_warnings():
    table = one_block().assign(a=lambda d: np.exp(1.3 * d.a), g=lambda d: d.d**2 + d.b / 5, h=noise(seed=2).a + 5)
    table.loc[3, ["e", "f"]] = 40, -40
    table.loc[10:14, "h"] = -99
    found = warnings_of(cm.matrix(table))
    assert len(found) == 3
    assert (found[0].columns, found[0].remedy) == (("h",), {"missing": [-99]})


def test_scales_in_words_show_a_signed_rho_unless_it_misses_the_relation():
    words = np.array(["strongly disagree", "disagree", "neutral", "agree", "strongly agree"])
    codes = (one_block()[list("ace")] / 2 + 2).round().clip(0, 4).astype(int)
    table = codes.apply(lambda column: words[column]).assign(turns=(codes.a - 2) ** 2 + noise(seed=3).a / 5)
    result = cm.matrix(table)
    heat = heat_map(result)
    a, c, turns = map(heat.names.index, ("a", "c", "turns"))
    assert (heat.symbols[a, c], heat.values[a, c]) == ("ρ", approx(stats.spearmanr(codes.a, codes.c)[0]))
    assert heat.symbols[a, turns] == "η"
    assert result.verdict.startswith("a and e move together, and c against them (ρ")


def test_the_plots_of_a_table_with_controls_show_what_is_left():
    table = one_block()
    heat = heat_map(cm.matrix(table, control="f"))
    assert np.corrcoef(heat.plots.places) == approx(heat.values, abs=1e-9)


def test_repeated_units_are_one_warning_and_their_remedy_reaches_every_pair():
    unit = np.random.default_rng(0).permutation(np.arange(200) // 10)
    table = (one_block().iloc[unit].reset_index(drop=True) + noise(seed=4) / 3).assign(unit=[f"u{one}" for one in unit])
    result = cm.matrix(table, columns=list("acef"))
    clustered = cm.matrix(table, columns=list("acef"), **finding(result, "repeated").remedy)
    for pair in clustered.to_frame().itertuples():
        alone = cm.corr(pair.x, pair.y, data=table, cluster="unit").pearson
        assert (pair.pearson_low, pair.pearson_high) == approx(alone.ci)
    assert (clustered.to_frame().pearson_low < result.to_frame().pearson_low).all()


def test_a_screen_lifts_only_the_curves_that_its_opened_pairs_warn_of():
    table = noise(400).assign(y=lambda d: d.a**2 + d.b + d.c / 2, mostly_zero=lambda d: np.maximum(d.b, 0.5))
    result = cm.screen("y", table)
    lifted = [name for name, curve in zip(result._analysis.candidates, result._analysis.turning) if curve]
    assert lifted == ["a"]
    assert finding(result["a"], "curved").level == "warning"
    assert result.to_frame().marked["a"]
    assert not result.to_frame().marked[["d", "e", "f"]].any()


def test_a_warning_keeps_both_long_names_of_its_pair():
    table = noise(columns="ab").assign(b=lambda d: d.a**2 + d.b / 5).add_prefix("customer_satisfaction_" * 3)
    assert "b ~ " in finding(cm.matrix(table), "curved").message


def test_a_saved_wide_table_draws_every_pair_that_it_names(tmp_path):
    table = noise(60, [f"c{index}" for index in range(20)])
    table.loc[3, "c0":"c6"] = 25
    cm.matrix(table).save(tmp_path / "table.html")
    overview, _, opened = (tmp_path / "table.html").read_text().partition("<h2>")
    named = set(re.findall(r"(c\d+) ~ (c\d+)", overview))
    assert len(named) >= 5
    assert named <= set(re.findall(r"<summary>(c\d+) against (c\d+)", opened))
