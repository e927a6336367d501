"""What overturns the numbers of a table's pairs, said once of the column or the rows that are the cause."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from corrmagic import wording
from corrmagic.checks.doubts import OVERTURNS
from corrmagic.checks.pair.remedies import exclusion
from corrmagic.codes import CODES
from corrmagic.finding import Finding
from corrmagic.inputs.rows.sample import Sample

Cell = tuple[int, int]  # the places of x and y among the columns
_FEW_ROWS = 3


@dataclass(frozen=True)
class Overturned:
    """A pair whose own plot overturns its number."""

    cell: Cell
    name: str
    warning: Finding  # the heaviest about its own shape
    harm: float  # how far its number lies from the better account
    ranks_differ: float  # from r
    curve: float  # the correlation with a curve that turns, and otherwise 0


class Cause(NamedTuple):
    """A warning about a whole table."""

    finding: Finding
    harm: float
    cells: Sequence[Cell]  # of the pairs that it is about. Its message may name the first


def in_pairs(count: int, example: str) -> str:
    """Give the number of some pairs with the name of one, or that name alone."""
    return f"{count:,} pairs, such as {example}" if count > 1 else example


def causes_of(pairs: Sequence[Overturned], sample: Sample, tail_of: Callable[[int], float]) -> Iterator[Cause]:
    """Give one warning for each kind of cause. `tail_of` gives a column's skewness if its tail is long, or else 0."""
    by_code = defaultdict(list)
    for pair in sorted(pairs, key=lambda pair: -pair.harm):
        code = pair.warning.code
        has_many_far_rows = code == "influential" and len(pair.warning.rows) > _FEW_ROWS
        is_bent_by_scale = code == "curved" and pair.ranks_differ >= OVERTURNS and not pair.curve
        is_a_tail = (has_many_far_rows or is_bent_by_scale) and any(map(tail_of, pair.cell))
        by_code["skewed" if is_a_tail else code].append(pair)
    by_code.pop("missing-code", None)  # each column is searched for those by itself
    for code, own in by_code.items():
        if code == "influential":
            yield _far_rows(own, sample)
        elif code == "skewed" and (tailed := [pair for pair in own if any(map(tail_of, pair.cell))]):
            yield _long_tails(tailed, sample, tail_of)
        else:
            yield _shape(code, own, sample)


def _cause(finding: Finding, pairs: Sequence[Overturned]) -> Cause:
    return Cause(finding, sum(pair.harm for pair in pairs), [pair.cell for pair in pairs])


def _far_rows(pairs: Sequence[Overturned], sample: Sample) -> Cause:
    """Name the far rows that do most harm. Other pairs may have other far rows, and say so when they are opened."""
    harm_by_rows = defaultdict[tuple[int, ...], float](float)
    for pair in pairs:
        harm_by_rows[pair.warning.rows] += pair.harm
    rows = max(harm_by_rows, key=harm_by_rows.__getitem__)
    decided = [pair for pair in pairs if pair.warning.rows and set(pair.warning.rows) <= set(rows)] or pairs[:1]
    count, noun = sample.observations.how_many(rows)
    subject = wording.sentence_case(wording.count(count, noun, spell=True))
    message = (
        f"{subject} {'decides' if count == 1 else 'decide'} {in_pairs(len(decided), decided[0].name)}. "
        f"Check {sample.observations.row_list(rows)}."
    )
    return _cause(Finding("influential", "warning", message, rows, exclusion(sample, rows)), decided)


def _long_tails(pairs: Sequence[Overturned], sample: Sample, tail_of: Callable[[int], float]) -> Cause:
    steering = Counter(max(pair.cell, key=lambda index: abs(tail_of(index))) for pair in pairs)
    tailed = {index: sample.pairwise_columns[index] for index, _ in steering.most_common()}
    takes_a_log = [
        index
        for index, column in tailed.items()
        if column.kind == "number" and not column.logged and tail_of(index) > 0 and np.nanmin(column.absolute) > 0
    ]
    logged = [sample.observations.columns[index].name for index in (*sample.logged, *takes_a_log)]
    names = tuple(column.title for column in tailed.values())
    have = "has a long tail, which steers" if len(names) == 1 else "have long tails, which steer"
    message = f"{wording.listing(names, 3, width=30)} {have} {in_pairs(len(pairs), pairs[0].name)}."
    if not takes_a_log or sample.spec["changes"]:
        return _cause(Finding("skewed", "warning", f"{message} Read Spearman.", columns=names), pairs)
    return _cause(Finding("skewed", "warning", message, remedy={"log": logged}, columns=names), pairs)


def _shape(code: str, pairs: Sequence[Overturned], sample: Sample) -> Cause:
    """Name the column that most of the pairs share, if there is one besides a screen's y."""
    shared = Counter(index for pair in pairs for index in pair.cell if index != sample.spec.kind.response)
    ((index, count),) = shared.most_common(1)
    message = f"{wording.sentence_case(CODES[code].phrase)} in {in_pairs(len(pairs), pairs[0].name)}."
    if count > max(len(pairs) / 2, 1):
        name = wording.listing([sample.transformed[index].title], width=30)
        message += f" {'All' if count == len(pairs) else 'Most'} of them are with {name}."
    return _cause(Finding(code, "warning", message), pairs)
