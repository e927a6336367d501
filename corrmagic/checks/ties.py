"""`ties`: rating scales and other heavily repeated values."""

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.rows.sample import Sample

_HEAVY = 0.1


def ties(sample: Sample, n: int, tied_pairs: tuple[float, float]) -> Finding | None:
    pairs = n * (n - 1) // 2
    heavy = [
        f"{wording.percent(tied / pairs)} of the pairs of rows are tied in {column.name}"
        for column, tied in zip(sample.columns, tied_pairs)
        if max(_HEAVY * pairs, 1) < tied < pairs and not column.is_yes_or_no
    ]
    if not heavy:
        return None
    said = heavy[0] + "".join(", and " + more.replace(" of the pairs of rows are tied", "", 1) for more in heavy[1:])
    if len(heavy) == 1:  # as with designed doses, where Pearson is as good as ever
        return Finding("ties", "note", f"{said}. Spearman and Kendall allow for that.")
    return Finding("ties", "note", f"{said}. If these are ratings, read Spearman or Kendall: both allow for ties.")
