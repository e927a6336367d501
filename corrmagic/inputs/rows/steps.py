"""What is done to the columns before any row is left out. Each step keeps every row in its place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Ints
from corrmagic.errors import CorrmagicError, did_you_mean
from corrmagic.inputs.columns.column import Column, Kind
from corrmagic.inputs.rows.observations import Observations
from corrmagic.spec.language import spell
from corrmagic.spec.spec import Spec

Columns = tuple[Column, ...]

_LARGEST_CODE = 10**9


def logged_places(spec: Spec, names: Sequence[str], are_numbers: Sequence[bool] = ()) -> list[int]:
    """The columns that `log` names. y is the response, and x every other column of numbers."""
    response = spec.kind.response
    is_a_pair = response == 1 and len(names) == 2
    others = [index for index in range(len(names)) if index != response and (is_a_pair or are_numbers[index])]
    axes = {"xy": others} if response is None else {"x": others, "y": [response], "xy": [*others, response]}
    axes["yx"] = axes["xy"]
    by_name = {name: [index] for index, name in enumerate(names)}
    meanings = by_name | axes if is_a_pair else axes | by_name  # in a pair, x and y are always the axes
    return sorted({index for name in _named_by(spec, "log", names, meanings) for index in meanings[name]})


def _named_by(spec: Spec, option: str, names: Sequence[str], further: Iterable[str] = ()) -> list[str]:
    """Return what an option lists. Each must be one of the columns' names, or of the further ones."""
    asked = spec[option] or ()
    if isinstance(asked, str):
        asked = [asked] if asked in names else [part.strip() for part in asked.split(",")]
    for name in map(str, asked):
        if name not in (*names, *further):
            hint = did_you_mean(name, names) or f" They are {wording.listing(names, 12)}."
            raise CorrmagicError(f"{spell(option)} names {wording.quoted(name)}, which is none of the columns.{hint}")
    return list(map(str, asked))


def reversed_names(observations: Observations, spec: Spec) -> list[str]:
    return _named_by(spec, "reverse", [column.name for column in observations.columns])


def reversal(columns: Columns, observations: Observations, spec: Spec) -> Columns:
    """Turn some items round, between the ends of the scale that all the items share."""
    names = reversed_names(observations, spec)
    if not names:
        return columns
    if not all(column.is_ordered and not column.origin and column.kind != "date" for column in columns):
        raise CorrmagicError(f"{spell('reverse')} needs grades in an order, such as 1 to 5.")
    scores = np.concatenate([column.values[np.isfinite(column.values)] for column in columns])
    both_ends = scores.min() + scores.max() if len(scores) else 0
    return tuple(one.with_values(both_ends - one.values) if one.name in names else one for one in columns)


def logged_columns(observations: Observations, spec: Spec) -> list[int]:
    if not spec["log"]:
        return []
    columns = observations.columns
    are_amounts = [column.kind == "number" and not (column.levels or column.is_yes_or_no) for column in columns]
    return logged_places(spec, [column.name for column in columns], are_amounts)


def as_axes(indexes: Iterable[int]) -> str:
    """Of a pair's columns: "", "x", "y" or "xy"."""
    return "".join("xy"[index] for index in indexes)


def outcome_as_yes_or_no(columns: Columns, observations: Observations, spec: Spec) -> Columns:
    """For a logistic fit, a response of two codes, such as 1 and 2, is a yes or no. The higher one is the event."""
    index = spec.kind.response
    if spec["fit"] != "logistic" or index is None or columns[index].is_yes_or_no or columns[index].kind != "number":
        return columns
    y = columns[index]
    values = np.unique(y.values[np.isfinite(y.values)])
    if len(values) != 2 or (values % 1).any() or np.abs(values).max() > _LARGEST_CODE:
        _refuse_shares_of_trials(y, observations)
        return columns
    events = np.where(np.isfinite(y.values), y.values == values[1], np.nan)
    return (*columns[:index], Column(y.name, events, levels=tuple(map(y.spell, values))), *columns[index + 1 :])


