"""What has been applied, in words, each with the change that takes it away again."""

from collections.abc import Iterator
from typing import Any

from corrmagic import wording
from corrmagic.analysis.base import TableAnalysis
from corrmagic.names import shorten, shorten_apart

Chip = tuple[str, dict[str, Any]]
_BEFORE_A_COLUMN = {
    "by": "split by",
    "within": "within",
    "weights": "weighted by",
    "counts": "counted by",
    "time": "in order of",
}


def chips(analysis: TableAnalysis) -> Iterator[Chip]:
    spec, observations, sample = analysis.spec, analysis.observations, analysis.sample
    is_a_pair = spec.kind.response == 1
    logged = tuple(sample.log if is_a_pair else (observations.columns[index].name for index in sample.logged))
    for name, label in zip(logged, shorten_apart(logged, 30)):
        rest = tuple(other for other in logged if other != name)
        yield f"log {label}", {"log": ("".join(rest) if is_a_pair else rest) or None}
    if spec["fit"]:
        yield f"{spec['fit']} fit", {"fit": None}
    for option, name in observations.names_of(*_BEFORE_A_COLUMN).items():
        if name:
            yield f"{_BEFORE_A_COLUMN[option]} {shorten(name, 30)}", {option: None}
    controls = observations.names_of("control")["control"] or []
    for name, label in zip(controls, shorten_apart(controls, 30)):
        yield f"given {label}", {"control": tuple(other for other in controls if other != name) or None}
    if spec["changes"]:
        yield "changes", {"changes": None}
    if spec["lag"]:
        yield f"lag {spec['lag']}", {"lag": None}
    if spec["exclude"]:
        yield f"{wording.count(len(spec['exclude']), 'row')} excluded", {"exclude": ()}
    if spec["predict"] is not None:
        yield f"prediction at {shorten(str(spec['predict']), 30)}", {"predict": None}
    if spec["zoom"]:
        yield "zoomed", {"zoom": None}
