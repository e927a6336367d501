"""A pair's whole answer: its claim, and the better reading that leads where a warning overturns the line."""

from dataclasses import replace
from functools import partial

from corrmagic import wording
from corrmagic.analysis.pair.analysis import PairAnalysis
from corrmagic.analysis.pair.reading import BetterReading, warnings_of
from corrmagic.analysis.pair.view import prediction_point
from corrmagic.finding import Finding
from corrmagic.views.pages.answer import Answer
from corrmagic.views.pages.claim import Claim
from corrmagic.views.pages.group_claims import GroupClaim
from corrmagic.views.pages.level_claims import both_heights
from corrmagic.views.pages.predictions import predicted_in_words
from corrmagic.views.pages.verdicts import conditions
from corrmagic.wording import fixed


def answer(pair: PairAnalysis, width: int, *, for_a_paper: bool = False) -> Answer:
    """Return what the pair says, with its warnings."""
    claim = _claim(pair, width, for_a_paper)
    said = claim.answer
    at = None if for_a_paper or pair.groups else prediction_point(pair)
    doubts = [
        f"With {wording.listing(note.columns, width=width)} held fixed, the relation seems to reverse."
        for note in pair.review.shape_findings
        if note.code == "simpson" and note.level == "note"
    ]
    if at is not None:  # it is what was asked, and it is of this fit, whatever another reading would say
        return replace(predicted_in_words(pair, at, width), asides=[str(said)], findings=warnings_of(pair))
    asides = [claim.at_another_lag, *doubts]
    is_unclear = said.estimate is not None and not said.estimate.direction and bool(pair.contrast or pair.is_plain_line)
    return replace(
        said,
        asides=[*filter(None, asides), *said.asides],
        findings=warnings_of(pair),
        accounts_for=[*said.accounts_for, *["repeated"] * is_unclear],
        instead=partial(_instead, claim),
    )


def _claim(pair: PairAnalysis, width: int, for_a_paper: bool) -> Claim:
    grouped = GroupClaim(pair, width, for_a_paper)
    return grouped if grouped.groups else Claim(pair, width, for_a_paper)


def _instead(asked: Claim, warning: Finding) -> Answer | None:
    reading = asked.pair.review.reading
    if reading is None or reading.warning != warning:
        return None
    better = _claim(reading.pair, asked.width, asked.for_a_paper)
    if warning.code in ("influential", "missing-code"):
        return _without_rows(asked, better, reading)
    if warning.code == "skewed":
        said = better.answer if reading.pair.sample.log != asked.pair.sample.log else better.by_ranks
        steered = "the means" if asked.pair.contrast else "the line"
        plain = _in_short(asked, better) if asked.pair.contrast else _symbol_and_value(asked)
        return _followed_by(said, f"On the plain values, a long tail steers {steered} ({plain}).")
    if warning.code == "curved":
        line = f"A line explains {wording.percent(asked.pair.fit.r2)}."
        return _followed_by(better.answer, "No one odds ratio holds throughout." if asked.pair.is_logistic else line)
    if warning.code == "serial":
        drift = f"The values have {_symbol_and_value(asked)}, which may be a slow relation or only a shared trend."
        return _followed_by(_opened_with(asked, "from one row to the next, ", better), better.at_another_lag or drift)
    if warning.code == "simpson" and not isinstance(better, GroupClaim):
        # The data cannot say which of the two answers is the right one, so the verdict opens with that.
        how = "within its groups" if "within" in warning.remedy else "with it held fixed"
        opening = f"the answer depends on {wording.listing(warning.columns, width=asked.width)}: {how}, "
        return _followed_by(_opened_with(asked, opening, better), f"Over all rows, {_in_short(asked, better)}.")
    if warning.code == "clusters" and _are_alike(asked, better):
        by = wording.listing(warning.columns, width=asked.width)
        return _followed_by(
            asked.answer, f"The rows fall into groups by {by}, and within them {_in_short(better, asked)}."
        )
    return _followed_by(better.answer, f"Over all rows, {_in_short(asked, better)}.")


def _are_alike(one: Claim, other: Claim) -> bool:
    """Return whether both are clear, with much the same slope."""
    is_clear = one.estimate.direction == other.estimate.direction != 0
    return is_clear and not isinstance(other, GroupClaim) and 2 / 3 < other.pair.fit.slope / one.pair.fit.slope < 3 / 2


def _without_rows(asked: Claim, rest: Claim, reading: BetterReading) -> Answer:
    count, noun = asked.pair.observations.how_many(reading.warning.rows)
    are_coded = reading.warning.code == "missing-code"
    rows = wording.count(count, noun if are_coded else f"far {noun}", spell=True)
    rows += " that seem to hold a code for missing" if are_coded else ""
    said = _opened_with(asked, f"without {rows}, ", rest)
    if are_coded:  # the code stopped all the other checks
        said = replace(said, findings=warnings_of(reading.pair))
    return _followed_by(said, f"With {f'that {noun}' if count == 1 else 'them'}, {_in_short(asked, rest)}.")


def _opened_with(asked: Claim, opening: str, better: Claim) -> Answer:
    """Return the better answer under the conditions that were asked for, and then under these."""
    return replace(better.answer, conditions=conditions(asked.pair.sample, asked.width) + opening)


def _followed_by(said: Answer, sentence: str) -> Answer:
    return replace(said, asides=[sentence])


def _symbol_and_value(claim: Claim) -> str:
    return f"{claim.estimate.symbol} = {fixed(claim.estimate.value, 2)}"


def _in_short(claim: Claim, told: Claim) -> str:
    """Return a claim in a few words, in the units of one that has been told."""
    pair = claim.pair
    if pair.contrast:
        first, second = both_heights(pair, pair.contrast)
        return f"it is {second} against {first}"
    if pair.association or pair.follows_a_curve:
        return _symbol_and_value(claim)
    if not claim.estimate.direction:
        is_news = told.estimate.direction
        return f"no relation is clear ({_symbol_and_value(claim)})" if is_news else _symbol_and_value(claim)
    has_a_size = told.estimate.direction and pair.is_plain_line and not isinstance(told, GroupClaim)
    course = claim.effect(told.step).course() if has_a_size else "rises" if claim.estimate.direction > 0 else "falls"
    return f"it {course} ({_symbol_and_value(claim)})"
