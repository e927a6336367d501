"""`repeated`: a column names units whose rows are alike, so the rows count for less than their number."""

from collections.abc import Callable

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints, locate, seeded_rows
from corrmagic.core.distributions import chi2_tail
from corrmagic.core.moments import moments_of
from corrmagic.core.units import design_effect
from corrmagic.finding import Finding
from corrmagic.inputs.columns.variables import pick
from corrmagic.inputs.roles import NAMED_AS_AN_ID, NAMES_OF_TIME
from corrmagic.inputs.rows.other_columns import PROBED_ROWS, codes_at
from corrmagic.inputs.rows.sample import Sample
from corrmagic.inputs.table import Table
from corrmagic.spec.language import spell

_FEWEST_UNITS = 15  # fewer are groups, which `clusters` and `simpson` are about
_MOST_COLUMNS = 50
_GLIMPSE = 30
_WIDER = 1.25
_LEVEL = 0.002
_ORDERS_THE_ROWS = 0.3  # a unit's number goes with nothing. A column that goes this much with x or y measures something


def repeated(sample: Sample, x: Floats, y: Floats, widening: Callable[[str], float]) -> Finding | None:
    """Return the warning for the likeliest column. `widening` says how much wider the interval is, given its name.

    x and y are those of the used rows, less what else was fitted.
    """
    observations = sample.observations
    table = observations.table
    if table is None or sample.independent_groups is not None or sample.is_series or len(sample) < 2 * _FEWEST_UNITS:
        return None
    some = locate(sample.rows, seeded_rows(len(observations), PROBED_ROWS))
    in_use = {one.name for one in (*observations.columns, *sample.further_columns)}
    names = [
        name for name in table.names[:_MOST_COLUMNS] if name not in in_use and len(table[name]) == len(observations)
    ]
    rows, x, y = sample.rows[some], x[some], y[some]
    found = {name: _units_in(table, name, rows, x, y) for name in names}
    units = {name: codes for name, codes in found.items() if codes is not None}
    if not units:
        return None
    moments = moments_of(x, y)
    across = moments.x.deviations(x)
    scores = across * (moments.y.deviations(y) - moments.slope * across)
    effects = {name: design_effect(scores, codes) for name, codes in units.items()}
    name = max(effects, key=effects.__getitem__)
    count = int(units[name].max())
    is_beyond_chance = chi2_tail(effects[name] * count, count) < _LEVEL
    if not is_beyond_chance or not (wider := widening(name)) >= _WIDER:
        return None
    message = (
        f"{name} has the same value in several rows, and those are alike. "
        f"With {spell('cluster', name)}, the interval is {wording.number(wider, 2)} times as wide."
    )
    return Finding("repeated", "warning", message, remedy={"cluster": name}, columns=(name,))


def _units_in(table: Table, name: str, rows: Ints, x: Floats, y: Floats) -> Ints | None:
    """Return each row's unit, if the column holds many names or numbers them, and these repeat."""
    content = table.contents[name]
    is_an_id = bool(NAMED_AS_AN_ID.search(name))
    if content not in ("number", "text") or (NAMES_OF_TIME.search(name) and not is_an_id) or not len(rows):
        return None
    if content == "number" and not is_an_id and not _numbers_units(table, name, rows, x, y):
        return None
    codes = codes_at(table[name], rows)
    sizes = np.bincount(codes)
    return codes if _FEWEST_UNITS <= len(sizes) <= 0.9 * len(rows) and sizes.max() < len(rows) / 4 else None


def _numbers_units(table: Table, name: str, rows: Ints, x: Floats, y: Floats) -> bool:
    """Return whether it counts 1, 2, 3 … with few gaps, in no order that x or y has."""
    try:
        if not all(float(value).is_integer() for value in pick(table[name], rows[:_GLIMPSE])):
            return False
        values = np.array(pick(table[name], rows), float)
    except (TypeError, ValueError, OverflowError):
        return False
    distinct, sizes = np.unique(values, return_counts=True)
    if not (distinct[0] in (0, 1) and _FEWEST_UNITS <= distinct[-1] <= 1.2 * len(distinct)):
        return False
    # A count, such as years of experience, thins out towards its end.
    is_even = np.median(sizes[-len(sizes) // 4 :]) >= np.median(sizes) / 2
    return bool(is_even) and not any(abs(moments_of(values, other).r) > _ORDERS_THE_ROWS for other in (x, y))
