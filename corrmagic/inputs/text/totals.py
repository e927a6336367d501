"""Rows that summarise other rows, and would pass for one more observation."""

import math
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass

from corrmagic.inputs.text.cells import kind_of
from corrmagic.inputs.text.grid import Row
from corrmagic.inputs.text.numbers import parse_number

_SURE = ("grand total", "subtotal", "sub-total", "sub total", "総計", "小計", "zwischensumme", "gesamtergebnis")
_TOTAL = ("total", "totals", "gesamt", "summe", "insgesamt", "totale", "totaal", "summa", "итого")
_TOTAL_IN_CJK = ("合計", "合计", "总计", "計")
_SUM = ("sum", "σ")
_AVERAGE = ("average", "avg", "mean", "mittelwert", "durchschnitt", "moyenne", "平均")
_SPREAD = ("sd", "s.d", "std", "stdev", "stddev", "std dev", "std. dev", "standard deviation", "標準偏差")
_STATISTICS: dict[str, tuple[Callable[[list[float]], float], ...]] = {
    **dict.fromkeys(_SUM, (math.fsum,)),
    **dict.fromkeys(_AVERAGE, (statistics.fmean,)),
    **dict.fromkeys(_SPREAD, (statistics.stdev, statistics.pstdev)),
    **dict.fromkeys(("var", "variance"), (statistics.variance, statistics.pvariance)),
    **dict.fromkeys(("se", "sem"), (lambda values: statistics.stdev(values) / math.sqrt(len(values)),)),
    **dict.fromkeys(("min", "minimum"), (min,)),
    **dict.fromkeys(("max", "maximum"), (max,)),
    **dict.fromkeys(("n", "count"), (len,)),
    "median": (statistics.median,),
}
# At the end of a table these need no proof. Max and SD do: they are also a person and a state.
_TRUSTED = frozenset([*_SURE, *_TOTAL, *_TOTAL_IN_CJK, *_AVERAGE, *_SUM, "median"])
SUMMARY_WORDS = _TRUSTED | set(_STATISTICS)
_MENTION = re.compile(r"\b(?:sub)?totals?\b|\bsum\b|^all\b|^overall\b|合計|小計|gesamt")
MID_TABLE_LABELS = rf"{_MENTION.pattern}|^(?:{'|'.join(sorted(_TRUSTED))})[ :*.]*$"
_FEWEST_TO_RULE_OUT_CHANCE = 4


@dataclass(frozen=True)
class _Numbers:
    columns: list[int]
    mark: str

    def _text(self, row: Row, place: int) -> str:
        number = parse_number(row.cell(place))
        return (number and (number.under(self.mark) or number.point or number.comma)) or "nan"

    def _values(self, rows: list[Row], place: int) -> list[float]:
        return [value for row in rows if abs(value := float(self._text(row, place))) < 1e150]

    def adds_up(self, row: Row, parts: list[Row], place: int, tolerance: float) -> bool:
        total = sum(self._values(parts, place))
        return len(parts) > 1 and total != 0 and math.isclose(float(self._text(row, place)), total, rel_tol=tolerance)

    def roughly_adds_up(self, row: Row, parts: list[Row]) -> bool:
        return any(self.adds_up(row, parts, place, 0.01) for place in self.columns)

    def bear_out(self, row: Row, parts: list[Row]) -> bool:
        """Whether most of the row holds the statistic that it is named for, as far as it was rounded."""

        def matches(place: int) -> bool:
            text, values = self._text(row, place), self._values(parts, place)
            rounding = 0.501 * 10 ** -len(text.partition(".")[2])
            return len(values) > 1 and any(
                math.isclose(float(text), statistic(values), abs_tol=rounding) for statistic in _STATISTICS[_label(row)]
            )

        filled = [place for place in self.columns if self._text(row, place) != "nan"]
        return _label(row) in _STATISTICS and 2 * sum(map(matches, filled)) > len(filled)


def split_totals(rows: list[Row], columns: list[int], mark: str) -> tuple[list[Row], list[Row]]:
    """The rows of data, and the summary rows. `columns` are the places that hold numbers."""
    numbers = _Numbers(columns, mark)
    end = _end_of_data(rows, numbers)
    kept: list[Row] = []
    totals, section, latest = rows[end:], 0, list[Row]()
    for place, row in enumerate(rows[:end]):
        label = _label(row)
        if not (label in SUMMARY_WORDS or _MENTION.search(label)):
            kept.append(row)
            continue
        # Total is also a company, so in mid-table the numbers must bear the label out.
        latest = rows[1:end] if place == 0 else kept[section:] or latest
        in_place_of_a_number = label in SUMMARY_WORDS and 0 in columns and kind_of(row.cells[0]) == "text"
        if label in _STATISTICS and label not in _SUM:
            proven = label in _TRUSTED and len(latest) > 2 and numbers.bear_out(row, latest)
            proven = proven or (bool(totals) and totals[-1] is rows[place - 1] and numbers.bear_out(row, latest))
        else:
            proven = numbers.roughly_adds_up(row, latest) or (place == end - 1 and numbers.roughly_adds_up(row, kept))
        (totals if label in _SURE or in_place_of_a_number or proven else kept).append(row)
        section = len(kept)
    if not totals and len(kept) > 2 and _is_unlabelled_total(kept[-1], kept[:-1], numbers):
        return kept[:-1], kept[-1:]
    return kept, sorted(totals)


def _end_of_data(rows: list[Row], numbers: _Numbers) -> int:
    """Where the closing block of summary rows starts."""
    start = len(rows)
    while start > 0 and _label(rows[start - 1]) in SUMMARY_WORDS:
        start -= 1
    # Where other rows are named for statistics too, those are the table's subject.
    are_data = start == 0 or (
        start < len(rows) and any(_label(row) in ("min", "first", "last") for row in rows[:start])
    )
    for place in range(max(start, 1), min(len(rows), start + 20)):
        label = _label(rows[place])
        trusted = label in _TRUSTED and not (are_data and label in _STATISTICS)
        if trusted or numbers.bear_out(rows[place], rows[:place]):
            return place
    return len(rows)


def _is_unlabelled_total(last: Row, above: list[Row], numbers: _Numbers) -> bool:
    filled = [place for place in numbers.columns if last.cell(place)]
    unlabelled = not last.cells[0] and all(row.cells[0] for row in above)
    convincing = unlabelled or (len(above) >= _FEWEST_TO_RULE_OUT_CHANCE and len(filled) > 1)
    tolerance = 1e-3 if unlabelled else 1e-9
    return bool(filled) and convincing and all(numbers.adds_up(last, above, place, tolerance) for place in filled)


def bare_label(cell: str) -> str:
    return cell.lower().strip(" :*.")


def _label(row: Row) -> str:
    cell = row.cells[0] or row.cell(1)
    return "" if cell[-1:].isdigit() and cell[:1].isdigit() else bare_label(cell)
