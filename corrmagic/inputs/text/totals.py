"""Rows that summarise other rows, and would pass for one more observation."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.core.arrays import Floats, Ints
from corrmagic.finding import Finding
from corrmagic.inputs.text.data_rows import DataRows, number_text
from corrmagic.spec.language import spell

Parts = slice | Ints
_SURE = ("grand total", "subtotal", "sub-total", "sub total", "総計", "小計", "zwischensumme", "gesamtergebnis")
_TOTAL = ("total", "totals", "gesamt", "summe", "insgesamt", "totale", "totaal", "summa", "итого")
_TOTAL_IN_CJK = ("合計", "合计", "总计", "計")
_SUM = ("sum", "σ")
_AVERAGE = ("average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "平均")
_SPREAD = (
    "sd",
    "s.d",
    "std",
    "stdev",
    "stddev",
    "std dev",
    "std. dev",
    "std. deviation",
    "standard deviation",
    "標準偏差",
)
_STATISTICS: dict[str, tuple[Callable[[Floats], Any], ...]] = {
    **dict.fromkeys(_SUM, (np.sum,)),
    **dict.fromkeys(_AVERAGE, (np.mean,)),
    **dict.fromkeys(_SPREAD, (np.std, partial(np.std, ddof=1))),
    **dict.fromkeys(("var", "variance"), (np.var, partial(np.var, ddof=1))),
    **dict.fromkeys(("se", "sem"), (lambda values: np.std(values, ddof=1) / math.sqrt(len(values)),)),
    **dict.fromkeys(("min", "minimum"), (np.min,)),
    **dict.fromkeys(("max", "maximum"), (np.max,)),
    **dict.fromkeys(("n", "count"), (len,)),
    "median": (np.median,),
}
# At the end of a table these need no proof. The others do: Average is also a grade, Max a person and SD a state.
SURE_TOTALS = frozenset([*_SURE, *_TOTAL, *_TOTAL_IN_CJK])
_MIDDLES = (*_AVERAGE, "median")
SUMMARY_WORDS = SURE_TOTALS | set(_STATISTICS)
_MENTION = r"\b(?:sub)?totals?\b|\bsum\b|^all\b|^overall\b|合計|小計|gesamt"
_ANY_LABEL = rf"{_MENTION}|^[ :*.]*(?:{'|'.join(sorted(SUMMARY_WORDS))})[ :*.]*$"
_FEWEST_TO_RULE_OUT_CHANCE = 4
_CHANCE = 0.002
_LONGEST_SUMMARY = 20  # rows
_MOST_UNKNOWN_STATISTICS = 4


@dataclass(frozen=True, eq=False)
class Totals:
    """The summary rows of a block, known by their indexes in it. `parts` are the rows that one may summarise."""

    block: DataRows
    columns: list[int]  # those that hold numbers
    mark: str
    _numbers: dict[int, Floats] = field(default_factory=dict, init=False)

    @cached_property
    def rows(self) -> list[int]:
        end = self._closing_start
        found = self._in_mid_table(end) + list(range(end, len(self.block)))
        last = len(self.block) - 1
        if found or last < 2:
            return found
        if last > 2 and not self._cell(last, 0) and not self._cell(last - 1, 0) and self._is_unnamed_summary(last - 1):
            return [last - 1, last]
        return [last] if self._is_unnamed_summary(last) else []

    @property
    def doubt(self) -> Finding | None:
        """The warning about a last row whose name and numbers disagree. Total may be a rate, or a company."""
        last = len(self.block) - 1
        if self._labels.get(last) in _MIDDLES and last > 1 and last not in self.rows:
            return self._kept(
                last, f"is not the {'median' if self._labels[last] == 'median' else 'mean'} of the others"
            )
        if below := self._below_the_mean:
            rows = tuple(row - len(self.rows) for row in below)
            message = (
                f"{self._named(self.rows[0])} sums up all above it, but what stands below counts as data. "
                f"If that is a summary too, exclude {wording.row_list(rows)}."
            )
            return Finding("read-as", "warning", message, rows, {"exclude": list(rows)})
        if self._labels.get(last) != "total" or last < 2 or self._could_be_a_sum(last, slice(last), all):
            return None
        if last in self.rows and (last - 1 in self.rows or self._holds(last, slice(last), (np.mean,))):
            return None
        fault = "is neither the sum nor the mean of the others"
        if last not in self.rows:
            return self._kept(last, fault)
        message = f"{self._named(last)} {fault}. It was left out; {spell('keep_totals', True)} keeps it."
        return Finding("read-as", "warning", message)

    @property
    def _below_the_mean(self) -> range:
        """The few rows that close the table under its mean. They may be statistics whose names we do not know."""
        rows, size = self.rows, len(self.block)
        is_one_block = bool(rows) and rows[-1] - rows[0] == len(rows) - 1
        has_a_mean = any(self._labels.get(row) in _MIDDLES for row in rows)
        if not (is_one_block and has_a_mean):
            return range(0)
        below = range(rows[-1] + 1, size)
        return below if len(below) < rows[0] and len(below) <= _MOST_UNKNOWN_STATISTICS else range(0)

    def _named(self, row: int) -> str:
        return f"The row named {self._labels[row].title()} on line {self.block.frame.index[row]}"

    def _kept(self, last: int, fault: str) -> Finding:
        row = last - len(self.rows)
        message = f"{self._named(last)} {fault}, so it counts as data. If it is a summary, exclude row {row}."
        return Finding("read-as", "warning", message, (row,), {"exclude": [row]})

    @cached_property
    def _labels(self) -> dict[int, str]:
        """The labels of the rows whose first cell, or else their second, sounds like a summary."""
        labels: dict[int, str] = {}
        for index in (0, 1):
            if not self.block.is_read(index):
                cells = self.block.cells(index)
                rows = cells.matching(_ANY_LABEL)
                found = {row: cells[row].lower().strip(" :*.") for row in rows}
                labels |= {row: one for row, one in found.items() if one in _SURE or not (index and self._cell(row, 0))}
        return dict(sorted(labels.items()))

    def _cell(self, row: int, index: int) -> str:
        return self.block.cells(index)[row]

    def _text(self, row: int, index: int) -> str:
        return number_text(self._cell(row, index), "." if self.block.is_read(index) else self.mark)

    def _filled(self, row: int) -> list[int]:
        return [index for index in self.columns if math.isfinite(float(self._text(row, index)))]

    def _values(self, parts: Parts, index: int) -> Floats:
        if index not in self._numbers:
            self._numbers[index] = self.block.numbers(index, self.mark)
        values = self._numbers[index][parts]
        is_usable = np.abs(values) < 1e150
        return values if is_usable.all() else values[is_usable]

    def _rounding(self, row: int, index: int) -> float:
        text = self._text(row, index)
        return 0.501 * 10.0 ** -len(text.partition(".")[2]) if "e" not in text.lower() else 0.0

    def _adds_up(self, row: int, parts: Parts, index: int, tolerance: float) -> bool:
        values = self._values(parts, index)
        total = float(values.sum())
        return len(values) > 1 and total != 0 and math.isclose(float(self._text(row, index)), total, rel_tol=tolerance)

    def _roughly_adds_up(self, row: int, parts: Parts) -> bool:
        return any(self._adds_up(row, parts, index, 0.01) for index in self.columns)

    def _repeats_its_only_part(self, row: int, parts: slice) -> bool:
        filled = self._filled(row) if parts == slice(row - 1, row) else []
        return bool(filled) and all(self._text(row, index) == self._text(row - 1, index) for index in filled)

    def _matches(self, row: int, parts: Parts, index: int, statistic: Callable[[Floats], Any]) -> bool:
        """Whether the cell is that statistic of the parts, as far as it was rounded."""
        values = self._values(parts, index)
        value = float(self._text(row, index))
        if len(values) < 2:
            return False
        # The statistic may have been taken before the other rows were rounded too.
        slack = min(self._rounding(max(row - 1, 0), index), 0.02 * values.std()) if row in self._labels else 0
        return math.isclose(value, statistic(values), abs_tol=self._rounding(row, index) + slack)

    def _holds(self, row: int, parts: Parts, statistics: Iterable[Callable[[Floats], Any]]) -> bool:
        """Whether most of the row's cells hold one of the statistics."""
        filled = self._filled(row)
        matches = [any(self._matches(row, parts, index, one) for one in statistics) for index in filled]
        return 2 * sum(matches) > len(filled)

    def _bears_out_its_label(self, row: int, parts: Parts) -> bool:
        label = self._labels[row]
        if self._holds(row, parts, _STATISTICS.get(label, ())):
            return True
        return label in _AVERAGE and any(self._is_mean_weighted_by(index, row, parts) for index in self.columns)

    def _is_mean_weighted_by(self, weights_index: int, row: int, parts: Parts) -> bool:
        """Whether the row is a weighted mean, as a rate of the whole is beside a column of sizes."""
        weights = self._values(parts, weights_index)
        others = [index for index in self._filled(row) if index != weights_index]
        sums_up_the_sizes = weights_index not in self._filled(row) or any(
            self._matches(row, parts, weights_index, statistic) for statistic in (np.sum, np.mean)
        )
        if not (len(weights) > 1 and weights.min() > 0 and others and sums_up_the_sizes):
            return False

        def mean(values: Floats) -> float:
            return float(np.average(values, weights=weights)) if len(values) == len(weights) else math.nan

        return all(self._matches(row, parts, index, mean) for index in others)

    def _distances(self, row: int, parts: Parts) -> list[float]:
        """The distances of the row's cells from the means of the parts, in their standard deviations."""
        spreads = [(index, self._values(parts, index)) for index in self._filled(row)]
        return [
            abs(float(self._text(row, index)) - values.mean()) / values.std()
            for index, values in spreads
            if len(values) and values.std()
        ]

    def _could_be_a_sum(self, row: int, parts: Parts, in_columns: Callable[[Iterable[bool]], bool] = any) -> bool:
        """Whether the row may sum these parts, or a longer list that they top. `in_columns` is `any` or `all`."""
        if 0 in self.columns or len(self._filled(row)) < min(len(self.columns), 2):
            return True  # the word stands in place of a number, or the row is nearly empty
        return self._roughly_adds_up(row, parts) or in_columns(
            float(self._text(row, index)) >= max(self._values(parts, index).sum(), 0) for index in self._filled(row)
        )

    @cached_property
    def _closing_start(self) -> int:
        """Where the closing block of summary rows starts."""
        size = len(self.block)
        start = size
        while self._labels.get(start - 1) in SUMMARY_WORDS:
            start -= 1
        # A statistic is given once. Several rows named Average have that grade.
        counts = Counter(self._labels[row] for row in range(start, size))
        while start < size and self._labels[start] in _STATISTICS and counts[self._labels[start]] > 2:
            start += 1
        # Where other rows are named for statistics too, those are the table's subject.
        are_data = start == 0 or any(label == "min" and row < start for row, label in self._labels.items())
        for row in range(max(start, 1), min(size, start + _LONGEST_SUMMARY)):
            label = self._labels[row]
            if label == "total" and row == size - 1 and not self._could_be_a_sum(row, slice(row)):
                return row if max(self._distances(row, slice(row)), default=0) < 0.5 else size
            # Under Mean, a row named SD shows that neither is a category.
            heads_statistics = label in _MIDDLES and self._labels.get(row + 1) in _STATISTICS.keys() - {*_SUM, label}
            is_a_sum = label in _SUM and self._could_be_a_sum(row, slice(row))
            is_no_row = label in (*_MIDDLES, *_SUM) and 0 in self.columns  # the word stands in place of a number
            is_likely = (heads_statistics or is_a_sum or is_no_row) and not are_data
            if label in SURE_TOTALS or is_likely or self._bears_out_its_label(row, slice(row)):
                return row
        return size

    def _in_mid_table(self, end: int) -> list[int]:
        """The summary rows above the closing block. Total is also a company, so the numbers must bear the label out."""
        found: list[int] = []
        section_start = 0
        section = slice(1, end)  # a first row summarises those below it
        for row, label in self._labels.items():
            if row >= end:
                break
            section = slice(section_start, row) if row > section_start else section
            section_start = row + 1
            if label in _STATISTICS and label not in _SUM:
                may_be_one = (label in _MIDDLES and section.stop - section.start > 2) or row - 1 in found[-1:]
                is_proven = may_be_one and self._bears_out_its_label(row, section)
            else:
                is_proven = self._roughly_adds_up(row, section) or self._repeats_its_only_part(row, section)
                if row == end - 1 and not is_proven:
                    all_above = np.delete(np.arange(row), found)
                    is_proven = self._roughly_adds_up(row, all_above) or self._holds(row, all_above, (np.mean,))
            in_place_of_a_number = label in SUMMARY_WORDS and 0 in self.columns and self._cell(row, 0)
            if label in _SURE or in_place_of_a_number or is_proven:
                found.append(row)
        return found

    def _is_unnamed_summary(self, last: int) -> bool:
        """Whether the last row, under any name or none, holds the sums or the means more exactly than chance would."""
        filled = self._filled(last)
        above = slice(last)
        has_no_label = not self._cell(last, 0) and all(self.block.cells(0)[:last])
        if not filled or not (has_no_label or (last >= _FEWEST_TO_RULE_OUT_CHANCE and len(filled) > 1)):
            return False
        chance = 1.0
        for index in filled:
            if self._adds_up(last, above, index, 1e-3 if has_no_label else 1e-9):
                chance = 0.0
            elif not self._matches(last, above, index, np.mean):
                return False
            elif spread := self._values(above, index).std():
                chance *= min(self._rounding(last, index) / spread, 1.0)
        # In a table of numbers alone, a row at the means is as likely the centre of a design.
        has_a_name = 0 not in self.columns or has_no_label
        return chance == 0 or (has_a_name and chance < _CHANCE)
