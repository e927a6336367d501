"""A pair's result as a paper would report it."""

import math
from collections.abc import Iterator
from functools import partial

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.inference import ODDS_RATIO
from corrmagic.analysis.pair.view import prediction_point
from corrmagic.views.pages.answer import WHOLE_NAMES, in_full
from corrmagic.views.pages.claim import for_a_paper, interval_name, is_a_trend
from corrmagic.views.pages.corr import r2_name
from corrmagic.views.pages.equation import equation, r2_of
from corrmagic.views.pages.intervals import shown_coefficients
from corrmagic.views.pages.pair_answer import answer
from corrmagic.views.pages.predictions import predicted_in_words
from corrmagic.wording import fixed


def paper_sentence(pair: PairAnalysis) -> str:
    """The verdict's claim with whole names, and then the details that a paper gives."""
    claim = [in_full(partial(answer, pair, for_a_paper=True))]
    with_all_rows = f"; with all rows, {pair.leading.symbol} = {fixed(pair.all_rows.strength.value, 2)}"
    if pair.groups:
        details = [_of_a_group(name, group) for name, group in pair.listed_groups.items()]
        return " ".join([*claim, *details, *left_out(pair, with_all_rows)])
    return " ".join([*claim, *_details(pair), *left_out(pair, with_all_rows)])


def _of_a_group(name: str, group: PairAnalysis) -> str:
    at = prediction_point(group)
    prediction = "" if at is None else f" {predicted_in_words(group, at, WHOLE_NAMES)}"
    return f"For {name}, n = {group.n:,}, {for_a_paper(group, group.leading, group.strength)}.{prediction}"


def _details(pair: PairAnalysis) -> Iterator[str]:
    # A line's claim has quoted its leading coefficient. Other claims quote an effect, or another reading.
    is_quoted = not (pair.follows_a_curve or pair.contrast or pair.review.shape_warnings or is_a_trend(pair))
    others = {
        kind: found for kind, found in shown_coefficients(pair).items() if not (is_quoted and kind is pair.leading)
    }
    stated = [for_a_paper(pair, kind, found) for kind, found in others.items() if not math.isnan(found.value)]
    if not math.isnan((odds := pair.coefficient(ODDS_RATIO)).value):
        stated.insert(
            0, f"Odds ratio = {wording.number(odds.value, 3)}, {interval_name(pair)} {wording.span(*odds.ci)}"
        )
    if pair.observations.has_weights:
        stated.append(f"effective n = {wording.number(pair.source.moments.n, 3)}")
    if not is_quoted:
        stated.insert(0, f"n = {pair.n:,}")
    if stated:
        yield f"{'; '.join(stated)}."
    if pair.model and pair.model.formula and not pair.contrast:
        yield f"The {pair.model.label} is {equation(pair, WHOLE_NAMES)} ({_about_the_model(pair)})."
    if (at := prediction_point(pair)) is not None:
        yield str(predicted_in_words(pair, at, WHOLE_NAMES))


def left_out(pair: PairAnalysis, for_comparison: str = "") -> Iterator[str]:
    """A sentence on the excluded rows, and one on the dropped ones."""
    if pair.excluded:
        excluded = wording.count(len(pair.excluded), "observation")
        yield f"We excluded {excluded} ({wording.row_list(pair.excluded, 20)}, counted from 0){for_comparison}."
    if pair.source.dropped:
        lacks = "a usable value or one to pair with" if pair.spec["changes"] or pair.spec["lag"] else "a usable value"
        yield f"We left out {wording.count(pair.source.dropped, 'observation')} for lack of {lacks}."


def _about_the_model(pair: PairAnalysis) -> str:
    r2 = f"{r2_name(pair)} = {fixed(r2_of(pair), 2)}"
    if not pair.is_plain_line or math.isnan(pair.fit.slope_ci[0]):
        return r2
    return f"{r2}; slope {interval_name(pair)} {wording.span(*pair.fit.slope_ci)}"
