"""The options that change how a pair is shown, and none of its numbers: `view`, `predict` and `zoom`."""

from contextlib import suppress
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.prediction import measured, predict, scale_of_x
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.rows.new_values import new_values, typed_value
from corrmagic.spec.language import spell
from corrmagic.spec.options import VIEWS

_FARTHEST = 1e12  # times the range of x
_KEEP_THE_AXES = {"exclude", "fit", "by", "label", "weights", "counts", "predict", "zoom"}
_GIVE_X_ANOTHER_MEANING = {"x", "y", "changes"}


def views_of(pair: PairAnalysis) -> list[str]:
    if not pair.source.has_rows:
        return ["values"]
    is_possible = dict.fromkeys(VIEWS, pair.is_numeric) | {
        "values": True,
        "ranks": all(column.is_ordered for column in pair.observations.columns),
        "time": pair.sample.is_series and pair.is_numeric,
        "lags": pair.sample.is_series and pair.is_numeric,
        "means": bool(pair.observations.within) and pair.is_numeric,
    }
    return [view for view in VIEWS if is_possible.get(view, True)]


def _prediction_point(pair: PairAnalysis) -> Column | None:
    asked = pair.spec["predict"]
    if asked is None:
        return None
    table = pair.observations.table
    if isinstance(asked, str):
        at = typed_value(asked.strip(), scale_of_x(pair), table.decimal_mark if table else ".")
    else:
        at = new_values(asked, scale_of_x(pair))[1]
    if len(at) != 1 or not abs(at.absolute[0]) < 1e150:
        raise CorrmagicError(f"{spell('predict')} takes one finite x. For several, call the result's predict().")
    if pair.model:
        low, high = pair.source.x_range
        if abs(float(measured(pair, at)[0]) - low) / _FARTHEST > high - low:
            raise CorrmagicError(f"{wording.quoted(asked)} is too far from the data to draw.")
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite(predict(pair, at).widest_interval).all():  # it also refuses what cannot be predicted
            raise CorrmagicError(f"The prediction at {wording.quoted(asked)} is too large to draw.")
    return at


def prediction_point(pair: PairAnalysis) -> Column | None:
    """None also where what was asked of the whole has no answer for a part of it, such as one group."""
    with suppress(CorrmagicError):
        return _prediction_point(pair)
    return None


def checked(pair: PairAnalysis) -> PairAnalysis:
    """Refuses a view or a prediction that this pair does not have."""
    view = pair.spec["view"]
    if view != "values" and view not in views_of(pair):
        pair.require_rows(spell("view", view))
        needed = spell("within" if view == "means" else "time") if pair.is_numeric else "two columns of numbers"
        raise CorrmagicError(f"{spell('view', view)} needs {needed}.")
    _prediction_point(pair)
    return pair


def changed(pair: PairAnalysis, changes: dict[str, Any]) -> PairAnalysis:
    """As a dashboard changes it: whatever is on show stays, unless the change takes its meaning away."""
    if changes.keys() <= {"view", "predict", "zoom"}:
        new = checked(pair.shown_as(**changes))
    else:
        new = pair.changed(**changes)
    is_lost = {
        "view": new.spec["view"] not in views_of(new),
        "predict": changes.keys() & _GIVE_X_ANOTHER_MEANING or prediction_point(new) is None,
        "zoom": changes.keys() - _KEEP_THE_AXES,
    }
    return new.shown_as(**{name: None for name in is_lost if is_lost[name] and name in new.spec.values})
