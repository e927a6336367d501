"""A pair's model, written out in the user's names."""

import math
from collections.abc import Iterator

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.core.models.base import Model
from corrmagic.names import shorten_apart
from corrmagic.views.axes import span_of
from corrmagic.views.report import Block, TableBlock, TableColumn
from corrmagic.wording import number


def equation(pair: PairAnalysis, width: int = 44) -> str:
    model = pair.written_model
    if model is None:
        return f"No {pair.model_kind.label}" if pair.fit_failure else "No line"
    x, y = pair.sample.uncontrolled
    response, term = shorten_apart([y.title, x.title], width)
    if pair.is_logistic:
        response = f"log odds of {response}"
    if model.is_straight:
        return _line(pair, model, response, term)
    if not model.formula:
        return f"{response} = a {model.label} of {term}"
    if (start := pair.curve_start) is not None:
        written = pair.sample.x.spell(start)
        term = f"(days since {written})" if x.kind == "date" else f"({term} − {written})"
    elif x.kind == "date":
        term = "(days since 1970)"
    elif " " in term:
        term = f"({term})"
    values = dict(zip(model.parameters, map(number, model.estimates[0])))
    return f"{response} = {model.formula.format(x=term, **values)}".replace("+ −", "− ").replace("− −", "+ ")


def _line(pair: PairAnalysis, model: Model, response: str, term: str) -> str:
    x, y = pair.sample.columns
    start, slope = map(float, model.estimates[0])
    if pair.observations.controls:  # the intercept depends on what is held fixed
        return f"{response} = {number(slope)} × {term}, {pair.sample.held_fixed}"
    low, high = span_of(x.values)
    # Far from zero, an intercept to four digits would not reproduce the line. So it starts at the lowest x.
    if x.kind == "date" or (high - low) * 1e4 < abs(low + float(x.origin)):
        start = traces.height_at(pair, model, low)
        term = f"days since {x.spell(low)}" if x.kind == "date" else f"({term} − {x.spell(low)})"
    sign = "−" if slope < 0 else "+"
    if y.kind == "date":
        return f"{response} = {y.spell(start - float(y.origin))} {sign} {number(abs(slope))} days × {term}"
    digits = _digits_for(start, rise=abs(slope) * (high - low))
    return f"{response} = {number(start, digits)} {sign} {number(abs(slope))} × {term}"


def _digits_for(start: float, rise: float) -> int:
    """Enough that rounding the line's start does not hide how far it rises."""
    ratio = abs(start) / rise if rise else 1.0
    if not 0 < ratio < math.inf:
        return 4
    return min(max(int(math.log10(ratio)) + 3, 4), 15)


def r2_of(pair: PairAnalysis) -> float:
    return pair.model.r2 if pair.model else math.nan


def parameters(pair: PairAnalysis) -> Iterator[Block]:
    """Of a model other than the least-squares line."""
    model = pair.written_model
    if pair.is_plain_line or pair.is_logistic or model is None or not model.parameters:
        return
    values, errors = model.estimates
    columns = [
        TableColumn(wording.sentence_case(model.label), list(model.parameters), "text"),
        TableColumn("", [number(value) for value in values], "bold"),
        TableColumn("standard error", [wording.in_a_cell(number(error, 3)) for error in errors]),
    ]
    yield TableBlock(columns)
