"""The controls of a pair's dashboard that change what is asked. Each reads and changes one option of the Spec."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as widgets

from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.view import views_of
from corrmagic.names import shorten
from corrmagic.spec.options import OPTIONS, VIEWS
from corrmagic.views.live.parts import named_options
from corrmagic.views.text import printable

NO_COLUMN = False  # a drop-down list would show None as a blank
_DESCRIPTIONS = {"by": "group", "control": "hold fixed"}


@dataclass(frozen=True)
class Control:
    build: Callable[..., Any]  # makes the widget
    traits: Callable[[PairAnalysis], dict[str, Any]]
    changes: Callable[[PairAnalysis, Any], dict[str, Any]]  # to the Spec, for the widget's new value


def columns_for(pair: PairAnalysis, role: str) -> list[str]:
    """The table's columns that could take a role. Empty if it cannot be switched."""
    table = pair.observations.table
    if table is None or pair.group is not None:
        return []
    numeric = table.holding("number")
    own = [column.name for column in pair.observations.columns]
    if role in ("x", "y"):
        usable = [name for name, found in table.contents.items() if found in ("number", "text")]
        return usable if all(name in usable for name in own) else []
    others = [name for name, found in table.contents.items() if found in ("number", "text")]
    if role in ("by", "label"):
        return others if len(others) > 2 else []
    if role == "time":
        return others
    return [name for name in (numeric if role == "weights" else others) if name not in own]


def _picker_traits(role: str, pair: PairAnalysis) -> dict[str, Any]:
    names = columns_for(pair, role)
    if role in ("x", "y"):
        chosen = pair.observations.columns["xy".index(role)].name
        return {"options": named_options(names or [chosen], names or [chosen]), "value": chosen}
    chosen = pair.observations.names_of(role)[role]
    if isinstance(chosen, list):  # it takes several, so choosing one adds it
        more = [name for name in names if name not in chosen]
        labels = [", ".join(chosen), *(f"+ {name}" for name in more)]
        options = named_options(labels, [tuple(chosen), *((*chosen, name) for name in more)])
        return {"options": (("none", NO_COLUMN), *options), "value": tuple(chosen)}
    if chosen is not None and chosen not in names:
        names = [chosen, *names]
    return {"options": (("none", NO_COLUMN), *named_options(names, names)), "value": chosen or NO_COLUMN}


def _picked(role: str, pair: PairAnalysis, name: Any) -> dict[str, Any]:
    """Give the changes for a chosen column. To choose y as x, or x as y, swaps the two, each with its scale."""
    x, y = (column.name for column in pair.observations.columns)
    if (role, name) in (("x", y), ("y", x)):
        return {"x": y, "y": x, "log": {"x": "y", "y": "x"}.get(pair.sample.log, pair.sample.log)}
    return {role: None if name is NO_COLUMN else name}


def _picker(role: str) -> Control:
    return Control(
        partial(widgets.Dropdown, description=_DESCRIPTIONS.get(role, role)),
        partial(_picker_traits, role),
        partial(_picked, role),
    )


def _log_box(axis: str) -> Control:
    def traits(pair: PairAnalysis) -> dict[str, Any]:
        column = pair.observations.columns["xy".index(axis)]
        return {
            # The levels of a category run down the side, so there y is not the vertical axis.
            "description": f"log {axis if pair.is_numeric else shorten(printable(column.name), 24)}",
            "value": axis in pair.sample.log,
            "disabled": column.kind == "date",
        }

    def changes(pair: PairAnalysis, is_on: bool) -> dict[str, Any]:
        others = pair.sample.log.replace(axis, "")
        return {"log": "".join(sorted(others + axis)) if is_on else others}

    return Control(partial(widgets.Checkbox, description=f"log {axis}", indent=False), traits, changes)


def _setting(name: str, build: Callable[..., Any], **traits: Any) -> Control:
    return Control(
        partial(build, description=name, **traits), lambda pair: {"value": pair.spec[name]}, lambda _, new: {name: new}
    )


COLUMN_ROLES = ("x", "y", "by", "label", "control", "within", "weights", "time")
CONTROLS = {role: _picker(role) for role in COLUMN_ROLES} | {
    "log x": _log_box("x"),
    "log y": _log_box("y"),
    "fit": Control(
        partial(widgets.Dropdown, description="fit", options=OPTIONS["fit"].choices),
        lambda pair: {"value": pair.model_kind.name},
        lambda pair, name: {"fit": None if name == "line" and not pair.has_yes_or_no_outcome else name},
    ),
    "view": Control(
        partial(widgets.Dropdown, description="view"),
        lambda pair: {"options": tuple((VIEWS[view], view) for view in views_of(pair)), "value": pair.spec["view"]},
        lambda _, view: {"view": view},
    ),
    "predict": Control(
        partial(widgets.Text, description="predict at", placeholder="x", continuous_update=False),
        lambda pair: {"value": "" if pair.spec["predict"] is None else str(pair.spec["predict"])},
        lambda _, typed: {"predict": typed.strip() or None},
    ),
    "changes": _setting("changes", widgets.Checkbox, indent=False),
    "lag": _setting("lag", widgets.IntText),
}
