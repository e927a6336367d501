"""What is said and drawn about the groups of a pair."""

import math
from collections.abc import Iterator

import numpy as np

from corrmagic import wording
from corrmagic.analysis.pair import traces
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.comparison import GroupComparison
from corrmagic.analysis.pair.inference import ODDS_RATIO
from corrmagic.names import shorten_apart
from corrmagic.views.axes import Ruler, plain_axis, span_of
from corrmagic.views.cloud import cloud
from corrmagic.views.pages.effects import two_levels
from corrmagic.views.pages.group_claims import difference_of_groups
from corrmagic.views.pages.intervals import shown_coefficients
from corrmagic.views.pages.level_claims import both_heights
from corrmagic.views.palette import SERIES_COUNT
from corrmagic.views.plot import Axis, Line, Mark, Plot, Points
from corrmagic.views.report import Block, Note, TableBlock, TableColumn
from corrmagic.wording import fixed, in_a_cell, number


def _listed(pair: PairAnalysis, width: int) -> tuple[list[str], list[PairAnalysis]]:
    return shorten_apart(pair.listed_groups, width), list(pair.listed_groups.values())


def numbers(pair: PairAnalysis, by: str) -> Iterator[Block]:
    names, groups = _listed(pair, 40)
    columns = [
        TableColumn(
            "", [f"{name} ⚠" if group.review.shape_warnings else name for name, group in zip(names, groups)], "text"
        ),
        TableColumn("n", [f"{group.n:,}" for group in groups]),
        *_model_columns(pair, groups),
    ]
    for kind in shown_coefficients(pair):
        values = [group.coefficient(kind.name).value for group in groups]
        columns.append(TableColumn(kind.symbol, [in_a_cell(fixed(value, 2)) for value in values]))
    unlisted = len(pair.groups) - len(groups)
    yield TableBlock(columns, f"By {by} ({unlisted} more are not listed)" if unlisted else f"By {by}")
    tests = dict([difference_of_groups(pair)])
    if pair.model_kind.is_straight and pair.is_numeric and pair.sample.independent_groups is None:
        tests["r"] = GroupComparison(pair).pearson_pvalue
    said = [f"in {what}, {wording.p_value(pvalue)}" for what, pvalue in tests.items() if not math.isnan(pvalue)]
    if said:
        yield Note(f"Do the groups differ? {wording.sentence_case('; '.join(said))}. These are the textbook's tests.")


def _model_columns(pair: PairAnalysis, groups: list[PairAnalysis]) -> Iterator[TableColumn]:
    if pair.association:
        return
    if pair.contrast:
        names = two_levels(pair.sample.uncontrolled[0], pair.contrast.levels, 14)
        heights = [both_heights(group, group.contrast) if group.contrast else ["–", "–"] for group in groups]
        yield from (TableColumn(name, cells) for name, cells in zip(names, zip(*heights)))
    if pair.is_logistic:
        yield TableColumn("odds ratio", [in_a_cell(number(group.coefficient(ODDS_RATIO).value, 3)) for group in groups])
        return
    if pair.is_plain_line:
        yield TableColumn("slope", [in_a_cell(number(group.fit.slope, 3)) for group in groups])
        return
    models = [group.written_model for group in groups]
    for index, name in enumerate(pair.model_kind.parameters):
        yield TableColumn(name, [number(model.estimates[0][index], 3) if model else "–" for model in models])
    if not pair.model_kind.parameters:
        yield TableColumn("R²", [in_a_cell(fixed(model.r2, 2)) if model else "–" for model in models])


def forest(pair: PairAnalysis) -> Plot:
    """Each group's coefficient with its interval, beside that of all rows."""
    names, groups = _listed(pair, 14)
    overall = pair.strength
    rows = [group.strength for group in groups]
    marks: list[Mark] = []
    if not math.isnan(overall.value):
        marks.append(Line("guide", np.full(2, overall.value), np.array([-0.5, len(rows) - 0.5])))
    for index, row in enumerate(rows):
        series = min(index, SERIES_COUNT)
        if not math.isnan(row.ci[0]):
            marks.append(Line("fit", np.array(row.ci), np.full(2, float(index)), series=series))
        if not math.isnan(row.value):
            marks.append(Points("point", np.array([row.value]), np.array([float(index)]), series=series))
    low, high = span_of(np.zeros(1), *(mark.x for mark in marks))
    across = plain_axis(f"{pair.leading.symbol}, {wording.level(pair.confidence)} interval", low, high)
    up = Axis("", -0.6, len(rows) - 0.4, tuple(enumerate(names)), reverse=True)
    return Plot(across, up, tuple(marks), f"Forest plot of each group's {pair.leading.label}.", is_aside=True)


def means(pair: PairAnalysis) -> Plot:
    """What `within` takes away: the relation between the groups."""
    within = pair.observations.within
    assert within is not None
    codes, centres, r = traces.group_means(pair)
    x, y = pair.sample.uncontrolled
    across = Ruler.of(x, *span_of(centres.x))
    up = Ruler.of(y, *span_of(centres.y))
    placed_x = across.place(centres.x)
    placed_y = up.place(centres.y)
    points = cloud(placed_x, placed_y, codes)
    dots = points.points[0]
    return Plot(
        across.axis(*span_of(placed_x), f"mean {x.name}"),
        up.axis(*span_of(placed_y), f"mean {y.name}"),
        (Points("point", dots.x, dots.y),),
        f"Scatter plot of the means of each {within.name}.",
        points.density,
        f"One point for each {within.name}. Between these {len(codes):,} means, r is {wording.signed(r)}.",
    )
