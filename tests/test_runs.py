import gzip
import json
import random
import re
from collections import namedtuple
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import pytrec_eval
from pytest import approx
from samples import codes, finding
from scipy import stats

import corrmagic as cm


def make_run(seed, levels=10**9):
    rng = random.Random(seed)
    return {
        str(query): {str(item): rng.randrange(levels) / 8 for item in rng.sample(range(40), rng.randint(15, 25))}
        for query in range(1, 13)
    }


A, B = make_run(1), make_run(2)
QRELS = {query: {item: int(score) % 4 - 1 for item, score in judged.items()} for query, judged in make_run(3).items()}


def records(run):
    rows = [(query, item, score) for query, scores in run.items() for item, score in scores.items()]
    return random.Random(0).sample(rows, len(rows))


def trec(run):
    return "".join(f"{query} Q0 {item} 0 {score} tag\n" for query, item, score in records(run))


def table(run):
    return pd.DataFrame(records(run), columns=["qid", "docno", "score"])


def test_each_query_equals_its_own_comparison():
    a, b = make_run(1, levels=6), make_run(2, levels=30)
    result = cm.compare_runs(a, b, k=10)
    assert list(result.queries.index) == list(a)
    for query in a:
        alone = cm.rankcompare(a[query], b[query], k=10).to_frame().iloc[0]
        assert result.queries.loc[query].tolist() == approx(alone.tolist(), nan_ok=True)
        assert result[int(query)].rbo == approx(alone.rbo)
    rbo = result.queries.rbo
    assert result.to_dict()["means"]["rbo"]["ci"] == approx(stats.ttest_1samp(rbo, 0).confidence_interval())


def test_every_form_of_a_run_gives_the_same_numbers(tmp_path):
    (tmp_path / "a.run").write_text(trec(A).replace("\n", "\r\n") + "\r\n", "utf-8-sig")
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(trec(A).replace(" ", "\t").encode()))
    (tmp_path / "a.json").write_text(json.dumps(A))
    table(A).to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    table(A).to_excel(tmp_path / "a.xlsx", index=False)
    table(A).to_parquet(tmp_path / "a.parquet")
    as_integers = {int(q): [int(item) for item in sorted(s, key=s.get, reverse=True)] for q, s in A.items()}
    expected = cm.compare_runs(A, B).queries
    for form in (*tmp_path.iterdir(), table(A), pl.from_pandas(table(A)), as_integers):
        pd.testing.assert_frame_equal(cm.compare_runs(form, B).queries, expected)
    ranked = (
        table(A).assign(place=lambda f: f.groupby("qid").score.rank(ascending=False)).rename(columns={"qid": "who"})
    )
    pd.testing.assert_frame_equal(cm.compare_runs(ranked, B, query="who", item="docno", rank="place").queries, expected)


@pytest.mark.parametrize("k", [None, 10])
def test_a_run_with_ties_against_its_shuffled_self_scores_one(tmp_path, k):
    run = make_run(1, levels=7)
    (tmp_path / "a.run").write_text(trec(run))
    result = cm.compare_runs(run, tmp_path / "a.run", k=k)
    assert (result.queries[["rbo", "kendall", "spearman"]] == 1).all(axis=None)
    assert result.to_dict()["top_changed"] == 0


@pytest.mark.parametrize(("k", "measure"), [(10, "ndcg_cut_10"), (None, "ndcg")])
def test_ndcg_equals_trec_eval(tmp_path, k, measure):
    (path := tmp_path / "judged.txt").write_text(
        "".join(f"{q} 0 {item} {grade}\n" for q, item, grade in records(QRELS))
    )
    evaluator = pytrec_eval.RelevanceEvaluator(QRELS, {measure})
    a, b = (np.array([evaluator.evaluate(run)[query][measure] for query in A]) for run in (A, B))
    name = f"nDCG@{k}" if k else "nDCG"
    for qrels in (QRELS, path, table(QRELS)):
        result = cm.compare_runs(A, B, qrels=qrels, measures=name)
        assert approx(np.array([a, b]), abs=1e-12) == result.queries[[f"{name}_a", f"{name}_b"]].to_numpy().T
    summary = result.measures.iloc[0]
    assert (summary["wins"], summary["losses"]) == ((b > a).sum(), (b < a).sum())
    assert summary["pvalue"] == approx(stats.ttest_rel(b, a).pvalue)


