"""A search team's own forms of input, and its questions."""

import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

import corrmagic as cm

RNG = np.random.default_rng(0)
QRELS = {f"q{query}": {f"d{item}": (query + item) % 5 // 2 for item in range(16)} for query in range(30)}


def run_with(noise):
    return {
        query: sorted(grades, key=lambda item: noise * RNG.normal() - grades[item])[:12]
        for query, grades in QRELS.items()
    }


OLD, NEW, POOR = run_with(2), run_with(0.7), run_with(9)
EXPECTED = cm.compare_runs(OLD, NEW, qrels=QRELS)


def long(run):
    rows = [(query, item, rank) for query, items in run.items() for rank, item in enumerate(items, 1)]
    return pd.DataFrame(rows, columns=["qid", "docid", "rank"])


def assert_as_expected(result):
    assert result.measures.to_numpy() == approx(EXPECTED.measures.to_numpy())


RESPONSES = {
    "nested": lambda ids: {
        "took": 3,
        "hits": {"total": {"value": 9}, "hits": [{"_id": i, "_score": 1.0} for i in ids]},
    },
    "only mappings": lambda ids: {"header": {"status": 0}, "response": {"docs": [{"id": i} for i in ids]}},
    "columns": lambda ids: {"ids": [ids], "documents": [["text"] * len(ids)], "distances": [[0.1] * len(ids)]},
    "id inside": lambda ids: {"found": 2, "facets": [], "hits": [{"document": {"id": i}, "match": 5} for i in ids]},
    "objects": lambda ids: SimpleNamespace(points=[SimpleNamespace(id=i, score=0.5, payload={}) for i in ids]),
    "falling distance": lambda ids: [{"id": i, "distance": 1 - n / 50} for n, i in enumerate(ids)],
    "rising pairs": lambda ids: [(SimpleNamespace(metadata={"id": i}), n / 50) for n, i in enumerate(ids)],
    "shuffled ranks": lambda ids: [{"id": i, "rank": n} for n, i in enumerate(ids)][::-1],
    "one list": lambda ids: {"retrieved": ids},
    "echo": lambda ids: {"header": {"params": {"fq": ["a", "b"]}}, "response": {"docs": [{"id": i} for i in ids]}},
    "whole scores": lambda ids: [[i, 1 / n if n > 1 else 1] for n, i in enumerate(ids, 1)],
}


@pytest.mark.parametrize("form", RESPONSES)
def test_hits_are_found_by_shape_and_keep_their_order(ip, form):
    served = {query: RESPONSES[form](items) for query, items in NEW.items()}
    ip.variables.update(old=OLD, served=served, qrels=QRELS)
    assert_as_expected(ip.ok("%rankcompare --static old served --qrels qrels"))
    if form not in ("one list", "whole scores"):  # alone, a mapping with one list is a run of one query
        assert cm.rankcompare(served["q1"], NEW["q1"]).rbo == approx(1)


def test_two_lists_of_hits_are_refused_until_one_is_named():
    served = {
        query: {"ads": [{"id": "x"}], "organic": [{"id": i} for i in items], "ms": 1} for query, items in NEW.items()
    }
    with pytest.raises(cm.CorrmagicError, match="ads and organic"):
        cm.compare_runs(OLD, served, qrels=QRELS)
    assert_as_expected(cm.compare_runs(OLD, served, qrels=QRELS, item="organic"))


def test_ranks_lead_where_scores_oppose_them_and_a_mix_is_refused(tmp_path):
    table = long(NEW).assign(score=lambda rows: rows["rank"] / 100)
    assert_as_expected(cm.compare_runs(OLD, table, qrels=QRELS))
    (tmp_path / "new.run").write_text(
        "".join(f"{q} Q0 {d} {rank} {score} x\n" for q, d, rank, score in table.to_numpy())
    )
    assert_as_expected(cm.compare_runs(OLD, tmp_path / "new.run", qrels=QRELS))
    with pytest.raises(cm.CorrmagicError, match="different orders"):
        cm.compare_runs(OLD, table.assign(score=RNG.random(len(table))), qrels=QRELS)


@pytest.mark.parametrize("source", ["log", "log.csv", "log.jsonl"])
def test_a_log_has_a_row_for_each_query(ip, source):
    gold = {query: [item for item, grade in grades.items() if grade] for query, grades in QRELS.items()}
    log = pd.DataFrame({"old": OLD, "new": NEW, "gold": gold}).rename_axis("query_id").reset_index()
    log = log.assign(question="why " + log.query_id, kind=["a", "b", "b"] * 10, traffic=range(1, 31))
    log.to_csv("log.csv", index=False)
    log.to_json("log.jsonl", orient="records", lines=True)
    ip.variables["log"] = log
    found = ip.ok(f"%rankcompare --static -d {source} old new --qrels gold --by kind --weights traffic")
    by = log.set_index("query_id")
    expected = cm.compare_runs(OLD, NEW, qrels=gold, by=by.kind, weights=by.traffic)
    assert found.macro.to_numpy() == approx(expected.macro.to_numpy())
    assert found.queries.topic["q2"] == "why q2"


def test_json_lines_hold_a_list_or_a_response_for_each_query(tmp_path):
    for wrap in (list, RESPONSES["nested"]):
        lines = [json.dumps({"query_id": query, "results": wrap(items)}) for query, items in NEW.items()]
        (tmp_path / "new.jsonl").write_text("\n".join(lines))
        assert_as_expected(cm.compare_runs(OLD, tmp_path / "new.jsonl", qrels=QRELS))


def test_distances_and_ids_come_in_either_order():
    ids, distances = np.arange(60).reshape(12, 5), np.sort(RNG.random((12, 5)))
    found = ids + np.where(np.arange(5) < 3, 0, 999)
    board = cm.leaderboard({"a": (distances, found), "b": (found, distances)}, truth=(distances, ids))
    assert board.means["R@5"].tolist() == approx([0.6, 0.6])


@pytest.mark.parametrize("operand", ["table", "unnamed", "runs", "*.run", "all.trec", "all.csv", "-d table"])
def test_several_systems_make_a_leaderboard(ip, operand):
    runs = {"new": NEW, "old": OLD}
    table = pd.concat(long(run).assign(system=name) for name, run in runs.items())
    table.to_csv("all.csv", index=False)
    trec = table.assign(zero="Q0", score=-table["rank"])[["qid", "zero", "docid", "rank", "score", "system"]]
    for name, rows in {"all.trec": trec, **{f"{name}.run": rows for name, rows in trec.groupby("system")}}.items():
        rows.to_csv(name, sep=" ", header=False, index=False)
    ip.variables.update(table=table, unnamed=table.rename(columns={"system": "x"}), runs=runs, qrels=QRELS)
    means = ip.ok(f"%rankcompare --static {operand} --qrels qrels").means
    assert means.iloc[:, 0].tolist() == approx(EXPECTED.measures[["b", "a"]].iloc[0].tolist())
    with pytest.raises(cm.CorrmagicError, match="several runs"):
        cm.compare_runs(OLD, table, qrels=QRELS)


def test_a_column_that_describes_the_items_is_no_system():
    table = long(NEW).assign(source=lambda rows: np.where(rows.docid.str.len() > 2, "web", "wiki"))
    assert_as_expected(cm.compare_runs(OLD, table, qrels=QRELS))


def test_grades_in_words_need_their_numbers(tmp_path):
    words = ["Irrelevant", "Substitute", "Exact"]
    worded = {query: {item: words[grade] for item, grade in grades.items()} for query, grades in QRELS.items()}
    rows = [(query, item, word) for query, grades in worded.items() for item, word in grades.items()]
    (tmp_path / "a.qrels").write_text("".join(f"{query} 0 {item} {word}\n" for query, item, word in rows))
    for qrels in (worded, pd.DataFrame(rows, columns=["qid", "docid", "esci"]), tmp_path / "a.qrels"):
        with pytest.raises(cm.CorrmagicError, match="grades="):
            cm.compare_runs(OLD, NEW, qrels=qrels)
        assert_as_expected(cm.compare_runs(OLD, NEW, qrels=qrels, grades="exact=2,Substitute=1,Irrelevant=0"))


def test_yes_and_no_and_small_grades_count_as_meant():
    for yes, no in (("Yes", "no"), ("true", "FALSE"), (0.25, 0)):
        board = cm.leaderboard({"a": {"q": list("abcd")}}, qrels={"q": {"a": no, "b": yes}}, measures="RR,P@4")
        assert board.means.iloc[0].tolist() == [0.5, 0.25]


def test_weights_give_the_weighted_mean_with_its_sandwich_error():
    weights = pd.Series(RNG.lognormal(size=30), list(QRELS))
    fit = sm.WLS(EXPECTED.queries.gain[weights.index], np.ones(30), weights).fit(cov_type="HC2")
    df = weights.sum() ** 2 / (weights**2).sum() - 1
    row = cm.compare_runs(OLD, NEW, qrels=QRELS, weights=weights).measures.iloc[0]
    assert [row.gain, row.pvalue] == approx([fit.params.iloc[0], 2 * stats.t.sf(abs(fit.tvalues.iloc[0]), df)])
    with pytest.raises(cm.CorrmagicError, match="'q0' has no weight"):
        cm.compare_runs(OLD, NEW, qrels=QRELS, weights=weights[1:])


def test_each_segment_counts_once():
    segments = pd.Series(["head"] * 4 + ["tail"] * 26, list(QRELS))
    expected = EXPECTED.queries["nDCG@10_b"].groupby(segments).mean().mean()
    assert cm.compare_runs(OLD, NEW, qrels=QRELS, by=segments).macro.b.iloc[0] == approx(expected)
    assert cm.leaderboard({"new": NEW}, qrels=QRELS, by=segments).macro.iloc[0, 0] == approx(expected)


@pytest.mark.parametrize("exact", [["a", "c"], ["a#2", "c#1"]], ids=["documents", "chunks"])
def test_an_exact_search_may_list_documents_or_chunks(exact):
    parents = {"a#1": "a", "a#2": "a", "b#1": "b", "c#1": "c"}
    board = cm.leaderboard({"index": {"q": ["a#1", "a#2", "b#1"]}}, truth={"q": exact}, documents=parents)
    assert board.to_frame()["R@2"].tolist() == [0.5]


def test_chunks_count_as_their_documents():
    chunks = {query: [f"{item}#{n}" for item in items for n in (0, 1)] for query, items in NEW.items()}
    with pytest.raises(cm.CorrmagicError, match="judgments match no result"):
        cm.compare_runs(chunks, chunks, qrels=QRELS)
    parents = {chunk: chunk.partition("#")[0] for items in chunks.values() for chunk in items}
    for documents in (parents, lambda chunk: chunk.partition("#")[0]):
        assert_as_expected(cm.compare_runs(OLD, chunks, qrels=QRELS, documents=documents))


def test_unjudged_results_that_could_overturn_the_verdict_come_first_and_are_named_in_it():
    qrels = {query: {"good": 1, "bad": 0} for query in range(12)}
    old = {query: ["good", "bad", "both", "old only"] for query in qrels}
    new = {query: ["x", "y", "both", "good"] for query in qrels}
    result = cm.compare_runs(old, new, qrels=qrels)
    assert result.unjudged["item"].tolist() == ["x"] * 12 + ["y"] * 12 + ["both"] * 12 + ["old only"] * 12
    assert "unjudged results could put b ahead" in result.verdict
    assert "unjudged" not in EXPECTED.verdict
    assert EXPECTED.unjudged.empty


def test_a_baseline_is_adjusted_for_its_own_pairs_only():
    runs = {"poor": POOR, "old": OLD, "new": NEW}
    board = cm.leaderboard(runs, qrels=QRELS, baseline="old")
    pvalues = [cm.compare_runs(OLD, run, qrels=QRELS).measures.pvalue.iloc[0] for run in (POOR, NEW)]
    assert board.pairs.adjusted.tolist() == approx(multipletests(pvalues, method="holm")[1])
    assert "new is clearly better, and poor is clearly worse" in board.verdict
    assert [cell[-1] == "*" for cell in board.to_table()["nDCG@10"]] == [False, True, True]
    assert cm.leaderboard(runs, qrels=QRELS).to_table()["nDCG@10"]["new"].endswith("(> 1, 2)")


def test_a_gate_passes_a_run_that_is_surely_no_worse():
    EXPECTED.gate()
    cm.compare_runs(OLD, OLD, qrels=QRELS).gate(0)
    worse = cm.compare_runs(NEW, OLD, qrels=QRELS)
    loss = -worse.measures.ci_low.iloc[0]
    worse.gate(loss + 1e-6)
    with pytest.raises(AssertionError, match="b is worse than a"):
        worse.gate(loss - 1e-6)
    with pytest.raises(AssertionError, match="poor may lose"):
        cm.leaderboard({"old": OLD, "new": NEW, "poor": POOR}, qrels=QRELS).gate(0.01)


def test_the_report_lists_only_losers_and_says_where_a_rerankers_top_came_from():
    first = {query: [f"d{item}" for item in range(60)] for query in ("won", "lost")}
    second = {query: ["d55", "d20", *items[:20], *items[21:55]] for query, items in first.items()}
    text = str(cm.compare_runs(first, second, qrels={"won": "d55", "lost": "d0"}))
    losers = text.partition("Queries that lost most")[2].partition("Where the new")[0]
    assert "★ d0: 1 → 3" in losers
    assert "won" not in losers
    assert ["below", "50", "2", "1"] in [line.split() for line in text.splitlines()]


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ([{"qid": "q1", "retrieved": ["d1", "d2"], "gold_ids": ["d2"]}], "retrieved and gold_ids"),
        ([{"qid": "q1", "retrieved": ["d1", "d2"], "doc_ids": ["d2"]}], "doc_ids and retrieved"),
        (pd.DataFrame({"qid": [1, 2, 2], "results": [["d1"], ["d2"], ["d3"]]}), "repeat a qid"),
        ({f"q{n}": list(zip("abc", [0.1, 0.2, 0.3] if n else [0.1, 0.3, 0.2])) for n in range(3)}, "mostly rise"),
        (pd.DataFrame({"qid": "q1", "docid": ["d1", "d2"], "score": 1.0, "model": ["A", "B"]}), "may name systems"),
    ],
)
def test_what_fits_two_readings_is_refused(run, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.leaderboard({"a": run}, qrels=QRELS)


@pytest.mark.parametrize(
    "qrels",
    [
        pd.DataFrame({"qid": "q", "docid": list("abc"), "judge_id": 7, "rel_level": [0, 0, 1]}),
        pd.DataFrame({"qid": "q", "docid": list("abc"), "score": 0.5, "relevant": [0, 0, 1]}),
        {"q": [{"id": item, "relevant": item == "c"} for item in "abc"]},
    ],
)
def test_the_grade_is_told_from_its_neighbours(qrels):
    log = pd.DataFrame({"qid": ["q"], "results": [str([("a", 0.9), ("b", 0.5), ("c", 0.1)])]})
    assert cm.leaderboard({"a": log}, qrels=qrels, measures="RR").means.iloc[0, 0] == approx(1 / 3)
