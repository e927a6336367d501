"""What to say about a result, apart from how it is rendered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from corrmagic.finding import Finding
from corrmagic.views.plot import Picture, Plot

CellStyle = Literal["number", "bold", "text", "quiet"]  # the first two align to the right


@dataclass(frozen=True)
class Headline:
    text: str
    aside: str = ""


@dataclass(frozen=True)
class Note:
    text: str
    warns: bool = False


@dataclass(frozen=True)
class TableColumn:
    header: str
    cells: Sequence[str]
    style: CellStyle = "number"

    @property
    def aligns_right(self) -> bool:
        return self.style in ("number", "bold")


@dataclass(frozen=True)
class TableBlock:
    columns: Sequence[TableColumn]
    title: str = ""
    folded: bool = False  # shown on request, where the medium allows
    keys: Sequence[Any] = ()  # for each row, what a click on it opens

    @classmethod
    def of_facts(cls, facts: Mapping[str, str], title: str = "") -> "TableBlock":
        """A label and its value in each row."""
        return cls([TableColumn("", list(facts), "text"), TableColumn("", list(facts.values()))], title)

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns)))


@dataclass(frozen=True)
class Bar:
    """A whole split into parts: (palette role, label, share)."""

    parts: Sequence[tuple[str, str, float]]


Block = Headline | Note | TableBlock | Bar


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    verdict: str
    findings: Sequence[Finding]
    pictures: Sequence[Picture]
    blocks: Sequence[Block]
    caption: str  # the main numbers in one line
    checked: str = ""  # what was looked for and not found
    more: Sequence[Block] = ()  # a second column of blocks
    key_numbers: Sequence[str] = ()  # further lines that the picture carries, under the caption
    inscription: Sequence[str] = ()  # what a figure for a paper says, if not the caption
    leads_with_overview: bool = False  # the first picture sums up many pairs, and small plots of some follow
    opened: "Report | None" = None  # the pair or query that was opened from this overview

    @property
    def sections(self) -> list["Report"]:
        return [self, *self.opened.sections] if self.opened else [self]

    @property
    def plots(self) -> list[Plot]:
        return [picture for picture in self.pictures if isinstance(picture, Plot)]


def is_always_shown(finding: Finding) -> bool:
    """Other notes may be folded away, but never the news that rows were left out."""
    return finding.level == "warning" or finding.code == "dropped-rows" or "Left out" in finding.message


def marker(finding: Finding) -> str:
    return "⚠" if finding.level == "warning" else "·"
