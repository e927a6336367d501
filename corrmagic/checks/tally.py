"""`tally`: weights that look like counts of cases."""

import re

import numpy as np

from corrmagic.finding import Finding
from corrmagic.inputs.rows.grouping import PROBED_ROWS
from corrmagic.inputs.rows.observations import Observations
from corrmagic.spec.language import spell

_NAMED_AS_COUNTS = re.compile(r"freq\w*|counts?|cases", re.IGNORECASE)
_MOST_LEVELS = 30


def weights_that_count(observations: Observations) -> Finding | None:
    """They are whole numbers, and are named as counts, or stand beside combinations of levels that do not repeat."""
    weights = observations.extras.get("weights")
    if weights is None or np.nanmax(weights.values) < 2 or np.nanmax(weights.values % 1):
        return None
    if not _NAMED_AS_COUNTS.fullmatch(weights.name):
        if len(observations) > PROBED_ROWS:
            return None
        columns = [column.values for column in observations.columns]
        if any(len(np.unique(values)) > min(_MOST_LEVELS, len(values) / 2) for values in columns):
            return None
        columns += [one.codes * 1.0 for one in observations.other_groupings if one.name != weights.name]
        if np.unique(np.nan_to_num(columns), axis=1).shape[1] < len(observations):
            return None
    message = (
        f"{weights.name} looks like a tally of {np.nansum(weights.values):,.0f} cases. As weights, its rows count as "
        f"at most {len(observations):,}, so the intervals are far too wide. Use {spell('counts', weights.name)}."
    )
    is_a_column = observations.table is not None and weights.name in observations.table
    return Finding("tally", "warning", message, remedy={"weights": None, "counts": weights.name} if is_a_column else {})
