"""How numbers, counts and names read in a sentence."""

import math
from collections.abc import Callable, Iterable

from corrmagic.names import shorten, shorten_apart

UNDEFINED = "undefined"
_LONG = 4  # a power of ten
_SMALL_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def _true_minus(text: str) -> str:
    return text.replace("-", "−")


def number(value: float, digits: int = 4) -> str:
    """A quantity in the user's units, to `digits` significant digits but never rounding whole digits."""
    if math.isnan(value):
        return UNDEFINED
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return _true_minus(f"{value:,.0f}")
    return _true_minus(f"{value + 0.0:.{digits}g}")


def fixed(value: float, places: int = 3, *, signed: bool = False) -> str:
    """A coefficient. What is not exactly ±1 gets more places rather than looking perfect."""
    if math.isnan(value):
        return UNDEFINED
    if abs(value) >= 1e6:
        return number(value)
    while places < 6 and abs(value) < 1 and abs(round(value, places)) == 1:
        places += 1
    return _true_minus(f"{value:{'+' if signed else ''}z,.{places}f}")


def in_a_cell(text: str) -> str:
    """A table has a dash where a sentence says "undefined"."""
    return text.replace(UNDEFINED, "–")


def level(confidence: float) -> str:
    return f"{confidence * 100:g}%"


def signed(value: float) -> str:
    return fixed(value, 2, signed=True)


def rounded_if_wide(low: float, high: float) -> tuple[float, float]:
    """The ends of a coefficient's interval. In one so wide, no end can be taken for a perfect fit."""
    return (round(low, 2), round(high, 2)) if high - low > 0.1 else (low, high)


def interval(low: float, high: float) -> str:
    if math.isnan(low):
        return "–"
    low, high = rounded_if_wide(low, high)
    places = 3 if high - low < 0.03 else 2
    return f"[{fixed(low, places)}, {fixed(high, places)}]"


def span(low: float, high: float) -> str:
    """An interval in the user's units, both ends to the places that its width calls for."""
    if math.isnan(low):
        return "–"
    if math.isinf(high):
        return "unbounded"
    if low > 0 and high > 8 * low:  # a ratio, whose lower end must not read as zero
        return f"[{number(low, 2)}, {number(high, 2)}]"
    places = 1 - math.floor(math.log10(high - low)) if 0 < high - low < math.inf else math.inf
    if places > 6 or math.isinf(low) or max(-low, high) >= 1e15:
        return f"[{number(low, 3)}, {number(high, 3)}]"
    return _true_minus("[{0:z,.{2}f}, {1:z,.{2}f}]".format(low, high, max(places, 0)))


def from_to(low: float, high: float) -> str:
    """Return the ends of a coefficient's interval for a sentence."""
    return interval(low, high).strip("[]").replace(", ", " to ")


def range_of(values: list[float], write: Callable[[float], str] = lambda value: fixed(value, 2)) -> str:
    """Write the least and the greatest, or just one where they read the same."""
    return " to ".join(dict.fromkeys(map(write, (min(values), max(values)))))


def p_value(p: float) -> str:
    if math.isnan(p):
        return "–"
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def percent(share: float) -> str:
    if math.isnan(share):
        return UNDEFINED
    hides_a_remainder = 0 < share < 0.01 or 0.99 < share < 1
    if 0.9995 <= share < 1 or 0 < share < 0.0005:
        return "over 99.9%" if share > 0.5 else "under 0.1%"
    return _true_minus(f"{share:z.1%}" if hides_a_remainder else f"{share:z.0%}")


def apart(values: list[float], gap: float, *, at_least: int = 0) -> list[str]:
    """Write numbers to the same places: enough for two digits of this gap, and for so many of the first."""
    sizes = [abs(value) for value in values if math.isfinite(value) and value]
    if not sizes:
        return [number(value).replace("inf", "∞") for value in values]
    first, smallest, largest = (math.floor(math.log10(size)) for size in (sizes[0], min(sizes), max(sizes)))
    places = 1 - math.floor(math.log10(gap)) if 0 < gap < math.inf else 2 - largest
    places = min(max(places, at_least - 1 - first) if at_least else places, 11 - largest)
    is_a_wide_ratio = min(values) > 0 and largest > smallest  # whose lower end must not read as zero
    if places > 6 or largest >= 15 or (is_a_wide_ratio and smallest + places < 0):
        digits = 2 if is_a_wide_ratio and largest > smallest + 1 else max(places + largest + 1, 2)
        return [number(value, digits).replace("inf", "∞") for value in values]
    if largest >= _LONG:  # whose last digits would be false precision
        values = [round(value, max(places, 2 - largest)) if math.isfinite(value) else value for value in values]
    written = (f"{value:z,.{max(places, 0)}f}" for value in values)
    return [_true_minus(text).replace("inf", "∞").replace("nan", UNDEFINED) for text in written]


def percents(shares: list[float], gap: float) -> list[str]:
    """Write shares to the same places: enough for this gap, and to tell each from none and from all."""
    remainders = [min(share, 1 - share) for share in shares if 0 < share < 1]
    finest = min([gap if gap > 0 else 1, *remainders])
    places = min(max(-1 - math.floor(math.log10(finest)), 0), 2 if not 0 < gap < 1e-3 else 4)
    floor = 0.5 * 10.0 ** (-2 - places)

    def written(share: float) -> str:
        if 0 < min(share, 1 - share) < floor:
            return f"under {2 * floor:.{places}%}" if share < 0.5 else f"over {1 - 2 * floor:.{places}%}"
        return UNDEFINED if math.isnan(share) else _true_minus(f"{share:z.{places}%}")

    return list(map(written, shares))


def count(n: int, noun: str, plural: str = "", *, spell: bool = False) -> str:
    figure = _SMALL_COUNTS[n] if spell and n < len(_SMALL_COUNTS) else f"{n:,}"
    return f"{figure} {noun if n == 1 else plural or noun + 's'}"


def listing(names: Iterable[object], most: int = 6, conjunction: str = "and", width: int = 60) -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    items = list(names)
    shown = shorten_apart(map(str, items[:most]), width)
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def row_list(rows: Iterable[int], most: int = 8) -> str:
    items = list(rows)
    return f"{'row' if len(items) == 1 else 'rows'} {listing(items, most)}"


def quoted(value: object) -> str:
    return f"'{shorten(str(value), 40)}'"


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
