"""Whether the groups of a pair differ."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.arrays import Floats
from corrmagic.core.comparison import beyond_rounding, one_correlation_pvalue, one_slope_pvalue, pairwise_differences
from corrmagic.core.distributions import chi2_tail, f_tail
from corrmagic.core.log_odds import LogOdds
from corrmagic.core.models.base import Model


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """Rows without a group take no part."""

    pair: PairAnalysis

    @property
    def groups(self) -> dict[Any, PairAnalysis]:
        return {level: group for level, group in self.pair.groups.items() if level is not None}

    @property
    def slope_pvalue(self) -> float:
        return one_slope_pvalue([group.source.moments for group in self.groups.values() if group.is_numeric])

    @property
    def odds_ratio_pvalue(self) -> float:
        """This is Woolf's test of one odds ratio in all groups, whose chances may still differ."""
        fits = [group.odds.fit for group in self.groups.values() if group.odds and not group.odds.is_separated]
        if len(fitted := list(filter(None, fits))) < max(len(self.groups), 2):
            return math.nan
        slopes = np.array([fit.slopes[0] for fit in fitted])
        precisions = np.array([fit.slope_errors[0] for fit in fitted]) ** -2.0
        return chi2_tail(float(precisions @ (slopes - np.average(slopes, weights=precisions)) ** 2), len(fitted) - 1)

    @property
    def model_pvalue(self) -> float:
        """The F test of one common curve against a curve for each group. For log odds, the likelihood ratio's."""
        whole = self.pair
        ungrouped = whole.groups.get(None)
        if ungrouped and not whole.summary:
            whole = whole.without(ungrouped.sample.rows.tolist())
        groups = [group for group in self.groups.values() if group.n]
        models = [group.model for group in groups if group.model]
        logistic = [model.fit for model in (whole.model, *models) if isinstance(model, LogOdds)]
        if len(logistic) == len(groups) + 1 > 2 and not whole.observations.has_weights:
            removed = logistic[0].deviance - sum(fit.deviance for fit in logistic[1:])
            return chi2_tail(max(removed, 0), 2 * (len(groups) - 1))
        is_testable = whole.model_kind.is_least_squares and not (ungrouped and whole.summary)
        if whole.model is None or not (is_testable and len(groups) == len(models) > 1):
            return math.nan
        # Each group scales its weights and its units on its own. These bring its sum of squares to the whole's scale.
        shares = [_total_weight(group) / group.source.moments.n for group in groups]
        units = [(group.source.moments.y.unit / whole.source.moments.y.unit) ** 2 for group in groups]
        left = sum(model.sse * share * unit for model, share, unit in zip(models, shares, units))
        share_of_whole = _total_weight(whole) / whole.source.moments.n
        common = whole.model.sse * share_of_whole
        df = sum(model.df for model in models)
        added = sum(_parameters(model) for model in models) - _parameters(whole.model)
        total = whole.source.moments.syy * share_of_whole
        return f_tail(beyond_rounding(common - left, total), added, left, df) if df > 0 and added > 0 else math.nan

    @property
    def pearson_pvalue(self) -> float:
        return one_correlation_pvalue(*self._pearsons_and_moments())

    @property
    def pairs_of_levels(self) -> list[tuple[Any, Any]]:
        return list(combinations(self.groups, 2))

    @property
    def differences(self) -> dict[str, Floats]:
        """In the order of `pairs_of_levels`."""
        return pairwise_differences(*self._pearsons_and_moments())

    def _pearsons_and_moments(self) -> tuple[list[Any], list[Any]]:
        groups = self.groups.values()
        return [group.coefficient("pearson") for group in groups], [group.source.moments for group in groups]


def _total_weight(pair: PairAnalysis) -> float:
    weights = pair.observations.weights
    return float(pair.sample.of_used_rows(weights.values).sum()) if weights else pair.n


def _parameters(model: Model) -> float:
    """With those of the controls."""
    moments = model.scatter.moments
    return moments.df + 2 + moments.controlled - model.df
