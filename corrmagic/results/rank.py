"""The result of comparing two ranked lists."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corrmagic.core.arrays import Array, Floats
from corrmagic.core.overlap import Overlap
from corrmagic.core.top_k import TopK, top_k
from corrmagic.errors import CorrmagicError
from corrmagic.finding import Finding
from corrmagic.findings.rankings import about_lists, about_overlap
from corrmagic.findings.review import in_order
from corrmagic.inputs.ranking import Ranking, match
from corrmagic.results.base import Result, frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class RankOptions:
    k: int | None = None
    penalty: float = 0.5
    persistence: float = 0.9

    def __post_init__(self) -> None:
        if self.k is not None and not (isinstance(self.k, int | np.integer) and operator.index(self.k) > 0):
            raise CorrmagicError(f"-k (k=) is the depth to compare, a whole number from 1, not {self.k!r}.")
        if not (isinstance(self.penalty, int | float | np.number) and 0 <= self.penalty <= 1):
            raise CorrmagicError(f"--penalty is a number from 0 to 1, not {self.penalty!r}.")
        if not (isinstance(self.persistence, float | np.number) and 0 < self.persistence < 1):
            raise CorrmagicError(f"--persistence is a number above 0 and below 1, not {self.persistence!r}.")


class Comparisons:
    """Every measure, for any number of pairs of lists at once."""

    def __init__(self, side_a: Sequence[Ranking], side_b: Sequence[Ranking], options: RankOptions) -> None:
        self.a, self.b = ([ranking.top(options.k) for ranking in side] for side in (side_a, side_b))
        self.matched = match(self.a, self.b)
        self.top_k: TopK = top_k(self.matched)
        self.overlap = Overlap(self.matched)
        shared, pairs = self.matched.shared.lengths, self.top_k.pairs
        self.numbers: dict[str, Array] = {
            "n_shared": shared,
            "n_union": self.matched.a.lengths + self.matched.b.lengths - shared,
            "concordant": pairs.concordant,
            "discordant": pairs.discordant,
            "undecided": pairs.undecided,
            "kendall": pairs.kendall(options.penalty),
            "kendall_shared": self.top_k.kendall_shared,
            "spearman": self.top_k.spearman,
            "spearman_reranked": self.top_k.spearman_reranked,
            "rbo": self.overlap.rbo(options.persistence),
        }


@dataclass(frozen=True, eq=False)
class Moves:
    """The items of a in order, then those only in b. A rank is NaN where a list lacks the item."""

    items: list[Any]
    rank_a: Floats
    rank_b: Floats


@dataclass(frozen=True, eq=False, repr=False)
class RankResult(Result):
    """How two ranked lists differ."""

    _kind = "rank"
    _a: Ranking
    _b: Ranking
    _options: RankOptions
    _notes: tuple[Finding, ...] = ()
    _grades: Mapping[str, float] | None = None  # relevance judgments, by the item's text

    @cached_property
    def _compared(self) -> Comparisons:
        return Comparisons([self._a], [self._b], self._options)

    @cached_property
    def _numbers(self) -> dict[str, Any]:
        return {name: values[0].item() for name, values in self._compared.numbers.items()}

    @property
    def n_shared(self) -> int:
        return int(self._numbers["n_shared"])

    @property
    def n_union(self) -> int:
        return int(self._numbers["n_union"])

    @property
    def concordant(self) -> int:
        return int(self._numbers["concordant"])

    @property
    def discordant(self) -> int:
        return int(self._numbers["discordant"])

    @property
    def undecided(self) -> int:
        return int(self._numbers["undecided"])

    @property
    def kendall(self) -> float:
        """Fagin's Kendall, over every pair of items from either list."""
        return float(self._numbers["kendall"])

    @property
    def kendall_shared(self) -> float:
        """Tau-b of the shared items."""
        return float(self._numbers["kendall_shared"])

    @property
    def spearman(self) -> float:
        """Pearson's r of the shared items' original ranks."""
        return float(self._numbers["spearman"])

    @property
    def spearman_reranked(self) -> float:
        """Spearman's rho of the shared items, ranked again among themselves."""
        return float(self._numbers["spearman_reranked"])

    @property
    def rbo(self) -> float:
        """Extrapolated rank-biased overlap."""
        return float(self._numbers["rbo"])

    @cached_property
    def _moves(self) -> Moves:
        matched, (a,), (b,) = self._compared.matched, self._compared.a, self._compared.b
        rank_b = np.full(len(a), np.nan)
        rank_b[matched.in_a] = matched.b.ranks[matched.in_b]
        entered = np.delete(matched.b.ranks, matched.in_b)
        items = list(dict.fromkeys(a.items + b.items))
        return Moves(items, np.append(matched.a.ranks, entered * np.nan), np.append(rank_b, entered))

    @property
    def moves(self) -> "pd.DataFrame":
        """Each item's rank in both lists: 1 is best, and NaN means absent."""
        return frame({"item": self._moves.items, "rank_a": self._moves.rank_a, "rank_b": self._moves.rank_b})

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        (a,), (b,) = self._compared.a, self._compared.b
        overlap = about_overlap(a, b, self.n_shared, defined=not np.isnan(self.spearman))
        return in_order([overlap, *about_lists([a, b]), *self._notes])

    def to_frame(self) -> "pd.DataFrame":
        return frame([self._numbers])

    def _fields(self) -> dict[str, Any]:
        moves = self._moves
        listed = [{"item": i, "rank_a": a, "rank_b": b} for i, a, b in zip(moves.items, moves.rank_a, moves.rank_b)]
        return {"a": self._a.name, "b": self._b.name, **vars(self._options), **self._numbers, "moves": listed}
