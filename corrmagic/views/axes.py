"""Ranges and ticks. Logs, dates and huge offsets all become plain linear axes with our own labels."""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from corrmagic.core.arrays import Floats
from corrmagic.inputs.column import Column
from corrmagic.names import shorten_apart
from corrmagic.views.plot import Axis

Ticks = tuple[tuple[float, str], ...]
_DATE_STEPS = (
    *(("ms", n, n / 86_400_000) for n in (1, 10, 100, 250)),
    *(("s", n, n / 86_400) for n in (1, 5, 15, 30)),
    *(("m", n, n / 1440) for n in (1, 5, 15, 30)),
    *(("h", n, n / 24) for n in (1, 3, 6, 12)),
    *(("D", n, n) for n in (1, 2, 4, 7, 14)),
    *(("M", n, n * 30.4) for n in (1, 2, 3, 6)),
    *(("Y", n, n * 365.25) for n in (1, 2, 5, 10, 20, 50, 100, 500, 2000)),
)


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
    rough = max((high - low) / 6.5, whole)
    exponent = math.floor(math.log10(rough))
    step = next(size for size in (1, 2, 5, 10) if size * 10.0**exponent >= rough * 0.999) * Decimal(10) ** exponent
    values = [step * i for i in range(math.ceil(low / float(step)), math.floor(high / float(step)) + 1)]
    return tuple((float(value), _tick_text(value.scaleb(power), step.scaleb(power))) for value in values)


def _tick_text(value: Decimal, step: Decimal) -> str:
    size = abs(value)
    if value == 0:
        return "0"
    if size >= 10**15 or size < Decimal("1e-4"):
        text = f"{value.normalize():e}".replace("e+", "e")
    elif step >= 10**5:
        power, suffix = next(unit for unit in ((12, "T"), (9, "B"), (6, "M"), (3, "k")) if size >= 10 ** unit[0])
        text = f"{value.scaleb(-power).normalize():f}{suffix}"
    else:
        text = f"{value:{',' if size >= 10_000 else ''}.{max(-step.adjusted(), 0)}f}"
    return text.replace("-", "−")


def _log_ticks(low: float, high: float) -> Ticks:
    if high - low < 0.8 and abs(high) < 300:
        return tuple((math.log10(place), text) for place, text in number_ticks(10**low, 10**high) if place > 0)
    every = math.ceil((high - low) / 7)
    values = [
        Decimal(lead).scaleb(power)
        for power in range(math.floor(low), math.ceil(high) + 1)
        for lead in ((1, 2, 5) if high - low < 2.5 else (1,) * (power % every == 0))
    ]
    return tuple((place, _tick_text(v, v)) for v in values if low <= (place := float(v.log10())) <= high)


def _date_ticks(low: float, high: float) -> Ticks:
    unit, step, _ = next((size for size in _DATE_STEPS if (high - low) / size[2] <= 5), _DATE_STEPS[-1])
    first, last = (
        np.datetime64(round(end * 86_400_000), "ms").astype(f"M8[{unit}]").astype(int) for end in (low, high)
    )
    offset = 1970 if unit == "Y" else 0
    moments = np.arange(first - (first + offset) % step, last + 1, step).astype(f"M8[{unit}]")
    places = moments.astype("M8[ms]").astype(float) / 86_400_000
    texts = [str(moment.astype("M8[m]") if unit == "h" else moment) for moment in moments]
    labels = [text if "T" not in text else text[:10] if text.endswith("T00:00") else text[11:] for text in texts]
    return tuple((float(place), label) for place, label in zip(places, labels) if low <= place <= high)


def plain_axis(label: str, low: float, high: float, *, whole: bool = False) -> Axis:
    low, high = _padded(low, high)
    return Axis(label, low, high, number_ticks(low, high, whole=whole))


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

    def place(self, values: Floats) -> Floats:
        offset = float(self.column.origin - self.shift)
        moved = values + offset if offset else values
        return moved / 10.0**self.power if self.power else moved

    def axis(self, low: float, high: float, label: str = "") -> Axis:
        """`low` and `high` are places."""
        column = self.column
        label = label or column.name
        if column.kind == "ordinal":
            every = math.ceil(len(column.levels) / 8)
            ticks = tuple((float(i), level) for i, level in enumerate(shorten_apart(column.levels, 16)))[::every]
            return Axis(label, -0.5, len(column.levels) - 0.5, ticks)
        if column.kind == "date" and low == high:
            low, high = low - 1, high + 1
        low, high = _padded(low, high)
        if self.shift:
            origin = Decimal(self.shift.numerator) / self.shift.denominator
            start = column.spell(float(self.shift - column.origin)) if column.kind == "date" else f"{abs(origin):,}"
            label = f"{column.title} {'−' if origin > 0 else '+'} {start}"
        elif column.logged:
            return Axis(f"{label} (log scale)", low, high, _log_ticks(low, high))
        elif column.kind == "date" and max(-low, high) < 1e7:
            return Axis(label, low, high, _date_ticks(low, high))
        label += " (days)" if column.kind != "number" else ""
        return Axis(label, low, high, number_ticks(low, high, self.power))


def _magnitude(value: Fraction) -> int:
    return max(-307, min(308, math.floor(math.log10(value.numerator) - math.log10(value.denominator))))


def quantity_axis(label: str, values: Floats) -> tuple[Floats, Axis]:
    """Places and an axis for numbers that are not one of the user's columns."""
    ruler = Ruler.of(Column(label, np.empty(0)), *span_of(values))
    places = ruler.place(values)
    return places, ruler.axis(*span_of(places))
