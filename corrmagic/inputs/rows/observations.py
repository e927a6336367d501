"""Copies of the user's variables, and of the columns that options name."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Bools, Floats, Ints, seeded_rows
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.inputs.columns.column import Column
from corrmagic.inputs.columns.conversion import to_column
from corrmagic.inputs.columns.grouping import Grouping, any_grouping, grouping_of, level_name
from corrmagic.inputs.columns.pairing import index_of, is_default_index, pair_up
from corrmagic.inputs.columns.variables import Named, is_pandas, named
from corrmagic.inputs.rows.categories import any_column, with_two_levels_as_numbers
from corrmagic.inputs.rows.covariates import counts_of, covariate_of, times_of, weights_of
from corrmagic.inputs.rows.labels import Labels, natural_labels
from corrmagic.inputs.rows.other_columns import PROBED_ROWS, possible_groupings, probed_numbers
from corrmagic.inputs.rows.tally import margins_of, without_margins
from corrmagic.inputs.rows.timeline import Timeline, times_in
from corrmagic.inputs.table import Table
from corrmagic.names import shorten_apart
from corrmagic.spec.option import ValueKind
from corrmagic.spec.options import OPTIONS

_CONVERTERS: dict[ValueKind, Callable[[Named], Any]] = {
    ValueKind.GROUPS: grouping_of,
    ValueKind.LABELS: lambda variable: Labels(variable.name, variable.value),
    ValueKind.SUBJECTS: any_grouping,
    ValueKind.WEIGHTS: weights_of,
    ValueKind.COUNTS: counts_of,
    ValueKind.TIMES: times_of,
    ValueKind.COVARIATES: covariate_of,
}
_UNNAMED = {"by": "group"}  # what a column without a name is called, if not by its option
_MOST_SEARCHED = 50


@dataclass(frozen=True, eq=False)
class Observations:
    """Copies of the user's variables, every row still in its place."""

    columns: tuple[Column, ...]
    extras: Mapping[str, Any] = field(default_factory=dict)  # by the option that names it, a further column
    other_groupings: tuple[Grouping, ...] = ()  # other columns that may hide groups
    other_numbers: tuple[Column, ...] = ()  # and those that may be a common cause
    table: Table | None = None
    findings: tuple[Finding, ...] = ()
    unusable: Bools | None = None  # rows that a rival model has no prediction for
    left_behind: Mapping[Any, int] = field(default_factory=dict)  # by group, unusable rows that stayed in an engine
    index: Any = None  # pandas' labels of the rows
    has_indexes: bool = False  # several variables brought an index, so there was a choice of how to pair them
    tally_rows: Ints | None = None  # where these are some cases of a tally, the row that each comes from
    tally_counts: Floats | None = None  # and the count of each of the tally's rows
    numbered: bool = True  # false for a sample, whose rows' places mean nothing to the user
    # The table that these are some columns of. It is no field, so observations made from these do not inherit it.
    part_of: InitVar["Observations | None"] = None
    _table_timeline: ClassVar[Timeline | None] = None

    def __post_init__(self, part_of: "Observations | None") -> None:
        if part_of is not None:  # so that each pair of a table need not sort the rows again
            object.__setattr__(self, "_table_timeline", part_of.timeline)

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def by(self) -> Grouping | None:
        return self.extras.get("by")

    @property
    def labels(self) -> Labels | None:
        return self.extras.get("label")

    @property
    def within(self) -> Grouping | None:
        return self.extras.get("within")

    @property
    def cluster(self) -> Grouping | None:
        return self.extras.get("cluster")

    @property
    def weights(self) -> Column | None:
        """Also a tally's counts."""
        return self.extras.get("weights") or self.counts

    @property
    def counts(self) -> Column | None:
        return self.extras.get("counts")

    @property
    def controls(self) -> tuple[Column | Grouping, ...]:
        """All that is held fixed."""
        named_controls = self.extras.get("control", ())
        return (*named_controls, self.within) if self.within else named_controls

    @cached_property
    def timeline(self) -> Timeline:
        """By the column of times, else by an index of times, else as the rows stand."""
        if self._table_timeline is not None:
            return self._table_timeline
        time = self.extras.get("time")
        if not time and self.index is not None and self.index.nlevels == 1:
            time = times_in(str(self.index.name or "the index"), self.index.to_series())
        timeline = Timeline(len(self), time, tuple(filter(None, (self.by, self.within))))
        # Each unit is a series of its own, unless the times show one series that runs through them all.
        if self.cluster and (not time or len(timeline.repeats)):
            timeline = replace(timeline, groupings=(*timeline.groupings, self.cluster))
        if "time" in self.extras:
            timeline.refuse_repeated_times()
        return timeline

    @property
    def has_weights(self) -> bool:
        """Whether the rows have weights that are no counts of cases."""
        return "weights" in self.extras

    @property
    def is_dated(self) -> bool:
        """Whether an option or an index of dates says that the rows are a series."""
        return "time" in self.extras or is_pandas(self.index, "DatetimeIndex", "PeriodIndex")

    def falling_times(self) -> str | None:
        """A column of the table that shows the newest row to stand first."""
        table = self.table
        for name in table.names[:_MOST_SEARCHED] if table and len(self) > 2 else ():
            times = times_in(name, table[name]) if table and table.contents[name] != "other" else None
            previous = self.timeline.previous
            if times and len(times) == len(self) and (times.values < times.values[previous])[previous >= 0].all():
                return name
        return None

    def names_of(self, *options: str) -> dict[str, Any]:
        """For each option, the name of its column, a list of names where it takes several, or None."""
        found = {option: self.extras.get(option) for option in options}
        return {
            option: [one.name for one in extra] if isinstance(extra, tuple) else extra and extra.name
            for option, extra in found.items()
        }

    def __getstate__(self) -> dict[str, Any]:
        """The table serves only to switch columns, and cannot be pickled."""
        return vars(self) | {"table": None}

    def row_numbers(self, rows: Any) -> tuple[int, ...]:
        """Checked row numbers, from none, one, several, or a mask with an entry for every row."""
        if rows is None:
            return ()
        listed = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
        if listed and len(listed) == len(self) and all(isinstance(row, bool | np.bool_) for row in listed):
            if self.index is not None and (theirs := index_of(rows)) is not None and not theirs.equals(self.index):
                raise CorrmagicError("The mask to exclude has another index than the data. Reindex it to match.")
            return tuple(np.flatnonzero(listed).tolist())
        if listed and is_pandas(rows, "Index") and self.index is not None and not is_default_index(self.index):
            raise CorrmagicError("Rows are excluded by position, not by index label. Give a mask, such as df.x > 9.")
        for row in listed:
            if isinstance(row, bool) or not hasattr(row, "__index__") or not 0 <= row < len(self):
                raise CorrmagicError(
                    f"Cannot exclude {wording.quoted(row)}: rows are numbered 0 to {len(self) - 1:,}, "
                    "by their place in the input."
                )
        return tuple(sorted(set(map(operator.index, listed))))

    def with_extra(self, option: str, names: str | Sequence[str] | None) -> "Observations":
        """With other columns of the table, or with none, for an option."""
        extras = {other: extra for other, extra in self.extras.items() if other != option}
        listed = [names] if isinstance(names, str) else list(names or ())
        old = self.extras.get(option)
        if isinstance(old, tuple) and listed and set(listed) <= {one.name for one in old}:  # they need no table
            extras[option] = tuple(one for one in old if one.name in listed)
        elif listed and self.table:
            kept = {one.name: one for one in old} if isinstance(old, tuple) else {}
            new = _extra(option, [Named(name, self.table[name]) for name in listed if name not in kept])
            extras[option] = (*(kept[name] for name in listed if name in kept), *new) if kept else new
        return replace(self, extras=extras)

    def with_columns(self, indexes: Sequence[int]) -> "Observations":
        """With only some of the columns, whose own values are not searched for groups."""
        columns = tuple(self.columns[index] for index in indexes)
        names = [column.name for column in columns]
        groupings = tuple(grouping for grouping in self.other_groupings if grouping.name not in names)
        numbers = tuple(column for column in self.other_numbers if column.name not in names)
        return replace(
            self, columns=columns, other_groupings=groupings, other_numbers=numbers, findings=(), part_of=self
        )

    def with_axis(self, axis: str, name: str) -> "Observations":
        """With another column of the table as "x" or "y"."""
        names = {"x": self.columns[0].name, "y": self.columns[1].name} | {axis: name}
        fresh = observe([(names[each], each) for each in "xy"], self.table, search_groups=True)
        columns = [new if each == axis else old for each, old, new in zip("xy", self.columns, fresh.columns)]
        return replace(
            self, columns=tuple(columns), other_groupings=fresh.other_groupings, other_numbers=fresh.other_numbers
        )

    def taken(self, rows: Ints) -> "Observations":
        """These rows, which may repeat, as a table of their own without counts. They are at most the probed ones."""
        probed = seeded_rows(len(self), PROBED_ROWS)
        indexes = np.searchsorted(probed, rows) if len(probed) == len(self) else None

        def of_rows(one: Any, which: Ints = rows) -> Any:
            if isinstance(one, tuple):
                return tuple(of_rows(each, which) for each in one)
            return one.take(which) if isinstance(one, Column) else replace(one, codes=one.codes[which])

        extras = {name: of_rows(extra) for name, extra in self.extras.items() if name not in ("counts", "label")}
        counts = self.counts.values if self.counts else None
        groupings, numbers = (
            ((), ()) if indexes is None else of_rows((self.other_groupings, self.other_numbers), indexes)
        )
        return Observations(
            of_rows(self.columns), extras, groupings, numbers, tally_rows=rows, tally_counts=counts, numbered=False
        )

    def without_codes(self, codes: list[float]) -> "Observations":
        """With these values missing."""

        def cleaned(extra: Any) -> Any:
            if isinstance(extra, tuple):
                return tuple(map(cleaned, extra))
            return extra.without_codes(codes) if isinstance(extra, Column) else extra

        extras = {option: cleaned(extra) for option, extra in self.extras.items()}
        return replace(self, columns=cleaned(self.columns), extras=extras)

    def against_truth(self) -> list["Observations"]:
        """The first column is the truth. Each other one as x against it, on the rows that all of them have."""
        truth = self.columns[0]
        models = [model.coded_as(truth) for model in self.columns[1:]]
        for column in (truth, *models):
            if column.is_category:
                raise CorrmagicError(f"{column.name} holds categories, so no error can be measured. Give numbers.")
            if column.kind != truth.kind:
                raise CorrmagicError(
                    f"{truth.name} holds {truth.kind}s and {column.name} {column.kind}s. Convert one to the other."
                )
        gaps = ~np.all([np.isfinite(model.values) for model in models], axis=0)
        recoded = [(new.name,) for old, new in zip(self.columns[1:], models) if new is not old]
        findings = tuple(one for one in self.findings if one.columns not in recoded)  # the truth's note speaks for them
        shared = replace(self, findings=findings, unusable=gaps if len(models) > 1 else None)
        return [replace(shared, columns=(model, truth)) for model in models]

    def describe(self, rows: Ints, columns: Sequence[Column]) -> list[tuple[str, ...]]:
        """For each row, its name and values, a line each."""
        lines = [self.row_names(rows, on_screen=True)] if self.numbered else []
        lines += [[f"{column.name}: {text}" for text in column.spell_rows(rows)] for column in columns[:10]]
        if by := self.by:
            lines.append([f"{by.name}: {level_name(by.levels[code])}" for code in by.codes[rows].tolist()])
        return list(zip(*lines))

    def how_many(self, rows: Sequence[int] | Ints) -> tuple[int, str]:
        """The number of these rows and the word for one. In a tally, it is the number of all their cases."""
        indexes = np.asarray(rows, int)
        if self.tally_rows is not None and self.tally_counts is not None:
            return int(self.tally_counts[np.unique(self.tally_rows[indexes])].sum()), "case"
        return (int(self.counts.values[indexes].sum()), "case") if self.counts else (len(rows), "row")

    def row_list(self, rows: Sequence[int], *, on_screen: bool = False) -> str:
        """List the first few rows, by their labels where they have any."""
        if not (self._shows_labels(on_screen) or self._has_own_numbers):
            return wording.row_list(rows)
        return wording.listing([*self.row_names(np.array(rows[:4]), on_screen=on_screen), *rows[4:]], 4, width=80)

    def _shows_labels(self, on_screen: bool) -> bool:
        return self.labels is not None and (on_screen or not self.labels.is_guessed)

    @property
    def _has_own_numbers(self) -> bool:
        """This holds for a frame that was filtered or sorted, whose index still has the old row numbers."""
        index = self.index
        return index is not None and index.dtype.kind in "iu" and index.name is None and not is_default_index(index)

    def row_names(self, rows: Ints, *, on_screen: bool = False) -> list[str]:
        """Name each row as 'row 7', with its label where it has one. A guessed label is given only `on_screen`."""
        names = [[f"row {row}"] for row in rows.tolist()]
        if self._has_own_numbers:  # the user looks a row up by its index, and excludes it by its position
            names = [[f"index {label}", *name] for label, name in zip(self.index[rows], names)]
        if self.labels and self._shows_labels(on_screen):
            names = [[*name, label] for name, label in zip(names, shorten_apart(self.labels.of(rows), 40))]
        return [f"{first} ({', '.join(filter(None, rest))})" if any(rest) else first for first, *rest in names]

    def with_guessed_labels(self, finding: Finding) -> Finding:
        """The finding with a second wording for the screen, in which its rows have their guessed labels."""
        if not (finding.rows and self.labels and self.labels.is_guessed):
            return finding
        plain, labelled = self.row_list(finding.rows), self.row_list(finding.rows, on_screen=True)
        return replace(finding, on_screen=labelled.join(finding.under_the_verdict.rsplit(plain, 1)))


