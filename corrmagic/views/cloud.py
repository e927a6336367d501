"""The points of a scatter plot: all of them, or their density under a sample that keeps the notable ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Array, Bools, Floats, Ints, blocks, locate, seeded_rows
from corrmagic.core.density import CELLS, GridAxis, Histogram, histogram, step_of
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Density, Points

MOST_POINTS = 2000
MOST_MARKED = 300
SMALLEST_BUBBLE = 0.015
_SAMPLED = 700


@dataclass(frozen=True, eq=False)
class Cloud:
    points: tuple[Points, ...]
    density: Density | None
    note: str


def _extremes(*columns: Floats) -> Ints:
    """The ends of each stretch of rows: the overall extremes, and others near them."""
    n = len(columns[0])
    stretches = list(blocks(n, n // 24 + 1))
    return np.array([s.start + pick(c[s]) for c in columns for s in stretches for pick in (np.argmin, np.argmax)])


def _histogram(x: Floats, y: Floats, shown: Ints) -> Histogram:
    coarser = 1 if len(x) > 50_000 else 2
    across, up = (GridAxis.over(v.min(), v.max(), v, n // coarser) for v, n in zip((x[shown], y[shown]), CELLS))
    return histogram(x, y, across, up)


def _shaded(counted: Histogram) -> Density:
    """Even a single row leaves a visible cell."""
    shade = np.where(counted.counts > 0, 0.1 + 0.6 * np.sqrt(counted.counts / max(counted.counts.max(), 1)), 0)
    return Density(shade, (counted.x[0], counted.x[1]), (counted.y[0], counted.y[1]))


def _spread_out(x: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats] | None:
    """Where many rows hide behind each other, each is moved by an amount fixed by its number."""
    if len(x) < 15 or len(np.unique(x + 1j * y)) > 0.7 * len(x):
        return None
    moved = [
        values + step_of(values) * 0.4 * ((rows * irrational) % 1 - 0.5)
        for values, irrational in ((x, 0.7548776662), (y, 0.5698402910))
    ]
    return (moved[0], moved[1]) if step_of(x) or step_of(y) else None


def cloud(
    x: Floats,
    y: Floats,
    rows: Ints,
    *,
    flagged: Sequence[int] = (),
    codes: Ints | None = None,
    names: Sequence[str] = (),
    pool: Ints | None = None,
    counted: Histogram | None = None,
    out_of: int = 0,
    weights: Floats | None = None,
) -> Cloud:
    """`rows` ascend; `codes` gives each row number's place in `names`; `pool` fixes which rows are sampled.

    If the rows are themselves a sample, it is `out_of` so many, whose density may be `counted` already.
    """
    marked = locate(rows, np.array(flagged, dtype=int))
    shown: Ints = np.arange(min(len(x), MOST_POINTS))
    density, notes = None, []
    if len(x) > MOST_POINTS or (counted and len(x)):
        sampled = seeded_rows(len(x), _SAMPLED) if pool is None else locate(rows, pool)
        extremes = _extremes(x, y) if weights is None else _extremes(x, y, weights)
        shown = np.unique(np.concatenate([sampled, extremes, marked[seeded_rows(len(marked), MOST_MARKED)]]))
        density = _shaded(counted or _histogram(x, y, shown))
        shading = f"all {max(len(x), out_of):,} rows" if counted or out_of <= len(x) else f"a sample of {len(x):,} rows"
        notes.append(f"Shading: {shading}. Points: {len(shown):,} of them, with the extremes.")
    sizes = None
    if weights is not None and len(shown):
        shown = shown[np.argsort(-weights[shown], kind="stable")]  # small bubbles go on top
        sizes = np.maximum(weights[shown] / weights[shown[0]], SMALLEST_BUBBLE)
        notes.append("A bubble's area is its weight.")
    x, y, ids = x[shown], y[shown], rows[shown]
    if moved := _spread_out(x, y, ids):
        x, y = moved
        notes.append("Equal points are spread a little.")

    def mark(role: str, chosen: Bools, label: str = "", series: int | None = None) -> Points:
        return Points(role, x[chosen], y[chosen], label, series, ids[chosen], None if sizes is None else sizes[chosen])

    is_marked = np.isin(shown, marked)
    if codes is None:
        points = [mark("point", ~is_marked)]
    else:
        series = np.minimum(codes[ids], SERIES_COUNT)
        labels = [*names[:SERIES_COUNT], "other groups"][: len(names)]
        points = [mark("point", ~is_marked & (series == place), label, place) for place, label in enumerate(labels)]
    return Cloud((*points, mark("flagged", is_marked, "flagged")), density, " ".join(notes))


def split_points(drawn: Cloud, roles: Array, labels: Mapping[str, str]) -> list[Points]:
    """The cloud's points, with a mark for each role in `labels`. `roles` has one for each id."""
    dots = drawn.points[0]
    ids = np.empty(0, int) if dots.ids is None else dots.ids
    marks = []
    for role, label in labels.items():
        has_role = roles[ids] == role
        marks.append(Points(role, dots.x[has_role], dots.y[has_role], label, ids=ids[has_role]))
    return marks


def sample_pool(usable: Ints) -> Ints:
    """Rows to draw that stay the same while others are excluded."""
    return usable[seeded_rows(len(usable), _SAMPLED)]


def segments(x: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """Vertical strokes, as one broken line."""
    return np.repeat(x, 3), np.column_stack([start, end, np.full(len(x), np.nan)]).ravel()
