"""How one run's gain over another is written."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from corrmagic import wording
from corrmagic.views.report import TableColumn
from corrmagic.wording import fixed, in_a_cell

if TYPE_CHECKING:
    from corrmagic.core.means import Gain


def signed(gain: float) -> str:
    """Write a gain to three places, as the measures are, or to as many as show that it is not 0."""
    places = min(-math.floor(math.log10(abs(gain))), 8) if 1e-9 < abs(gain) < 0.001 else 3
    return fixed(gain, places, signed=True)


def size(gain: float) -> str:
    return signed(gain).lstrip("+−")


def interval(low: float, high: float) -> str:
    return "–" if math.isnan(low) else f"[{signed(low).lstrip('+')}, {signed(high).lstrip('+')}]"


def both_means(gain: "Gain") -> str:
    return f"{fixed(gain.a)} → {fixed(gain.b)}"


def in_one_line(gain: "Gain", pvalue: float, kind_of_p: str = "") -> str:
    said = f"{both_means(gain)}, gain {signed(gain.mean.value)}"
    if not math.isnan(gain.mean.ci[0]):
        said += f" {interval(*gain.mean.ci)}"
    return said if math.isnan(pvalue) else f"{said}, {kind_of_p}{wording.p_value(pvalue)}"


def gain_columns(
    gains: Sequence["Gain | None"], confidence: float, pvalues: Sequence[float], p_header: str = "p"
) -> list[TableColumn]:
    """A row without a gain stays blank."""
    values = [in_a_cell(signed(gain.mean.value)) if gain else "" for gain in gains]
    intervals = [interval(*gain.mean.ci) if gain else "" for gain in gains]
    tests = [
        wording.p_value(p).removeprefix("p ").removeprefix("= ") if gain else "" for gain, p in zip(gains, pvalues)
    ]
    return [
        TableColumn("gain", values, "bold"),
        TableColumn(f"{wording.level(confidence)} interval", intervals),
        TableColumn(p_header, tests),
    ]
