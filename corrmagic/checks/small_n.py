"""`small-n`: too few rows for the number to say much."""

from corrmagic import wording
from corrmagic.core.coefficients import Interval
from corrmagic.finding import Finding

FEW = 20


def small_n(
    n: int, ci: Interval | None = None, symbol: str = "r", textbook_ci: Interval | None = None
) -> Finding | None:
    """`ci` is the interval that is shown. Where that is a robust one, the textbook's still sets the level."""
    if n >= FEW:
        return None
    if n < 2:
        rows = wording.sentence_case(wording.count(n, "row", spell=True))
        return Finding("small-n", "warning", f"{rows} to compute from: at least two are needed.")
    if n == 2:
        message = "Two points always fit a line exactly, so these numbers say nothing. Collect more rows."
        return Finding("small-n", "warning", message)
    if ci is None or not ci[1] > ci[0]:
        message = f"Only {n} rows: one more could change these numbers a lot."
        return Finding("small-n", "warning" if n < 10 or ci else "note", message)
    ends = wording.rounded_if_wide(*ci)
    message = f"Only {n} rows: {symbol} could be anywhere from {' to '.join(map(wording.signed, ends))}."
    low, high = textbook_ci or ci
    if high - low < 0.6 and n > 4:
        return Finding("small-n", "note", message)
    return Finding("small-n", "warning", f"{message} Quote the interval, not the number alone.")


def few_heavy_rows(weights: str, n: int, effective_n: float) -> Finding:
    message = (
        f"A few rows hold most of {weights}: these {n:,} rows count as {wording.number(effective_n, 2)} equal ones."
    )
    return Finding("small-n", "note", message)
