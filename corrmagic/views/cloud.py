"""The points of a scatter plot: all of them, or their density under a sample that keeps the notable ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from corrmagic.core.arrays import Array, Floats, Ints, blocks, locate, seeded_rows
from corrmagic.core.density import CELLS, GridAxis, Histogram, histogram, step_of
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Density, Points

MOST_POINTS = 2000
MOST_MARKED = 300
SMALLEST_BUBBLE = 0.015
_SAMPLED = 700
_PRIME = 1_000_003
_IRRATIONALS = (0.7548776662, 0.5698402910)  # their multiples fill a square evenly
_NO_POINTS = Points("excluded", np.empty(0), np.empty(0), ids=np.empty(0, int))


@dataclass(frozen=True, eq=False)
class Swarm:
    """All the rows of a scatter plot, drawn or not."""

    x: Floats
    y: Floats
    rows: Ints  # their numbers, which ascend
    flagged: Sequence[int] = ()
    codes: Ints | None = None  # for each row number, its place in `names`
    names: Sequence[str] = ()
    weights: Floats | None = None
    excluded: Points | None = None
    pool: Ints | None = None  # fixes which rows are sampled
    out_of: int = 0  # if the rows are themselves a sample, of how many
    counted: Histogram | None = None  # the density of all those
    steps: tuple[float, float] | None = None  # within which equal points are spread, once that is decided
    where: str = ""  # " in view", for a part of the rows

    def spread(self, x: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """Each row moves by an amount that its number fixes, so it stays put when others come and go."""
        steps = self.steps or (0, 0)
        moved = [
            values + step * 0.4 * jitter(rows, axis) if step else values
            for axis, (values, step) in enumerate(zip((x, y), steps))
        ]
        return moved[0], moved[1]


def jitter(rows: Ints, axis: int = 0) -> Floats:
    """Return a fixed shift from −0.5 to 0.5 for each row. It follows no period, which a table's groups often have."""
    cycle = rows % _PRIME
    shifts: Floats = (cycle * cycle % _PRIME * _IRRATIONALS[axis] + cycle * _IRRATIONALS[1 - axis]) % 1 - 0.5
    return shifts


@dataclass(frozen=True, eq=False)
class Cloud:
    points: tuple[Points, ...]
    density: Density | None
    note: str
    swarm: Swarm
    counted: Histogram | None  # what the density shades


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


def _steps_to_spread(x: Floats, y: Floats) -> tuple[float, float]:
    """Zero, unless many points hide behind each other."""
    if len(x) < 15 or len(np.unique(x + 1j * y)) > 0.7 * len(x):
        return 0.0, 0.0
    return step_of(x), step_of(y)


def _sampled(swarm: Swarm, marked: Ints) -> Ints:
    sampled = seeded_rows(len(swarm.x), _SAMPLED) if swarm.pool is None else locate(swarm.rows, swarm.pool)
    extremes = _extremes(swarm.x, swarm.y, *([] if swarm.weights is None else [swarm.weights]))
    return np.unique(np.concatenate([sampled, extremes, marked[seeded_rows(len(marked), MOST_MARKED)]]))


def _about_shading(swarm: Swarm, points: int) -> str:
    if swarm.counted or swarm.out_of <= len(swarm.x):
        shaded = f"all {max(len(swarm.x), swarm.out_of):,} rows{'' if swarm.counted else swarm.where}"
    else:
        shaded = f"a sample of {len(swarm.x):,} rows{swarm.where}"
    return f"Shading: {shaded}. Points: {points:,} of them, with the extremes."


def cloud(x: Floats, y: Floats, rows: Ints, flagged: Sequence[int] = ()) -> Cloud:
    return cloud_of(Swarm(x, y, rows, flagged))


def cloud_of(swarm: Swarm) -> Cloud:
    marked = locate(swarm.rows, np.array(swarm.flagged, dtype=int))
    shown: Ints = np.arange(min(len(swarm.x), MOST_POINTS))
    counted = swarm.counted
    notes = []
    if len(swarm.x) > MOST_POINTS:
        shown = _sampled(swarm, marked)
        counted = counted or _histogram(swarm.x, swarm.y, shown)
    if counted:
        notes.append(_about_shading(swarm, len(shown)))
    sizes = None
    if swarm.weights is not None and len(shown):
        shown = shown[np.argsort(-swarm.weights[shown], kind="stable")]  # small bubbles go on top
        sizes = np.maximum(swarm.weights[shown] / swarm.weights[shown[0]], SMALLEST_BUBBLE)
        notes.append("A bubble's area is its weight or count.")
    excluded = swarm.excluded or _NO_POINTS
    some_excluded = seeded_rows(len(excluded.x), MOST_MARKED if counted else MOST_POINTS)
    excluded = excluded.at(some_excluded)
    if swarm.steps is None:
        steps = _steps_to_spread(np.append(swarm.x[shown], excluded.x), np.append(swarm.y[shown], excluded.y))
        swarm = replace(swarm, steps=steps)
    if any(swarm.steps or ()):
        notes.append("Equal points are spread a little.")
    drawn = _spread(swarm, Points("point", swarm.x[shown], swarm.y[shown], ids=swarm.rows[shown], sizes=sizes))
    is_marked = np.isin(shown, marked)
    points = [*_by_group(swarm, drawn.at(~is_marked)), replace(drawn.at(is_marked), role="flagged", label="flagged")]
    if swarm.excluded:
        points.append(_spread(swarm, excluded))
    return Cloud(tuple(points), _shaded(counted) if counted else None, " ".join(notes), swarm, counted)


def _spread(swarm: Swarm, points: Points) -> Points:
    assert points.ids is not None
    x, y = swarm.spread(points.x, points.y, points.ids)
    return replace(points, x=x, y=y)


def _by_group(swarm: Swarm, points: Points) -> list[Points]:
    if swarm.codes is None:
        return [points]
    series = np.minimum(swarm.codes[points.ids], SERIES_COUNT)
    labels = [*swarm.names[:SERIES_COUNT], "other groups"][: len(swarm.names)]
    return [replace(points.at(series == index), label=label, series=index) for index, label in enumerate(labels)]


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
