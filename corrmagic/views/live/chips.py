"""What has been applied, in words, each with the change that takes it away again."""

from collections.abc import Iterator
from typing import Any

from corrmagic import wording
from corrmagic.inputs.observations import Observations
from corrmagic.names import shorten, shorten_apart
from corrmagic.spec.spec import Spec

Chip = tuple[str, dict[str, Any]]
_BEFORE_A_COLUMN = {"by": "split by", "within": "within", "weights": "weighted by", "time": "in order of"}


def chips(spec: Spec, given: Observations) -> Iterator[Chip]:
    log = spec["log"] or ""
    for axis in sorted(log):
        yield f"log {axis}", {"log": log.replace(axis, "")}
    if spec["fit"] != "line":
        yield f"{spec['fit']} fit", {"fit": None}
    for option, name in given.names_of(*_BEFORE_A_COLUMN).items():
        if name:
            yield f"{_BEFORE_A_COLUMN[option]} {shorten(name, 30)}", {option: None}
    controls = given.names_of("control")["control"] or []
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
