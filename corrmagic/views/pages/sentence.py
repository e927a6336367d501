"""A pair's result as a paper would report it."""

import math

from corrmagic import wording
from corrmagic.analysis.pair import CoefficientRow, PairAnalysis
from corrmagic.analysis.slope import shown_slope
from corrmagic.views.pages.corr import adjustment, how_it_was_computed
from corrmagic.views.pages.equation import equation, r2_of
from corrmagic.wording import fixed


def sentence(pair: PairAnalysis) -> str:
    x, y = pair.sample.transformed
    stated = [_stated(row, pair.confidence) for row in pair.coefficient_rows if not math.isnan(row.value)]
    subject = ", ".join([f"{x.title} and {y.title}", *how_it_was_computed(pair)])
    size = f"n = {pair.n:,}"
    if pair.given.weights:
        size += f", effective n = {wording.number(pair.source.moments.n, 3)}"
    kind = "partial correlation" if pair.given.controls else "correlation"
    main = f"The {kind} between {subject} ({size}) was {', '.join(stated) or 'undefined'}"
    if pair.model:
        main += f"; the {pair.model.label} was {equation(pair)} ({_about_the_model(pair)})"
    sentences = [f"{main}."]
    if pair.excluded:
        before = pair.all_rows.leading_row
        sentences.append(
            f"We excluded {wording.count(len(pair.excluded), 'observation')} "
            f"({wording.row_list(pair.excluded, 20)}, counted from 0); "
            f"with all rows, {before.kind.symbol} = {fixed(before.value, 2)}."
        )
    if pair.source.dropped:
        dropped = wording.count(pair.source.dropped, "observation")
        sentences.append(f"We left out {dropped} with a missing or unusable value.")
    return " ".join([*sentences, adjustment(pair)]).strip()


def _interval_name(confidence: float, is_robust: bool) -> str:
    return f"{'robust ' if is_robust else ''}{wording.level(confidence)} CI"


def _about_the_model(pair: PairAnalysis) -> str:
    r2 = f"R² = {fixed(r2_of(pair), 2)}"
    slope = shown_slope(pair)
    if not pair.is_plain_line or math.isnan(slope.ci[0]):
        return r2
    return f"{r2}; slope {_interval_name(pair.confidence, slope.is_robust)} {wording.span(*slope.ci)}"


def _stated(row: CoefficientRow, confidence: float) -> str:
    details = wording.p_value(row.pvalue)
    if not math.isnan(row.ci[0]):
        details = f"{_interval_name(confidence, bool(row.textbook_ci))} {wording.interval(*row.ci)}, {details}"
    return f"{row.kind.label} = {fixed(row.value, 2)} ({details})"
