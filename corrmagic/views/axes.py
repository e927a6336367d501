"""Ranges and ticks. Logs, dates and huge offsets all become plain linear axes with our own labels."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.inputs.columns.column import Column
from corrmagic.names import shorten_apart
from corrmagic.views.plot import MOST_NAMES, Axis, Ticks

_DATE_FORMATS = ["%Y", "%Y-%m", "%Y-%m-%d", "%H:%M", "%H:%M", "%H:%M:%S.%f"]  # from years down to seconds
_FIRST_DAY, _LAST_DAY = -700_000, 2_900_000  # since 1970: the years that Python's dates can hold, and a margin


def span_of(*arrays: Floats) -> tuple[float, float]:
    """The range of the finite values; (0, 1) if there are none."""
    ends = []
    for values in arrays:
        if len(values) and not (math.isfinite(low := values.min()) and math.isfinite(high := values.max())):
            values = values[np.isfinite(values)]
            low, high = values.min(initial=math.inf), values.max(initial=-math.inf)
        if len(values):
            ends += [float(low), float(high)]
    return (min(ends), max(ends)) if ends else (0.0, 1.0)


def _padded(low: float, high: float) -> tuple[float, float]:
    pad = (high - low) * 0.05 if high - low > 1e-14 * abs(high) else abs(high) * 0.1 or 1.0
    return low - pad, high + pad


def number_ticks(low: float, high: float, power: int = 0, *, whole: bool = False) -> Ticks:
    """Round numbers, labelled as 10**power times their place."""
    from matplotlib.ticker import MaxNLocator

    indexes = MaxNLocator(7, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1).tick_values(low, high)
    # The labels are worked out in decimals, so that none reads 0.30000000000000004.
    step = Decimal(f"{indexes[1] - indexes[0]:.0e}")
    values = [step * round(Decimal(index) / step) for index in indexes]
    inside = [value for value in values if low <= float(value) <= high]
    largest = max(map(abs, inside), default=step).scaleb(power)
    return tuple((float(value), _tick_text(value.scaleb(power), step.scaleb(power), largest)) for value in inside)


def _tick_text(value: Decimal, step: Decimal, largest: Decimal) -> str:
    """Thousands are parted along the whole axis or, so that years stay years, nowhere."""
    size = abs(value)
    if value == 0:
        return "0"
    if size >= 10**15 or size < Decimal("1e-4"):
        text = f"{value.normalize():e}".replace("e+", "e")
    elif step >= 10**5:
        power, suffix = next(unit for unit in ((12, "T"), (9, "B"), (6, "M"), (3, "k")) if size >= 10 ** unit[0])
        text = f"{value.scaleb(-power).normalize():f}{suffix}"
    else:
        text = f"{value:{',' if largest >= 10_000 else ''}.{max(-step.adjusted(), 0)}f}"
    return text.replace("-", "−")


def _log_ticks(low: float, high: float) -> Ticks:
    if high - low < 0.8 and abs(high) < 300:
        return tuple((math.log10(index), text) for index, text in number_ticks(10**low, 10**high) if index > 0)
    from matplotlib.ticker import MaxNLocator

    # The exponents are placed as plain numbers. A log locator would need the values, which can overflow.
    exponents = MaxNLocator(7, integer=True, min_n_ticks=1).tick_values(math.floor(low), math.ceil(high))
    leads = (1, 2, 5) if high - low < 2.5 else (1,)
    values = [Decimal(lead).scaleb(int(exponent)) for exponent in exponents for lead in leads]
    # With 100k among them, 10,000 is written 10k too.
    short = Decimal(10**5 if high >= 5 else 0)
    largest = Decimal(10_000 if high >= 4 else 0)
    ticks = [
        (float(value.log10()), _tick_text(value, max(value, short) if value >= 1000 else value, largest))
        for value in values
    ]
    return tuple(tick for tick in ticks if low <= tick[0] <= high)


def _date_ticks(low: float, high: float) -> Ticks:
    """`low` and `high` are days since 1970."""
    from matplotlib import dates

    if low <= _FIRST_DAY or high >= _LAST_DAY:
        return ()
    calendar: Any = dates  # it has no types
    epoch = calendar.date2num(np.datetime64("1970-01-01"))  # a user's settings can move matplotlib's own
    locator = calendar.AutoDateLocator(UTC, minticks=4, maxticks=9)
    with warnings.catch_warnings(action="ignore"):  # that microseconds are inexact this far from the epoch
        indexes = locator.tick_values(*calendar.num2date([low + epoch, high + epoch], UTC))
    indexes = [index for index in indexes if low <= index - epoch <= high]
    at_midnight = [*_DATE_FORMATS[:3], _DATE_FORMATS[2], *_DATE_FORMATS[4:]]
    formatter = calendar.ConciseDateFormatter(locator, UTC, _DATE_FORMATS, zero_formats=at_midnight, usetex=False)
    labels = formatter.format_ticks(indexes) if indexes else []
    return tuple((float(index - epoch), label) for index, label in zip(indexes, labels))


def _axis(label: str, low: float, high: float, ticks_between: Callable[[float, float], Ticks]) -> Axis:
    return Axis(label, low, high, ticks_between(low, high), ticks_between=ticks_between)


def plain_axis(label: str, low: float, high: float, *, whole: bool = False) -> Axis:
    return _axis(label, *_padded(low, high), partial(number_ticks, whole=whole))


@dataclass(frozen=True, eq=False)
class Ruler:
    """Places a column's values on an axis: as they are, unless floats or ticks could not tell them apart."""

    column: Column
    shift: Fraction = Fraction(0)
    power: int = 0

    @classmethod
    def of(cls, column: Column, low: float, high: float) -> "Ruler":
        start, spread = column.origin + Fraction(low), Fraction(high) - Fraction(low)
        shift = Fraction(0)
        if 0 < spread < abs(start) * Fraction(1e-11 if column.kind == "date" else 1e-5):
            grain = Fraction(10) ** (_magnitude(spread) + 1)
            shift = start // grain * grain
        power = _magnitude(max(abs(start - shift), spread) or Fraction(1))
        return cls(column, shift, power if abs(power) > 20 else 0)

    @classmethod
    def in_units_of(cls, column: Column, low: float, high: float) -> "Ruler":
        """For predictions or means, which have the column's units but are not its levels, nor a yes or no."""
        return cls.of(replace(column, values=np.empty(0), levels=()), low, high)

    def place(self, values: Floats) -> Floats:
        offset = float(self.column.origin - self.shift)
        moved = values + offset if offset else values
        return moved / 10.0**self.power if self.power else moved

    def axis(self, low: float, high: float, label: str = "") -> Axis:
        """`low` and `high` are places."""
        column = self.column
        label = label or column.name
        if column.is_yes_or_no or column.levels:
            names = shorten_apart(column.level_names, 16)
            return Axis(label, min(low, 0) - 0.15, max(high, len(names) - 1) + 0.15, tuple(enumerate(names)))
        if column.kind == "date" and low == high:
            low, high = low - 1, high + 1
        low, high = _padded(low, high)
        if self.shift:
            origin = Decimal(self.shift.numerator) / self.shift.denominator
            start = column.spell(float(self.shift - column.origin)) if column.kind == "date" else f"{abs(origin):,}"
            label = f"{column.title} {'−' if origin > 0 else '+'} {start}"
        elif column.logged:
            return _axis(f"{label} (log scale)", low, high, _log_ticks)
        elif column.kind == "date" and low > _FIRST_DAY and high < _LAST_DAY:
            return _axis(label, low, high, _date_ticks)
        label += " (days)" if column.kind != "number" else ""
        return _axis(label, low, high, partial(number_ticks, power=self.power))


def named_axis(label: str, names: Sequence[str], width: int, *, reverse: bool = False) -> Axis:
    """A place for each name, from 0."""
    ticks = tuple(enumerate(shorten_apart(names, width)))[:: max(math.ceil(len(names) / MOST_NAMES), 1)]
    return Axis(label, -0.6, len(names) - 0.4, ticks, reverse, has_names=True)


def chance_axis(label: str, low: float, high: float) -> Axis:
    ticks = tuple((share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1))
    return Axis(label, min(low, 0) - 0.05, max(high, 1) + 0.05, ticks)


def _magnitude(value: Fraction) -> int:
    return max(-307, min(308, math.floor(math.log10(value.numerator) - math.log10(value.denominator))))


def quantity_axis(label: str, values: Floats) -> tuple[Floats, Axis]:
    """Places and an axis for numbers that are not one of the user's columns."""
    ruler = Ruler.of(Column(label, np.empty(0)), *span_of(values))
    indexes = ruler.place(values)
    return indexes, ruler.axis(*span_of(indexes))
