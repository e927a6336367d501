"""Which of a table's columns a request takes where it names none. It goes by their roles, and says what it left."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.inputs.roles import Role, roles_of
from corrmagic.inputs.table import Table

_MOST_NAMED = 12
_IN_WORDS = (Role.YES_OR_NO, Role.SCALE, Role.CATEGORY)


@dataclass(frozen=True)
class UnnamedColumns:
    """The columns of a table that no operand or option has taken."""

    table: Table
    taken: Collection[str] = ()
    is_a_tally: bool = False

    @cached_property
    def roles(self) -> dict[str, Role]:
        found = roles_of(self.table, is_a_tally=self.is_a_tally)
        return {name: role for name, role in found.items() if name not in self.taken}

    def _with_role(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    def _in_order(self, *lists: Iterable[str]) -> list[str]:
        names = {name for listed in lists for name in listed}
        return [name for name in self.roles if name in names]

    @property
    def numbers(self) -> list[str]:
        """Measurements, and the times that are not just text."""
        times = [name for name in self._with_role(Role.TIME) if self.table.contents[name] == "number"]
        return self._in_order(self._with_role(Role.MEASUREMENT), times)

    @property
    def relatable(self) -> list[str]:
        """The columns of a whole table, or of a screen."""
        return self._in_order(self.numbers, self._with_role(*_IN_WORDS))

    @property
    def pair(self) -> list[str] | None:
        """The two columns that a table is about, if it is about two. Numbers come first, and row counters last."""
        has_a_scale_in_words = any(self.table.contents[name] == "text" for name in self._with_role(Role.SCALE))
        names = self.relatable if has_a_scale_in_words else []  # a survey is about all its questions
        for more in (
            self.numbers + self._with_role(Role.SCALE),
            self._with_role(Role.YES_OR_NO, Role.TIME),
            self._with_role(Role.CATEGORY),
            self._with_role(Role.UNREADABLE),  # so that the refusal names the cell
            self._with_role(Role.IDENTIFIER),
        ):
            names = self._in_order(names, more)
            if len(names) >= 2:
                break
        return names if len(names) == 2 else None

    @property
    def raters(self) -> list[str]:
        """The columns that may measure one thing: the numbers, or else the labels that other columns use too."""
        labels = {name: self._labels(name) for name in self._with_role(*_IN_WORDS)}
        shared = [name for name in labels if any(labels[name] & labels[other] for other in labels if other != name)]
        # A score that cannot be read must stop the request, and not just go missing from the scale.
        scores = self._with_role(Role.MEASUREMENT, Role.UNREADABLE)
        most = max(scores, shared, key=len)
        return most if len(most) > 1 else self.pair or self._with_role(Role.TIME)

    @property
    def models(self) -> list[str]:
        return self._with_role(Role.MEASUREMENT, Role.UNREADABLE) or self.relatable

    def _labels(self, name: str) -> set[str]:
        found = self.table.levels(name)
        return {str(level).casefold() for level in found[0].names} if found else set()

    def note(self, chosen: Collection[str], *, is_a_pair: bool = False) -> Finding | None:
        """What was left out, and why. Beside a pair, text is no news: it labels and groups the points."""
        left: dict[Role, list[str]] = {}
        for name in self._with_role(*((Role.IDENTIFIER, Role.UNREADABLE) if is_a_pair else Role)):
            if name not in chosen:
                left.setdefault(self.roles[name], []).append(name)
        said = "; ".join(f"{wording.listing(names, _MOST_NAMED)} ({role.value})" for role, names in left.items())
        return Finding("read-as", "note", f"Columns left out: {said}.", is_prominent=True) if left else None
