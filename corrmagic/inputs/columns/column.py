"""One variable as floats, without losing what floats cannot hold."""

import math
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import Literal

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Bools, Floats, Ints, seeded_rows
from corrmagic.core.moments import standardised
from corrmagic.core.scores import standard_deviation
from corrmagic.finding import Finding

Kind = Literal["number", "date", "duration", "category"]
WHOLE_FLOATS_END = 2**53
TICKS_A_DAY = {"s": 86_400, "ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}  # by the unit of time
_EXACT = Context(prec=60)


@dataclass(frozen=True, eq=False)
class Column:
    """A variable whose `values` are measured from `origin`, in days for dates and durations. Missing ones are NaN."""

    name: str
    values: Floats
    kind: Kind = "number"
    origin: Fraction = Fraction(0)
    exact: Array | None = None  # integers or Decimals, where floats would round
    ticks: int = 1  # exact units per unit of `values`
    levels: tuple[str, ...] = ()  # of a category, whose values are places in this order; or what 0 and 1 stand for
    is_ordered: bool = True  # false for a category whose levels are only sorted
    is_order_guessed: bool = False  # the order of the levels, and so the event, is ours and not the user's
    logged: bool = False
    changes_of: str = ""  # the name of the column whose changes these are
    notes: tuple[Finding, ...] = ()  # on how its cells were read

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def __len__(self) -> int:
        return len(self.values)

    @classmethod
    def from_exact(cls, name: str, exact: Array, missing: Bools, kind: Kind = "number", ticks: int = 1) -> "Column":
        """A column of exact values, measured from their smallest if they are close together and far from zero."""
        present = exact[~missing] if missing.any() else exact
        origin = Fraction(0)
        values = exact.astype(float)
        if len(present):
            smallest = present.min()
            low, high = (Fraction(end if exact.dtype == object else int(end)) for end in (smallest, present.max()))
            if (high - low) * 1024 < abs(low):
                origin = low
                shifted = np.frompyfunc(_EXACT.subtract, 2, 1) if exact.dtype == object else np.subtract
                values = shifted(exact, smallest).astype(float)
        values /= ticks
        values[missing] = np.nan
        return cls(name, values, kind, origin / ticks, exact, ticks)

    def with_infinities(self, given: Floats) -> "Column":
        """The column with its infinities back. They have no exact value, but are reported apart from missing ones."""
        return replace(self, values=np.where(np.isinf(given), given, self.values))

    def without_codes(self, codes: list[float]) -> "Column":
        is_code = np.isin(self.absolute, codes) & (self.kind == "number")
        return replace(self, values=np.where(is_code, np.nan, self.values))

    def take(self, rows: Ints | Bools) -> "Column":
        values = self.values[rows]
        if self.exact is None:
            return replace(self, values=values)
        return Column.from_exact(self.name, self.exact[rows], ~np.isfinite(values), self.kind, self.ticks)

    def with_values(self, values: Floats, name: str = "") -> "Column":
        """The column with other values, measured from the same origin. The exact ones no longer hold, so they go."""
        return replace(self, name=name or self.name, values=values, exact=None)

    def coded_as(self, other: "Column") -> "Column":
        """The column with the codes of a yes or no whose words it uses. Any other column stays as it is."""
        words = [level.casefold() for level in other.levels if not other.is_category]
        if not (self.levels and {level.casefold() for level in self.levels} <= set(words)):
            return self
        codes = np.array([*(words.index(level.casefold()) for level in self.levels), np.nan])
        values = codes[np.nan_to_num(self.values, nan=-1).astype(int)]
        return Column(self.name, values, levels=other.levels, notes=self.notes)

    @cached_property
    def keys(self) -> Array | None:
        """The keys to rank by, if distinct values may have collapsed as floats."""
        if self.exact is None:
            return None
        if self.exact.dtype == object:
            return np.unique(self.exact, return_inverse=True)[1]
        return (self.exact ^ np.uint64(1 << 63)).view(np.int64) if self.exact.dtype.kind == "u" else self.exact

    def measure(self, other: "Column") -> Floats:
        """Another column's values, from this column's origin."""
        shift = float(other.origin - self.origin)
        return other.values + shift if shift else other.values

    def minus(self, other: "Column") -> Floats:
        """The differences row by row, which are exact where floats would round a small one away."""
        rough = other.measure(self) - other.values
        if self.exact is None or other.exact is None or self.ticks != other.ticks:
            return rough
        if self.exact.dtype == other.exact.dtype == object:
            return np.array([float(_EXACT.subtract(a, b)) for a, b in zip(self.exact, other.exact)])
        if object in (self.exact.dtype, other.exact.dtype):
            return rough
        wrapped = self.exact.astype(np.int64) - other.exact.astype(np.int64)
        return np.where(np.abs(rough) * self.ticks < 2.0**62, wrapped / self.ticks, rough)

    @property
    def absolute(self) -> Floats:
        return self.values + float(self.origin) if self.origin else self.values

    @property
    def spread(self) -> float:
        """The standard deviation, which for a long column is that of a sample."""
        return standard_deviation(self.values[seeded_rows(len(self), 5000)])

    @cached_property
    def standard(self) -> Floats:
        """The values with mean 0 and variance 1, and NaN where one is missing."""
        is_there = np.isfinite(self.values)
        values = np.full(len(self), np.nan)
        values[is_there] = standardised(self.values[is_there])
        return values

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    @cached_property
    def is_constant(self) -> bool:
        values = self.values
        return len(values) > 1 and values[0] == values[-1] and values.min() == values.max()

    @cached_property
    def is_yes_or_no(self) -> bool:
        """Whether the column holds 0 and 1, and nothing else."""
        if self.kind != "number" or self.logged or self.origin or (np.abs(self.values[:20] - 0.5) > 0.5).any():
            return False
        zeros, ones = (np.count_nonzero(self.values == value) for value in (0, 1))
        return bool(zeros and ones and zeros + ones == np.count_nonzero(np.isfinite(self.values)))

    @property
    def level_names(self) -> tuple[str, ...]:
        """The names of the levels of a category, or of a yes or no."""
        return self.levels or ("0", "1")

    @property
    def title(self) -> str:
        return f"log₁₀({self.name})" if self.logged else self.name

    def log10(self) -> "Column":
        """The column of logarithms. Zero and negative values have none, and become missing."""
        values = self.absolute
        return Column(self.name, np.log10(values, out=np.full(len(self), np.nan), where=values > 0), logged=True)

    def to_user_units(self, absolute: Floats) -> Array:
        """The values as the user gave them: without the logarithm, and with days turned back into dates."""
        if self.kind == "date":
            return np.where(np.abs(absolute) < 1e8, np.rint(absolute * 86_400_000), np.nan).astype("M8[ms]")
        return 10**absolute if self.logged else absolute

    def spell_rows(self, rows: Ints) -> list[str]:
        values = self.values[rows]
        largest = np.abs(values + float(self.origin)).max(initial=0)
        if self.exact is not None and self.kind == "number" and largest > 1e10:
            # Each from its own origin, so that no digit is lost.
            return [(one := self.take(row)).spell(one.values[0]) for row in rows[:, None]]
        return list(map(self.spell, values.tolist()))

    def spell(self, value: float, digits: int = 10) -> str:
        """One of `values` as the user would write it."""
        if not math.isfinite(value):
            return "missing" if math.isnan(value) else "infinite"
        if self.is_category or (self.levels and value in (0, 1)):
            return self.levels[round(value)]
        if self.logged:
            return wording.number(10**value, 6) if value < 308 else "∞"
        if self.kind == "number" and not self.origin:
            return wording.number(value, digits)
        whole = self.origin + Fraction(value)
        if self.kind == "date" and abs(whole) < 1e9:
            moment = np.datetime64(round(whole * 86_400_000), "ms")
            return str(np.datetime_as_string(moment, unit="auto")).replace("T", " ")
        text = (
            f"{int(whole):,}"
            if self.origin and whole.denominator == 1
            else wording.number(float(whole), 17 if self.origin else digits)
        )
        return f"{text} days" if self.kind == "duration" else text


def decimal_of(value: object) -> Decimal:
    if isinstance(value, Fraction):
        return _EXACT.divide(value.numerator, value.denominator)
    return Decimal(value if isinstance(value, int | float | Decimal) else str(value))
