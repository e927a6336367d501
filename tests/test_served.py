"""Rankings as engines and their clients serve them, and the refusals of what can be read in two ways."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import codes

import corrmagic as cm

OLD = {"q1": list("abc"), "q2": list("def"), "q3": list("ghi")}
NEW = {"q1": list("bac"), "q2": list("fde"), "q3": list("hgi")}
JUDGED = {"q1": ["b"], "q2": ["f"], "q3": ["g"]}
RECIPROCAL_RANKS = [(1 / 2 + 1 / 3 + 1) / 3, (1 + 1 + 1 / 2) / 3]


def means(result):
    return result.measures[["a", "b"]].iloc[0].tolist()


def both(respond):
    return [{query: respond(ids) for query, ids in run.items()} for run in (OLD, NEW)]


def with_the_advice(ip, line):
    """The result of a refused line, once the first option that its refusal prints is added."""
    option = re.search(r"--[a-z-]+( (?!If)[\w.,\"]*[\w\"])?", ip.refusal(line))[0]
    return ip.ok(f"{line} {option}")


def elastic(ids, **more):
    hits = [{"_id": f"auto{ord(i)}", "_score": 1.0, "_source": {"sku": i}} for i in ids]
    return {"took": 3, "timed_out": False, "_shards": {"total": 4, "failed": 0}, "hits": {"hits": hits}} | more


def solr(ids, **header):
    docs = [{"id": i, "rank": ord(i) % 3 + 1} for i in ids]
    facets = {"facet_fields": {"brand": [{"id": "acme"}]}}
    return {"responseHeader": {"status": 0} | header, "response": {"docs": docs}, "facet_counts": facets}


def vespa(ids, **coverage):
    return {"root": {"id": "toplevel", "coverage": {"full": True} | coverage, "children": [{"id": i} for i in ids]}}


@dataclass(slots=True)
class Struct:
    id: str | None = None
    matches: tuple = ()


FORMS = {
    "Elasticsearch, by a path": (elastic, "_source.sku"),
    "Elasticsearch, by its end": (elastic, "sku"),
    "Elasticsearch, from the top": (elastic, "hits.hits._source.sku"),
    "Solr, whose documents have a rank": (solr, None),
    "Vespa": (vespa, None),
    "objects without a __dict__": (lambda ids: Struct(matches=[Struct(i) for i in ids]), None),
    "Chroma": (lambda ids: {"ids": [ids], "included": ["metadatas"], "metadatas": [[{"doc_id": 1}] * 3]}, None),
    "Chroma, by its metadata": (
        lambda ids: {"ids": [list("123")], "metadatas": [[{"doc_id": i} for i in ids]]},
        "doc_id",
    ),
    "ids beside scores": (lambda ids: (np.array(ids), np.array([0.9, 0.5, 0.1])), None),
    "records with a rank of their own": (lambda ids: [{"id": i, "rank": 500 - ord(i)} for i in ids], None),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_response_is_read_in_the_order_in_which_it_was_served(form):
    respond, item = FORMS[form]
    assert means(cm.compare_runs(*both(respond), qrels=JUDGED, measures="RR", item=item)) == approx(RECIPROCAL_RANKS)
    in_a_list = [list(run.values()) for run in both(respond)]
    result = cm.compare_runs(*in_a_list, qrels=list(JUDGED.values()), measures="RR", item=item)
    assert means(result) == approx(RECIPROCAL_RANKS)
    if form != "ids beside scores":
        assert cm.rankcompare(respond(list("abc")), respond(list("cba")), item=item).kendall == -1


def test_a_rerankers_indexes_are_its_hits_and_its_warnings_are_not():
    def respond(order):
        results = [SimpleNamespace(index=i, relevance_score=0.5) for i in order]
        return SimpleNamespace(id="request", results=results, meta=SimpleNamespace(warnings=["deprecated"]))

    assert cm.rankcompare(respond([0, 1, 2]), respond([2, 1, 0])).kendall == -1
    assert cm.compare_runs([respond([0, 1])] * 2, [respond([1, 0])] * 2).queries.kendall.tolist() == [-1, -1]


def test_the_real_objects_of_search_libraries_at_depth_100():
    import bm25s
    import faiss
    from elastic_transport import ObjectApiResponse
    from qdrant_client import QdrantClient, models

    random = np.random.default_rng(0)
    vectors, queries = (random.normal(size=(n, 16)).astype("float32") for n in (1000, 12))
    exact = np.argsort(((queries[:, None] - vectors) ** 2).sum(axis=2), axis=1)[:, :100]
    found, ids = {}, {}
    for kind in ("Flat", "HNSW4", "IVF16,Flat", "PQ4x4"):
        index = faiss.index_factory(16, kind)
        index.train(vectors)
        index.add(vectors)
        found[kind] = index.search(queries, 100)
        ids[kind] = found[kind][1]
    client = QdrantClient(":memory:")
    client.create_collection("c", vectors_config=models.VectorParams(size=16, distance="Dot"))
    client.upload_collection("c", vectors, ids=range(1000))
    found["batch"] = client.query_batch_points("c", [models.QueryRequest(query=q, limit=100) for q in queries.tolist()])
    found["single"] = {place: client.query_points("c", q, limit=100) for place, q in enumerate(queries)}
    ids["batch"] = ids["single"] = np.argsort(-queries @ vectors.T, axis=1)[:, :100]
    bodies = [{"hits": {"hits": [{"_id": str(i)} for i in row]}} for row in ids["HNSW4"]]
    found["elastic"], ids["elastic"] = [ObjectApiResponse(body=body, meta=None) for body in bodies], ids["HNSW4"]
    lexical = bm25s.BM25()
    words = [[f"w{j}" for j in np.flatnonzero(vector > 0)] for vector in (*vectors, *queries)]
    lexical.index(words[:1000], show_progress=False)
    found["bm25s"] = lexical.retrieve(words[1000:], k=100, show_progress=False)
    ids["bm25s"] = found["bm25s"].documents

    recall = {name: np.mean([len(set(a) & set(b)) for a, b in zip(own, exact)]) / 100 for name, own in ids.items()}
    assert cm.leaderboard(found, truth=exact, k=100).means["R@100"].to_dict() == approx(recall)
    assert cm.rankcompare(found["single"][0], ids["single"][0]).kendall == 1
    assert cm.rankcompare(found["elastic"][0], found["elastic"][1]).n_shared == len(
        set(ids["HNSW4"][0]) & set(ids["HNSW4"][1])
    )


@pytest.mark.parametrize(
    ("respond", "failed"),
    [
        (elastic, elastic("x", timed_out=True)),
        (elastic, elastic("x", _shards={"total": 4, "failed": 1})),
        (elastic, {"error": {"type": "rejected", "root_cause": [{"type": "busy"}]}, "status": 429}),
        (elastic, {"error": "busy"}),
        (elastic, TimeoutError()),
        (solr, solr("x", partialResults=True)),
        (vespa, vespa("x", degraded={"timeout": True, "match-phase": False})),
    ],
)
@pytest.mark.parametrize("query", ["q1", "q3"])
def test_incomplete_responses_are_named_and_stop_a_gate(respond, failed, query):
    old, new = both(respond)
    options = {"qrels": JUDGED, "item": "sku" if respond is elastic else None}
    assert "incomplete" not in codes(cm.compare_runs(old, new, **options))
    old[query] = failed
    for result in (
        cm.compare_runs(old, new, **options),
        cm.leaderboard({"a": old, "b": new, "c": NEW | new}, **options),
    ):
        assert (result.findings[0].code, f"({query})" in result.findings[0].message) == ("incomplete", True)
        assert "incomplete" in result.verdict
        with pytest.raises(cm.CorrmagicError, match="incomplete"):
            result.gate(0.01)


def test_a_line_of_json_may_say_that_it_timed_out(tmp_path):
    lines = [{"qid": query} | elastic(ids, timed_out=query == "q2") for query, ids in OLD.items()]
    (file := tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = cm.compare_runs(file, NEW, qrels=JUDGED, measures="RR", item="sku")
    assert (means(result), codes(result)[0]) == (approx(RECIPROCAL_RANKS), "incomplete")


@pytest.mark.parametrize("tolerance", [0.62, 1, 5])
def test_a_gate_that_could_never_fail_is_refused(tolerance):
    with pytest.raises(cm.CorrmagicError, match="never fail"):
        cm.compare_runs(OLD, NEW, qrels=JUDGED, measures="RR").gate(tolerance)


def test_an_empty_place_keeps_the_ranks_below_it():
    result = cm.compare_runs(
        {1: ["r", None], 2: ["r"]}, {1: [None, None, "r"], 2: [None]}, qrels={1: "r", 2: "r"}, measures="RR"
    )
    assert result.queries.RR_b.tolist() == approx([1 / 3, 0])
    assert cm.rankcompare([None, "a"], ["a", None]).moves.set_index("item").loc["a"].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("run", "options", "cause"),
    [
        (both(elastic)[0], {"item": "nonsense"}, "no nonsense.*_source.sku"),
        (both(elastic)[0], {"item": "payload.sku"}, "no payload.sku"),
        (OLD, {"item": "nonsense"}, "names nothing"),
        (
            {"q1": {"took": 1, "groups": [{"docs": {"all": [{"id": "a"}]}}], "spell": {"words": ["b"]}}},
            {},
            "no list has records",
        ),
        ({"q1": [0.7, 0.2]}, {}, "fractions"),
    ],
)
def test_what_is_no_list_of_ids_is_refused(run, options, cause):
    with pytest.raises(cm.CorrmagicError, match=cause):
        cm.compare_runs(run, NEW, **options)


def test_fractions_are_refused_with_a_line_that_reads_them_as_scores(ip):
    ip.ok("a, b = np.array([0.1, 0.5, 0.4]), np.array([0.6, 0.1, 0.3])")
    assert "dict(enumerate(a))" in ip.refusal("%rankcompare a b")
    assert ip.ok("%rankcompare dict(enumerate(a)) dict(enumerate(b)) --static").kendall == -1


@pytest.mark.parametrize("line", ["-d df y23 y24", "-d df.reset_index() --item index"])
def test_ranks_with_gaps_are_asked_about(ip, line):
    ip.variables["df"] = pd.DataFrame(
        {"y23": [1, 2, 4, 5, 7, None], "y24": [1, 2, 5, 3, None, 4]}, index=list("ABCDEF")
    )
    result = with_the_advice(ip, f"%rankcompare {line} --static")
    assert result.moves.set_index("item").rank_a["A"] == 1
    assert "counts as ranked below" in str(result.findings)


@pytest.mark.parametrize(
    ("name", "best"),
    [*((p, "A") for p in ("padj", "FDR", "p_val_adj", "P.Value")), ("-log10 p value", "C"), ("gain", "C")],
)
def test_the_direction_of_numbers_is_said_and_a_small_p_is_best(name, best):
    numbers = pd.Series([1e-9, 0.01, 0.3], list("ABC"), name=name)
    result = cm.rankcompare(numbers, list("ABC"))
    assert result.moves.set_index("item").rank_a[best] == 1
    assert ("lowest " + name if best == "A" else "highest") in str(result.findings)


LONG = pd.DataFrame(
    {"part": list("xxxxyyyy"), "qid": [1, 1, 2, 2] * 2, "docid": list("abcdefgh"), "score": [2.0, 1] * 4}
)


@pytest.mark.parametrize("with_ranks", [False, True])
@pytest.mark.parametrize("name", ["dataset", "part"])
def test_data_sets_that_share_query_ids_need_a_key_of_two_columns(ip, name, with_ranks):
    old = LONG.rename(columns={"part": name})
    new = old.assign(score=[1.0, 2] * 4)
    if with_ranks:
        old, new = (run.assign(rank=3 - run.score) for run in (old, new))
    ip.variables.update(old=old, new=new, judged=old[::2][[name, "qid", "docid"]])
    result = with_the_advice(ip, f"%rankcompare old new --qrels judged --measure RR --by {name} --static")
    assert (list(result.queries.index), means(result), list(result.groups)) == (
        ["x/1", "x/2", "y/1", "y/2"],
        [1, 0.5],
        ["x", "y"],
    )


def test_a_rows_own_id_is_not_the_item(ip):
    rows = [(query, items[0], 1) for query, items in JUDGED.items()]
    judged = pd.DataFrame(rows, columns=["search_term", "product_id", "label"]).reset_index(names="id")
    assert means(cm.compare_runs(OLD, NEW, qrels=judged, measures="RR")) == approx(RECIPROCAL_RANKS)
    ip.variables.update(old=OLD, new=NEW, judged=judged.assign(id=list("xyz")))
    assert means(with_the_advice(ip, "%rankcompare old new --qrels judged --measure RR --static")) == approx(
        RECIPROCAL_RANKS
    )


def test_a_saved_log_may_join_its_gold_ids_and_print_numpys_numbers(ip):
    printed = [[np.int64(ord(item)) for item in items] for items in OLD.values()]
    plain = [list(map(ord, items)) for items in NEW.values()]
    log = pd.DataFrame({"keyword": list(OLD), "old": printed, "new": plain, "gold": ["98", "102, 100", "103"]})
    log.to_csv("log.csv", index=False)
    result = ip.ok("%rankcompare -d log.csv old new --qrels gold --measure RR --static")
    assert result.queries.RR_a.to_dict() == {"q1": 0.5, "q2": 1, "q3": 1}


def test_one_table_holds_the_scores_of_two_runs_and_another_describes_the_queries(ip):
    ip.variables.update(
        df=LONG[:4].drop(columns="part").assign(new=[1.5, 2.5, 2.5, 1.5]), old=OLD, new=NEW, judged=JUDGED
    )
    assert ip.ok("%rankcompare -d df --score score,new --static").queries.kendall.tolist() == [-1, 1]
    pd.DataFrame({"qid": list(OLD), "segment": ["head", "tail", "tail"]}).to_csv("meta.csv", index=False)
    result = ip.ok("%rankcompare -d meta.csv old new --qrels judged --by segment --static")
    assert list(result.groups["tail"]) == ["q2", "q3"]


def test_a_leaderboard_quotes_the_numbers_of_the_run_that_it_names():
    ranks = {"A": [1] * 8 + [2] * 4, "B": [2] * 5 + [1] * 3 + [3] * 4, "C": [4] * 7 + [1] * 5}
    runs = {name: {q: [*"xyz"[: rank - 1], "r"] for q, rank in enumerate(own)} for name, own in ranks.items()}
    board = cm.leaderboard(runs, qrels=dict.fromkeys(range(12), "r"), measures="RR")
    adjusted = board.pairs.set_index(["a", "b"]).adjusted["A", "C"]
    assert (
        f"over C could be chance (C has {np.mean(1 / np.array(ranks['C'])):.3f}, adjusted p = {adjusted:.3f})"
        in board.verdict
    )


QUERIES = ["q1", "q2", "q3"]
FIRST_IS_RIGHT = {query: {"a": 1} for query in QUERIES}
RIGHT_FIRST, RIGHT_LAST = ({query: list(order) for query in QUERIES} for order in ("abc", "cba"))


def reciprocal_rank(run, qrels=FIRST_IS_RIGHT, **options):
    return cm.leaderboard({"run": run}, qrels=qrels, measures="RR", **options).means.RR.iloc[0]


def two_systems():
    runs = {"good": RIGHT_FIRST, "bad": RIGHT_LAST}
    rows = [(name, q, item, 3.5 - at) for name, run in runs.items() for q in run for at, item in enumerate(run[q])]
    return pd.DataFrame(rows, columns=["system", "qid", "docid", "score"])


def test_a_column_of_scores_keeps_all_its_systems():
    board = cm.leaderboard(["score"], data=two_systems(), item="docid", qrels=FIRST_IS_RIGHT, measures="RR")
    assert board.means.RR.to_dict() == approx({"good": 1, "bad": 1 / 3})


def test_several_systems_are_refused_as_the_truth(ip):
    ip.variables.update(run=RIGHT_FIRST, both=two_systems())
    assert "several runs" in ip.refusal("%rankcompare run --truth both")


def test_a_list_of_grades_belongs_to_the_list_of_ids_beside_it():
    judged = pd.DataFrame({"qid": QUERIES, "doc_ids": [list("abc")] * 3, "relevance": [[1, 0, 0]] * 3})
    assert reciprocal_rank(RIGHT_LAST, judged) == approx(1 / 3)
    with pytest.raises(cm.CorrmagicError, match="differ in length"):
        reciprocal_rank(RIGHT_LAST, judged.assign(relevance=[[1, 0]] * 3))


def test_records_whose_numbers_may_be_grades_get_a_warning():
    judged = {query: [{"id": item, "is_selected": int(item == "a")} for item in "abc"] for query in QUERIES}
    findings = cm.leaderboard({"run": RIGHT_LAST}, qrels=judged).findings
    assert any(one.level == "warning" and "is_selected" in one.message for one in findings)


def test_a_log_is_ordered_by_its_list_of_scores_or_says_that_it_was_not():
    log = pd.DataFrame({"qid": QUERIES, "doc_ids": [list("cba")] * 3, "scores": [[0.1, 0.5, 0.9]] * 3})
    assert reciprocal_rank(log, score="scores") == 1
    assert "unused-option" in codes(cm.leaderboard({"run": log}, qrels=FIRST_IS_RIGHT, score="scorse"))


def test_three_columns_that_count_down_need_a_word(tmp_path):
    path = tmp_path / "run.tsv"
    path.write_text("".join(f"{query}\t{item}\t{3 - at}\n" for query in QUERIES for at, item in enumerate("abc")))
    with pytest.raises(cm.CorrmagicError, match="ranks or scores"):
        reciprocal_rank(path)
    assert [reciprocal_rank(path, score="score"), reciprocal_rank(path, rank="rank")] == approx([1, 1 / 3])


def test_counts_are_not_taken_for_a_part_of_the_ids():
    with pytest.raises(cm.CorrmagicError, match=r"dict\(pairs\)"):
        cm.rankcompare(Counter(a=9, b=5, c=3).most_common(), Counter(a=10, b=6, c=3).most_common())
    chunks = [("a", 2), ("b", 0), ("c", 0)]
    assert cm.rankcompare(chunks, chunks).kendall == 1


def test_tags_part_runs_only_where_they_fill_the_same_places(tmp_path):
    rows = two_systems().assign(rank=[1, 2, 3] * 6).query("system == 'good' or qid != 'q1'")
    path = tmp_path / "all.run"
    path.write_text("".join(f"{r.qid} Q0 {r.docid} {r.rank} {r.score} {r.system}\n" for r in rows.itertuples()))
    assert list(cm.leaderboard(path, qrels=FIRST_IS_RIGHT).means.index) == ["good", "bad"]
    path.write_text("".join(f"{r.qid} Q0 {r.docid} {r.rank} {r.score} by-{r.docid}\n" for r in rows[:9].itertuples()))
    assert cm.leaderboard(path, qrels=FIRST_IS_RIGHT, measures="RR").means.RR.tolist() == [1]


@pytest.mark.parametrize("nothing", [[], None, float("nan")])
def test_an_unanswered_query_does_not_turn_the_other_lists(nothing):
    falling = [("a", 0.9), ("b", 0.5), ("c", 0.1)]
    assert reciprocal_rank({"q1": falling, "q2": falling, "q3": [("b", 0.2), ("a", 0.8)], "q4": nothing}) == 1


def test_a_function_for_documents_gets_the_ids_as_they_are():
    run = {query: [20, 10] for query in QUERIES}
    assert reciprocal_rank(run, {query: [1] for query in QUERIES}, documents=lambda chunk: chunk // 10) == 0.5


def test_segments_and_titles_as_they_are_kept(tmp_path):
    (path := tmp_path / "segments.csv").write_text("query id,segment\nq1,head\nq2,tail\nq3,tail\n")
    corpus = {item: {"title": f"On {item}", "text": "…"} for item in "abc"}
    board = cm.leaderboard({"run": RIGHT_FIRST}, qrels=FIRST_IS_RIGHT, by=path, titles=corpus)
    assert list(board.groups) == ["head", "tail"]
    assert set(board.unjudged.title) == {"On b", "On c"}
