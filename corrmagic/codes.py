"""The table of the codes of warnings: how much each weighs, and how a verdict or a summary names it."""

from collections.abc import Iterable
from dataclasses import dataclass

from corrmagic.finding import Finding


@dataclass(frozen=True)
class Code:
    """One kind of warning."""

    phrase: str = ""  # a clause that is true of every warning of this kind
    of_columns: str = ""  # the same, where the finding names columns. They take the place of {}
    caveat: str = ""  # what follows for the answer, where the phrase would only repeat the warning under the verdict
    is_shape: bool = False  # it is about what a scatter plot shows
    overturns: bool = False  # the line is then no answer, so the verdict leads with a better reading if it has one
    unsaid_because: str = ""  # why a verdict does not carry it


# The heaviest comes first. A verdict carries the first warning that it has.
CODES = {
    "incomplete": Code("some responses are incomplete"),
    "tally": Code("the rows look like a tally, and were not counted as one"),
    "missing-code": Code(
        "a code for missing values seems to count as a number",
        "a code for missing values seems to count as a number in {}",
        is_shape=True,
        overturns=True,
    ),
    "backwards": Code("some items run backwards", "that counts {} the wrong way round"),
    "influential": Code("a few far rows decide the result", is_shape=True, overturns=True),
    "simpson": Code(
        "the relation reverses or vanishes with another column held fixed",
        "the relation reverses or vanishes with {} held fixed",
        is_shape=True,
        overturns=True,
    ),
    "separation": Code(
        "the classes do not overlap, so there is no odds ratio",
        "there is no odds ratio for {}, where the classes do not overlap",
        is_shape=True,
    ),
    "clusters": Code(
        "the rows fall into groups",
        "the rows fall into groups by {}",
        "that mixes separate groups of points, which should be read apart",
        is_shape=True,
        overturns=True,
    ),
    "curved": Code("the relation bends", "the model misses a bend in {}", is_shape=True, overturns=True),
    "skewed": Code(
        "a long tail steers the result",
        "a few rows weigh heavily in that, from the long tail of {}",
        is_shape=True,
        overturns=True,
    ),
    "structure": Code(
        "the points form a shape that no line describes", caveat="the plot shows more than any line can", is_shape=True
    ),
    "repeated": Code(
        "the rows are not independent", "that is less sure than it looks, as it counts each {} several times"
    ),
    "serial": Code(
        "neighbouring rows are alike",
        caveat="that may be less sure than it looks, if rows that stand together depend on each other",
        is_shape=True,
        overturns=True,
    ),
    "collinear": Code("some predictors carry nearly the same information, so single coefficients are unstable"),
    "biased": Code("the errors are systematic"),
    "uneven-spread": Code(
        "the spread is uneven",
        caveat="that holds less well at one end than at the other",
        is_shape=True,
    ),
    "unequal-depth": Code("the lists' unequal depth decides the result"),
    "missing-queries": Code("some queries are unanswered", "{} left some queries unanswered"),
    "grades": Code("no grade is high enough to count as relevant"),
    "low-overlap": Code("few of the items are shared", "the judgments name no item in the top of {}"),
    "concentrated": Code("a few items fill most of the lists", "a few items fill most of the lists of {}"),
    "small-n": Code("that rests on very little data"),
    "approximate": Code(unsaid_because="It is about the rank coefficients, whose guaranteed range the table gives."),
    "constant": Code(unsaid_because="What does not vary has no estimate, and the answer rests on the rest."),
    "dropped-rows": Code(unsaid_because="The title counts the rows that were left out."),
    "no-fit": Code(unsaid_because="The answer is then that of the line, which holds."),
    "read-as": Code(unsaid_because="It is about the input, and stands right under the verdict."),
    "ties": Code(unsaid_because="It is about the input, and stands right under the verdict."),
    "worse-than-mean": Code(unsaid_because="The answer itself says so."),
    "outlier": Code(is_shape=True, unsaid_because="It is only ever a note."),
}
_RANK = {code: index for index, code in enumerate(CODES)}


def heaviest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Return the warnings that a verdict can carry, the heaviest first."""
    carried = [finding for finding in findings if finding.level == "warning" and CODES[finding.code].phrase]
    return sorted(carried, key=lambda finding: _RANK[finding.code])


def is_about_a_shape(finding: Finding) -> bool:
    """Return whether the finding is about what a scatter plot shows."""
    return finding.code in CODES and CODES[finding.code].is_shape
