"""Predicting from a pair's model."""

from dataclasses import dataclass

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.traces import NO_TRACE, Trace, mean_half_widths, model_trace
from corrmagic.core.arrays import Array, Bools, Floats
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column


@dataclass(frozen=True, eq=False)
class Prediction:
    """`value` is measured from y's origin."""

    y: Column
    value: Floats
    mean_ends: tuple[Floats, Floats]
    row_ends: tuple[Floats, Floats]  # NaN for a yes or no
    extrapolated: Bools

    def in_user_units(self) -> dict[str, Array]:
        columns = zip(
            ("value", "ci_low", "ci_high", "pi_low", "pi_high"), (self.value, *self.mean_ends, *self.row_ends)
        )
        with np.errstate(over="ignore", invalid="ignore"):
            converted = {name: self.y.to_user_units(values + float(self.y.origin)) for name, values in columns}
        return converted | {"extrapolated": self.extrapolated}

    @property
    def widest_interval(self) -> Floats:
        """The two ends, for a prediction at one x."""
        found: Floats = np.concatenate([self.value, self.value])
        for ends in (self.mean_ends, self.row_ends):
            found = np.where(np.isnan(np.concatenate(ends)), found, np.concatenate(ends))
        return found


def scale_of_x(pair: PairAnalysis) -> Column:
    """The column whose kind of values a prediction takes: x as given, or its changes."""
    return pair.sample.transformed[0] if pair.spec["changes"] else pair.observations.columns[0]


def measured(pair: PairAnalysis, at: Column) -> Floats:
    """Values in the user's units, on the scale of the pair's x."""
    return on_the_scale_of(pair.sample.x, at)


def on_the_scale_of(x: Column, at: Column) -> Floats:
    if not x.logged:
        values = x.measure(at)
        return np.where(np.isfinite(values), values, np.nan)
    unloggable = at.absolute[at.absolute <= 0]
    if len(unloggable):
        raise CorrmagicError(f"{x.name} is on a log scale, which has no place for {wording.number(unloggable[0])}.")
    values = x.measure(at.log10())
    return np.where(np.isfinite(values), values, np.nan)


def counting_units(textbook: tuple[Floats, Floats], for_the_mean: Floats) -> tuple[Floats, Floats]:
    """Return half the intervals for the mean and for a row, with the mean's doubt from clusters in both."""
    return for_the_mean, np.sqrt(textbook[1] ** 2 - textbook[0] ** 2 + for_the_mean**2)


def predict(pair: PairAnalysis, at: Column) -> Prediction:
    if pair.observations.controls:
        raise CorrmagicError(
            "A prediction would need a value for all that is held fixed. Fit those as predictors instead."
        )
    if pair.has_yes_or_no_outcome and not pair.spec["fit"]:
        pair.require_rows("The chance of a yes")
    if pair.fit_failure:
        raise CorrmagicError(f"There is nothing to predict from: the {pair.model_kind.label} {pair.fit_failure}.")
    if pair.model is None:
        reason = pair.findings[0].message if pair.is_numeric else "For categories, read the means or the table."
        raise CorrmagicError(f"There is no line to predict from. {reason}")
    x = measured(pair, at)
    origin = float(pair.sample.x.origin)
    if not pair.model.is_defined_at(float(np.nanmin(x, initial=np.inf)) + origin):
        raise CorrmagicError(f"A {pair.model.label} has values only for x {pair.model.needs_x}.")
    low, high = pair.source.x_range
    with np.errstate(over="ignore", invalid="ignore"):
        half_widths = pair.model.half_widths(x, pair.confidence)
        if pair.observations.cluster:
            half_widths = counting_units(half_widths, mean_half_widths(pair, pair.model, x))
        for_the_mean, for_a_row = (pair.model.around(x, half_width) for half_width in half_widths)
        return Prediction(pair.sample.y, pair.model.predict(x), for_the_mean, for_a_row, (x < low) | (x > high))


def extension(pair: PairAnalysis, at: Column) -> Trace:
    """The model from the nearest end of the data to one x beyond it."""
    x = float(measured(pair, at)[0])
    nearest = float(np.clip(x, *pair.rows_at_hand.x_range))
    return model_trace(pair.model, nearest, x) if pair.model and nearest != x else NO_TRACE


def without_flagged_rows(pair: PairAnalysis, at: Column) -> Array | None:
    """The prediction at one x without the flagged rows, if they move it by over a quarter of its interval."""
    rest = pair.review.without_flagged
    if rest is None or rest.model is None:
        return None
    with_all = predict(pair, at).in_user_units()
    other = predict(rest, at).in_user_units()
    moved = abs(other["value"][0] - with_all["value"][0])
    return other["value"] if moved > (other["ci_high"][0] - other["ci_low"][0]) / 4 else None
