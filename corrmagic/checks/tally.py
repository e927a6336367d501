"""Tallies: weights that look like counts of cases, and findings that were made on some of the cases."""

import re
from dataclasses import replace

import numpy as np

from corrmagic.checks.pair.remedies import exclusion
from corrmagic.core.arrays import Ints
from corrmagic.finding import Finding
from corrmagic.inputs.rows.observations import Observations
from corrmagic.inputs.rows.other_columns import PROBED_ROWS
from corrmagic.inputs.rows.sample import Sample
from corrmagic.spec.language import spell

_NAMED_AS_COUNTS = re.compile(r"freq\w*|counts?|cases", re.IGNORECASE)
_MOST_LEVELS = 30


def in_the_tally(found: Finding, sample: Sample, rows_of_cases: Ints) -> Finding:
    """A finding about `sample.some_cases`, with the tally's rows in place of those cases."""
    rows = tuple(np.unique(rows_of_cases[list(found.rows)]).tolist())
    remedy = exclusion(sample, rows) if "exclude" in found.remedy else found.remedy
    seen = " (Seen in a sample of the cases.)" if len(rows_of_cases) < sample.size else ""
    return replace(found, message=found.message + seen, rows=rows, remedy=remedy)


def weights_that_count(observations: Observations) -> Finding | None:
    """They are whole numbers, and are named as counts, or stand beside combinations of levels that do not repeat."""
    weights = observations.extras.get("weights")
    if weights is None:
        return None if observations.counts else _unused_counts(observations)
    if np.nanmax(weights.values) < 2 or np.nanmax(weights.values % 1):
        return None
    if not _NAMED_AS_COUNTS.fullmatch(weights.name):
        if len(observations) > PROBED_ROWS:
            return None
        if any(len(np.unique(one.values)) > min(_MOST_LEVELS, len(one) / 2) for one in observations.columns):
            return None
        if _repeats_a_combination(observations, weights.name):
            return None
    message = (
        f"{weights.name} looks like a tally of {np.nansum(weights.values):,.0f} cases. As weights, its rows count as "
        f"at most {len(observations):,}, so the intervals are far too wide. Use {spell('counts', weights.name)}."
    )
    is_a_column = observations.table is not None and weights.name in observations.table
    return Finding("tally", "warning", message, remedy={"weights": None, "counts": weights.name} if is_a_column else {})


def _unused_counts(observations: Observations) -> Finding | None:
    """Each combination of levels has one row, and a column that was not asked for says how many cases it has."""
    counts = next((one for one in observations.other_numbers if _NAMED_AS_COUNTS.fullmatch(one.name)), None)
    has_only_levels = all(column.is_category or column.is_yes_or_no for column in observations.columns)
    if counts is None or not has_only_levels or len(observations) > PROBED_ROWS or np.nanmax(counts.values % 1):
        return None
    if _repeats_a_combination(observations, counts.name):
        return None
    message = f"The table looks like a tally of {np.nansum(counts.values):,.0f} cases, but each row counted once. "
    return Finding("tally", "warning", f"{message}Add {spell('counts', counts.name)}.", remedy={"counts": counts.name})


def _repeats_a_combination(observations: Observations, counts_name: str) -> bool:
    """Whether two rows have the same levels in every column but the counts, which a tally's rows never do."""
    columns = [column.values for column in observations.columns]
    columns += [one.codes * 1.0 for one in observations.other_groupings if one.name != counts_name]
    return bool(np.unique(np.nan_to_num(columns), axis=1).shape[1] < len(observations))
