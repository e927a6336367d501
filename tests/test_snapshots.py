"""The text, the HTML and the plot descriptions of every kind of result, as a reader last approved them.

They guard against changes that nobody meant. After one that was meant, run the tests with UPDATE_SNAPSHOTS=1,
and read the difference in git.
"""

import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from samples import ANSCOMBE, correlated, panel, shop_table

import corrmagic as cm
from corrmagic.views import html
from corrmagic.views.plot import Heatmap, Plot

FOLDER = Path(__file__).parent / "snapshots"
SHOPS = shop_table()
DAYS = pd.date_range("2023-11-20", periods=11, freq="9D")
MANY = dict(zip("xy", correlated(3000)))
OLD = {"q1": list("abcde"), "q2": list("fghij"), "q3": list("klmno")}
NEW = {"q1": list("bacex"), "q2": list("fghji"), "q3": list("zyxlk")}
JUDGED = {"q1": {"b": 2, "e": 1}, "q2": {"f": 1}, "q3": {"k": 1, "m": 2}}
OTHER_VIEWS = ("pair-ranks", "pair-residuals", "pair-explained", "pair-influence", "pair-prediction")
# name: (the call, the controls that are then set)
CASES = {
    "pair": (lambda: cm.corr(*ANSCOMBE["III"]), {}),
    "pair-ranks": (lambda: cm.corr(*ANSCOMBE["III"], view="ranks"), {}),
    "pair-residuals": (lambda: cm.corr(*ANSCOMBE["III"], exclude=[2], view="residuals"), {}),
    "pair-explained": (lambda: cm.corr(*ANSCOMBE["I"], view="r2"), {}),
    "pair-influence": (lambda: cm.corr(*ANSCOMBE["IV"], view="influence"), {}),
    "pair-prediction": (lambda: cm.corr(*ANSCOMBE["III"], log="x", predict=30), {}),
    "pair-groups": (lambda: cm.corr("ads", "sales", data=SHOPS, by="region", exclude=[1], confidence=0.9), {}),
    "pair-dates": (lambda: cm.corr(DAYS, ANSCOMBE["I"][1]), {}),
    "pair-engine": (lambda: cm.corr("x", "y", data=pl.LazyFrame(MANY), max_rows=1000), {}),
    "levels": (lambda: cm.corr("region", "y", data=panel(), exclude=[3]), {}),
    "crossed": (lambda: cm.corr("region", "C(year)", data=panel().head(45)), {}),
    "yes-or-no": (lambda: cm.corr("age", "is_coastal", data=panel(), predict=40), {}),
    "logistic": (lambda: cm.regress("is_coastal", ["age", "region"], data=panel()), {}),
    "raters": (lambda: cm.agree(*(ANSCOMBE[name][1] for name in ("I", "II", "III"))), {}),
    "mixed-table": (lambda: cm.matrix(panel()[["region", "x", "y"]]), {}),
    "matrix": (lambda: cm.matrix(SHOPS), {"_measure": "kendall"}),
    "regress": (lambda: cm.regress("sales", ["ads", "unit price"], data=SHOPS), {}),
    "factor": (lambda: cm.regress("sales", ["region", "ads"], data=SHOPS), {}),
    "screen": (lambda: cm.screen("sales", SHOPS), {}),
    "agree": (lambda: cm.agree(ANSCOMBE["I"][1], ANSCOMBE["III"][1]), {}),
    "score": (lambda: cm.score("sales", "ads", data=SHOPS, by="region"), {}),
    "models": (lambda: cm.score(SHOPS.sales, {"flat": SHOPS.ads + 140, "close": 220 - 6 * SHOPS["unit price"]}), {}),
    "lists": (lambda: cm.rankcompare(OLD["q1"], NEW["q1"][:4]), {}),
    "lists-by-depth": (lambda: cm.rankcompare(OLD["q1"], NEW["q1"], k=3), {"_beside": "Overlap by depth"}),
    "list-matrix": (lambda: cm.rankmatrix({"old": OLD["q1"], "new": NEW["q1"], "other": list("eaz")}), {}),
    "runs": (lambda: cm.compare_runs(OLD, NEW, qrels=JUDGED, k=4), {}),
    "leaderboard": (lambda: cm.leaderboard({"old": OLD, "new": NEW, "half": OLD | {"q3": []}}, qrels=JUDGED), {}),
}


def numbers(values):
    """The first few, and a sum that the rest go into."""
    values = np.ravel(values).astype(float)
    shown = [f"{round(value, 9) + 0.0:.5g}" for value in (*values[:4], np.nansum(np.abs(values)))]
    return f"{len(values)}: {' '.join(shown[:-1])} Σ {shown[-1]}"


def described(picture):
    if isinstance(picture, Heatmap):
        return [f"heat map {picture.title} {picture.names}", numbers(picture.values), numbers(picture.marked)]
    if not isinstance(picture, Plot):
        return [f"slopes {picture.names} {picture.depth} {picture.note}", *map(str, picture.items)]
    lines = [f"plot {picture.title} | {picture.alt} | {picture.note}"]
    for axis in (picture.x, picture.y):
        lines.append(f"axis {axis.label} {axis.low:.5g} to {axis.high:.5g}: {' '.join(text for _, text in axis.ticks)}")
    for mark in picture.marks:
        lines.append(f"{type(mark).__name__} {mark.role} '{mark.label}' x {numbers(mark.x)} y {numbers(mark.y)}")
    return lines


@pytest.mark.parametrize("name", CASES)
def test_a_result_looks_as_it_did(name):
    call, controls = CASES[name]
    result = call()
    dashboard = result.dashboard()
    for control, value in controls.items():
        getattr(dashboard, control).value = value
    report = dashboard.on_screen
    markup = re.sub(r' style="[^"]*"|corrmagic-', "", html.saved_copy(report))
    pictures = [line for section in report.sections for picture in section.pictures for line in described(picture)]
    text = "" if name in OTHER_VIEWS else str(result)
    found = "\n\n".join([repr(result), text, re.sub("<(div|tr)", "\n<\\1", markup), "\n".join(pictures)]) + "\n"
    path = FOLDER / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(found, "utf-8")
    assert found == path.read_text("utf-8")
