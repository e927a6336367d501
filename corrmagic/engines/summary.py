"""Everything a pair's result needs, from further scans: exact moments with the density, and the tables of bins."""

import math
from dataclasses import replace
from functools import cached_property

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.association import CrossTable, LevelSums
from corrmagic.core.density import CELLS, GridAxis, Histogram
from corrmagic.core.moments import Centre, Moments, moments_of, unit_for
from corrmagic.core.scores import Errors, r2_from
from corrmagic.engines.bins import number
from corrmagic.engines.counts import BinTable, by_group, count_all, count_groups
from corrmagic.engines.scan import Scan
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.grouping import Grouping
from corrmagic.inputs.rows.observations import Observations

_MOST_LONE_ROWS = 40


class Summary:
    """A summary describes two of a scan's columns. `group` is a code, or None for all rows."""

    def __init__(self, scan: Scan, indexes: tuple[int, int] = (0, 1), *, with_errors: bool = False) -> None:
        self.scan, self._places, self._with_errors = scan, indexes, with_errors
        if not scan.census.usable.any():
            raise CorrmagicError("No row is positive, so there is no log scale.")
        sample, self._codes = scan.sample
        self._sample = [sample[index] for index in indexes]
        self._ends = [self._measure(axis, scan.ends(index)) for axis, index in enumerate(indexes)]
        self._units = [unit_for(float(np.nanmax(np.abs(ends)))) for ends in self._ends]
        measured = [self._measure(axis, values) for axis, values in enumerate(self._sample)]
        self._centres = [self._centre(axis, values) for axis, values in enumerate(measured)]
        self._grid = [
            GridAxis.over(float(np.nanmin(ends)), float(np.nanmax(ends)), values, cells)
            for ends, values, cells in zip(self._ends, measured, CELLS)
        ]
        self._slope = self._near_exact_slope(measured)
        with scan.running("summing the moments", 3):
            self._sums = sums = self._sum_by_cell()
        sizes = np.bincount(sums["group"], sums["len"], len(scan.census.usable))
        has_the_ends = all(np.isfinite(values).any() for name, values in sums.items() if name.startswith("partner"))
        scan.require(has_the_ends and np.array_equal(sizes, scan.census.usable))
        self._all_counts = count_all(scan, indexes)
        self._group_counts = count_groups(scan, indexes) if scan.by else []

    def _measure(self, axis: int, values: Floats) -> Floats:
        column = self.scan.column(self._places[axis], values)
        return np.log10(column.absolute) if "xy"[axis] in self.scan.log else column.values

    def _centre(self, axis: int, values: Floats) -> Floats:
        """Give for each group a value near its mean, so that sums of squares do not cancel."""
        lows = np.nan_to_num(self._ends[axis][:, 0])
        parts = (np.sort(values[self._codes == code]) for code in range(len(lows)))
        middles: Floats = np.array([part[len(part) // 2] if len(part) else low for part, low in zip(parts, lows)])
        return middles / self._units[axis]

    def _near_exact_slope(self, measured: list[Floats]) -> float:
        """The sample's slope if the line is nearly exact, else 0. Se is then summed around it, or it would cancel."""
        sample = moments_of(*(values / unit for values, unit in zip(measured, self._units)))
        return sample.slope * sample.y.unit / sample.x.unit if sample.sse < 1e-3 * sample.syy else 0.0

    def _sum_by_cell(self) -> dict[str, Array]:
        scan, (across, up) = self.scan, self._grid
        raw_x, raw_y = (nw.col(f"c{index}") for index in self._places)
        rows = scan.rows.select(
            "group", rx=raw_x, ry=raw_y, x=scan.measured(self._places[0]), y=scan.measured(self._places[1])
        )
        x, y = nw.col("x"), nw.col("y")
        centres = (by_group([number(centre) for centre in of_groups]) for of_groups in self._centres)
        dx, dy = (v / number(unit) - centre for v, unit, centre in zip((x, y), self._units, centres))
        i, j = (
            ((v - number(c.start)) / number(c.width)).floor().clip(0, c.count - 1) for v, c in ((x, across), (y, up))
        )
        key = (nw.col("group") * up.count + j) * across.count + i
        rows = rows.select(
            "rx", "ry", key=key.cast(nw.Int64), dx=dx, dy=dy, e=(x - y + number(self._shift)) / number(max(self._units))
        )
        dx, dy, e = nw.col("dx"), nw.col("dy"), nw.col("e")
        terms = {"dx": dx, "dy": dy, "xx": dx * dx, "yy": dy * dy, "xy": dx * dy}
        if self._slope:
            dt = dy - number(self._slope) * dx
            terms |= {"dt": dt, "tt": dt * dt, "xt": dx * dt}
        terms |= {"e": e, "ee": e * e, "size": e.abs()} if self._with_errors else {}
        # The other coordinate of a row at each end of each column.
        partners = {
            f"partner{axis}{end}": nw.when(nw.col(own) == number(value)).then(nw.col(other))
            for axis, (own, other) in enumerate((("rx", "ry"), ("ry", "rx")))
            for end, value in enumerate(self.scan.span(self._places[axis]))
        }
        kept = {"rx": nw.col("rx"), "ry": nw.col("ry"), **partners}
        totals = [nw.len(), *(nw.col(name).sum() for name in terms), *(nw.col(name).min() for name in kept)]
        sums = scan.arrays(rows.select("key", **terms, **kept).group_by("key").agg(totals))
        order = np.argsort(sums["key"])
        sums["group"], sums["cell"] = np.divmod(sums["key"], across.count * up.count)
        return {name: values[order] for name, values in sums.items()}

    @property
    def _shift(self) -> float:
        """The shift is x's origin, measured from y's."""
        x, y = (self.scan.column(index, np.empty(0)) for index in self._places)
        return float(x.origin - y.origin)

    @staticmethod
    def _of_group(table: dict[str, Array], group: int | None) -> dict[str, Array]:
        return table if group is None else {name: values[table["group"] == group] for name, values in table.items()}

    def dropped(self, group: int | None) -> int:
        unusable = self.scan.census.rows - self.scan.census.usable
        return int(unusable.sum() if group is None else unusable[group])

    def unloggable(self, group: int | None) -> int:
        counts = self.scan.census.complete - self.scan.census.usable
        return int(counts.sum() if group is None else counts[group])

    def moments(self, group: int | None) -> Moments:
        sums = self._of_group(self._sums, group)
        found = self._joined(sums, self._centres[1], ("dy", "yy", "xy"))
        if not (self._slope and found.n):
            return found
        # Tilting y by a multiple of x leaves the residuals as they are.
        tilted = self._joined(sums, self._centres[1] - self._slope * self._centres[0], ("dt", "tt", "xt"))
        return replace(found, sse=tilted.sse) if tilted.syy < found.syy else found

    def _joined(self, sums: dict[str, Array], centres_y: Floats, y_terms: tuple[str, str, str]) -> Moments:
        """Each group's sums are centred first, and the groups then joined (Chan, Golub and LeVeque, 1979)."""
        size, sum_x, xx, sum_y, yy, xy = (
            np.bincount(sums["group"], sums[name], len(centres_y)) for name in ("len", "dx", "xx", *y_terms)
        )
        if not (n := int(size.sum())):
            return Moments(0, Centre(1.0, math.nan), Centre(1.0, math.nan), 0.0, 0.0, 0.0, math.nan)
        own_x, own_y, largest = sum_x / np.maximum(size, 1), sum_y / np.maximum(size, 1), size.argmax()
        centres, apart = [], []
        for unit, centre, own in zip(self._units, (self._centres[0], centres_y), (own_x, own_y)):
            from_largest = centre - centre[largest] + own
            centres.append(Centre(unit, float(centre[largest]), float(size @ from_largest / n)))
            apart.append(from_largest - centres[-1].remainder)
        varies_x, varies_y = (bool(np.ptp(ends[size > 0]) > 0) for ends in self._ends)
        sxx = float((xx - sum_x * own_x + size * apart[0] ** 2).sum()) * varies_x
        syy = float((yy - sum_y * own_y + size * apart[1] ** 2).sum()) * varies_y
        sxy = float((xy - sum_x * own_y + size * apart[0] * apart[1]).sum()) * (varies_x and varies_y)
        return Moments(n, centres[0], centres[1], sxx, syy, sxy, max(syy - sxy * sxy / sxx, 0) if sxx > 0 else math.nan)

    def errors(self, group: int | None) -> Errors:
        sums, moments, unit = self._of_group(self._sums, group), self.moments(group), max(self._units)
        if not moments.n:
            return Errors()
        squares, size, bias = (math.fsum(sums[name]) / moments.n for name in ("ee", "size", "e"))
        rmse = math.sqrt(squares) * unit
        return Errors(r2_from(rmse, moments), rmse, size * unit, bias * unit)

    def histogram(self, group: int | None) -> Histogram:
        sums, (across, up) = self._of_group(self._sums, group), self._grid
        counts = np.bincount(sums["cell"], sums["len"], across.count * up.count)
        return Histogram(counts.reshape(up.count, across.count).astype(float), across.ends, up.ends)

    @cached_property
    def _cross_counts(self) -> dict[str, Array]:
        x, y = (nw.col(f"c{index}").cast(nw.Int64) for index in self._places)
        with self.scan.running("counting by levels", 4):
            return self.scan.arrays(self.scan.rows.select("group", x=x, y=y).group_by("group", "x", "y").agg(nw.len()))

    def cross_counts(self, shape: tuple[int, int], group: int | None) -> Floats:
        cells = self._of_group(self._cross_counts, group)
        return CrossTable.of(cells["x"], cells["y"], cells["len"], shape).counts

    def level_sums(self, axis: int, levels: int, centre: Centre, group: int | None) -> LevelSums:
        """Sum the other column's deviations from a centre, by the levels of the one on this axis."""
        scan = self.scan
        deviations = scan.measured(self._places[1 - axis]) / number(centre.unit) - number(centre.mean / centre.unit)
        rows = scan.rows if group is None else scan.rows.filter(nw.col("group") == group)
        by_level = rows.select(level=nw.col(f"c{self._places[axis]}").cast(nw.Int64), y=deviations).group_by("level")
        with scan.running("summing by levels", 4):
            found = scan.arrays(by_level.agg(nw.len(), mean=nw.col("y").mean(), variance=nw.col("y").var()))
        sizes, means, variances = (
            np.bincount(found["level"], found[name], levels) * 1.0 for name in ("len", "mean", "variance")
        )
        return LevelSums(sizes, np.where(sizes > 0, means, np.nan), np.nan_to_num(variances) * np.maximum(sizes - 1, 0))

    def bin_table(self, group: int | None) -> BinTable:
        return self._all_counts if group is None else self._group_counts[group]

    def x_range(self, group: int | None) -> tuple[float, float]:
        ends = self._ends[0] if group is None else self._ends[0][group]
        return float(np.nanmin(ends)), float(np.nanmax(ends))

    @property
    def random_rows(self) -> int:
        """The extremes follow this many rows in `observations`."""
        return len(self._codes)

    def _extremes(self) -> Floats:
        """Give as (x, y, group) the rows at the columns' ends, and the furthest of those alone in their cell."""
        sums, found = self._sums, []
        for axis in (0, 1):
            for end, value in enumerate(self.scan.span(self._places[axis])):
                cell = np.nanargmin(partners := sums[f"partner{axis}{end}"])
                found.append((*(value, partners[cell])[:: 1 - 2 * axis], sums["group"][cell]))
        lone = np.flatnonzero(sums["len"] == 1)
        remoteness = sum(np.abs(sums[d][lone]) / (np.abs(sums[d][lone]).mean() or 1) for d in ("dx", "dy") if len(lone))
        lone = lone[np.argsort(-np.atleast_1d(remoteness), kind="stable")[: min(len(lone), _MOST_LONE_ROWS)]]
        found += zip(sums["rx"][lone], sums["ry"][lone], sums["group"][lone])
        sampled = set(zip(*self._sample, self._codes))
        return np.array(sorted(set(found) - sampled)).reshape(-1, 3)

    @cached_property
    def observations(self) -> Observations:
        extremes, groups = self._extremes(), self.scan.census.groups
        columns = [
            self.scan.column(p, np.append(self._sample[axis], extremes[:, axis])) for axis, p in enumerate(self._places)
        ]
        by: Grouping | None = groups and replace(groups, codes=np.append(self._codes, extremes[:, 2].astype(int)))
        notes = (*columns[0].notes, *columns[1].notes, *(by.notes if by else ()))
        return Observations(tuple(columns), {"by": by} if by else {}, findings=notes, numbered=False)
