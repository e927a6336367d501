"""From a response and a design to their least-squares fit, or to the reason why there is none."""

import numpy as np

from corrmagic import wording
from corrmagic.core.log_odds import LogisticRegression
from corrmagic.core.regression import Regression
from corrmagic.errors import CorrmagicError
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.design import Design
from corrmagic.inputs.rows.sample import Sample
from corrmagic.spec.language import spell


def solved(sample: Sample, design: Design, is_logistic: bool) -> Regression:
    y, within = sample.uncontrolled[0], sample.observations.within
    groups = sample.of_used_rows(within.codes) if within else None
    refuse_unfit_columns(y, design, 1 if groups is None else len(np.unique(groups)))
    columns = design.columns(design.values)
    if not all(np.isfinite(column).all() for column in columns):
        raise _too_large()
    fit = Regression(y.values, columns, design.weights, groups, sample.counts)
    owners = [design.name_of(term) for term in design.terms for _ in design.coefficient_names(term)]
    if len(fit.flat):
        name = owners[fit.flat[0]]
        if within:
            raise CorrmagicError(f"{name} does not vary within {within.name}. Leave it out.")
        raise CorrmagicError(f"{name} lacks rows for some of its combinations. Leave it out, or join rare levels.")
    if len(fit.dependent):
        names = wording.listing(dict.fromkeys(owners[slope] for slope in fit.dependent), 10)
        raise CorrmagicError(f"{names} are exactly collinear: one follows from the rest. Leave one of them out.")
    if fit.overflows(design.at_zero):
        raise _too_large()
    if not is_logistic:
        return fit
    if y.is_constant:
        raise CorrmagicError(f"{y.name} is {y.spell(y.values[0])} in every row used, so it has no odds to explain.")
    return LogisticRegression(y.values, columns, design.weights, sample.counts)


def _too_large() -> CorrmagicError:
    return CorrmagicError(
        "The columns differ so much in size that a coefficient is too large for a float. "
        "Divide or multiply them by constants first."
    )


def refuse_unfit_columns(y: Column, design: Design, intercepts: int) -> None:
    columns = design.predictors
    if y.is_category:
        raise CorrmagicError(
            f"{y.name} holds {len(y.levels)} categories, and a fit needs a number or a yes or no. "
            f"Pick one level, as in ({y.name} == {y.levels[0]!r}), or relate each predictor alone: {y.name} ~ a, b."
        )
    if any(column.name == y.name and np.array_equal(column.values, y.values) for column in columns):
        raise CorrmagicError(
            f"{y.name} is among its own predictors, so the fit would be perfect. Leave it out of them."
        )
    for column, codes in zip(columns, design.codes):
        way_out = f"To hold it fixed, use {spell('within', column.name)}."
        limits.enforce(len(codes), limits.GROUPS, column.name, "levels", way_out)
    slopes = max(design.slices[-1].stop, len(columns))
    limits.enforce(slopes, limits.MATRIX_COLUMNS, "The model", "terms", "Use fewer predictors or levels.")
    if len(y) < slopes + max(intercepts, 1):
        counted = wording.count(slopes, "predictor" if slopes == len(columns) else "term")
        constants = "an intercept" if intercepts < 2 else f"{intercepts:,} intercepts"
        raise CorrmagicError(
            f"{counted} and {constants} need at least {slopes + max(intercepts, 1)} complete rows, and there are "
            f"{len(y)}. Use fewer predictors or more rows."
        )
    if slopes > len(columns):
        limits.enforce(slopes * len(y), limits.CELLS, "The table of terms", "cells", "Use fewer levels or rows.")
    if any(column.name == "intercept" for column in columns):
        raise CorrmagicError(
            "A predictor is called intercept, as the fit's own constant is. Rename it or leave it out."
        )
    if flat := [column.name for column in columns if len(column) < 2 or column.is_constant]:
        raise CorrmagicError(f"{flat[0]} is constant, so it is collinear with the intercept. Leave it out.")