def observe(
    variables: Sequence[tuple[object, str]],
    table: Table | None = None,
    extras: Mapping[str, Sequence[object]] | None = None,
    *,
    align: str | None = None,
    search_groups: bool = False,
    keeps_levels: bool = False,
    keep_totals: bool = False,
) -> Observations:
    """`variables` pairs each value, or column name, with the name it gets if it has none.

    `extras` has the values or names of each option that takes columns. Unless it `keeps_levels`, a category of two
    becomes 0 and 1.
    """
    extras = extras or {}
    wanted = [*variables, *((one, _UNNAMED.get(option, option)) for option, given in extras.items() for one in given)]
    found = [named(table.variable(given) if table else given, default) for given, default in wanted]
    paired, findings = pair_up(found, align)
    # Once rows were reordered by label, the table's other columns no longer line up with them.
    beside = None if findings else table
    if "counts" in extras and not keep_totals:
        paired, margins = _without_margins(paired, [default for _, default in wanted].index("counts"), beside)
        findings += margins
    main = paired[: len(variables)]
    n = len(main[0].value)
    if n == 0:
        raise CorrmagicError(f"{wording.listing(v.name for v in main)} are empty, so there is nothing to draw.")
    columns = tuple(map(any_column, main))
    columns = columns if keeps_levels else tuple(map(with_two_levels_as_numbers, columns))
    rest = iter(paired[len(variables) :])
    converted = {option: _extra(option, list(islice(rest, len(given)))) for option, given in extras.items()}
    used = {variable.name for variable in main}
    if "label" not in converted and (labels := natural_labels(main[0].value, beside, used)):
        converted["label"] = labels
    indexes = [index for variable in paired if (index := index_of(variable.value)) is not None]
    further = [one for extra in converted.values() for one in (extra if isinstance(extra, tuple) else [extra])]
    notes = [note for one in (*columns, *further) if not isinstance(one, Labels) for note in one.notes]
    return Observations(
        columns,
        converted,
        other_groupings=possible_groupings(beside, used, n) if beside and search_groups else (),
        other_numbers=probed_numbers(beside, used, n) if beside and search_groups else (),
        table=beside,
        findings=(*(table.findings if table else ()), *findings, *notes),
        index=next((index for variable in main if (index := index_of(variable.value)) is not None), None),
        has_indexes=len(indexes) > 1,
    )


def _without_margins(variables: list[Named], counts_at: int, table: Table | None) -> tuple[list[Named], list[Finding]]:
    """The variables of a tally, whose margins then count no case, and a note if it has any."""
    counts = variables[counts_at]
    values = to_column(counts.name, counts.value).absolute
    texts = [table[name] for name in table.holding("text")[:_MOST_SEARCHED]] if table else []
    is_margin = margins_of(values, [*(one.value for one in variables if one is not counts), *texts])
    if not is_margin.any():
        return variables, []
    variables = [without_margins(one, is_margin) for one in variables]
    variables[counts_at] = Named(counts.name, np.where(is_margin, 0, values))
    message = f"Left out the totals: {wording.row_list(np.flatnonzero(is_margin).tolist())}."
    return variables, [Finding("read-as", "note", message, is_prominent=True)]


def _extra(option: str, variables: list[Named]) -> Any:
    takes = OPTIONS[option].takes
    converted = tuple(map(_CONVERTERS[takes], variables))
    return converted if takes is ValueKind.COVARIATES else converted[0]
