"""The axes and points of a pair, on which its views draw their own marks."""

from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.traces import NO_TRACE, Rows, Trace
from corrmagic.core.arrays import Floats
from corrmagic.core.density import Histogram
from corrmagic.inputs.columns.grouping import level_name
from corrmagic.inputs.rows.sample import Sample
from corrmagic.views.axes import Ruler, chance_axis, quantity_axis, span_of
from corrmagic.views.cloud import MOST_POINTS, Cloud, Swarm, cloud_of, jitter, sample_pool
from corrmagic.views.pages.verdicts import chance_in_words
from corrmagic.views.plot import Line, Mark, Plot, Points

_NO_ROWS = Rows(np.empty(0, int), np.empty(0), np.empty(0))


_SPREADS_OF_YES_AND_NO = (0.4, 0.07)  # as x, and as y


def swarm_of(sample: Sample, x: Floats, y: Floats, excluded: Rows | None = None) -> Swarm:
    """The used rows at these places, in their groups' colours."""
    by = sample.observations.by if sample.group is None else None
    return Swarm(
        x,
        y,
        sample.rows,
        codes=by.codes if by else None,
        names=[level_name(level) for level in by.levels] if by else (),
        weights=sample.weights,
        excluded=Points("excluded", excluded.x, excluded.y, "excluded", ids=excluded.numbers) if excluded else None,
        pool=sample_pool(np.flatnonzero(sample.usable)) if len(x) > MOST_POINTS else None,
    )


class PairCanvas:
    def __init__(self, pair: PairAnalysis) -> None:
        self.pair = pair
        self.x_span = span_of(pair.sample.x.values)
        self.y_span = span_of(pair.sample.y.values)
        self.across = Ruler.of(pair.sample.x, *self.x_span)
        self.up = Ruler.of(pair.sample.y, *self.y_span)

    def placed(self, trace: Trace) -> tuple[Floats, Floats]:
        return self.across.place(trace.x), self.up.place(trace.y)

    def line(self, role: str, trace: Trace, label: str = "", series: int | None = None) -> Line:
        return Line(role, *self.placed(trace), label, series)

    def cloud(
        self,
        x: Floats,
        y: Floats,
        flagged: tuple[int, ...] | None = None,
        counted: Histogram | None = None,
        excluded: Rows | None = None,
    ) -> Cloud:
        pair = self.pair
        flagged = pair.review.flagged if flagged is None else flagged
        out_of = len(x) if pair.source.has_rows else pair.n
        swarm = swarm_of(pair.sample, x, y, excluded)
        return cloud_of(replace(swarm, flagged=flagged, out_of=out_of, counted=counted))

    def scatter(self, marks: list[Mark], include: Trace = NO_TRACE) -> Plot:
        """y against x. `include` holds further places that the axes must reach."""
        x, y = self.pair.sample.columns
        counted = self.pair.source.histogram
        if counted:
            counted = replace(counted, x=self.across.place(counted.x), y=self.up.place(counted.y))
        reached_x = self._reached(self.across, self.x_span, include.x)
        reached_y = self._reached(self.up, self.y_span, include.y)
        excluded = traces.excluded_rows(self.pair)
        wanted_x, wanted_y = self.placed(Trace(excluded.x, excluded.y))
        excluded = Rows(excluded.numbers, drawn_in(wanted_x, reached_x), drawn_in(wanted_y, reached_y))
        placed = [self.across.place(x.values), self.up.place(y.values)]
        hollow = [excluded.x, excluded.y]
        for axis in (axis for axis, column in enumerate((x, y)) if column.is_yes_or_no):  # or most points would hide
            placed[axis] = placed[axis] + _SPREADS_OF_YES_AND_NO[axis] * jitter(self.pair.sample.rows, axis)
            hollow[axis] = hollow[axis] + _SPREADS_OF_YES_AND_NO[axis] * jitter(excluded.numbers, axis)
        points = self.cloud(placed[0], placed[1], counted=counted, excluded=Rows(excluded.numbers, *hollow))
        across = self.across.axis(*span_of(reached_x, *(mark.x for mark in points.points)))
        up = self.up.axis(*span_of(reached_y, *(mark.y for mark in points.points)))
        if y.is_yes_or_no:
            up = chance_axis(chance_in_words(y, 40), *span_of(reached_y, *(mark.y for mark in points.points)))
        note = points.note
        if (excluded.x != wanted_x).any() or (excluded.y != wanted_y).any():
            note = f"{note} Far-off excluded rows are drawn at the edge.".strip()
        # The same marks in the same order in every state, so that a click only updates them.
        behind, in_front = (marks, []) if points.density is None else (marks[:1], marks[1:])
        alt = f"Scatter plot of {y.title} against {x.title}, {wording.count(self.pair.n, 'row')}."
        return Plot(across, up, (*behind, *points.points, *in_front), alt, points.density, note, cloud=points)

    def _reached(self, ruler: Ruler, span: tuple[float, float], further: Floats) -> Floats:
        """The places that an axis must reach for the used rows."""
        return np.append(ruler.place(np.array(span)), further) if len(self.pair.sample) else further

    def against_zero(
        self, label: str, heights: Floats, excluded: Rows = _NO_ROWS, flagged: tuple[int, ...] | None = None
    ) -> Plot:
        """Something that should scatter around zero, against x."""
        x = self.across.place(self.pair.sample.x.values)
        indexes, up = quantity_axis(label, np.concatenate([heights, excluded.y, [0.0]]))
        excluded = Rows(excluded.numbers, self.across.place(excluded.x), indexes[len(x) : -1])
        across = self.across.axis(*span_of(x, excluded.x))
        points = self.cloud(x, indexes[: len(x)], flagged, excluded=excluded)
        zero = Line("guide", np.array([across.low, across.high]), np.zeros(2))
        alt = f"Scatter plot of {label} against {self.pair.sample.x.title}."
        return Plot(across, up, (zero, *points.points), alt, points.density, points.note, cloud=points)


def drawn_in(excluded: Floats, reached: Floats, share: float = 1.5) -> Floats:
    """Return the excluded rows at most this share of the others' range away, so that they do not squash those."""
    low, high = span_of(reached)
    room = share * (high - low)
    return np.clip(excluded, low - room, high + room) if len(reached) and room else excluded
