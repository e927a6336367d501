"""What each row is called."""

from typing import Any

from corrmagic.core.arrays import Ints, seeded_rows
from corrmagic.inputs.columns.pairing import index_of
from corrmagic.inputs.columns.variables import is_missing, pick, snapshot
from corrmagic.inputs.roles import NAMED_AS_AN_ID
from corrmagic.inputs.table import Table

_FEW_VALUES = 12  # a column with no more names a kind of row, and no row


class Labels:
    def __init__(self, name: str, series: Any, *, is_guessed: bool = False) -> None:
        """A guessed column may be private, such as one of addresses. So it is shown on the screen only."""
        self.name, self._series, self.is_guessed = name, snapshot(series), is_guessed

    def of(self, rows: Ints) -> list[str]:
        return ["" if is_missing(value) else str(value) for value in pick(self._series, rows)]


def natural_labels(first: Any, table: Table | None, used: set[str]) -> Labels | None:
    """A telling index, else the column of text or of ids with most different values."""
    index, n = index_of(first), len(first)
    if index is not None and (index.dtype.kind not in "iu" or index.name is not None):
        return Labels(str(index.name or "index"), index.to_flat_index().to_series())
    if table is not None:
        rows = seeded_rows(n, 200)
        texts = [name for name in table.holding("text") if name not in used and len(table[name]) == n]
        texts += [
            name for name in table.names if NAMED_AS_AN_ID.search(name) and name not in used and len(table[name]) == n
        ]
        if texts:
            variety = {name: len(set(map(str, pick(table[name], rows)))) for name in texts}
            name = max(texts, key=variety.__getitem__)
            if variety[name] > min(len(rows) / 2, _FEW_VALUES):
                return Labels(name, table[name], is_guessed=True)
    return None
