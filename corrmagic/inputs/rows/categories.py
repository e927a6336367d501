"""Any column as one side of a pair: numbers stay numbers, two levels become 0 and 1, and more become a category."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs import limits
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.grouping import levels_in, spellings_in
from corrmagic.inputs.columns.levels import Levels, level_text, levels_of
from corrmagic.inputs.columns.scales import answer_of
from corrmagic.inputs.columns.variables import Named
from corrmagic.inputs.roles import holds_words
from corrmagic.inputs.rows.factors import MarkedFactor
from corrmagic.names import shorten
from corrmagic.spec.language import spell


def any_column(variable: Named) -> Column:
    if isinstance(variable, MarkedFactor) or holds_words(variable.value):
        return _category_of(variable)
    try:
        return to_column(variable.name, variable.value)
    except CorrmagicError:
        # Text such as 3+ or "true" is no number, but may be a level of a scale.
        codes, spellings = spellings_in(variable)
        levels = levels_in(variable, codes, spellings) if len(spellings) <= limits.LEVELS else None
        if not (levels and (levels.is_ordered or levels.has_answers)):
            raise
    return _category_of(variable)


def _category_of(variable: Named) -> Column:
    codes, spellings = spellings_in(variable)
    levels = levels_in(variable, codes, spellings)
    return as_category(variable.name, _with_gaps(levels.codes)[codes], levels)


def _with_gaps(codes: Sequence[int]) -> Floats:
    """The codes as floats, followed by one more gap for the index −1 to find."""
    return np.array([np.nan if code < 0 else code for code in (*codes, -1)])


def as_category(name: str, codes: Floats, levels: Levels) -> Column:
    return Column(
        name,
        codes,
        "category",
        levels=tuple(map(level_text, levels.names)),
        is_ordered=levels.is_ordered,
        is_order_guessed=levels.is_order_guessed,
        notes=levels.notes,
    )


def with_two_levels_as_numbers(column: Column, present: Sequence[int] | None = None) -> Column:
    """The later level becomes 1. `present` has the codes of the whole column, if its values are only a sample."""
    if not column.is_category:
        return column
    if present is None:
        present = np.flatnonzero(np.bincount(column.values[np.isfinite(column.values)].astype(int))).tolist()
    names = [column.levels[code] for code in present] if len(present) <= 2 else []
    answers = [answer_of(name.casefold()) for name in names]
    if answers in ([0], [1]):  # a model may never say yes
        levels = (names[0], "yes") if answers == [0] else ("no", names[0])
        return Column(column.name, column.values * 0 + bool(answers[0]), levels=levels, notes=column.notes)
    if len(names) != 2:
        return column
    no, yes = present[::-1] if answers == [1, 0] and not column.is_ordered else present
    levels = column.levels[no], column.levels[yes]
    message = f"In {column.name}, {shorten(levels[1])} is 1 and {shorten(levels[0])} is 0."
    notes = (*column.notes, Finding("read-as", "note", message, columns=(column.name,)))
    values = (column.values - no) / (yes - no) + 0.0
    return Column(column.name, values, levels=levels, is_order_guessed=column.is_order_guessed, notes=notes)


def refuse_row_names(column: Column, is_a_tally: bool) -> None:
    if not column.is_category:
        return
    if 2 < len(column.levels) == np.count_nonzero(np.isfinite(column.values)) and not (column.is_ordered or is_a_tally):
        raise CorrmagicError(
            f"{column.name} holds text that is different in every row, such as {wording.quoted(column.levels[0])}, so "
            f"nothing can go with it. To name the points by it, use {spell('label')}."
        )
    limits.enforce(len(column.levels), limits.LEVELS, column.name, "levels", "Join the rare ones.")


def on_one_scale(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Raters' labels, coded alike. Numbers stay as they are, unless two raters give only 0 and 1."""
    if len(columns) == 2 and all(column.is_yes_or_no for column in columns):
        return tuple(Column(one.name, one.values, "category", levels=one.level_names) for one in columns)
    if not any(column.is_category for column in columns):
        return tuple(columns)
    columns = [replace(one, kind="category", levels=("no", "yes")) if one.is_yes_or_no else one for one in columns]
    for column in columns:
        if not column.is_category:
            raise CorrmagicError(f"{column.name} holds numbers, and others hold labels. Write them all alike.")
    if all(column.is_ordered and column.levels == columns[0].levels for column in columns):
        return tuple(columns)
    spellings = list(dict.fromkeys(level for column in columns for level in column.levels))
    limits.enforce(len(spellings), limits.LEVELS, "The list of labels", "levels", "Join the rare ones.")
    shared = levels_of("the labels", spellings, [sum(one in c.levels for c in columns) for one in spellings])
    code_of = dict(zip(spellings, shared.codes))
    if len(shared.names) == sum(len(column.levels) for column in columns) > len(columns):
        examples = " and ".join(wording.quoted(column.levels[0]) for column in columns[:2])
        raise CorrmagicError(f"The columns share no label, as with {examples}. Write them all alike.")

    def recoded(column: Column) -> Column:
        codes = _with_gaps([code_of[level] for level in column.levels])
        found = as_category(column.name, codes[np.nan_to_num(column.values, nan=-1).astype(int)], shared)
        return replace(found, notes=(*column.notes, *found.notes))

    return tuple(map(recoded, columns))
