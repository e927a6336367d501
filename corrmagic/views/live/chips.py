"""What has been applied, in words, each with the change that takes it away again."""

from collections.abc import Iterator, Sequence
from typing import Any

from corrmagic import wording
from corrmagic.analysis.base import Analysis, TableAnalysis
from corrmagic.analysis.tables.many_pairs import ManyPairs
from corrmagic.analysis.tables.score import ModelsAnalysis
from corrmagic.names import shorten, shorten_apart
from corrmagic.spec.options import OPTIONS

Chip = tuple[str, dict[str, Any]]
_BEFORE_A_COLUMN = {
    "by": "split by",
    "within": "within",
    "cluster": "clustered by",
    "weights": "weighted by",
    "counts": "counted by",
    "time": "in order of",
}


def chips(analysis: Analysis) -> dict[str, dict[str, Any]]:
    """Give the changes that each chip makes, by its label."""
    if isinstance(analysis, ModelsAnalysis):
        analysis = analysis.scores[0]
    if isinstance(analysis, TableAnalysis):
        # A column that lost its role would join a whole table, which is then another request.
        keeps_roles = analysis.group is not None or isinstance(analysis, ManyPairs)
        return {label: changes for label, changes in _of_rows(analysis) if not (keeps_roles and _sets_a_role(changes))}
    grade = analysis.spec["relevant"]
    return {} if grade is None else {f"relevant from grade {grade:g}": {"relevant": None}}


def is_allowed(analysis: Analysis, changes: dict[str, Any]) -> bool:
    """Say whether a dashboard may make these changes. One group of a split keeps its columns in their roles."""
    is_a_group = isinstance(analysis, TableAnalysis) and analysis.group is not None
    return not (is_a_group and _sets_a_role(changes))


def _sets_a_role(changes: dict[str, Any]) -> bool:
    return any(name in OPTIONS and OPTIONS[name].takes.is_column for name in changes)


def _one_each(phrase: str, option: str, names: Sequence[str]) -> Iterator[Chip]:
    """Give a chip for each of an option's names, which leaves the others in place."""
    for name, label in zip(names, shorten_apart(names, 30)):
        yield phrase.format(label), {option: tuple(other for other in names if other != name) or None}


def _of_rows(analysis: TableAnalysis) -> Iterator[Chip]:
    spec, observations, sample = analysis.spec, analysis.observations, analysis.sample
    if spec.function == "agree" and sample.logged:  # both measurements take the same scale
        yield "log scale", {"log": None}
    elif spec.kind.response == 1:  # a pair names its axes
        yield from ((f"log {axis}", {"log": sample.log.replace(axis, "") or None}) for axis in sample.log)
    else:
        yield from _one_each("log {}", "log", [observations.columns[index].name for index in sample.logged])
    if spec["fit"]:
        yield f"{spec['fit']} fit", {"fit": None}
    for option, name in observations.names_of(*_BEFORE_A_COLUMN).items():
        if name:
            yield f"{_BEFORE_A_COLUMN[option]} {shorten(name, 30)}", {option: None}
    yield from _one_each("given {}", "control", observations.names_of("control")["control"] or [])
    items = spec["reverse"] or ()
    yield from _one_each("{} reversed", "reverse", [items] if isinstance(items, str) else items)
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
