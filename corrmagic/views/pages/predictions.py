"""What is said about a pair's prediction."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import prediction
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.view import prediction_point
from corrmagic.inputs.columns.column import Column
from corrmagic.names import shorten_apart
from corrmagic.views.axes import span_of
from corrmagic.views.pages.answer import Answer
from corrmagic.views.pages.verdicts import chance_in_words, spoken
from corrmagic.views.report import Block, Headline, Note, TableBlock, TableColumn


def predicted(value: float | np.datetime64) -> str:
    return str(value)[:16].replace("T", " ") if isinstance(value, np.datetime64) else wording.number(value)


def _is_a_chance(pair: PairAnalysis) -> bool:
    """Return whether the fit is of a yes or no, and follows its shares. A line soon leaves them."""
    return pair.is_logistic or (pair.has_yes_or_no_outcome and pair.follows_a_curve)


def _found_at(pair: PairAnalysis, at: Column) -> dict[str, Any]:
    found = {name: values[0] for name, values in prediction.predict(pair, at).in_user_units().items()}
    if _is_a_chance(pair):
        found |= {name: np.clip(found[name], 0, 1) for name in ("value", "ci_low", "ci_high")}
    return found


def predicted_in_words(pair: PairAnalysis, at: Column, width: int) -> Answer:
    x, y = (spoken(column, width) for column in pair.sample.columns)
    found = _found_at(pair, at)
    where = f"at {x} = {at.spell(at.values[0])}{', beyond the data' * found['extrapolated'].item()}, "
    level = wording.level(pair.confidence)
    if _is_a_chance(pair):
        value, low, high = (wording.percent(found[name]) for name in ("value", "ci_low", "ci_high"))
        chance = f"the {chance_in_words(pair.sample.y, width)}"
        return Answer(chance, f"is {value} ({level} interval {low} to {high})", where)
    value, low, high = (predicted(found[name]) for name in ("value", "pi_low", "pi_high"))
    return Answer(f"the predicted {y}", f"is {value} ({level} prediction interval {low} to {high})", where)


def _group_predictions(pair: PairAnalysis, at: Column) -> TableBlock:
    """The pooled line may describe none of the groups."""
    parts = {name: group for name, group in pair.listed_groups.items() if prediction_point(group) is not None}
    found = [_found_at(group, at) for group in parts.values()]
    which, kind = ("ci", "chance") if _is_a_chance(pair) else ("pi", "one new row")
    columns = [
        TableColumn("", shorten_apart(parts, 30), "text"),
        TableColumn("predicted", [predicted(one["value"]) for one in found], "bold"),
        TableColumn(
            f"{wording.level(pair.confidence)} interval for {kind}",
            [f"{predicted(one[f'{which}_low'])} to {predicted(one[f'{which}_high'])}" for one in found],
        ),
        TableColumn("", ["beyond its data" if one["extrapolated"] else "" for one in found], "quiet"),
    ]
    return TableBlock(columns, f"{pair.sample.y.name} at {pair.sample.x.name} = {at.spell(at.values[0])}")


def blocks(pair: PairAnalysis, at: Column) -> Iterator[Block]:
    if pair.groups:
        yield _group_predictions(pair, at)
        return
    x, y = pair.sample.columns
    found = _found_at(pair, at)
    what = "chance" if _is_a_chance(pair) else y.name
    yield Headline(f"At {x.name} = {at.spell(at.values[0])}", f"{what} = {predicted(found['value'])}")
    mean = "their geometric mean" if y.logged else "their mean"
    intervals = {"ci": "that chance"} if _is_a_chance(pair) else {"pi": "one new row", "ci": mean}
    yield TableBlock.of_facts(
        {
            f"{wording.level(pair.confidence)} interval for {meaning}": (
                f"{predicted(found[f'{which}_low'])} to {predicted(found[f'{which}_high'])}"
            )
            for which, meaning in intervals.items()
        }
    )
    if y.kind == "number" and found["pi_low"] < 0 < span_of(y.absolute)[0] and not y.logged:
        yield Note(f"The interval reaches below zero, though {y.name} never does. Try log y.", warns=True)
    if found["extrapolated"]:
        low, high = map(x.spell, pair.source.x_range)
        yield Note(f"Extrapolation: the data runs from {low} to {high}, and the fit may not hold beyond.", warns=True)
    other = prediction.without_flagged_rows(pair, at)
    if other is not None:
        yield Note(f"The flagged rows change this: without them it is {predicted(other[0])}.", warns=True)