def test_ndcg_of_a_tie_is_the_mean_over_its_orders():
    qrels = {"q": {"a": 1, "b": 2, "d": 3}}
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut_2"})
    orders = [{"q": {"a": 9.0, **dict(zip("bcd", scores))}} for scores in permutations([1.0, 2.0, 3.0])]
    tied = {"q": {"a": 9, "b": 1, "c": 1, "d": 1}}
    expected = np.mean([evaluator.evaluate(run)["q"]["ndcg_cut_2"] for run in orders])
    assert cm.compare_runs(tied, tied, qrels=qrels, k=2).measures.a.item() == approx(expected)


def test_what_goes_wrong_silently_elsewhere_is_counted():
    a = {"1": list("abca"), "2": list("abc"), "3": list("abc"), "gone": list("ab"), "empty": list("ab")}
    b = {"1": list("abc"), "2": list("xyz"), "3": list("a"), "new": list("ab"), "empty": []}
    result = cm.compare_runs(a, b)
    assert set(codes(result)) == {"missing-queries", "low-overlap", "unequal-depth", "duplicates"}
    assert finding(result, "missing-queries").message.startswith("3 queries")
    assert list(result.queries.index) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.run", "1 Q0 a 1 2.5 t\n\n1 Q0 b 2 t\n", r"Line 3 of a\.run has 5 fields"),
        ("a.run", "1 Q0 a 1 2.5 t\n1 Q0 b 2 nan t\n", "Line 2 .* 'nan' where the score"),
        ("a.run", "", "empty"),
        ("a.json", '{"1": ["a"],\n "2": [}', "line 2"),
        ("a.json", '{"1": ["a"], "1": ["b"]}', "twice"),
        ("a.json", '{"other": ["a"]}', "No query has results in both"),
        ("a.csv", "qid,thing,kind,score\n1,a,b,2\n", "item="),
        ("a.csv", "qid,docid,score\n1,a,2\n,b,1\n", "Line 3"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.compare_runs(tmp_path / name, B)


def test_the_interval_of_a_mean_stays_within_the_measures_range():
    means = cm.compare_runs({"p": [1, 2], "q": [1, 2]}, {"p": [1, 2], "q": [3, 4]}).to_dict()["means"]
    assert (means["rbo"]["ci"], means["kendall"]["ci"]) == ([0, 1], [-1, 1])


def test_a_run_and_its_judgments_may_be_series_on_query_and_item():
    def stacked(nested):
        return pd.Series({(query, item): value for query, row in nested.items() for item, value in row.items()})

    expected = cm.compare_runs(A, B, qrels=QRELS).queries
    pd.testing.assert_frame_equal(cm.compare_runs(stacked(A), stacked(B), qrels=stacked(QRELS)).queries, expected)


def test_one_table_may_hold_both_rankings(ip):
    old, new = [1, 2, 3, 4], [2, 1, 3, 4]
    ip.variables["t"] = pd.DataFrame({"doc": list("abcd"), "old_rank": old, "new_rank": new})
    for line in ("old_rank new_rank --item doc", "--item doc --rank old_rank,new_rank"):
        moves = ip.ok(f"%rankcompare -d t {line}").moves.set_index("item").loc[list("abcd")]
        assert (moves.rank_a.tolist(), moves.rank_b.tolist()) == (old, new)


def test_judgments_that_match_no_item_are_refused():
    with pytest.raises(cm.CorrmagicError, match="judgments match no result"):
        cm.compare_runs(A, B, qrels={query: {"unknown": 1} for query in A})


def test_a_space_after_each_comma_is_no_part_of_the_ids(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("qid, docid, score\nq1, a, 1.5\nq1, b, 2.5\nq1, c, 0.5\n")
    assert cm.compare_runs(path, {"q1": ["b", "a", "c"]}).queries.kendall.to_dict() == {"q1": 1}


def test_a_first_row_with_a_bad_score_is_not_taken_for_the_header(tmp_path):
    path = tmp_path / "run.csv"
    path.write_text("qid,docid,score\nq1,a,about 2\nq1,b,2.5\nq1,c,0.5\n")
    with pytest.raises(cm.CorrmagicError, match="'about 2' on line 2"):
        cm.compare_runs(path, {"q1": ["b", "a", "c"]})


RESULTS, RIGHT = [[1, 2, 3], [4, 5, 6]], [2, 6]
Hit = namedtuple("ScoredDoc", "query_id doc_id score")
Judgment = namedtuple("Qrel", "query_id doc_id relevance iteration")


@pytest.mark.parametrize(
    ("run", "qrels"),
    [
        (RESULTS, dict(enumerate(RIGHT))),
        (RESULTS, {0: [2], 1: 6}),
        (np.array(RESULTS), np.array([[2], [6]])),
        (RESULTS, pd.DataFrame({"user": [0, 1], "item": RIGHT, "hour": [0, 23]})),
        (
            [Hit(str(query), str(item), -item) for query, items in enumerate(RESULTS) for item in items],
            [Judgment(str(query), str(item), 1, "0") for query, item in enumerate(RIGHT)],
        ),
        ({query: [(item, 1 / item) for item in items] for query, items in enumerate(RESULTS)}, [[2], [6]]),
    ],
)
def test_the_forms_that_people_have(run, qrels):
    means = cm.leaderboard({"run": run}, qrels=qrels, measures="RR").means
    assert means.RR.item() == approx((1 / 2 + 1 / 3) / 2)


def test_distances_are_read_lowest_first():
    hits = pd.DataFrame({"qid": "q", "docid": list("abc"), "distance": [0.3, 0.1, 0.2]})
    nearest_first = {"q": list("bca")}
    assert cm.compare_runs(hits, nearest_first).queries.kendall.item() == 1
    renamed = hits.rename(columns={"distance": "score"})
    assert cm.compare_runs(renamed, nearest_first, lowest_first=True).queries.kendall.item() == 1


def test_the_magic_takes_one_run_or_many_and_their_texts(ip):
    ip.variables.update(A=A, B=B, C=make_run(4), qrels=QRELS)
    Path("topics.tsv").write_text("".join(f"{query}\tquestion {query}\n" for query in A))
    board = ip.ok("%rankcompare A B C --qrels qrels --measure AP --topics topics.tsv")
    assert board.means.AP["B"] == ip.ok("%rankcompare B --qrels qrels --measure AP").means.AP["B"]
    assert board["A", "C"].queries.topic["7"] == "question 7"
    assert ip.ok("%rankcompare --truth A A -k 5").means["R@5"].tolist() == [1]


def test_a_column_without_ids_is_not_matched_by_chance():
    run = {user: [10 + user, 20] for user in (1, 2, 3)}
    users = pd.DataFrame({"id": [1, 2, 3], "use": pd.Categorical(["light", "heavy", "light"], ["light", "heavy"])})
    for options in ({"by": users.use}, {"topics": list(users.use)}, {"titles": pd.Series(list("abcdefghijkl"))}):
        with pytest.raises(cm.CorrmagicError, match="only the places 0 to"):
            cm.compare_runs(run, run, **options)
    groups = cm.compare_runs(run, run, by=users.set_index("id").use).groups
    assert [(name, list(group)) for name, group in groups.items()] == [("light", ["1", "3"]), ("heavy", ["2"])]


def test_the_only_column_left_holds_the_items():
    run = pd.DataFrame({"userId": [1, 1, 2, 2], "movieId": [7, 8, 8, 9], "score": [2.0, 1, 2, 1]})
    rated = pd.DataFrame({"userId": [1, 2], "movieId": [8, 8], "rating": [4, 5]})
    assert cm.leaderboard({"run": run}, qrels=rated, measures="RR").means.iloc[0, 0] == (1 / 2 + 1) / 2


def test_the_report_says_which_run_is_better_only_where_that_is_clear():
    good, bad = (dict.fromkeys(range(30), items) for items in (["a", "b"], ["b", "a"]))
    nearly, judged = good | {0: ["b", "a"]}, dict.fromkeys(good, "a")
    assert "b is worse than a" in cm.compare_runs(good, bad, qrels=judged).verdict
    assert "no clear difference" in cm.compare_runs(good, nearly, qrels=judged).verdict
    said = cm.leaderboard({"bad": bad, "nearly": nearly, "good": good}, qrels=judged).verdict
    assert re.search("good has the highest nDCG@10.*nearly.*(chance|not clear)", said), said


def test_a_runs_lines_may_end_in_remarks_but_not_run_together(tmp_path):
    lines = "1 Q0 a 1 3.0 r the best\n1 Q0 b 2 2.0 r\n1 Q0 c 3 1.0 r hm\n"
    (path := tmp_path / "a.run").write_text(lines)
    assert cm.compare_runs(path, {"1": list("abc")}).queries.kendall.tolist() == [1]
    for bad in ("1 Q0 d 4 0.5 r 1 Q0 e 5 0.2 r", "1 Q0 my doc 4 0.5 r"):
        path.write_text(lines + bad)
        with pytest.raises(cm.CorrmagicError, match="Line 4"):
            cm.compare_runs(path, {"1": list("abc")})


AROUND = {
    "a title": ("Results of the run of last night, in full\n", "", "1 line above the entries ('Results of"),
    "a dated title": ("BM25, 2024-01-05\n\n", "", "1 line above the entries ('BM25"),
    "a footer": ("", "\nSource: the cluster in the second basement\n", "1 line below the entries ('Source"),
}
RECORDS = {
    "run": "{query} Q0 d{rank} {rank} -{rank}.5 tag",
    "three fields": "{query} d{rank} {rank}",
    "judgments": "{query} 0 d{rank} 1",
}


@pytest.mark.parametrize("separator", " \t,;")
@pytest.mark.parametrize("around", AROUND)
@pytest.mark.parametrize("record", RECORDS)
def test_text_around_the_entries_is_left_out_and_named(tmp_path, record, around, separator):
    above, below, said = AROUND[around]
    lines = [RECORDS[record].format(query=query, rank=rank) for query in range(20) for rank in (1, 2, 3)]
    (path := tmp_path / "a.txt").write_text(above + "\n".join(lines).replace(" ", separator) + "\n" + below)
    run = {query: ["d1", "d2", "d3"] for query in range(20)}
    result = cm.compare_runs(run, run, qrels=path) if record == "judgments" else cm.compare_runs(run, path)
    assert result.queries["nDCG@10_a" if record == "judgments" else "kendall"].tolist() == [1] * 20
    assert any(said in found.message for found in result.findings)


@pytest.mark.parametrize("place", [0, 30, 59])
def test_a_broken_entry_is_not_taken_for_a_title_or_a_footer(tmp_path, place):
    lines = [f"q{query} Q0 d{rank} {rank} -{rank}.5 tag" for query in range(20) for rank in (1, 2, 3)]
    lines[place] = "q7 Q0 d9 9 oops tag"
    (path := tmp_path / "a.run").write_text("\n".join(lines))
    with pytest.raises(cm.CorrmagicError, match=f"Line {place + 1} .*'oops'"):
        cm.compare_runs(path, {"q1": ["d1"]})


@pytest.mark.parametrize(
    ("run", "qrels"),
    [
        ("qid,docid,distance,note\n1,7,0.1,\n1,8,0.5,\n2,7,0.2,\n2,8,0.7,\n", None),
        ("qid,docid,score,rank,note\n1,7,9,1,\n1,8,5,2,\n2,7,9,1,\n2,8,5,2,\n", None),
        ("qid Q0 docid rank score tag\n1 Q0 7 1 8 bm25(k=1,b=4)\n1 Q0 8 2 7 bm25(k=1,b=4)\n2 Q0 7 1 8 x|1\n", None),
        ("qid Q0 docid rank score tag\n1 Q0 7 1 8 t\n1 Q0 8 2 7 t\n2 Q0 7 1 8 t\n", None),
        ("1\tQ0\t8\t2\t1\tt\n2\tQ0\t8\t2\t1\tt\n2\tQ0\t7\t1\t2\tt\n\n1 Q0 7 1 2 t\n", None),
        (None, "docid,qid,rel,comment\n7,1,1,\n7,2,1,\n8,1,0,\n"),
        (None, "doc id   query id   relevance\n7        1          1\n7        2          1\n8        1          0\n"),
        (None, "1 0 7 1\n1\t0\t8\t0\n2\t0\t8\t0\n2\t0\t9\t0\n2 0 7 1\n"),
        (None, "1 7 1\n1\t8\t0\n2\t8\t0\n2\t9\t0\n2 7 1\n"),
        (None, "1 sp|1|a 0\n1 7 1\n1 sp|2|a 0\n2 sp|1|a 0\n2 7 1\n2 sp|3|a 0\n"),
    ],
)
def test_neither_a_header_nor_an_entry_in_other_white_space_is_taken_for_a_title(tmp_path, run, qrels):
    given = {"run": {1: [7, 8], 2: [7, 8]}, "qrels": {1: [7], 2: [7]}}
    for name, text in {"run": run, "qrels": qrels}.items():
        if text:
            given[name] = tmp_path / f"{name}.txt"
            given[name].write_text(text)
    result = cm.compare_runs(given["run"], {1: [9], 2: [9]}, qrels=given["qrels"], measures="AP")
    assert result.queries["AP_a"].to_dict() == {"1": 1, "2": 1}


def test_an_entry_with_another_separator_is_refused(tmp_path):
    (path := tmp_path / "a.txt").write_text("".join(f"{query},0,a,1\n" for query in range(30)) + "\nq 0 b 1\n")
    with pytest.raises(cm.CorrmagicError, match="Line 32"):
        cm.compare_runs({0: ["a"]}, {0: ["b"]}, qrels=path)
