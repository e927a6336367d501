"""What to say about a result, apart from how it is rendered."""

from collections.abc import Sequence
from dataclasses import dataclass

from corrmagic.finding import Finding
from corrmagic.views.plot import Picture


@dataclass(frozen=True)
class Headline:
    text: str
    aside: str = ""


@dataclass(frozen=True)
class Note:
    text: str
    warns: bool = False


@dataclass(frozen=True)
class Grid:
    """A small table. `align` has a letter per column: l(eft), r(ight), b(old number) or q(uiet text)."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    title: str = ""
    folded: bool = False  # shown on request, where the medium allows


@dataclass(frozen=True)
class Bar:
    """A whole split into parts: (palette role, label, share)."""

    parts: Sequence[tuple[str, str, float]]


Block = Headline | Note | Grid | Bar


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    findings: Sequence[Finding]
    pictures: Sequence[Picture]
    blocks: Sequence[Block]
    caption: str  # the main numbers in one line
    checked: str = ""  # what was looked for and not found
    more: Sequence[Block] = ()  # a second column of blocks


def marker(finding: Finding) -> str:
    return "⚠" if finding.level == "warning" else "·"
