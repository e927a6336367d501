"""What keeps one bias and one pair of limits from describing the differences of two measurements."""

from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.checks.pair.evidence import Evidence
from corrmagic.checks.pair.remedies import exclusion
from corrmagic.checks.pair.uneven_spread import fan
from corrmagic.core import significance
from corrmagic.core.agreement import Agreement
from corrmagic.core.arrays import Floats, Ints
from corrmagic.core.moments import moments_of
from corrmagic.core.scores import standard_deviation
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.rows.sample import Sample
from corrmagic.spec.language import spell

_FEWEST_ROWS = 10
_FAR = 5  # in standard deviations of the other rows
_WIDENS = 1.25
_LEVEL = 0.003
_TREND = 0.3
_SIZE = "the size of the measurements"


def about_differences(sample: Sample, means: Floats, differences: Floats, found: Agreement) -> Iterator[Finding]:
    if len(sample) < _FEWEST_ROWS or not found.sd > 1e-9 * abs(found.bias):
        return
    far = _far_rows(differences, found.sd)
    if len(far):
        rows = sample.rows[far]
        width = standard_deviation(np.delete(differences, far)) / found.sd
        where = _where(sample, rows)
        message = (
            f"The measurements are far apart in {where}. "
            f"Without {'it' if len(rows) == 1 else 'them'}, the limits are {wording.percent(width)} as wide."
        )
        yield Finding("influential", "warning", message, tuple(rows.tolist()), exclusion(sample, rows.tolist()))
    means = np.delete(means, far)
    differences = np.delete(differences, far)
    trend = moments_of(means, differences)
    if np.isnan(trend.r):
        return
    plot = Evidence.of(Sample(Observations((Column(_SIZE, means), Column("differences", differences)))), trend.r)
    spread = fan("values", plot.x.values, plot.residuals) if not plot.is_exact_line else ""
    if abs(trend.r) > _TREND and significance.t_test(trend.ssr, trend.sse, trend.n) < _LEVEL:
        message = (
            f"The difference {'rises' if trend.r > 0 else 'falls'} with {_SIZE} (r = {wording.signed(trend.r)}), "
            "so one bias does not hold for all."
        )
        yield _with_ratios(sample, "biased", message)
    elif spread:
        yield _with_ratios(
            sample, "uneven-spread", f"{wording.sentence_case(spread)}, so one pair of limits does not hold for all."
        )


def far_scores(sample: Sample, scores: Floats) -> Finding | None:
    """Rows in which one of three or more raters lies far from the others. `scores` has a row for each rater."""
    if sample.size < _FEWEST_ROWS or sample.x.kind != "number":
        return None
    unbiased = scores - np.median(scores - np.median(scores, axis=0), axis=1, keepdims=True)
    # Each score against the mean of the others. A wild one moves their residuals too, but by less.
    residuals = unbiased - unbiased.mean(axis=0)
    worst = np.abs(residuals).argmax(axis=0)
    largest = np.abs(residuals).max(axis=0)
    usual = np.sqrt(np.average(np.minimum(largest, np.quantile(largest, 0.9)) ** 2, weights=sample.counts))
    far = np.flatnonzero(largest > _FAR * usual) if usual > 0 else np.empty(0, int)
    squares = (residuals**2).sum(axis=0) * sample.cases
    if not len(far) or squares.sum() < _WIDENS**2 * np.delete(squares, far).sum():
        return None
    rows = sample.rows[far]
    raters = wording.listing(dict.fromkeys(sample.observations.columns[rater].name for rater in worst[far]), 3, "or")
    message = f"{raters} lies far from the others in {_where(sample, rows)}. Check the data there."
    return Finding("influential", "warning", message, tuple(rows.tolist()), exclusion(sample, rows.tolist()))


def _where(sample: Sample, rows: Ints) -> str:
    observations = sample.observations
    return (
        observations.row_list(rows.tolist()) if observations.numbered else wording.count(*observations.how_many(rows))
    )


def _far_rows(differences: Floats, sd: float) -> Ints:
    """Those that widen the limits by a quarter. They are sought among the furthest twentieth."""
    distances = np.abs(differences - np.median(differences))
    count = max(len(distances) // 20, 1)
    suspects = np.argpartition(distances, -count)[-count:]
    usual = standard_deviation(np.delete(differences, suspects))
    far: Ints = np.sort(suspects[distances[suspects] > _FAR * usual])
    matters = len(far) and sd > _WIDENS * standard_deviation(np.delete(differences, far))
    return far if matters else far[:0]


def _with_ratios(sample: Sample, code: str, message: str) -> Finding:
    """Ratios are offered only if they do not have the same fault."""
    are_amounts = all(column.kind == "number" and column.absolute.min() > 0 for column in sample.columns)
    if are_amounts and not sample.log:
        logged = Sample(sample.observations, sample.spec.but(log="xy"), sample.group)
        a, b = (column.values for column in logged.columns)
        ratios = Agreement.of(b - a, moments_of(a, b), sample.spec["confidence"])
        if all(other.code == "influential" for other in about_differences(logged, (a + b) / 2, b - a, ratios)):
            advice = f"Their ratio is steady: use {spell('log', 'xy')}."
            return Finding(code, "warning", f"{message} {advice}", remedy={"log": "xy"})
    return Finding(code, "warning", message)