def _refuse_shares_of_trials(y: Column, observations: Observations) -> None:
    """They would get the curve with four parameters, which is not the logistic regression that is meant."""
    trials = observations.weights
    if trials is None or (np.abs(y.absolute - 0.5) > 0.5).any():
        return
    hits = y.absolute * trials.values
    if observations.counts or not (np.abs(hits - np.round(hits)) > 0.05).any():
        raise CorrmagicError(
            f"{y.name} holds shares of {trials.name}, and a logistic regression needs a yes or no in each row. "
            f"Give each x one row for its yeses and one for its noes, and name their number with {spell('counts')}."
        )


def logarithm(columns: Columns, observations: Observations, spec: Spec) -> Columns:
    logged = list(columns)
    for index in logged_columns(observations, spec):
        column = columns[index]
        if column.kind == "date" or column.levels:
            what = "dates" if column.kind == "date" else "categories"
            raise CorrmagicError(
                f"{column.name} holds {what}, which have no logarithm. Leave it out of {spell('log')}."
            )
        logged[index] = column.log10()
    return tuple(logged)


def changes(columns: Columns, observations: Observations, spec: Spec) -> Columns:
    if not spec["changes"]:
        return columns
    for column in columns:
        if column.is_category:
            raise CorrmagicError(f"{column.name} holds categories, which have no distances and so no changes.")
    _refuse_unfit_series(observations, spec, "changes")
    previous = observations.timeline.previous
    return tuple(_less_the_previous(column, previous) for column in columns)


def _less_the_previous(column: Column, previous: Ints) -> Column:
    with np.errstate(invalid="ignore", over="ignore"):
        differences = column.minus(column.take(previous))
    differences[(previous < 0) | ~np.isfinite(column.values) | ~np.isfinite(column.values[previous])] = np.nan
    kind: Kind = "number" if column.kind == "number" else "duration"
    return Column(f"changes in {column.title}", differences, kind, changes_of=column.title)


def lag(columns: Columns, observations: Observations, spec: Spec) -> Columns:
    steps = int(spec["lag"])
    if not steps:
        return columns
    _refuse_unfit_series(observations, spec, "lag")
    x, y = columns
    partners = observations.timeline.before(steps)
    moved = x.take(partners)  # with its exact values, which stay true
    when = f" {wording.count(abs(steps), 'row')} {'earlier' if steps > 0 else 'later'}"
    moved = replace(moved, name=x.name + when, changes_of=x.changes_of and x.changes_of + when)
    return replace(moved, values=np.where(partners < 0, np.nan, moved.values)), y


def _refuse_unfit_series(observations: Observations, spec: Spec, option: str) -> None:
    if observations.counts:
        raise CorrmagicError(f"A tally's cases have no order. Use only one of {spell('counts')} and {spell(option)}.")
    timeline = observations.timeline
    cluster = observations.cluster
    if cluster and timeline.time is None and np.count_nonzero(np.diff(cluster.codes)) >= len(cluster.levels):
        raise CorrmagicError(
            f"The rows of each {cluster.name} do not stand together, so it is open whether they are one series or "
            f"several. Add {spell('time')}."
        )
    if not timeline.keeps_the_order:  # then rows of one time have no order to go by
        timeline.refuse_repeated_times()
    if option == "lag" and timeline.time is None and (falling := observations.falling_times()):
        raise CorrmagicError(
            f"{falling} runs from the newest row to the oldest, so a lag would pair the wrong way. "
            f"Add {spell('time', falling)}."
        )
    longest = timeline.longest
    if abs(spec["lag"] if option == "lag" else 0) + spec["changes"] >= longest:
        series = "the longest series has" if observations.timeline.groupings else "there are"
        raise CorrmagicError(
            f"{spell(option, spec[option])} reaches past the data: {series} only {wording.count(longest, 'row')}."
        )


# The order matters: a change in a logarithm is a rate of growth, and a lag pairs finished columns.
STEPS: tuple[Callable[[Columns, Observations, Spec], Columns], ...] = (
    outcome_as_yes_or_no,
    reversal,
    logarithm,
    changes,
    lag,
)
