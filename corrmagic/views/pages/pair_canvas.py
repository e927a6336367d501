"""The axes and points of a pair, on which its views draw their own marks."""

from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.analysis import traces
from corrmagic.analysis.pair import PairAnalysis
from corrmagic.analysis.traces import NO_TRACE, Rows, Trace
from corrmagic.core.arrays import Floats, seeded_rows
from corrmagic.core.density import Histogram
from corrmagic.inputs.grouping import level_name
from corrmagic.views.axes import Ruler, quantity_axis, span_of
from corrmagic.views.cloud import MOST_MARKED, MOST_POINTS, Cloud, cloud, sample_pool
from corrmagic.views.plot import Axis, Line, Mark, Plot, Points

_NO_ROWS = Rows(np.empty(0, int), np.empty(0), np.empty(0))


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
        self, x: Floats, y: Floats, flagged: tuple[int, ...] | None = None, counted: Histogram | None = None
    ) -> Cloud:
        """The pair's rows at these places, in their groups' colours."""
        sample = self.pair.sample
        by = sample.given.by if sample.group is None else None
        return cloud(
            x,
            y,
            sample.rows,
            flagged=self.pair.flagged if flagged is None else flagged,
            codes=by.codes if by else None,
            names=[level_name(level) for level in by.levels] if by else (),
            counted=counted,
            weights=sample.weights,
            out_of=self.pair.n,
            pool=sample_pool(np.flatnonzero(sample.usable)) if len(x) > MOST_POINTS else None,
        )

    def scatter(self, marks: list[Mark], include: Trace = NO_TRACE) -> Plot:
        """y against x. `include` holds further places that the axes must reach."""
        x, y = self.pair.sample.columns
        counted = self.pair.source.histogram
        if counted:
            counted = replace(counted, x=self.across.place(counted.x), y=self.up.place(counted.y))
        points = self.cloud(self.across.place(x.values), self.up.place(y.values), counted=counted)
        excluded = self._some_of(traces.excluded_rows(self.pair))
        wanted_x, wanted_y = self.placed(Trace(excluded.x, excluded.y))
        across, excluded_x = self._axis(self.across, self.x_span, [include.x, *(p.x for p in points.points)], wanted_x)
        up, excluded_y = self._axis(self.up, self.y_span, [include.y, *(p.y for p in points.points)], wanted_y)
        note = points.note
        if (excluded_x != wanted_x).any() or (excluded_y != wanted_y).any():
            note = f"{note} Far-off excluded rows are drawn at the edge.".strip()
        # The same marks in the same order in every state, so that a click only updates them.
        behind, in_front = (marks, []) if points.density is None else (marks[:1], marks[1:])
        hollow = Points("excluded", excluded_x, excluded_y, "excluded", ids=excluded.numbers)
        alt = f"Scatter plot of {y.title} against {x.title}, {wording.count(self.pair.n, 'row')}."
        return Plot(across, up, (*behind, *points.points, hollow, *in_front), alt, points.density, note)

    def _axis(
        self, ruler: Ruler, span: tuple[float, float], drawn: list[Floats], excluded: Floats
    ) -> tuple[Axis, Floats]:
        """Also gives the places of the excluded rows, drawn in so far that they do not squash the rest."""
        if len(self.pair.sample):
            drawn = [ruler.place(np.array(span)), *drawn]
            low, high = span_of(*drawn)
            if high > low:
                room = 1.5 * (high - low)
                excluded = np.clip(excluded, low - room, high + room)
        return ruler.axis(*span_of(*drawn, excluded)), excluded

    def _some_of(self, rows: Rows) -> Rows:
        most = MOST_POINTS if len(self.pair.sample) <= MOST_POINTS else MOST_MARKED
        some = seeded_rows(len(rows.numbers), most)
        return Rows(rows.numbers[some], rows.x[some], rows.y[some])

    def against_zero(
        self, label: str, heights: Floats, excluded: Rows = _NO_ROWS, flagged: tuple[int, ...] | None = None
    ) -> Plot:
        """Something that should scatter around zero, against x."""
        excluded = self._some_of(excluded)
        x = self.across.place(self.pair.sample.x.values)
        excluded_x = self.across.place(excluded.x)
        places, up = quantity_axis(label, np.concatenate([heights, excluded.y, [0.0]]))
        across = self.across.axis(*span_of(x, excluded_x))
        points = self.cloud(x, places[: len(x)], flagged)
        zero = Line("guide", np.array([across.low, across.high]), np.zeros(2))
        hollow = Points("excluded", excluded_x, places[len(x) : -1], "excluded", ids=excluded.numbers)
        alt = f"Scatter plot of {label} against {self.pair.sample.x.title}."
        return Plot(across, up, (zero, *points.points, hollow), alt, points.density, points.note)
