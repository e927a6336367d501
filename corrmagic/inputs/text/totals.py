"""Rows that summarise other rows, and would pass for one more observation."""

import math
import re

from corrmagic.inputs.text.cells import kind_of
from corrmagic.inputs.text.grid import Row
from corrmagic.inputs.text.numbers import parse_number

_SURE = (
    "grand total",
    "subtotal",
    "sub-total",
    "sub total",
    "総計",
    "小計",
    "zwischensumme",
    "gesamtergebnis",
)
_USUAL = ("total", "totals", "sum", "average", "avg", "mean", "median", "gesamt", "summe", "insgesamt", "σ")
SUMMARY_WORDS = frozenset([*_SURE, *_USUAL, "totale", "totaal", "summa", "合計", "合计", "总计", "計", "平均", "итого"])
_MENTION = re.compile(r"\b(?:sub)?totals?\b|\bsum\b|^all\b|^overall\b|合計|小計|gesamt")
_FEWEST_TO_RULE_OUT_CHANCE = 4


def split_totals(rows: list[Row], columns: list[int], mark: str) -> tuple[list[Row], list[Row]]:
    """The rows of data, and the summary rows. `columns` are the places that hold numbers."""

    def value(row: Row, place: int) -> float:
        number = parse_number(row.cell(place))
        return float(number.under(mark) or number.point or number.comma or "nan") if number else math.nan

    def adds_up(row: Row, parts: list[Row], place: int, tolerance: float) -> bool:
        total = sum(v for part in parts if math.isfinite(v := value(part, place)))
        return len(parts) > 1 and total != 0 and math.isclose(value(row, place), total, rel_tol=tolerance)

    def roughly_adds_up(row: Row, parts: list[Row]) -> bool:
        return any(adds_up(row, parts, place, 0.01) for place in columns)

    end = len(rows)
    while end > 1 and _label(rows[end - 1]) in SUMMARY_WORDS:
        end -= 1
    kept: list[Row] = []
    totals, section = rows[end:], 0
    for place, row in enumerate(rows[:end]):
        label = _label(row)
        if not (label in SUMMARY_WORDS or _MENTION.search(label)):
            kept.append(row)
            continue
        # Total is also a company, so in mid-table the numbers must bear the label out.
        parts = rows[1:end] if place == 0 else kept[section:]
        in_place_of_a_number = label in SUMMARY_WORDS and 0 in columns and kind_of(row.cells[0]) == "text"
        ends_the_table = place == end - 1 and roughly_adds_up(row, kept)
        if label in _SURE or in_place_of_a_number or ends_the_table or roughly_adds_up(row, parts):
            totals.append(row)
        else:
            kept.append(row)
        section = len(kept)
    if not totals and len(kept) > 2:
        last, above = kept[-1], kept[:-1]
        filled = [place for place in columns if last.cell(place)]
        unlabelled = not last.cells[0] and all(row.cells[0] for row in above)
        convincing = unlabelled or (len(above) >= _FEWEST_TO_RULE_OUT_CHANCE and len(filled) > 1)
        if filled and convincing and all(adds_up(last, above, place, 1e-3 if unlabelled else 1e-9) for place in filled):
            return above, [last]
    return kept, sorted(totals)


def _label(row: Row) -> str:
    cell = row.cells[0] or row.cell(1)
    return "" if cell[-1:].isdigit() and cell[:1].isdigit() else cell.lower().strip(" :*.")
