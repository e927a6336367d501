"""What a verdict, a report and a gate on runs must say before a launch."""

import numpy as np
import pytest
from dashboards import copied, press
from pytest import approx
from scipy import stats

import corrmagic as cm


def found_at(rank):
    return [*"abcdefghi"[: rank - 1], "r", *"abcdefghi"[rank - 1 :]]


def run_of(ranks):
    return {query: found_at(rank) for query, rank in enumerate(ranks)}


RIGHT = dict.fromkeys(range(60), "r")
KIND = {query: "head" if query < 10 else "tail" for query in RIGHT}
TRAFFIC = {query: 100 if query < 10 else 2 for query in RIGHT}
BEFORE, AFTER = np.array([1, 1] * 5 + [4, 5] * 25), np.array([2, 3] * 5 + [1, 2] * 25)
GAINS = 1 / AFTER - 1 / BEFORE
OLD, NEW = run_of(BEFORE), run_of(AFTER)
LOG = {"qrels": RIGHT, "measures": "RR", "by": KIND}


def test_the_verdict_names_the_segment_that_loses_whichever_way_the_whole_goes():
    head, tail = f"loses {-GAINS[:10].mean():.3f} in head", f"gains {GAINS[10:].mean():.3f} in tail"
    assert cm.compare_runs(OLD, NEW, **LOG).verdict.endswith(f"But it {head}.")
    weighted = cm.compare_runs(OLD, NEW, **LOG, weights=TRAFFIC).verdict
    assert all(part in weighted for part in ("Weighted by query weight, b is worse", head, tail))
    assert f"against old, new {head}" in cm.leaderboard({"old": OLD, "new": NEW, "same": OLD}, **LOG).verdict


def test_a_leaderboard_names_the_run_that_left_queries_unanswered():
    board = cm.leaderboard({"old": OLD, "new": NEW, "broken": NEW | {0: []}}, qrels=RIGHT)
    caveat = board.verdict.partition("But")[2]
    assert "unanswered" in caveat
    assert "broken" in caveat


@pytest.mark.parametrize(("judged_hit", "is_doubted"), [("good", True), ("bad", False)])
def test_unjudged_results_are_as_good_as_the_judged_ones_of_their_run(judged_hit, is_doubted):
    qrels = {query: {"good": 1, "bad": 0, "poor": 0} for query in range(20)}
    old = {query: ["good", "bad", "poor"] for query in qrels}
    new = {query: ["x", "y", "z" if query else "good", judged_hit] for query in qrels}
    assert ("unjudged" in cm.compare_runs(old, new, qrels=qrels).verdict) == is_doubted
    for measure in ("nDCG(judged_only=True)@10", "Bpref"):
        assert "unjudged" not in cm.compare_runs(old, new, qrels=qrels, measures=measure).verdict


def test_a_verdict_with_every_doubt_is_still_whole():
    qrels = {query: {"r": 1, "z": 0} for query in RIGHT}
    runs = {"production_baseline_2024": OLD, "candidate_with_reranker": NEW | {59: []}}
    verdict = cm.leaderboard(runs, qrels=qrels, by=KIND, weights=TRAFFIC).verdict
    assert all(part in verdict for part in ("95% interval", " in head", "unjudged results could", "unanswered."))


def test_held_out_items_leave_nothing_to_judge():
    result = cm.compare_runs(OLD, NEW, qrels=RIGHT, measures="HR@2")
    assert "unjudged" not in str(result)


def test_the_largest_change_is_weighed_by_its_place():
    assert "d was at 4 and drops out" in cm.rankcompare(list("abcd"), list("bac")).verdict
    assert "x enters at 1" in cm.rankcompare(list("abc"), list("xabc")).verdict
    deep = [0, 3, 2, 1, *range(4, 60), *range(61, 99), 60]
    assert "1 moves from 2 to 4" in cm.rankcompare(list(range(99)), deep).verdict


def test_the_text_has_the_segments_and_the_weighted_losses_and_no_rank_correlations():
    text = str(cm.compare_runs(OLD, NEW, **LOG, weights=TRAFFIC))
    rows = [line.split() for line in text.splitlines()]
    macro = [f"{((1 / ranks[:10]).mean() + (1 / ranks[10:]).mean()) / 2:.3f}" for ranks in (BEFORE, AFTER)]
    assert ["macro", "average", *macro] in [row[:4] for row in rows]
    assert ["1", "head", "100", "−0.667"] in [row[:4] for row in rows]
    assert "by weighted loss (the first 8 of 10)" in text
    assert "Kendall" not in text
    two_lists = str(cm.rankcompare(list("abc"), list("bac")))
    assert "Kendall" in two_lists
    assert "How the pairs were counted" not in two_lists


