"""The result of relating two variables."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.comparison import GroupComparison
from corrmagic.analysis.pair.inference import ODDS_RATIO
from corrmagic.analysis.pair.influence import influence
from corrmagic.analysis.pair.prediction import predict, scale_of_x
from corrmagic.analysis.pair.series import by_lag
from corrmagic.core.coefficients import COEFFICIENTS, Coefficient, Kendall
from corrmagic.core.models.line import Fit
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.rows.new_values import new_values
from corrmagic.results.base import OfRows, Result, Selectable, fields_of, frame
from corrmagic.results.comparison import Comparison, exported
from corrmagic.results.model import FittedModel, model_fields

if TYPE_CHECKING:
    import pandas as pd


class CorrResult(Result, OfRows, Selectable, wraps=PairAnalysis):
    """The line, R², Pearson, Spearman and Kendall of one pair of variables. `corr` returns it."""

    _analysis: PairAnalysis

    @property
    def intervals(self) -> str:
        """Which intervals and p-values are shown: "textbook" or "robust"."""
        return self._analysis.intervals

    @property
    def strength(self) -> Coefficient:
        """The one number for the pair: r for two numbers, η for a category and a number, and V for two categories."""
        return self._analysis.strength if self._analysis.association else self.pearson

    @property
    def means(self) -> "pd.DataFrame":
        """For a category and a number: a row for each level, with `n`, `mean`, `ci_low` and `ci_high`."""
        categories = self._analysis.categories
        if categories is None or not categories.has_means:
            raise CorrmagicError("There are means only for a category and a number. To make a category, write C(name).")
        found, number = self._analysis.means, categories.number
        codes = categories.order(categories.places[0])
        ends = {"mean": found.means, "ci_low": found.lows, "ci_high": found.highs}
        columns = {name: number.to_user_units(values[codes] + float(number.origin)) for name, values in ends.items()}
        levels = [categories.category.level_names[code] for code in codes]
        return frame({"n": found.sizes[codes].astype(int)} | columns, index=levels).rename_axis(
            categories.category.name
        )

    @property
    def table(self) -> "pd.DataFrame":
        """For two categories: the counts, with x's levels as rows."""
        categories = self._analysis.categories
        if categories is None or not categories.is_crossed:
            raise CorrmagicError("There is a table only for two categories. To make a category, write C(name).")
        x, y = self._analysis.sample.columns
        counts = categories.counts
        whole = counts if self._analysis.observations.has_weights else counts.astype(np.int64)
        table = frame(whole, index=list(x.level_names), columns=list(y.level_names))
        return table.loc[counts.any(axis=1), counts.any(axis=0)].rename_axis(index=x.name, columns=y.name)

    @property
    def difference(self) -> Coefficient:
        """Where x has two levels: y's mean, or its share of yes, at the second less that at the first."""
        contrast = self._analysis.contrast
        return contrast.difference if contrast else Coefficient(name="difference")

    @property
    def ratio(self) -> Coefficient:
        """The same as a ratio: of two shares, or under `log="y"` of two geometric means. Otherwise undefined."""
        contrast = self._analysis.contrast
        return contrast.ratio if contrast else Coefficient(name="ratio")

    @property
    def odds_ratio(self) -> Coefficient:
        """For a yes-or-no y, the factor by which its odds change with each 1 of x. Otherwise undefined."""
        if self._analysis.has_yes_or_no_outcome:
            self._analysis.require_rows("The odds ratio")
        return self._analysis.coefficient(ODDS_RATIO)

    @property
    def auc(self) -> float:
        """For a yes-or-no y, the chance that a yes has a higher fitted chance than a no. Otherwise NaN."""
        return self._analysis.auc

    @property
    def pearson(self) -> Coefficient:
        """Pearson's r: how closely the points follow a straight line."""
        return self._analysis.coefficient("pearson")

    @property
    def spearman(self) -> Coefficient:
        """Spearman's ρ: Pearson's r of the ranks."""
        return self._analysis.coefficient("spearman")

    @property
    def kendall(self) -> Kendall:
        """Kendall's tau-b: how many more pairs of rows agree in their order than disagree."""
        return cast(Kendall, self._analysis.coefficient("kendall"))

    @property
    def fit(self) -> Fit:
        """The least-squares line, with R² and the sums of squares."""
        return self._analysis.fit

    @property
    def model(self) -> FittedModel:
        """What `fit` chose, by default the least-squares line. `predict` and the checks follow it."""
        return FittedModel(self._analysis)

    @property
    def effective_n(self) -> float:
        """With `weights`, how many equal rows these count as: Kish's (Σw)²/Σw². Without them it is `n`."""
        return float(self._analysis.source.moments.n)

    @property
    def comparison(self) -> Comparison | None:
        """With `by`, whether the groups differ in their slopes or their correlations."""
        return Comparison(GroupComparison(self._analysis)) if self._analysis.groups else None

    def without(self, rows: int | Iterable[int]) -> "CorrResult":
        """Give a new result that also leaves out these rows, numbered by their position in the input."""
        self._analysis.require_rows("Excluding")
        return CorrResult(self._analysis.without(self._analysis.observations.row_numbers(rows)))

    def influence(self) -> "pd.DataFrame":
        """Give, by row number, each coefficient and the slope without that row, Cook's distance and leverage."""
        return frame(asdict(influence(self._analysis)), index=self._analysis.sample.rows).rename_axis("row")

    def predict(self, x: Any) -> "pd.DataFrame":
        """Give the model's value at one x or several, with intervals for the mean (ci) and for one new row (pi)."""
        given, column = new_values(x, scale_of_x(self._analysis))
        return frame(predict(self._analysis, column).in_user_units(), index=given).rename_axis(column.name)

    def lags(self, most: int) -> "pd.DataFrame":
        """Give Pearson, Spearman and n at each lag from −most to most, whatever lag is applied.

        At a positive lag, y is paired with an earlier x.
        """
        return frame(by_lag(self._analysis, most), index=range(-most, most + 1)).rename_axis("lag")

    def to_frame(self) -> "pd.DataFrame":
        """Give a row for each coefficient and each effect, with its p-value and interval."""
        analysis = self._analysis
        names = [analysis.leading.name, *COEFFICIENTS] if analysis.association else list(COEFFICIENTS)
        effects = ["difference", "ratio"] * bool(analysis.contrast) + ["odds_ratio"] * bool(analysis.odds)
        effects = [name for name in effects if not math.isnan(getattr(self, name).value)]
        found = [*map(analysis.coefficient, names), *(getattr(self, name) for name in effects)]
        columns = {
            "value": [one.value for one in found],
            "pvalue": [one.pvalue for one in found],
            "ci_low": [one.ci[0] for one in found],
            "ci_high": [one.ci[1] for one in found],
            "method": [one.method for one in found],
            "n": self.n,
            "robust_low": [one.robust.ci[0] for one in found],
            "robust_high": [one.robust.ci[1] for one in found],
            "robust_pvalue": [one.robust.pvalue for one in found],
        }
        return frame(columns, index=names + effects)

    def _fields(self) -> dict[str, Any]:
        analysis = self._analysis
        x, y = analysis.observations.columns
        asked = {"x": x.name, "y": y.name, "log": analysis.sample.log or None, "confidence": analysis.confidence}
        asked |= {name: analysis.spec[name] for name in ("changes", "lag")}
        asked |= analysis.observations.names_of("control", "within", "cluster", "weights", "counts", "time")
        comparison = exported(GroupComparison(analysis)) if analysis.groups else None
        numbers = fields_of(self, "n", "effective_n", "dropped", "excluded", "intervals", "strength", "fit", "groups")
        if analysis.contrast:
            numbers |= fields_of(self, "difference", "ratio")
        if analysis.odds:
            numbers |= fields_of(self, "odds_ratio", "auc")
        if categories := analysis.categories:
            frames = {"means": categories.has_means, "table": categories.is_crossed}
            numbers |= {name: getattr(self, name).to_dict("index") for name, has in frames.items() if has}
        numbers |= {name: analysis.coefficient(name) for name in COEFFICIENTS}
        return asked | numbers | {"model": model_fields(self._analysis), "comparison": comparison}
