"""Whether the groups of a pair differ."""

from typing import TYPE_CHECKING, Any

from corrmagic.analysis.pair.comparison import GroupComparison
from corrmagic.core.coefficients import COEFFICIENTS
from corrmagic.results.base import fields_of, frame

if TYPE_CHECKING:
    import pandas as pd


class Comparison:
    """Whether the groups of `by` differ. The tests are the textbook's, and rows without a group take no part."""

    def __init__(self, comparison: GroupComparison) -> None:
        self._comparison = comparison

    @property
    def slope_pvalue(self) -> float:
        """The F test of one common slope."""
        return self._comparison.slope_pvalue

    @property
    def model_pvalue(self) -> float:
        """The F test of one common line or curve, as `fit` chose it. NaN for the robust line."""
        return self._comparison.model_pvalue

    @property
    def pearson_pvalue(self) -> float:
        """The χ² test of one common r, on Fisher's z."""
        return self._comparison.pearson_pvalue

    @property
    def pairs(self) -> "pd.DataFrame":
        """For every two groups, the second's r less the first's, with Zou's interval and Holm's adjusted p."""
        import pandas as pd

        index = pd.MultiIndex.from_tuples(self._comparison.pairs_of_levels, names=["first", "second"])
        return frame(self._comparison.differences, index=index)

    @property
    def groups(self) -> "pd.DataFrame":
        """A row for each group, with its line and its coefficients."""
        groups = self._comparison.pair.groups
        rows = []
        for group in groups.values():
            row = {
                "n": group.n,
                "slope": group.fit.slope,
                "slope_se": group.fit.slope_se,
                "intercept": group.fit.intercept,
            }
            for name in COEFFICIENTS:
                found = group.coefficient(name)
                row |= {name: found.value, f"{name}_low": found.ci[0], f"{name}_high": found.ci[1]}
                row[f"{name}_pvalue"] = found.pvalue
            rows.append(row)
        return frame(rows, index=list(groups))

    def __repr__(self) -> str:
        return f"<Comparison: one slope, p = {self.slope_pvalue:.3g}; one r, p = {self.pearson_pvalue:.3g}>"


def exported(comparison: GroupComparison) -> dict[str, Any]:
    """Give the comparison as plain data."""
    columns = comparison.differences
    pairs = [
        {"first": first, "second": second} | dict(zip(columns, numbers))
        for (first, second), *numbers in zip(comparison.pairs_of_levels, *columns.values())
    ]
    return fields_of(comparison, "slope_pvalue", "model_pvalue", "pearson_pvalue") | {"pairs": pairs}
