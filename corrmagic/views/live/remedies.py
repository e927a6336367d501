"""The labels of the buttons that apply a finding's remedy, for every kind of request."""

from collections.abc import Callable
from typing import Any

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.spec.language import spell


def _listed(value: Any) -> str:
    """Write one value, or several, as a short list."""
    values = value if isinstance(value, list | tuple) else [value]
    return wording.listing(map(str, values), 3, width=30)


_PHRASES: dict[str, str | Callable[[Any], str]] = {
    "by": "split by {}",
    "changes": "compare the changes",
    "cluster": "allow for repeats of {}",
    "control": "hold {} fixed",
    "counts": "count by {}",
    "fit": lambda name: "fit a robust line" if name == "robust" else "fit a curve",
    "intervals": "use the robust test",
    "k": "compare the top {}",
    "lag": "try lag {}",
    "log": lambda names: "try log x and y" if names == "xy" else f"try log {_listed(names)}",
    "measures": "use {}",
    "missing": "treat as missing",
    "relevant": "count from grade {}",
    "reverse": "reverse {}",
    "time": "order by {}",
    "within": "look within {}",
}


def label_for(changes: dict[str, Any]) -> str:
    """Say what setting these options does. An option without a phrase is named as the user would type it."""
    phrases = []
    for option, value in changes.items():
        phrase = _PHRASES.get(option)
        if not value:
            continue
        if phrase is None:
            phrases.append(f"apply {spell(option, value)}")
        else:
            phrases.append(phrase(value) if callable(phrase) else phrase.format(_listed(value)))
    return wording.sentence_case(", ".join(phrases) or f"drop {wording.listing(map(spell, changes))}")


def label_of(finding: Finding) -> str:
    """Give the label of the button that applies a finding's own remedy."""
    if "exclude" in finding.remedy:
        return "Exclude it" if len(finding.rows) == 1 else "Exclude them"
    return label_for(finding.remedy)