def test_a_reranker_has_no_plot_of_its_overlap():
    for options in ({}, {"qrels": RIGHT}):
        plots = cm.compare_runs(OLD, NEW, **options).dashboard().on_screen.plots
        assert [plot.x.label for plot in plots if "share of items" in plot.x.label] == []


def test_a_papers_table_has_the_macro_average_and_the_best_in_bold(tmp_path):
    board = cm.leaderboard({"old.run": OLD, "new.run": NEW}, **LOG)
    macro = ((1 / AFTER[:10]).mean() + (1 / AFTER[10:]).mean()) / 2
    assert board.to_table().loc["new", "RR, macro"].startswith(f"{macro:.3f}")
    best, other = f"{(1 / AFTER).mean():.3f}", f"{(1 / BEFORE).mean():.3f}"
    for name, bold in (("a.md", "**"), ("a.tex", r"\textbf{")):
        board.save(tmp_path / name)
        written = (tmp_path / name).read_text()
        assert bold + best in written
        assert bold + other not in written


def test_a_gate_fails_a_segment_only_if_it_clearly_loses_more_than_the_tolerance():
    cm.compare_runs(OLD, NEW, qrels=RIGHT, measures="RR").gate(0.01)
    old = run_of(BEFORE.clip(max=2))
    new = run_of([*AFTER[:10], *[1] * 50])
    # Holm's first threshold, of two segments, is that of the tail's gain, so the head is tested at 95%.
    least_loss = -stats.ttest_1samp(GAINS[:10], 0).confidence_interval().high
    result = cm.compare_runs(old, new, **LOG)
    result.gate(least_loss + 1e-6)
    with pytest.raises(AssertionError, match=f"loses {-GAINS[:10].mean():.3f} of RR in head"):
        result.gate(least_loss - 1e-6)


def test_a_gate_sees_a_further_measure():
    old, new = run_of([2] * 60), run_of([1, 1, 3] * 20)
    cm.compare_runs(old, new, qrels=RIGHT, measures="RR").gate(0.01)
    with pytest.raises(AssertionError, match=r"loses 0\.333 of Success@2"):
        cm.compare_runs(old, new, qrels=RIGHT, measures="RR,HR@2").gate(0.01)


def test_a_query_may_be_called_error():
    run = {"error": {"a": 0.5, "b": 0.2}, "other": {"b": 0.7, "a": 0.1}}
    assert cm.leaderboard({"run": run}, qrels=dict.fromkeys(run, "a"), measures="RR").means.RR.item() == 0.75


def test_a_saved_page_lists_missed_neighbours_and_unjudged_results(tmp_path):
    exact = np.arange(60).reshape(2, 30)
    lossy = np.where(exact % 30 < 25, exact + 100, exact)
    cm.leaderboard({"pq": lossy, "hnsw": exact}, truth=exact, k=30).save(tmp_path / "a.html")
    assert (tmp_path / "a.html").read_text().count(">missed<") == 2 * 25
    cm.compare_runs(OLD, NEW, qrels={query: {"r": 1, "a": 0} for query in OLD}).save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text()
    assert "Unjudged results to judge next (the first 8 of 480)" in page
    assert ".unjudged" not in page


def test_the_code_of_each_opened_part_gives_its_numbers(ip):
    ip.variables.update(old=OLD, new=NEW, short={query: items[:3] for query, items in NEW.items()}, right=RIGHT)
    board = ip.ok("%rankcompare old new short --qrels right --measure AP").dashboard()
    press(board, "Use AP@3")
    board._field("k").value = 5
    assert ip.ok(copied(board)["Copy as code"]).means.equals(board.result.means)
    board._open_pair([0, 1])
    assert ip.ok(copied(board.pair)["Copy as code"]).queries.equals(board.pair.result.queries)
    board.pair._open_query(1)
    assert ip.ok(copied(board.pair.pair)["Copy as code"]).to_dict() == board.pair.pair.result.to_dict()
    lists = ip.ok("%rankcompare old[0], new[0], new[1]").dashboard()
    lists._field("k").value = 2
    assert ip.ok(copied(lists.pair)["Copy as code"]).rbo == approx(lists.pair.result.rbo)
    assert ip.ok(copied(lists)["Copy as code"]).rbo.equals(lists.result.rbo)
