"""A pair's model, written out in the user's names."""

import math

from corrmagic.analysis import traces
from corrmagic.analysis.pair import PairAnalysis
from corrmagic.names import shorten_apart
from corrmagic.views.axes import span_of
from corrmagic.wording import number


def equation(pair: PairAnalysis) -> str:
    if pair.model is None:
        return "No line"
    x, y = pair.sample.columns
    response, term = shorten_apart([y.title, x.title], 44)
    slope = pair.fit.slope
    start = pair.fit.intercept
    low, high = span_of(x.values)
    # Far from zero, an intercept to four digits would not reproduce the line. So it starts at the lowest x.
    if x.kind == "date" or (high - low) * 1e4 < abs(low + float(x.origin)):
        start = traces.height_at(pair, low)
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
