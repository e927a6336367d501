"""An effect in the user's own units, with its own interval. A pair and a regression word it alike."""

import math
from dataclasses import dataclass

from corrmagic import wording
from corrmagic.core.coefficients import Interval
from corrmagic.inputs.columns.column import Column
from corrmagic.names import shorten, shorten_apart
from corrmagic.views.pages.verdicts import spoken

_UNITS_OF_TIME = ((365.25, "year"), (1, "day"), (1 / 24, "hour"), (1 / 1440, "minute"), (1 / 86_400, "second"))
_YEARS = (1000, 2200)  # which are written without a comma
_DOUBLING = math.log10(2)


def _unit_for(days: float) -> tuple[float, str]:
    """Return the longest unit of time that is shorter than this, in days and by name."""
    return next((unit for unit in _UNITS_OF_TIME if days > unit[0]), _UNITS_OF_TIME[-1])


@dataclass(frozen=True)
class Step:
    """A round step of x that is about as large as its spread."""

    size: float
    words: str  # "each doubling of dose"

    @classmethod
    def of(cls, x: Column, width: int) -> "Step":
        name = spoken(x, width)
        spread = x.spread
        if x.logged:
            is_narrow = spread < _DOUBLING / 4
            return (
                cls(math.log10(1.1), f"each 10% more {name}")
                if is_narrow
                else cls(_DOUBLING, f"each doubling of {name}")
            )
        if x.kind != "number":
            size, unit = _unit_for(spread)
            return cls(size, f"each {unit} of {name}")
        size = 10.0 ** math.floor(math.log10(1.5 * spread)) if 0 < spread < 1e300 else 1.0
        if not (x.values[:5000] % 1).any():
            size = max(size, 1)
        return cls(size, f"each increase of {wording.number(size)} in {name}")


@dataclass(frozen=True)
class Effect:
    """A change in y, on the scale that was fitted."""

    y: Column
    change: float
    ci: Interval = (math.nan, math.nan)
    confidence: float = 0.95
    is_in_log_odds: bool = False

    @property
    def is_a_factor(self) -> bool:
        """This holds where "3.5 times" is plainer than "250% more"."""
        return self.is_in_log_odds or (self.y.logged and self.change > _DOUBLING)

    def _shown(self, change: float) -> float:
        if self.is_in_log_odds:
            return math.exp(min(change, 700))
        if self.y.logged:
            factor = float(10 ** min(change, 300))
            return factor if self.is_a_factor else 100 * (factor - 1)
        return 100 * change if self.y.is_yes_or_no else change / self._unit_of_time[0]

    @property
    def _unit_of_time(self) -> tuple[float, str]:
        size = (
            max(abs(value) for value in (self.change, *self.ci) if not math.isnan(value))
            if math.isfinite(self.change)
            else 1
        )
        return (1, "") if self.y.kind == "number" else _unit_for(size)

    @property
    def _written(self) -> list[str]:
        """These are the size and the two ends. Where all three have one sign, a verb carries it."""
        value, *ends = map(self._shown, (self.change, *self.ci))
        if not ends[0] < ends[1]:
            return wording.apart([abs(value)], abs(value - 1) if self.is_a_factor else abs(value), at_least=2)
        is_one_sided = self.is_a_factor or ends[0] * ends[1] > 0
        numbers = [abs(value), *sorted(map(abs, ends))] if is_one_sided else [value, *ends]
        return wording.apart(
            numbers, ends[1] - ends[0], at_least=2 if is_one_sided else int(abs(value) > (ends[1] - ends[0]) / 100)
        )

    @property
    def _sign(self) -> str:
        return "%" if self.y.logged and not self.is_a_factor else ""

    @property
    def figure(self) -> str:
        return self._written[0] + self._sign

    @property
    def unit(self) -> str:
        if self.y.is_yes_or_no and not self.is_in_log_odds:
            return " percentage points"
        return "" if self.y.kind == "number" else f" {self._unit_of_time[1]}s"

    @property
    def size(self) -> str:
        """This is "8.9", "29%" or "0.88 percentage points"."""
        return self.figure + self.unit

    @property
    def signed(self) -> str:
        """This is "−3.9" or "a factor of 2.5", for an effect without an interval."""
        return f"a factor of {self.size}" if self.is_a_factor else f"{'+' if self.change > 0 else '−'}{self.size}"

    @property
    def interval(self) -> str:
        """This is " (95% interval 6.9 to 11.0)", or nothing where there is none."""
        ends = " to ".join(end + self._sign for end in self._written[1:])
        return f" ({wording.level(self.confidence)} interval {ends})" if ends else ""

    def course(self, *, seems: bool = False) -> str:
        """Return "rises by 3.9", for a subject that is y."""
        if self.is_a_factor:
            return f"{'seems to be' if seems else 'is'} multiplied by {self.size}"
        verb = "rise" if self.change > 0 else "fall"
        return f"{f'seems to {verb}' if seems else f'{verb}s'} by {self.size}"

    @property
    def comparison(self) -> str:
        """This is "29% higher" or "3.5 times as high"."""
        return f"{self.size} {'times as high' if self.is_a_factor else 'higher' if self.change > 0 else 'lower'}"


def two_levels(x: Column, values: tuple[float, float], width: int) -> list[str]:
    """Return the names of two values of x."""
    return shorten_apart(map(x.spell, values), width)


def heights_of(y: Column, heights: list[float], gap: float) -> list[str]:
    """Return some means or shares of y, to as many digits as show a gap of this size."""
    if y.is_yes_or_no:
        return wording.percents(heights, gap)
    if y.kind == "duration" and not y.logged:
        days = [height + float(y.origin) for height in heights]
        size, unit = _unit_for(max(map(abs, days), default=1))
        return [f"{text} {unit}s" for text in wording.apart([one / size for one in days], gap / size, at_least=2)]
    if y.kind == "date":
        return [y.spell(round(height) if gap > 3 else height) for height in heights]
    shown = [float(10 ** min(height, 300)) if y.logged else height + float(y.origin) for height in heights]
    return wording.apart(shown, min(shown) * (10 ** min(gap, 9) - 1) if y.logged else gap, at_least=2)


def amount(y: Column, difference: float, digits: int = 3) -> str:
    """Return a difference between two values of y. Between times, it has a unit."""
    if y.kind == "number" or not math.isfinite(difference):
        return wording.number(difference, digits)
    size, unit = _unit_for(abs(difference) or 2)
    figure = wording.number(difference / size, digits)
    return f"{figure} {unit}{'s' * (figure != '1')}"


def roughly(x: Column, value: float) -> str:
    """Return a value of x to the digits that its spread calls for."""
    if x.kind == "duration":
        return heights_of(x, [value], x.spread)[0]
    if x.logged:
        return wording.apart([float(10 ** min(value, 300))], math.inf)[0]
    if x.kind != "number":
        return x.spell(round(value) if x.spread > 3 else value, 3)
    spread = x.spread
    is_whole = not (x.values[:5000] % 1).any()
    written = wording.apart([value + float(x.origin)], max(spread, 10) if is_whole else spread)[0]
    return (
        written.replace(",", "")
        if is_whole and _YEARS[0] < x.absolute.min() <= x.absolute.max() < _YEARS[1]
        else written
    )


def event_of(y: Column, width: int, level: int = 1) -> str:
    """Return the name of yes, or of another level."""
    return shorten(y.level_names[level], width, among=y.level_names)
