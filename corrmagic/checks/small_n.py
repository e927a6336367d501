"""`small-n`: too few rows for the number to say much."""

from corrmagic import wording
from corrmagic.finding import Finding

FEW = 20
FEWEST_ROWS = 5  # to check a shape, or to find a robust interval


def small_n(n: int) -> Finding | None:
    """A note where there is an interval, which says it better."""
    if n >= FEW:
        return None
    if n < 2:
        rows = wording.sentence_case(wording.count(n, "row", spell=True))
        return Finding("small-n", "warning", f"{rows} to compute from: at least two are needed.")
    if n == 2:
        message = "Two points always fit a line exactly, so these numbers say nothing. Collect more rows."
        return Finding("small-n", "warning", message)
    message = f"Only {n} rows: one more could change these numbers a lot."
    return Finding("small-n", "warning" if n < FEWEST_ROWS else "note", message)


def few_heavy_rows(weights: str, n: int, effective_n: float) -> Finding:
    message = (
        f"A few rows hold most of {weights}: these {n:,} rows count as {wording.number(effective_n, 2)} equal ones."
    )
    return Finding("small-n", "note", message)
