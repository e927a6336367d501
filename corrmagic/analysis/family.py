"""The other pairs that one pair was picked from, for which its p-value must allow."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Family:
    method: str
    size: int
    adjusted: Callable[[str, float], float]  # from a coefficient's name and the pair's own p

    @property
    def in_words(self) -> str:
        return f"adjusted for {self.size:,} pairs by {self.method}"
