"""The result of relating two variables."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.core import coefficients, line
from corrmagic.core.coefficients import Coefficient, Kendall
from corrmagic.core.concordance import Concordance
from corrmagic.core.density import Histogram
from corrmagic.core.influence import Influence, influence_of
from corrmagic.core.line import Fit
from corrmagic.core.moments import Moments
from corrmagic.core.pair import Pair
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.findings.constant import constant
from corrmagic.findings.dropped import dropped_rows
from corrmagic.findings.parts import in_groups
from corrmagic.findings.review import in_order, review_shape
from corrmagic.findings.small_n import small_n
from corrmagic.findings.ties import ties
from corrmagic.inputs.column import Column
from corrmagic.inputs.grouping import level_name
from corrmagic.inputs.new_values import new_values
from corrmagic.inputs.sample import Sample, observe
from corrmagic.results.base import Result, fields_of, frame, prediction_columns
from corrmagic.results.recipe import Change

if TYPE_CHECKING:
    import pandas as pd

SHOWN_GROUPS = 12


@dataclass(frozen=True, eq=False, repr=False)
class CorrResult(Result):
    """The line, R², Pearson, Spearman and Kendall of one pair of variables."""

    _kind = "corr"
    _has_rows = True  # rows can be named, and so excluded
    _sample: Sample
    _confidence: float = 0.95
    _switched: Mapping[str, str | None] = field(default_factory=dict)
    _among: int = 1  # pairs it was picked from; the p-values shown allow for that
    _before_exclusion: "CorrResult | None" = None  # kept so that a click does not compute it again

    @cached_property
    def _pair(self) -> Pair:
        x, y = self._sample.columns
        return Pair(x.values, y.values, x.keys, y.keys)

    @property
    def _moments(self) -> Moments:
        return self._pair.moments

    @property
    def _concordance(self) -> Concordance:
        return self._pair.concordance

    @property
    def _histogram(self) -> Histogram | None:
        """The density of all rows, where they are not at hand to be counted."""
        return None

    @property
    def _tied_pairs(self) -> tuple[int, int]:
        return self._concordance.x_ties.pairs, self._concordance.y_ties.pairs

    @property
    def _x_range(self) -> tuple[float, float]:
        return float(self._sample.x.values.min()), float(self._sample.x.values.max())

    @property
    def _has_distances(self) -> bool:
        return all(column.kind != "ordinal" for column in self._sample.columns)

    @property
    def n(self) -> int:
        """The number of rows used."""
        return len(self._sample)

    @property
    def dropped(self) -> int:
        """The number of rows left out for a missing or infinite value."""
        return len(self._sample.dropped_rows) + self._sample.left_behind

    @property
    def excluded(self) -> tuple[int, ...]:
        """The rows left out by `exclude`, `without` or a click."""
        return self._sample.excluded

    @cached_property
    def pearson(self) -> Coefficient:
        return coefficients.pearson(self._moments, self._confidence) if self._has_distances else Coefficient()

    @cached_property
    def spearman(self) -> Coefficient:
        return self._pair.spearman(self._confidence)

    @cached_property
    def kendall(self) -> Kendall:
        return self._pair.kendall(self._confidence)

    @cached_property
    def fit(self) -> Fit:
        if not self._has_distances or self.n == 0:
            return Fit()
        return line.fit_of(self._moments, float(self._sample.x.origin), float(self._sample.y.origin))

    @cached_property
    def groups(self) -> Mapping[Any, Self]:
        """With `by`, each value's own result. Rows without a value are under None."""
        by = self._sample.given.by
        levels = by.levels if by and self._sample.group is None else ()
        return MappingProxyType({level: self._viewed(group=code) for code, level in enumerate(levels)})

    @cached_property
    def _shape_findings(self) -> list[Finding]:
        return review_shape(self._sample, self._moments) if self._has_distances else []

    @property
    def _shape_warnings(self) -> list[Finding]:
        return [finding for finding in self._shape_findings if finding.level == "warning"]

    @cached_property
    def _warnings_by_group(self) -> dict[Any, list[Finding]]:
        return {level: group._shape_warnings for level, group in islice(self.groups.items(), SHOWN_GROUPS)}

    def _group_findings(self) -> Iterable[Finding]:
        by = self._sample.given.by
        warnings = {level_name(level): found for level, found in self._warnings_by_group.items()}
        return in_groups(by.name, warnings, self._shape_findings) if by else ()

    @property
    def _input_findings(self) -> list[Finding | None]:
        return [dropped_rows(self._sample), *self._sample.given.findings]

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        sample, linear = self._sample, self._has_distances
        return in_order(
            [
                constant(sample.columns, "every coefficient") if math.isnan(self.kendall.value) else None,
                *self._shape_findings,
                *self._group_findings(),
                small_n(self.n, self.pearson) if linear else small_n(self.n, self.spearman, "ρ"),
                *self._input_findings,
                ties(sample, self.n, self._tied_pairs),
            ]
        )

    def without(self, rows: int | Iterable[int]) -> Self:
        """A new result that also leaves out these rows, numbered by their position in the input."""
        more = self._sample.given.row_numbers(rows)
        return self._excluding({*self.excluded, *more})

    def _excluding(self, rows: Iterable[int]) -> Self:
        sample = replace(self._sample, excluded=tuple(sorted(rows)))
        return replace(self, _sample=sample, _before_exclusion=self._all_rows)

    def _viewed(self, **changes: Any) -> Self:
        return replace(self, _sample=replace(self._sample, **changes), _before_exclusion=None)

    def _with_log(self, log: str) -> Self:
        return self._viewed(log=log)

    @property
    def _all_rows(self) -> "CorrResult":
        return self._unexcluded if self.excluded else self

    @cached_property
    def _unexcluded(self) -> "CorrResult":
        return self._before_exclusion or self._viewed(excluded=())

    @property
    def _flagged(self) -> tuple[int, ...]:
        return next((f.rows for f in self._shape_findings if f.code in ("influential", "outlier")), ())

    @property
    def _checks(self) -> tuple[str, ...]:
        """What the review looks for, in words."""
        return (
            "outliers",
            "curves",
            "groups",
            "uneven spread",
            "skew",
            *["drift"] * self._has_rows,
            "shapes",
        )

    def _with_column(self, role: str, name: str | None) -> Self:
        """The same request, with another of the table's columns as "x", "y", "by" or "label"."""
        given, switched = self._sample.given, {**self._switched, role: name}
        if role in "xy":
            switched = {"x": given.columns[0].name, "y": given.columns[1].name} | switched
            fresh = observe([(switched[axis], axis) for axis in "xy"], given.table, search_groups=True)
            columns = tuple(new if axis == role else old for axis, old, new in zip("xy", given.columns, fresh.columns))
            given = replace(given, columns=columns, suspects=fresh.suspects)
        else:
            given = given.with_column(role, name)
        return replace(self._viewed(given=given, log=self._sample.log.replace(role, "")), _switched=switched)

    def _as_code(self) -> str:
        sample, by = self._sample, self._sample.given.by
        group = repr(by.levels[sample.group]) if by and sample.group is not None else ""
        return self._recipe.code(Change(sample.excluded, sample.log, self._switched, group))

    @cached_property
    def _influence(self) -> Influence:
        found = influence_of(self._pair)
        blank = np.full(self.n, math.nan)
        return found if self._has_distances else replace(found, pearson=blank, slope=blank, cooks=blank, leverage=blank)

    def influence(self) -> "pd.DataFrame":
        """By row number: each coefficient and the slope without that row, Cook's distance and leverage."""
        return frame(vars(self._influence), index=self._sample.rows).rename_axis("row")

    def predict(self, x: Any) -> "pd.DataFrame":
        """The line's value at each x, with intervals for the mean (ci) and for one new row (pi)."""
        given, column = new_values(x, self._sample.given.columns[0])
        return frame(self._prediction(column), index=given).rename_axis(column.name)

    def _prediction(self, given: Column) -> dict[str, Any]:
        x, y = self._sample.columns
        if math.isnan(self.fit.slope):
            reason = self.findings[0].message if self._has_distances else "Ordered categories have no distances."
            raise CorrmagicError(f"There is no line to predict from. {reason}")
        at = x.measure(given.log10() if x.logged else given)
        if x.logged and (bad := given.absolute[given.absolute <= 0]).size:
            raise CorrmagicError(f"{x.name} is on a log scale, which has no place for {wording.number(bad[0])}.")
        at = np.where(np.isfinite(at), at, np.nan)
        with np.errstate(over="ignore", invalid="ignore"):
            reaches = line.half_widths(self._moments, at, self._confidence)
            columns = prediction_columns(y, line.fitted(self._moments, at), *reaches)
        low, high = self._x_range
        return {**columns, "extrapolated": (at < low) | (at > high)}

    def to_frame(self) -> "pd.DataFrame":
        rows = {
            name: {
                "value": c.value,
                "pvalue": c.pvalue,
                "ci_low": c.ci[0],
                "ci_high": c.ci[1],
                "method": c.method,
            }
            for name, c in fields_of(self, "pearson spearman kendall").items()
        }
        return frame(list(rows.values()), index=list(rows)).assign(n=self.n)

    def _fields(self) -> dict[str, Any]:
        asked = {"x": self._sample.x.name, "y": self._sample.y.name, "log": self._sample.log or None}
        numbers = fields_of(self, "n dropped excluded pearson spearman kendall fit groups")
        return asked | {"confidence": self._confidence} | numbers
