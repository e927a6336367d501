"""How one run's gain over another is written."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from corrmagic import wording
from corrmagic.views.report import TableColumn
from corrmagic.wording import fixed, in_a_cell

if TYPE_CHECKING:
    from corrmagic.core.means import Gain


def interval(low: float, high: float) -> str:
    """To three places, as the measures are."""
    return "–" if math.isnan(low) else f"[{fixed(low)}, {fixed(high)}]"


def both_means(gain: "Gain") -> str:
    return f"{fixed(gain.a)} → {fixed(gain.b)}"


def sentence(gain: "Gain", pvalue: float, kind_of_p: str = "") -> str:
    said = f"{both_means(gain)}, gain {fixed(gain.mean.value, signed=True)}"
    if not math.isnan(gain.mean.ci[0]):
        said += f" {interval(*gain.mean.ci)}"
    return said if math.isnan(pvalue) else f"{said}, {kind_of_p}{wording.p_value(pvalue)}"


def gain_columns(
    gains: Sequence["Gain | None"], confidence: float, pvalues: Sequence[float], p_header: str = "p"
) -> list[TableColumn]:
    """A row without a gain stays blank."""
    values = [in_a_cell(fixed(gain.mean.value, signed=True)) if gain else "" for gain in gains]
    intervals = [interval(*gain.mean.ci) if gain else "" for gain in gains]
    tests = [
        wording.p_value(p).removeprefix("p ").removeprefix("= ") if gain else "" for gain, p in zip(gains, pvalues)
    ]
    return [
        TableColumn("gain", values, "bold"),
        TableColumn(f"{wording.level(confidence)} interval", intervals),
        TableColumn(p_header, tests),
    ]


def verdict(first: str, second: str, gain: "Gain", pvalue: float, confidence: float) -> str:
    """Which of two runs is better, in words."""
    if not pvalue < 1 - confidence:
        return f"{first} and {second} do not clearly differ"
    better, worse = (second, first) if gain.mean.value > 0 else (first, second)
    return f"{better} is better than {worse}"
