"""The warnings of a result's parts, its groups or its pairs, said for the whole."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from corrmagic import wording
from corrmagic.codes import CODES
from corrmagic.finding import Finding
from corrmagic.names import shorten


def _repeats(finding: Finding, said: Finding) -> bool:
    # Groups inside a group go by another column, so they are news.
    is_about_groups = finding.code in ("simpson", "clusters")
    return finding.code == said.code and not is_about_groups and set(finding.rows) <= set(said.rows)


def gist_in_groups(by: str, levels: list[str], code: str) -> str:
    return f"where {shorten(by, 20)} is {wording.listing(levels, 2, 'or', 16)}, {CODES[code].phrase}"


def in_groups(by: str, warnings: Mapping[str, list[Finding]], of_the_whole: list[Finding]) -> Iterator[Finding]:
    """One finding for each code, from each group's own."""
    by_code: dict[str, dict[str, Finding]] = {}
    for level, findings in warnings.items():
        for finding in findings:
            if not any(_repeats(finding, said) for said in of_the_whole):
                by_code.setdefault(finding.code, {})[level] = finding
    for code, found in by_code.items():
        first, *others = found.values()
        what = f"{wording.sentence_case(CODES[code].phrase)}." if others else first.message
        rows = tuple(sorted(row for finding in found.values() for row in finding.rows))
        message = f"Within {by} {wording.listing(found, 4)}: {what}"
        excluded = {row for finding in found.values() for row in finding.remedy.get("exclude", ())}
        remedy = {"exclude": sorted(excluded)} if excluded else {}
        yield replace(first, message=message, rows=rows, remedy=remedy, gist=gist_in_groups(by, list(found), code))
