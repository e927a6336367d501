"""Counting rows by pairs of bins, which is all that the rank coefficients need."""

import math
from dataclasses import dataclass

import narwhals.stable.v2 as nw
import numpy as np

from corrmagic.core.arrays import Array, Bools, Floats, Ints
from corrmagic.engines.bins import Bins, choose_bins
from corrmagic.engines.scan import Scan

BINS = 1024


@dataclass(frozen=True, eq=False)
class BinTable:
    """A bin is mixed if it holds more than one value."""

    counts: Ints
    mixed_x: Bools
    mixed_y: Bools


def by_group(choices: list[nw.Expr], first: int = 0) -> nw.Expr:
    """Give an expression that takes, for each row, that of its group."""
    if len(choices) == 1:
        return choices[0]
    half = len(choices) // 2
    below, above = by_group(choices[:half], first), by_group(choices[half:], first + half)
    return nw.when(nw.col("group") < first + half).then(below).otherwise(above)


def count_all(scan: Scan, indexes: tuple[int, int]) -> BinTable:
    across, up = (choose_bins(np.append(scan.sample[0][index], scan.span(index)), BINS) for index in indexes)
    with scan.running("counting by bins", 4):
        return _tables(scan, indexes, [across], [up])[0]


def count_groups(scan: Scan, indexes: tuple[int, int]) -> list[BinTable]:
    """Each group has its own bins, or a narrow one would fall into a few. Together they fill one table's cells."""
    (sample, codes), sizes = scan.sample, scan.census.usable
    wanted = max(round(BINS / math.sqrt(len(sizes))), 1)

    def bins(values: Floats, ends: Floats, rows: int) -> Bins:
        return choose_bins(np.append(values, np.nan_to_num(ends)), wanted, thin=len(values) < min(rows, 4 * wanted))

    across, up = (
        [bins(sample[index][codes == code], ends, sizes[code]) for code, ends in enumerate(scan.ends(index))]
        for index in indexes
    )
    with scan.running("counting each group by bins", 5):
        return _tables(scan, indexes, across, up)


def _tables(scan: Scan, indexes: tuple[int, int], across: list[Bins], up: list[Bins]) -> list[BinTable]:
    shape = len(across), max(bins.size for bins in across), max(bins.size for bins in up)
    i, j = (by_group([b.expression(nw.col(f"c{index}")) for b in bins]) for index, bins in zip(indexes, (across, up)))
    binned = scan.rows.select("group", x=nw.col(f"exact{indexes[0]}"), y=nw.col(f"exact{indexes[1]}"), i=i, j=j)
    row = nw.col("group") * shape[1] + nw.col("i") if shape[0] > 1 else nw.col("i")
    keyed = binned.select("x", "y", key=(row * shape[2] + nw.col("j")).cast(nw.Int64))
    ends = {f"{end}_{axis}": getattr(nw.col(axis), end)() for axis in "xy" for end in ("min", "max")}
    cells = scan.arrays(keyed.group_by("key").agg(nw.len(), **ends))
    scan.require(cells["len"].sum() == scan.census.usable.sum())
    groups, cells["x"], cells["y"] = np.unravel_index(cells.pop("key"), shape)
    return [_table({name: values[groups == code] for name, values in cells.items()}) for code in range(shape[0])]


def _table(cells: dict[str, Array]) -> BinTable:
    mixed = []
    for axis in "xy":
        bins, lows, highs = cells[axis], cells[f"min_{axis}"], cells[f"max_{axis}"]
        one_value = np.zeros(bins.max(initial=0) + 1, lows.dtype)
        one_value[bins] = lows
        mixed.append(np.bincount(bins, (lows != one_value[bins]) | (highs != lows), 1) > 0)
    counts = np.zeros((len(mixed[0]), len(mixed[1])), np.int64)
    counts[cells["x"], cells["y"]] = cells["len"]
    return BinTable(counts, mixed[0], mixed[1])
