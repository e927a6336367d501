"""What every result offers."""

import dataclasses
import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Array, Floats
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.finding import Finding
from corrmagic.inputs.column import Column
from corrmagic.inputs.table import distinct_names
from corrmagic.results.recipe import Recipe

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


def _views() -> ModuleType:
    from corrmagic.views import show

    return show


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    _kind: ClassVar[str]  # names the modules in views/pages and views/live that show it
    _title: str = field(default="", kw_only=True)
    _recipe: Recipe = field(default=Recipe(), kw_only=True)

    @property
    @abstractmethod
    def findings(self) -> tuple[Finding, ...]:
        """What corrmagic has to say about the data, warnings first."""

    @abstractmethod
    def to_frame(self) -> "pd.DataFrame":
        """The numbers as a pandas DataFrame."""

    @abstractmethod
    def _fields(self) -> dict[str, Any]: ...

    def to_dict(self) -> dict[str, Any]:
        """The numbers and findings as strict JSON data: what is undefined is None."""
        return {name: plain(value) for name, value in {**self._fields(), "findings": self.findings}.items()}

    def figure(self) -> "Figure":
        """The picture, with its findings and numbers, as a matplotlib Figure."""
        figure: Figure = _views().figure(self)
        return figure

    def dashboard(self) -> Any:
        """The ipywidgets dashboard. Its `.result` follows what the user changes in it."""
        return _views().dashboard(self)

    def __getstate__(self) -> dict[str, Any]:
        """Without what was computed on first use."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __str__(self) -> str:
        return str(_views().text(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {_views().headline(self)}>"

    def _ipython_display_(self) -> None:
        _views().on_display(self)

    def _mime_(self) -> tuple[str, str]:
        """How marimo shows an object."""
        return "text/html", _views().as_one_page(self)


def frame(*args: Any, **kwargs: Any) -> "pd.DataFrame":
    """A new frame each time, so that editing it cannot change the result."""
    import pandas as pd

    return pd.DataFrame(*args, **kwargs, copy=True)


def fields_of(source: object, names: str) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names.split()}


def plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value) if f.name[0] != "_"}
    if isinstance(value, np.ndarray | np.number | np.bool_):
        return plain(value.tolist())
    if hasattr(value, "items"):
        entries = list(value.items())
        return {key: plain(item) for key, (_, item) in zip(distinct_names([str(key) for key, _ in entries]), entries)}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


def place_of(pair: tuple[Any, Any], names: list[str]) -> tuple[int, int]:
    """For result["a", "b"]."""
    if not (isinstance(pair, tuple) and len(pair) == 2):
        raise CorrmagicError(f"Pick a pair by two names, such as [{names[0]!r}, {names[1]!r}].")
    for name in map(str, pair):
        if name not in names:
            hint = did_you_mean(name, names) or f" It has {wording.listing(names, 12)}."
            raise CorrmagicError(f"The matrix has no {wording.quoted(name)}.{hint}")
    return names.index(str(pair[0])), names.index(str(pair[1]))


def prediction_columns(y: Column, value: Floats, mean_reach: Floats, row_reach: Floats) -> dict[str, Array]:
    """`value` is measured from y's origin; the columns are in the user's units."""
    spans: dict[str, Any] = {
        "value": 0,
        "ci_low": -mean_reach,
        "ci_high": mean_reach,
        "pi_low": -row_reach,
        "pi_high": row_reach,
    }
    return {name: y.to_user_units(value + float(y.origin) + span) for name, span in spans.items()}
