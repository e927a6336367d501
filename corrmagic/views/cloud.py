"""The points of a scatter plot: all of them, or their density under a sample that keeps the notable ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corrmagic.core.arrays import Floats, Ints, blocks, locate, seeded_rows
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Density, Points

MOST_POINTS = 2000
MOST_MARKED = 300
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


def _step(values: Floats) -> float:
    distinct = np.unique(values)
    return float(np.diff(distinct).min()) if 1 < len(distinct) < len(values) / 3 else 0.0


def grid_for(low: float, high: float, seen: Floats, cells: int) -> tuple[float, float, int]:
    """Start, width and number of cells. Cells span whole steps of rounded values, or stripes would show."""
    step, width = _step(seen), (high - low) / cells or abs(high) / 50 or 0.1
    if step > width / 20:
        width = step * max(round(width / step), 1)
    start = low - min(step or width, width) / 2
    return start, width, int((high - start) / width) + 1


def shaded(counts: Floats, x: tuple[float, float], y: tuple[float, float]) -> Density:
    """Even a single row leaves a visible cell."""
    return Density(np.where(counts > 0, 0.1 + 0.6 * np.sqrt(counts / max(counts.max(), 1)), 0), x, y)


def _density(x: Floats, y: Floats, shown: Ints) -> Density:
    fineness = 1 if len(x) > 50_000 else 0.5
    x0, dx, across = grid_for(x[shown].min(), x[shown].max(), x[shown], int(130 * fineness))
    y0, dy, up = grid_for(y[shown].min(), y[shown].max(), y[shown], int(84 * fineness))
    counts = np.zeros(across * up)
    for block in blocks(len(x), 1 << 16):
        cells = ((y[block] - y0) / dy).astype(np.int32) * across + ((x[block] - x0) / dx).astype(np.int32)
        counts += np.bincount(cells, minlength=len(counts))[: len(counts)]
    return shaded(counts.reshape(up, across), (x0, x0 + dx * across), (y0, y0 + dy * up))


def _spread_out(x: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats] | None:
    """Where many rows hide behind each other, each is moved by an amount fixed by its number."""
    if len(x) < 15 or len(np.unique(x + 1j * y)) > 0.7 * len(x):
        return None
    moved = [
        values + _step(values) * 0.4 * ((rows * irrational) % 1 - 0.5)
        for values, irrational in ((x, 0.7548776662), (y, 0.5698402910))
    ]
    return (moved[0], moved[1]) if _step(x) or _step(y) else None


def cloud(
    x: Floats,
    y: Floats,
    rows: Ints,
    *,
    flagged: Sequence[int] = (),
    codes: Ints | None = None,
    names: Sequence[str] = (),
    pool: Ints | None = None,
) -> Cloud:
    """`rows` ascend; `codes` gives each row number's place in `names`; `pool` fixes which rows are sampled."""
    marked = locate(rows, np.array(flagged, dtype=int))
    shown: Ints = np.arange(min(len(x), MOST_POINTS))
    density, notes = None, []
    if len(x) > MOST_POINTS:
        sampled = seeded_rows(len(x), _SAMPLED) if pool is None else locate(rows, pool)
        shown = np.unique(np.concatenate([sampled, _extremes(x, y), marked[seeded_rows(len(marked), MOST_MARKED)]]))
        density = _density(x, y, shown)
        notes.append(f"Shading: all {len(x):,} rows. Points: {len(shown):,} of them, with the extremes.")
    x, y, ids = x[shown], y[shown], rows[shown]
    if moved := _spread_out(x, y, ids):
        x, y = moved
        notes.append("Equal points are spread a little.")
    is_marked = np.isin(shown, marked)
    if codes is None:
        points = [Points("point", x[~is_marked], y[~is_marked], ids=ids[~is_marked])]
    else:
        series = np.where(is_marked, -1, np.minimum(codes[ids], SERIES_COUNT))
        labels = [*names[:SERIES_COUNT], *(["other groups"] if len(names) > SERIES_COUNT else [])]
        points = [
            Points("point", x[series == i], y[series == i], name, i, ids[series == i]) for i, name in enumerate(labels)
        ]
    points.append(Points("flagged", x[is_marked], y[is_marked], "flagged", ids=ids[is_marked]))
    return Cloud(tuple(points), density, " ".join(notes))


def sample_pool(usable: Ints) -> Ints:
    """Rows to draw that stay the same while others are excluded."""
    return usable[seeded_rows(len(usable), _SAMPLED)]


def segments(x: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """Vertical strokes, as one broken line."""
    return np.repeat(x, 3), np.column_stack([start, end, np.full(len(x), np.nan)]).ravel()
