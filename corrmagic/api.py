"""The public functions: check the arguments, read the inputs, return a result."""

import sys
from collections.abc import Iterable
from typing import Any, Unpack

from corrmagic.errors import CorrmagicError
from corrmagic.inputs.files import open_table
from corrmagic.inputs.ranking import rankings_of
from corrmagic.inputs.reading import Reading, ReadOptions
from corrmagic.inputs.sample import Sample, observe, row_numbers
from corrmagic.inputs.table import Table
from corrmagic.inputs.variables import named
from corrmagic.results.corr import CorrResult
from corrmagic.results.rank import RankOptions, RankResult
from corrmagic.results.recipe import CallSite


def _table(data: Any, reading: ReadOptions, *wanted: object) -> Table | None:
    options = Reading(**reading, wanted=tuple(name for name in wanted if isinstance(name, str)))
    return None if data is None else open_table(data, options)


def _checked_confidence(confidence: float) -> float:
    if not (isinstance(confidence, float) and 0 < confidence < 1):
        raise CorrmagicError(f"--confidence is a share above 0 and below 1, such as 0.95, not {confidence!r}.")
    return confidence


def _checked_log(log: str | None) -> str:
    if log not in (None, "", "x", "y", "xy", "yx"):
        raise CorrmagicError(f"--log (log=) is x, y or xy, not {log!r}.")
    return "".join(sorted(log or ""))


def corr(
    x: Any,
    y: Any,
    *,
    data: Any = None,
    by: Any = None,
    label: Any = None,
    exclude: int | Iterable[int] = (),
    log: str | None = None,
    align: str | None = None,
    confidence: float = 0.95,
    **reading: Unpack[ReadOptions],
) -> CorrResult:
    """The least-squares line, R², Pearson, Spearman and Kendall of y against x.

    With `data` (a data frame, a mapping of columns or a path), strings name its columns. `by` splits
    the rows into groups and `label` names them. `exclude` takes 0-based row numbers, `log` is "x", "y"
    or "xy", and `align` ("index" or "position") pairs Series whose indexes differ. `encoding`, `sheet`,
    `decimal` and `dates` say how to read a file.

    >>> round(corr([1, 2, 3, 4], [2, 1, 5, 7]).pearson.value, 3)
    0.891
    """
    axes, confidence = _checked_log(log), _checked_confidence(confidence)
    given = observe([(x, "x"), (y, "y")], _table(data, reading, x, y), by=by, label=label, align=align, search_groups=True)
    sample = Sample(given, axes, row_numbers(() if exclude is None else exclude, len(given)))
    sample.scaled  # noqa: B018  (refuse an impossible logarithm now, not on first use)
    return CorrResult(sample, confidence, _recipe=CallSite.of(sys._getframe(1)))


def rankcompare(a: Any, b: Any, *, k: int | None = None, penalty: float = 0.5, persistence: float = 0.9) -> RankResult:
    """How two ranked lists differ, also when their items or lengths do.

    A ranking is a sequence of items, best first, or a mapping or Series of item → score, highest first.
    `k` cuts both lists, `penalty` is what an undecided pair costs in Kendall, and `persistence` is how
    deep rank-biased overlap looks.

    >>> round(rankcompare(["a", "b", "c"], ["b", "a", "c"]).kendall, 3)
    0.333
    """
    first, second = rankings_of([named(a, "a"), named(b, "b")])
    return RankResult(first, second, RankOptions(k, penalty, persistence))
