"""What to say about a result, apart from how it is rendered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from corrmagic.core.arrays import Ints
from corrmagic.finding import Finding
from corrmagic.inputs.rows.observations import Observations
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
    in_a_file: Sequence[str] | None = None  # the cells without guessed labels, where they have any

    @classmethod
    def of_rows(cls, header: str, observations: Observations, rows: Ints) -> "TableColumn":
        """The column that names some rows."""
        return cls(header, observations.row_names(rows, on_screen=True), "text", observations.row_names(rows))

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

    def for_a_file(self) -> "Report":
        """The report without guessed labels, since a file is sent to others."""

        def without_guesses(block: Block) -> Block:
            if not isinstance(block, TableBlock):
                return block
            return replace(block, columns=[replace(one, cells=one.in_a_file or one.cells) for one in block.columns])

        return replace(
            self,
            findings=[replace(finding, on_screen="") for finding in self.findings],
            blocks=list(map(without_guesses, self.blocks)),
            more=list(map(without_guesses, self.more)),
        )

    @property
    def sections(self) -> list["Report"]:
        return [self, *self.opened.sections] if self.opened else [self]

    @property
    def plots(self) -> list[Plot]:
        return [picture for picture in self.pictures if isinstance(picture, Plot)]


def is_always_shown(finding: Finding) -> bool:
    """Whether a finding is never folded away, as the news that rows were left out must not be."""
    return finding.level == "warning" or finding.code == "dropped-rows" or finding.is_prominent


def wording_of(finding: Finding) -> str:
    return finding.on_screen or finding.under_the_verdict


def marker(finding: Finding) -> str:
    return "⚠" if finding.level == "warning" else "·"
