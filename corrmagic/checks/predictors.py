"""`collinear`, and what the residuals of a fit with several predictors show."""

from collections.abc import Iterator, Sequence

import numpy as np

from corrmagic import wording
from corrmagic.checks.review import review_shape
from corrmagic.core.moments import moments_of
from corrmagic.core.regression import Regression
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.observations import Observations
from corrmagic.inputs.sample import Sample

_INFLATED = 10


def collinear(fit: Regression, names: Sequence[str]) -> Finding | None:
    if (worst := float(fit.vif.max())) <= _INFLATED:
        return None
    involved = [name for name, vif in zip(names, fit.vif) if vif > _INFLATED / 2]
    verb = "carry nearly the same information" if len(involved) > 1 else "is nearly a sum of the other predictors"
    message = (
        f"{wording.listing(involved, 10)} {verb} (variance inflation up to {wording.number(worst, 3)}). "
        "R² and predictions hold, but single coefficients are unstable: drop or combine predictors."
    )
    return Finding("collinear", "warning", message)


def about_residuals(fit: Regression, sample: Sample, y: Column) -> Iterator[Finding]:
    if fit.df < 3 or not fit.r2 < 1 - 1e-12:
        return
    cooks = np.nan_to_num(fit.cooks)
    if (places := np.flatnonzero((cooks > 1) | (fit.leverage > 1 - 1e-9))).size:
        rows = sample.rows[places]
        message = (
            f"Leaving out {wording.listing(sample.given.row_names(rows), 4)} would move the coefficients by more than "
            "their joint uncertainty (Cook's distance above 1). Check the data there."
        )
        yield Finding("influential", "warning", message, tuple(rows.tolist()))
    fitted = Column("fitted values", y.values - fit.residuals)
    against_fit = Sample(Observations((fitted, y)))
    for finding in review_shape(against_fit, moments_of(fitted.values, y.values), in_row_order=False):
        if finding.code == "curved":
            message = f"{y.name} bends against the fitted values. Try a transformed response, or a squared predictor."
            yield Finding("curved", "warning", message)
        elif finding.code == "uneven-spread":
            yield finding
