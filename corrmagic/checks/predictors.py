"""`collinear`, and what the residuals of a fit with several predictors show."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.curved import bend_of
from corrmagic.checks.pair.evidence import SCALE_LEVELS, Evidence
from corrmagic.checks.pair.neighbours import Neighbours, autocorrelation, is_sorted, is_sorted_in_blocks
from corrmagic.checks.pair.remedies import exclusion
from corrmagic.checks.pair.uneven_spread import fan
from corrmagic.checks.small_n import FEWEST_ROWS
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.regression import Regression
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.rows.sample import Sample
from corrmagic.spec.language import spell

_CHECKED_PREDICTORS = 20
_INFLATED = 10
_DRIFTS = 0.8
_SUSPECTS = 8
_OFF_THE_FIT = {2: 0.002, 3: 0.0001}  # p, by the number of rows
_FAR_OUT = 2.5  # times the mean leverage
_ROWS_FOR_EACH_SUSPECT = 15


def collinear(inflation: Mapping[str, float]) -> Finding | None:
    worst = max(inflation.values(), default=0)
    if worst <= _INFLATED:
        return None
    involved = [name for name, vif in inflation.items() if vif > _INFLATED / 2]
    verb = "carry nearly the same information" if len(involved) > 1 else "is nearly a sum of the other predictors"
    message = (
        f"{wording.listing(involved, 10)} {verb} (variance inflation up to {wording.number(worst, 3)}). "
        "R² and predictions hold, but single coefficients are unstable: drop or combine predictors."
    )
    return Finding("collinear", "warning", message, columns=tuple(involved))


def about_residuals(fit: Regression, sample: Sample, *, is_robust: bool) -> Iterator[Finding | None]:
    if fit.df < 3 or not fit.r2 < 1 - 1e-12:
        return
    if (indexes := _decisive_rows(fit, sample)).size:
        rows = sample.rows[indexes]
        message = (
            f"Leaving out {sample.observations.row_list(rows.tolist())} would move the coefficients by more than "
            "their joint uncertainty (Cook's distance above 1). Check the data there."
        )
        yield Finding("influential", "warning", message, tuple(rows.tolist()), exclusion(sample, rows.tolist()))
    if fit.n >= FEWEST_ROWS and sample.counts is None:
        yield from about_shapes(fit, sample, is_robust=is_robust)
        yield _memory(sample, fit.scaled_residuals, is_robust)


def about_shapes(fit: Regression, sample: Sample, *, is_robust: bool) -> list[Finding]:
    """A bend or a fan in the residuals, if there is one."""
    y, *predictors = sample.uncontrolled
    if fit.df < 3 or not fit.r2 < 1 - 1e-12:
        return []
    fitted = Column("fitted values", y.values - fit.residuals)
    left = Column("residuals", fit.scaled_residuals.copy())
    numbers = [column for column in predictors if not column.is_category]
    along = [*numbers[:_CHECKED_PREDICTORS], fitted]
    plots = [Evidence.of(Sample(Observations((column, left))), 0.0) for column in along]
    plots = [plot for plot in plots if len(plot.x.distinct) > 1 and len(plot.y.distinct) > 1]
    is_scale = len(np.unique(y.values[:3000])) <= SCALE_LEVELS  # whose residuals always lie in stripes
    found = _bend(plots, y) or (None if is_scale else _fan(plots, is_robust))
    return [found] if found else []


def _decisive_rows(fit: Regression, sample: Sample) -> Ints:
    """Those that each move the fit, or else two or three that hide each other and move it together."""
    cooks = np.nan_to_num(fit.cooks)
    fits_itself = fit.leverage > 1 - 1e-9
    within = sample.observations.within
    factors = [column.values.astype(int) for column in sample.uncontrolled[1:] if column.is_category]
    for codes in [*factors, *([sample.of_used_rows(within.codes)] if within else [])]:
        fits_itself &= np.bincount(codes)[codes] > 1  # a level's only row sets that level's term, and no other
    if len(factors) > 1:  # and so does the only row of a combination
        cells = np.unique(factors, axis=1, return_inverse=True)[1].ravel()
        fits_itself &= np.bincount(cells)[cells] > 1
    alone = np.flatnonzero((cooks > 1) | fits_itself)
    if len(alone) or sample.counts is not None:
        return alone
    # In a small table, some rows always move the fit together. So these must also lie far out, and off the fit.
    suspects = np.sort(np.argsort(-cooks)[:_SUSPECTS])
    is_far = fit.leverage > _FAR_OUT * fit.leverage.mean()
    for size in range(2, min(3, fit.n // _ROWS_FOR_EACH_SUSPECT) + 1):
        sets = np.array(list(combinations(suspects, size)))
        distances, pvalues = fit.joint_cooks(sets)
        distances *= is_far[sets].any(axis=1) & (pvalues < _OFF_THE_FIT[size])
        if distances.max() > 1:
            together: Ints = sets[distances.argmax()]
            return together
    return alone


def _bend(plots: list[Evidence], y: Column) -> Finding | None:
    gains = {plot.x.name: curve.gain for plot in plots if (curve := bend_of(plot))}
    if not gains:
        return None
    name = max(gains, key=gains.__getitem__)
    message = (
        f"{y.name} bends against {name}: a curve in it removes {plots[0].about}{wording.percent(gains[name])} of what "
        "the fit leaves. Try a logarithm, or add a squared predictor."
    )
    return Finding("curved", "warning", message, columns=() if name == plots[-1].x.name else (name,))


def _fan(plots: list[Evidence], is_robust: bool) -> Finding | None:
    for plot in reversed(plots):  # the fitted values first, as they sum up the predictors
        spread = fan(plot.x.name, plot.x.values, plot.y.values)
        if spread:
            allowed = " The robust intervals allow for that." if is_robust else ""
            doubt = "A prediction is less sure at the wide end than its interval says."
            message = f"{wording.sentence_case(spread)}.{allowed} {doubt}"
            return Finding("uneven-spread", "note", message)
    return None


def _memory(sample: Sample, residuals: Floats, is_robust: bool) -> Finding | None:
    neighbours = Neighbours.in_order_of(sample)
    if neighbours is None or (is_sorted(sample.uncontrolled[0].values) and not neighbours.time_column):
        return None
    if not (sample.is_series or neighbours.time_column) and is_sorted_in_blocks(
        sample.uncontrolled[0].values[neighbours.places]
    ):
        return None
    left = residuals[neighbours.places]
    memory = autocorrelation(left)
    if not memory > neighbours.beyond_chance:
        return None
    alike = f"Neighbouring rows are alike (the residuals' autocorrelation is {wording.signed(memory)})"
    if (sample.is_series and memory < _DRIFTS) or sample.independent_groups is not None:
        allowed = (
            "The robust intervals allow for that." if is_robust else f"{spell('intervals', 'robust')} allows for it."
        )
        return Finding("serial", "note", f"{alike}. {allowed}")
    message = f"{alike}, so the intervals and p-values are too confident."
    remedy: dict[str, Any] = {}
    if not sample.is_series and neighbours.time_column:
        remedy["time"] = neighbours.time_column
    if remedy and memory < _DRIFTS:
        message += f" {spell('time', neighbours.time_column)} allows for that."
    elif sample.is_series or remedy:
        message += " Any two trends correlate: fit the changes from one time to the next."
        can_change = not sample.spec["changes"] and all(not column.is_category for column in sample.uncontrolled)
        remedy |= {"changes": True} if can_change else {}
    elif group := neighbours.grouping_column(left):
        message += f" They come in groups by {group}."
        remedy = {} if sample.observations.within else {"within": group}
    return Finding("serial", "warning", message, remedy=remedy)
