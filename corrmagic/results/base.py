"""What every result offers."""

import dataclasses
import math
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType, ModuleType
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from corrmagic import wording
from corrmagic.analysis.base import Analysis
from corrmagic.core.coefficients import Coefficient
from corrmagic.core.models.line import Fit
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.finding import Finding
from corrmagic.inputs.table import distinct_names

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_RESULT_CLASSES: dict[type[Analysis], type["Result"]] = {}
_FOUND_ON_FIRST_USE: dict[type, tuple[str, ...]] = {
    Coefficient: ("ci", "pvalue", "method", "robust"),
    Fit: ("slope_ci",),
}


def views() -> ModuleType:
    """Load the views, which wait until something is shown."""
    from corrmagic.views import show

    return show


class Result(ABC):
    """What every corrmagic function returns. It cannot be changed, and computes costly fields on first use.

    At the end of a cell it shows its dashboard, and `print(result)` gives a report in plain text.
    """

    _analysis: Any

    def __init__(self, analysis: Analysis) -> None:
        object.__setattr__(self, "_analysis", analysis)

    def __init_subclass__(cls, wraps: type[Analysis]) -> None:
        _RESULT_CLASSES[wraps] = cls

    def __setattr__(self, name: str, value: Any) -> None:
        raise dataclasses.FrozenInstanceError(f"cannot assign to field {name!r}")

    @property
    def verdict(self) -> str:
        """The answer, in one or two plain sentences."""
        return str(views().verdict(self._analysis))

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What corrmagic has to say about the data, warnings first."""
        return analysis_of(self).findings

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame":
        """Give the numbers as a pandas DataFrame."""

    @abstractmethod
    def _fields(self) -> dict[str, Any]: ...

    def to_dict(self) -> dict[str, Any]:
        """Give the numbers and findings as strict JSON data, in which what is undefined is None."""
        fields = {"verdict": self.verdict} | self._fields() | {"findings": self.findings}
        return {name: _as_json(value) for name, value in fields.items()}

    def figure(self, ax: "Axes | None" = None, notes: bool = True) -> "Figure":
        """Draw the picture, with its findings and numbers, as a matplotlib Figure.

        With `ax`, the main plot goes into those axes. `notes=False` leaves out the findings. Either gives a clean
        plot for a paper, in your own matplotlib style.
        """
        figure: Figure = views().figure(self._analysis, ax, with_findings=notes)
        return figure

    def save(self, path: "str | os.PathLike[str]") -> None:
        """Write the result to a file, in the format that its suffix names.

        .html is one page that needs no kernel or network. .png, .svg and .pdf hold `figure()`, .json `to_dict()`,
        .csv `to_frame()`, and .md and .tex `to_table()`. If it fails, an existing file stays as it was.
        """
        views().save(self, path)

    def dashboard(self) -> Any:
        """Build the ipywidgets dashboard. Its `.result` follows what the user changes, and can be set."""
        return views().dashboard(self)

    def __str__(self) -> str:
        return str(views().text(self._analysis))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {views().caption(self._analysis)}>"

    def _ipython_display_(self) -> None:
        views().on_display(self)

    def _mime_(self) -> tuple[str, str]:
        """Show the result in marimo."""
        return "text/html", views().as_one_page(self._analysis)


class Grouped:
    """A result that `by` can split."""

    _analysis: Any

    @property
    def groups(self) -> Mapping[Any, Self]:
        """With `by`, each value's own result. Rows or queries without a value are under None."""
        return MappingProxyType({level: result_of(group) for level, group in self._answered_groups().items()})

    def _answered_groups(self) -> dict[Any, Analysis]:
        groups: dict[Any, Analysis] = self._analysis.groups
        return groups

    def _group_fields(self) -> dict[str, Any]:
        return {"groups": self.groups} if self.groups else {}


class OfRows(Grouped):
    """A result of one set of a table's rows."""

    @property
    def n(self) -> int:
        """The number of rows used."""
        return int(self._analysis.n)

    @property
    def dropped(self) -> int:
        """The number of rows left out for a missing or infinite value."""
        return int(self._analysis.dropped)

    @property
    def excluded(self) -> tuple[int, ...]:
        """The rows left out on request, by their position in the input."""
        return tuple(self._analysis.excluded)


class Selectable:
    """A result whose dashboard has a plot to select rows in."""

    _analysis: Any

    @property
    def selected(self) -> "pd.DataFrame":
        """The rows that are selected in this result's latest dashboard right now, with all their columns."""
        return views().selected(self, self._analysis.observations)


def result_of(analysis: Analysis) -> Any:
    """Wrap an analysis in its public face."""
    return _RESULT_CLASSES[type(analysis)](analysis)


def analysis_of(result: Result) -> Analysis:
    """Unwrap a result. It is a function, so that it stays out of the results' public members."""
    analysis: Analysis = result._analysis  # noqa: SLF001
    return analysis


def frame(*args: Any, **kwargs: Any) -> "pd.DataFrame":
    """Make a new frame each time, so that editing it cannot change the result."""
    import pandas as pd

    return pd.DataFrame(*args, **kwargs, copy=True)


def as_text_frame(table: Any) -> "pd.DataFrame":
    """Turn a report's table into a frame, whose index is its first column."""
    names, *columns = table.columns
    cells = frame([row[1:] for row in table.rows], index=names.cells, columns=[column.header for column in columns])
    cells.attrs["note"] = table.title  # the key to its marks
    return cells


def fields_of(source: object, *names: str) -> dict[str, Any]:
    """Give the named attributes as a dictionary."""
    return {name: getattr(source, name) for name in names}


def place_of(pair: tuple[Any, Any], names: list[str]) -> tuple[int, int]:
    """Find the cell for result["a", "b"]."""
    if not (isinstance(pair, tuple) and len(pair) == 2):
        raise CorrmagicError(f"Pick a pair by two names, such as [{names[0]!r}, {names[1]!r}].")
    for name in map(str, pair):
        if name not in names:
            hint = did_you_mean(name, names) or f" It has {wording.listing(names, 12)}."
            raise CorrmagicError(f"The result has no {wording.quoted(name)}.{hint}")
    return names.index(str(pair[0])), names.index(str(pair[1]))


def _as_json(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, Finding):
        return _as_json(fields_of(value, "code", "level", "message", "rows", "remedy", "columns"))
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        names += _FOUND_ON_FIRST_USE.get(Coefficient if isinstance(value, Coefficient) else type(value), ())
        return {name: _as_json(getattr(value, name)) for name in names}
    if isinstance(value, np.ndarray | np.number | np.bool_):
        return _as_json(value.tolist())
    if hasattr(value, "items"):
        entries = list(value.items())
        keys = distinct_names([str(key) for key, _ in entries])
        return {key: _as_json(item) for key, (_, item) in zip(keys, entries)}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
