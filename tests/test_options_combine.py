"""Every option against every kind of request on a table: it acts as an independent calculation says, or is refused.

A new option or kind fails here until someone has decided what it does.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from samples import panel
from scipy import stats
from sklearn.metrics import r2_score

import corrmagic as cm
from corrmagic.spec.kinds import KINDS
from corrmagic.spec.options import OPTIONS, of_magic

TABLE = panel().assign(
    y=lambda table: table.y + 20,
    day=np.random.default_rng(0).permutation(120),
    copies=np.random.default_rng(1).integers(0, 5, 120),
)


@dataclass(frozen=True)
class Rows:
    """What is left to compute from, once an option has been applied by hand."""

    table: pd.DataFrame
    weights: str | None = None
    held: str = "1"

    def fit(self, formula):
        weights = self.table[self.weights] if self.weights else 1
        return smf.wls(f"{formula} + {self.held}", self.table, weights=weights).fit()

    def r(self):
        x, y = (self.fit(f"{name} ~ 1").wresid for name in "xy")
        return x @ y / np.sqrt(x @ x * (y @ y))

    def r2(self):
        return r2_score(self.table.y, self.table.x, sample_weight=self.weights and self.table[self.weights])


# For each kind: its call, its line, its leading number, and that number by an independent calculation.
REQUESTS = {
    "corr": (lambda **o: cm.corr("x", "y", data=TABLE, **o), "y ~ x", lambda got: got.pearson.value, Rows.r),
    "matrix": (lambda **o: cm.matrix(TABLE, ["x", "y", "size"], **o), "x y size", lambda got: got.pearson.x.y, Rows.r),
    "screen": (
        lambda **o: cm.screen("y", TABLE, ["x", "size"], **o),
        "y ~ x, size",
        lambda got: got.to_frame().pearson["x"],
        Rows.r,
    ),
    "regress": (
        lambda **o: cm.regress("y", ["x", "age"], data=TABLE, **o),
        "y ~ x + age",
        lambda got: got.coef["x"],
        lambda rows: rows.fit("y ~ x + age").params["x"],
    ),
    "agree": (
        lambda **o: cm.agree("x", "y", data=TABLE, **o),
        "x y --agree",
        lambda got: got.bias,
        lambda rows: (rows.table.y - rows.table.x).mean(),
    ),
    "score": (lambda **o: cm.score("y", "x", data=TABLE, **o), "--truth y x", lambda got: got.r2, Rows.r2),
}
IN_ORDER = TABLE.sort_values("day")
# For each option that changes the rows: how it is given, and the same done by hand.
BY_HAND = {
    "by": ({"by": "region"}, Rows(TABLE[TABLE.region == "south"])),
    "exclude": ({"exclude": [3, 7]}, Rows(TABLE.drop([3, 7]))),
    "log": ({"log": ["x", "y"]}, Rows(TABLE.assign(x=np.log10(TABLE.x), y=np.log10(TABLE.y)))),
    "control": ({"control": ["age", "C(year)"]}, Rows(TABLE, held="age + C(year)")),
    "within": ({"within": "firm"}, Rows(TABLE, held="C(firm)")),
    "weights": ({"weights": "age"}, Rows(TABLE, "age")),
    "counts": ({"counts": "copies"}, Rows(TABLE.loc[TABLE.index.repeat(TABLE.copies)])),
    "changes": ({"changes": True}, Rows(TABLE[["x", "y", "age"]].diff().dropna())),
    "time": ({"time": "day", "changes": True}, Rows(IN_ORDER[["x", "y", "age"]].diff().dropna())),
    "lag": ({"lag": 2}, Rows(TABLE.assign(x=TABLE.x.shift(2)).dropna())),
}
# These change no row. They have tests of their own, and here only their refusals are tried.
OTHERS = {"fit": "curve", "confidence": 0.9, "intervals": "robust", "view": "ranks", "predict": 2, "zoom": "0,1,0,1"}
OTHERS |= {"cluster": "firm", "reverse": "x"}
SAME_FOR_ALL = {"data", "label", "truth", "agree", "title", "var", "static", "help", "save"}


def test_every_option_and_kind_has_been_decided():
    assert {name for name, kind in KINDS.items() if kind.magic == "corr"} == REQUESTS.keys()
    about_rows = {option.name for option in of_magic("corr") if not option.needs}  # the others are about reading
    assert about_rows == BY_HAND.keys() | OTHERS.keys() | SAME_FOR_ALL


@pytest.mark.parametrize("kind", REQUESTS)
@pytest.mark.parametrize("option", [*BY_HAND, *OTHERS])
def test_an_option_acts_or_is_refused_with_a_way_out(ip, kind, option):
    call, line, leading, independent = REQUESTS[kind]
    if not OPTIONS[option].works_on(KINDS[kind]):
        ip.variables["table"] = TABLE
        value = OTHERS.get(option, {"changes": "", "lag": 2}.get(option, "age"))
        message = ip.refusal(f"%corr -d table {line} --{option} {value}")
        assert f"--{option} cannot be used with {KINDS[kind].in_words}; " in message
        assert "; ." not in message
    elif option in BY_HAND:
        options, rows = BY_HAND[option]
        got = call(**options)
        assert leading(got.groups["south"] if option == "by" else got) == approx(independent(rows))
        assert independent(rows) != approx(independent(Rows(TABLE)))


@pytest.mark.parametrize("kind", ["corr", "matrix", "screen", "regress"])
def test_the_options_work_together(kind):
    call, _, leading, independent = REQUESTS[kind]
    got = call(log="y", exclude=[4], weights="age", within="firm", by="region").groups["south"]
    kept = TABLE.drop(4).query("region == 'south'")
    by_hand = replace(Rows(kept.assign(y=np.log10(kept.y))), weights="age", held="C(firm)")
    assert leading(got) == approx(independent(by_hand))


def test_numeric_controls_become_changes_too():
    changes = TABLE[["x", "y", "age"]].diff().dropna()
    got = cm.corr("x", "y", data=TABLE, control="age", changes=True)
    assert got.pearson.value == approx(Rows(changes, held="age").r())


@pytest.mark.parametrize(
    ("written", "term", "theirs"),
    [("x*age", "x:age", "x:age"), ("region*x", "region[south]:x", "region[T.south]:x")],
)
def test_an_interaction_equals_statsmodels(written, term, theirs):
    got = cm.regress("y", written, data=TABLE, intervals="textbook")
    expected = smf.ols(f"y ~ {written}", TABLE).fit()
    assert (got.coef[term], got.pvalue[term]) == approx((expected.params[theirs], expected.pvalues[theirs]))


def test_the_groups_curves_are_compared_by_an_f_test():
    common, own = (smf.ols(f"y ~ {by}(x + I(x**2))", TABLE).fit() for by in ("", "region * "))
    got = cm.corr("x", "y", data=TABLE, by="region", fit="quadratic")
    assert got.comparison.model_pvalue == approx(own.compare_f_test(common)[1])


def test_the_textbooks_intervals_are_scipys():
    got = cm.corr("x", "y", data=TABLE, intervals="textbook", confidence=0.9).pearson
    expected = stats.pearsonr(TABLE.x, TABLE.y)
    assert (*got.ci, got.pvalue) == approx((*expected.confidence_interval(0.9), expected.pvalue))
