"""Rankings in ordinary tables: flat as for learning to rank, long by year, or wide by judge."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import ndcg_score

import corrmagic as cm

RNG = np.random.default_rng(5)
FLAT = pd.DataFrame({"qid": np.repeat(range(8), 12), "label": RNG.integers(0, 4, 96)})
FLAT = FLAT.assign(old=FLAT.label + RNG.normal(0, 2, 96), xgb_rank=(FLAT.label + RNG.normal(0, 1, 96)).round(1))
SCORES = (
    pd.DataFrame((np.arange(7)[:, None] + RNG.normal(0, 2, (7, 9))).round(), list("abcdefg"), list("PQRSTUVWX")) + 50
)
RANKS = SCORES.rank(ascending=False).rename_axis(index="wine", columns="judge")
FRIEDMAN = stats.friedmanchisquare(*SCORES.to_numpy())


@pytest.mark.parametrize("line", ["-d flat old xgb_rank --query qid", "flat", "flat.csv", "-d with_ids old xgb_rank"])
@pytest.mark.parametrize(
    ("measure", "gains"), [("nDCG@10", FLAT.label), ("nDCG(dcg='exp-log2')@10", 2**FLAT.label - 1)]
)
def test_a_flat_table_gives_scikit_learns_ndcg(ip, line, measure, gains):
    FLAT.to_csv("flat.csv", index=False)
    ip.variables.update(flat=FLAT, with_ids=FLAT.assign(docid=list(range(12)) * 8).sample(frac=1, random_state=0))
    row = ip.ok(f'%rankcompare --static {line} --qrels label --measure "{measure}"').measures.loc[measure]
    expected = [
        ndcg_score(gains.to_numpy().reshape(8, 12), FLAT[name].to_numpy().reshape(8, 12), k=10)
        for name in ("old", "xgb_rank")
    ]
    assert [row.a, row.b] == approx(expected)


def test_a_row_without_a_label_is_unjudged():
    flat = FLAT.assign(label=FLAT.label.where(FLAT.index != 3))
    assert cm.compare_runs("old", "xgb_rank", data=flat, qrels="label", k=12).unjudged["item"].tolist() == ["row 3"]


@pytest.mark.parametrize("measure", ["AP(dcg='exp-log2')", "nDCG(dcg='exp')"])
def test_gains_that_do_not_exist_are_refused(measure):
    with pytest.raises(cm.CorrmagicError, match="dcg"):
        cm.compare_runs("old", "xgb_rank", data=FLAT, qrels="label", measures=measure)


@pytest.mark.parametrize(
    "cell",
    [
        "%rankcompare long",
        "%rankcompare -d long.csv",
        "%rankcompare points --query judge",
        "%rankcompare ranks --lowest-first",
        "%rankcompare wide",
        "%rankcompare wide.set_index('wine')",
        "%%rankcompare\n" + SCORES.rename_axis("wine").to_csv(),
    ],
)
def test_a_table_of_judges_gives_kendalls_w_and_the_consensus(ip, cell):
    long = RANKS.stack().reset_index(name="rank")
    long.to_csv("long.csv", index=False)
    wide = SCORES.rename_axis("wine").reset_index()
    ip.variables.update(long=long, wide=wide, ranks=RANKS.reset_index(), points=wide.melt("wine", var_name="judge"))
    result = ip.ok(cell.replace("rankcompare", "rankcompare --static"))
    assert [result.concordance.value, result.concordance.pvalue] == approx([FRIEDMAN.statistic / 54, FRIEDMAN.pvalue])
    expected = RANKS.agg(["mean", "min", "max"], axis=1)
    assert result.consensus.set_index("item").loc[expected.index].to_numpy() == approx(expected.to_numpy())
    assert result.consensus.mean_rank.is_monotonic_increasing
    agreement = {judge: RANKS[judge].corr(RANKS.drop(columns=judge).mean(axis=1)) for judge in RANKS}
    assert f"{min(agreement, key=agreement.get)} differs most" in result.verdict


def test_what_a_list_lacks_ties_for_its_last_place():
    result = cm.rankmatrix({"p": list("abcd"), "q": list("ba"), "r": list("acb")})
    ranks = np.array([[1, 2, 3, 4], [2, 1, 3.5, 3.5], [1, 3, 2, 4]])
    assert result.concordance.pvalue == approx(stats.friedmanchisquare(*ranks.T).pvalue)


def test_a_table_that_fits_two_readings_is_refused_with_the_way_out():
    with pytest.raises(cm.CorrmagicError, match="lowest_first=True"):
        cm.rankmatrix(SCORES.rank(method="first"))
    with pytest.raises(cm.CorrmagicError, match='query="judge"'):
        cm.rankmatrix(SCORES.rename_axis(index="wine", columns="judge").stack().reset_index(name="points"))
