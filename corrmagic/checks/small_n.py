"""`small-n`: too few rows for the number to say much."""

from corrmagic import wording
from corrmagic.core.coefficients import Interval
from corrmagic.finding import Finding

FEW = 20


def small_n(n: int, ci: Interval | None = None, symbol: str = "r") -> Finding | None:
    if n >= FEW:
        return None
    if n < 2:
        message = (
            f"{wording.sentence_case(wording.count(n, 'row', spell=True))} to compute from: at least two are needed."
        )
    elif n == 2:
        message = "Two points always fit a line exactly, so these numbers say nothing. Collect more rows."
    elif ci is None or not ci[1] > ci[0]:
        message = f"Only {n} rows: one more could change these numbers a lot."
    else:
        low, high = ci
        message = f"Only {n} rows: {symbol} could be anywhere from {wording.signed(low)} to {wording.signed(high)}."
        if high - low < 0.6 and n > 4:
            return Finding("small-n", "note", message)
        message += " Quote the interval, not the number alone."
    return Finding("small-n", "warning" if n < 10 or ci else "note", message)
