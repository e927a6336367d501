"""A pair's result as a paper would report it."""

import math
from collections.abc import Iterator

from corrmagic import wording
from corrmagic.analysis.pair import CoefficientRow, PairAnalysis
from corrmagic.analysis.pair_view import prediction_point
from corrmagic.analysis.prediction import predict
from corrmagic.analysis.slope import shown_slope
from corrmagic.views.pages.corr import adjustment, how_it_was_computed, predicted, r2_name
from corrmagic.views.pages.equation import equation, r2_of
from corrmagic.wording import fixed


def sentence(pair: PairAnalysis) -> str:
    x, y = pair.sample.transformed
    stated = [_stated(row, pair.confidence) for row in pair.coefficient_rows if not math.isnan(row.value)]
    subject = ", ".join([f"{x.title} and {y.title}", *how_it_was_computed(pair)])
    size = f"n = {pair.n:,}"
    if pair.given.weights:
        size += f", effective n = {wording.number(pair.source.moments.n, 3)}"
    kind = "partial correlation" if pair.given.controls else "correlation"
    main = f"The {kind} between {subject} ({size}) was {', '.join(stated) or 'undefined'}"
    if pair.model and not pair.model.formula:
        main += f"; a {pair.model.label} had {_about_the_model(pair)}"
    elif pair.model:
        main += f"; the {pair.model.label} was {equation(pair)} ({_about_the_model(pair)})"
    return " ".join([f"{main}.", *_prediction(pair), *left_out(pair, _with_all_rows(pair)), adjustment(pair)]).strip()


def _prediction(pair: PairAnalysis) -> Iterator[str]:
    at = prediction_point(pair)
    if at is None:
        return
    x, y = pair.sample.columns
    found = {name: values[0] for name, values in predict(pair, at).in_user_units().items()}
    value, low, high = (predicted(found[name]) for name in ("value", "pi_low", "pi_high"))
    beyond = ", beyond the data" if found["extrapolated"] else ""
    interval = f"{wording.level(pair.confidence)} prediction interval {low} to {high}"
    yield f"At {x.name} = {at.spell(at.values[0])}{beyond}, the predicted {y.name} was {value} ({interval})."


def _with_all_rows(pair: PairAnalysis) -> str:
    before = pair.all_rows.leading_row
    return f"; with all rows, {before.kind.symbol} = {fixed(before.value, 2)}"


def left_out(pair: PairAnalysis, for_comparison: str = "") -> Iterator[str]:
    """A sentence on the excluded rows, and one on the dropped ones."""
    if pair.excluded:
        excluded = wording.count(len(pair.excluded), "observation")
        yield f"We excluded {excluded} ({wording.row_list(pair.excluded, 20)}, counted from 0){for_comparison}."
    if pair.source.dropped:
        lacks = "a usable value or one to pair with" if pair.spec["changes"] or pair.spec["lag"] else "a usable value"
        yield f"We left out {wording.count(pair.source.dropped, 'observation')} for lack of {lacks}."


def _interval_name(confidence: float, is_robust: bool) -> str:
    return f"{'robust ' if is_robust else ''}{wording.level(confidence)} CI"


def _about_the_model(pair: PairAnalysis) -> str:
    r2 = f"{r2_name(pair)} = {fixed(r2_of(pair), 2)}"
    slope = shown_slope(pair)
    if not pair.is_plain_line or math.isnan(slope.ci[0]):
        return r2
    return f"{r2}; slope {_interval_name(pair.confidence, slope.is_robust)} {wording.span(*slope.ci)}"


def _stated(row: CoefficientRow, confidence: float) -> str:
    details = wording.p_value(row.pvalue)
    if not math.isnan(row.ci[0]):
        details = f"{_interval_name(confidence, bool(row.textbook_ci))} {wording.interval(*row.ci)}, {details}"
    return f"{row.kind.label} = {fixed(row.value, 2)} ({details})"
