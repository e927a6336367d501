"""The one role of each column of a table. Every kind of request, check and engine asks for it here."""

import math
import re
from collections import Counter
from enum import Enum
from typing import Any

import numpy as np

from corrmagic.core.arrays import seeded_rows
from corrmagic.errors import CorrmagicError
from corrmagic.inputs.columns.conversion import spells_dates, to_column
from corrmagic.inputs.columns.scales import are_answers
from corrmagic.inputs.columns.variables import is_missing, is_pandas, pick
from corrmagic.inputs.table import Table, content_of
from corrmagic.inputs.text.cells import VALUE_KINDS, TextCells, kind_of

NAMES_OF_TIME = re.compile(r"time|date|year|quarter|month|week|day|hour|period", re.IGNORECASE)
NAMED_AS_AN_ID = re.compile(r"(?i:(^|[\W_])id|^id[\W_].*|^subject|^rownames|^unnamed: ?0(\.\d)?)$|[a-z]I[Dd]$")
# These number the rows, unless a value repeats: a case is also a yes or no, and an index a price.
_NAMED_AS_A_NUMBERING = re.compile(
    r"#|\.+1|_c0|level_0|index|idx|obs|serial|no\.|nr\.?"
    r"|(row|case|patient|participant|respondent|subject)[\W_]?(no\.?|nr|num|number|#)?",
    re.IGNORECASE,
)
# These may well count 1, 2, 3 … and still be what is measured. R calls a column of row names X.
_NAMED_AS_AN_AMOUNT = re.compile(
    r"^(?!X$)\w\d*$|^n[A-Z_]|(?i:^count$|age\b|dose|size|step|epoch|iter|trial|round|rank|depth|temp|conc|cycle|position)"
)
_ADDRESS = re.compile(r"\S+@\S+\.\w+")
JUDGED_ROWS = 1000
_FEWEST_TO_COUNT = 20
_GLIMPSE = 200
_FIRST_VALUES = 30


class Role(Enum):
    """What a column is for. A role's value is the reason that is given where a column is left out for it."""

    MEASUREMENT = "numbers"
    TIME = "times"
    YES_OR_NO = "yes or no"  # in words
    SCALE = "a scale"
    CATEGORY = "categories"
    IDENTIFIER = "row numbers or ids"
    LABEL = "row labels"
    CONSTANT = "one level"
    EMPTY = "no values"
    UNREADABLE = "text among numbers"
    OTHER = "not numbers"


def roles_of(table: Table, *, is_a_tally: bool = False) -> dict[str, Role]:
    """The role of each column. In a tally, a level may have a single row."""
    return {name: _role(table, name, is_a_tally) for name in table.names}


def _role(table: Table, name: str, is_a_tally: bool) -> Role:
    content = table.contents[name]
    if content in ("empty", "other"):
        return Role.EMPTY if content == "empty" else Role.OTHER
    if has_fine_numbers(table[name]):
        return Role.MEASUREMENT
    if is_identifier(table, name):
        return Role.IDENTIFIER
    head = table.head(name, JUDGED_ROWS)
    if content == "text" and spells_dates(pick(head)):
        return Role.TIME
    if content == "number":
        try:
            # A cell of a file may be text, however far down it stands.
            kind = to_column(name, table[name] if _may_hide_text(head) else head).kind
            return {"date": Role.TIME, "category": Role.SCALE}.get(kind, Role.MEASUREMENT)
        except CorrmagicError:
            pass
    are_words = holds_words(head)
    if are_words and _ADDRESS.fullmatch(str(table.example(name))):  # they name people, however often they repeat
        return Role.LABEL
    if (found := table.levels(name)) is None:
        return Role.LABEL if are_words else Role.UNREADABLE
    levels, rows = found
    if len(levels.names) == rows > 2 and not (is_a_tally or levels.is_asked):
        return Role.LABEL if are_words else Role.UNREADABLE
    if levels.is_ordered:
        is_an_answer = are_answers([str(one).casefold() for one in levels.names])
        return Role.YES_OR_NO if is_an_answer and not levels.is_asked else Role.SCALE
    if not (are_words or levels.has_answers):
        return Role.UNREADABLE
    if 2 * len(levels.names) > rows and not is_a_tally:
        return Role.LABEL
    return Role.CATEGORY if len(levels.names) > 1 else Role.CONSTANT


def has_fine_numbers(series: Any) -> bool:
    """Tell quickly that a column is a measurement: it starts with many different floats that are not whole."""
    if not (is_pandas(series, "Series") or type(series) is np.ndarray) or series.dtype != np.float64:
        return False
    first = set(np.asarray(series)[:_FIRST_VALUES].tolist())
    return sum(value % 1 > 0 for value in first if math.isfinite(value)) > _FIRST_VALUES / 2


def _may_hide_text(series: Any) -> bool:
    return isinstance(series, TextCells | list) or str(getattr(series, "dtype", "")) == "object"


def is_identifier(table: Table, name: str) -> bool:
    """Whether a column of numbers only counts the rows, or names them or their units."""
    if table.contents[name] != "number" or has_fine_numbers(table[name]):
        return False
    head = table.head(name, JUDGED_ROWS if _is_named_as_an_id(table, name) else _FEWEST_TO_COUNT)
    try:
        column = to_column(name, head)
    except CorrmagicError:
        return False
    values = column.absolute[np.isfinite(column.values)]
    if column.kind != "number" or not len(values) or (values % 1).any():
        return False
    if _is_named_as_an_id(table, name):
        repeats = len(np.unique(values)) < len(values)
        return not (repeats and _NAMED_AS_A_NUMBERING.fullmatch(name) and not NAMED_AS_AN_ID.search(name))
    if len(values) < _FEWEST_TO_COUNT or NAMES_OF_TIME.search(name) or _NAMED_AS_AN_AMOUNT.search(name):
        return False
    return (
        _counts_up(head) and _counts_up(table.head(name, JUDGED_ROWS)) and not _is_one_of_several_rankings(table, name)
    )


def _is_one_of_several_rankings(table: Table, name: str) -> bool:
    """Whether another column holds the same numbers in another order, as a second judge's ranks do."""
    own = pick(table.head(name, JUDGED_ROWS))
    others = (
        pick(table.head(other, JUDGED_ROWS))
        for other in table.holding("number")
        if not _is_named_as_an_id(table, other)
    )
    return any(values != own and set(values) == set(own) for values in others)


def _is_named_as_an_id(table: Table, name: str) -> bool:
    has_no_name = table.leads_with_index and name == table.names[0]
    return has_no_name or bool(NAMED_AS_AN_ID.search(name) or _NAMED_AS_A_NUMBERING.fullmatch(name))


def _counts_up(series: Any) -> bool:
    values = pick(series)
    return values in (list(range(len(values))), list(range(1, len(values) + 1)))


def holds_words(series: Any) -> bool:
    """Whether the series is text that is not mostly numbers or dates. A few words among those are a fault."""
    if isinstance(series, TextCells):
        return series.kind == "text"
    if content_of(series) != "text":
        return False
    if is_pandas(getattr(series, "dtype", None), "CategoricalDtype"):
        return not spells_dates(series.dtype.categories)
    glimpse = Counter(pick(series, seeded_rows(len(series), _GLIMPSE)))
    kinds = Counter[str]()
    for value, count in glimpse.items():
        kinds["empty" if is_missing(value) else kind_of(str(value))] += count
    return kinds["text"] > sum(kinds[kind] for kind in VALUE_KINDS)
