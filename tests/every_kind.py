"""A request of each kind, on seeded data with long names and large numbers, in which most kinds find a fault."""

DATA = """
import numpy as np, pandas as pd, corrmagic as cm
rng = np.random.default_rng(0)
area = rng.uniform(600, 4000, 90)
df = pd.DataFrame({"living_area_above_ground": area, "year_of_construction": rng.integers(1900, 2010, 90)})
df["neighbourhood"] = rng.choice(["Northridge Heights", "South and West of the University", "Old Town"], 90)
df["sale_price_in_dollars"] = 110 * area + 900 * (df.year_of_construction - 1900) + rng.normal(0, 20_000, 90)
for name, noise in {"first_appraisal": 9e3, "second_appraisal": 3e4, "tax_assessment": 2e4}.items():
    df[name] = df.sale_price_in_dollars + rng.normal(0, noise, 90)
df.loc[7, "sale_price_in_dollars"] *= 9

items = [f"handbook-of-retrieval-chapter-{i}" for i in range(30)]
gold = {f"q{q}": {item: 1 + i % 3 for i, item in enumerate(items[:6])} for q in range(1, 31)}
def ranked(noise, depth=30): return [items[i] for i in np.argsort(np.arange(30) + rng.normal(0, noise, 30))[:depth]]
keyword_baseline, dense_retriever, shallow_reranker = (
    {query: ranked(noise, depth) for query in gold} for noise, depth in ((9, 30), (5, 30), (3, 4))
)
mine, yours, theirs = ranked(3), ranked(3, 6), ranked(5)
"""
_HOUSES = "%corr -d df sale_price_in_dollars ~"
# By the name of the dashboard's kind, and then of any further layout.
LINES = {
    "corr": f"{_HOUSES} living_area_above_ground",
    "matrix": "%corr -d df",
    "screen": f"{_HOUSES} *",
    "regress": f"{_HOUSES} living_area_above_ground + year_of_construction + neighbourhood",
    "agree": "%corr -d df sale_price_in_dollars first_appraisal --agree",
    "raters": "%corr -d df sale_price_in_dollars first_appraisal second_appraisal --agree",
    "score": "%corr -d df --truth sale_price_in_dollars second_appraisal first_appraisal tax_assessment",
    "rank": "%rankcompare mine yours",
    "rank_matrix": "%rankcompare mine, yours, theirs",
    "runs": "%rankcompare keyword_baseline shallow_reranker --qrels gold",
    "leaderboard": "%rankcompare keyword_baseline, dense_retriever, shallow_reranker --qrels gold",
    "groups": f"{_HOUSES} living_area_above_ground --by neighbourhood",
    "levels": f"{_HOUSES} neighbourhood",
    "one model": "%corr -d df --truth sale_price_in_dollars first_appraisal --by neighbourhood --exclude 3",
    "models less a row": "%corr -d df --truth sale_price_in_dollars first_appraisal tax_assessment --exclude 3",
    "table of logs": "%corr -d df --log first_appraisal --by neighbourhood",
    "screen of logs": f"{_HOUSES} * --log first_appraisal --exclude 7",
}
