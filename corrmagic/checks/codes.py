"""`missing-code`, and other numbers that are no amounts."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.declared import compact_dates
from corrmagic.inputs.reading import Reading
from corrmagic.inputs.rows.sample import Sample
from corrmagic.spec.language import spell

_USUAL_CODE = re.compile(r"-?(9+[5-9](\.9+)?|8{3,}|7{3,}|3276[78])|-(88|77|66+|[1789]|9\.9+|1111+)|9")
_FEWEST_OTHER_VALUES = 3


def missing_code(sample: Sample) -> Finding | None:
    """A pile at −99, 9999 or the like, far from the rest. A logarithm or a control would blur it."""
    coded = {}
    is_coded = np.zeros(len(sample.observations), bool)
    observations = sample.observations
    for column in (
        one for one in (*observations.columns, *observations.controls, observations.weights) if isinstance(one, Column)
    ):
        if (
            column.kind == "number"
            and not column.origin
            and (codes := _codes_in(sample.of_used_rows(column.values), sample.counts))
        ):
            coded[column.name] = codes
            is_coded |= np.isin(column.values, codes)
    if not coded:
        return None
    rows = sample.rows[is_coded[sample.rows]]
    codes = sorted({int(code) if code.is_integer() else code for codes in coded.values() for code in codes})
    marks = [*Reading.of(sample.spec).missing_marks, *codes]
    piles = [
        f"{name} is {' or '.join(f'{code:.15g}'.replace('-', '−') for code in own)}" for name, own in coded.items()
    ]
    how_many = wording.count(*observations.how_many(rows))
    message = (
        f"In {how_many}, {wording.listing(piles, 4, 'or')}, far from the other values. "
        f"If that is a code for missing, add {spell('missing', marks)}."
    )
    return Finding("missing-code", "warning", message, tuple(rows.tolist()), {"missing": marks}, tuple(coded))


def _codes_in(values: Floats, counts: Floats | None) -> list[float]:
    """Codes are peeled from either end, as there may be several: 97, 98 and 99."""
    codes: list[float] = []
    inner = values
    for extreme in (np.min, np.max):
        found: list[float] = []
        rest = inner
        while len(rest) and _USUAL_CODE.fullmatch(f"{extreme(rest):.15g}"):
            found.append(float(extreme(rest)))
            rest = rest[rest != found[-1]]
            cases = len(inner) - len(rest) if counts is None else int(counts[np.isin(values, found)].sum())
            if _lies_apart(found[-1], cases, rest):
                codes += found
                inner = rest
                break
    return codes


def _lies_apart(code: float, rows: int, rest: Floats) -> bool:
    others = np.unique(rest)
    if len(others) < _FEWEST_OTHER_VALUES:
        return False
    gap = min(abs(code - others[0]), abs(code - others[-1]))
    spread = others[-1] - others[0]
    if code < 0 <= others[0]:  # an amount that cannot be negative
        return bool(gap > 3 * np.median(np.diff(others)) and rows >= (1 if code < -10 else 2)) or -code > 10 + spread
    if abs(code) < 10:
        return bool(rows > 2 and gap > spread / 2 and (others % 1 == 0).all())
    return bool(gap > spread / 2 and rows > 1) or bool(abs(code) > 900 and gap > 3 * spread)


def dates_as_numbers(columns: Iterable[Column]) -> Iterator[Finding]:
    for column in columns:
        some = column.values[:500] + float(column.origin)
        if column.kind == "number" and len(some) > 3 and compact_dates(some, "ymd") is not None:
            message = (
                f"{column.name} looks like dates, such as {np.nanmax(some):.0f}, but was read as numbers, which jump "
                f"at the end of a month or a year. To read it as dates, add {spell('dates', 'ymd')}."
            )
            yield Finding("read-as", "warning", message)
