"""The parts of a report as HTML. Every piece of text passes through `escape`.

The saved copy must survive exports, whose sanitisers print a style sheet or an unknown tag as text. So it uses
only the plainest tags, and each element carries its rules of report.css in its own style attribute.
"""

import html
import re
from collections.abc import Iterable
from functools import cache

from corrmagic import wording
from corrmagic.finding import Finding
from corrmagic.names import width_of
from corrmagic.views.assets import asset
from corrmagic.views.palette import GLYPHS, STYLES, style_of
from corrmagic.views.plot import Area, Mark, Plot, Points
from corrmagic.views.report import Bar, Block, Headline, Note, Report, TableBlock, is_always_shown, marker, wording_of
from corrmagic.views.text import printable

_RULE = re.compile(r"^\.corrmagic-([\w-]+) \{ (.*) \}$", re.MULTILINE)
_ROLES = {"table": "table", "tr": "row", "td": "cell"}
_SHOWN_FINDINGS = 2
_CHANGE_NOTHING = ("ties", "outlier")
_CHARACTERS_ON_A_PHONE = 48


def escape(text: str) -> str:
    # MathJax pairs its delimiters only within one run of text, so a tag around each disarms them.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(printable(text)))


def attribute(text: str) -> str:
    return html.escape(printable(text))


@cache
def _attributes(classes: str) -> str:
    rules = dict(_RULE.findall(asset("report.css")))
    names = " ".join(f"corrmagic-{name}" for name in classes.split())
    style = " ".join(rules[name] for name in classes.split() if name in rules)
    return f'class="{names}" style="{style}"'


def element(classes: str, *content: str, tag: str = "div") -> str:
    """`content` is HTML, and `classes` go without the prefix that all of ours share."""
    return f"<{tag} {_attributes(classes)}>{''.join(content)}</{tag}>"


def is_folded(finding: Finding, place: int) -> bool:
    """Say whether a finding, at this place in its list, waits for a click."""
    return not is_always_shown(finding) and (place >= _SHOWN_FINDINGS or finding.code in _CHANGE_NOTHING)


def _fold(title: str, *content: str) -> str:
    return f"<details>{element('note', escape(title), tag='summary')}{''.join(content)}</details>"


def saved_copy(report: Report, classes: str = "", picture: str = "") -> str:
    """Write the findings and numbers that stand under the static picture, or have `picture` (HTML) between them."""
    parts = []
    for section in report.sections:
        if section is not report or picture:
            parts.append(element("title", escape(section.title)))
        parts.append(element("verdict", escape(section.verdict)))
        folded: list[str] = []
        for place, finding in enumerate(section.findings):
            line = element(f"finding {finding.level}", escape(f"{marker(finding)} {wording_of(finding)}"))
            (folded if is_folded(finding, place) else parts).append(line)
        # A notebook's copy cannot fold: nbconvert's sanitiser would print the tags. There the notes stand last.
        can_fold = bool(picture)
        if folded and can_fold:
            parts.append(_fold(wording.count(len(folded), "note"), *folded))
        if section.checked:
            parts.append(element("finding note", escape(section.checked)))
        columns = [
            element("column", blocks(listed, can_fold=can_fold)) for listed in (section.blocks, section.more) if listed
        ]
        parts.append(picture + element("columns", *columns))
        parts += [] if can_fold else folded
    return element("static", f'<div class="{classes}">', *parts, "</div>")


def blocks(listed: Iterable[Block], *, live: bool = False, can_fold: bool = True) -> str:
    return element("blocks", *(_block(block, live, can_fold) for block in listed))


def _block(block: Block, live: bool, can_fold: bool) -> str:
    match block:
        case Headline(text, aside):
            return element("headline", f"<span>{escape(text)}</span> <b>{escape(aside)}</b>")
        case Note(text, warns):
            return element("warning", escape(f"⚠ {text}")) if warns else element("note", escape(text))
        case Bar(parts):
            fills = [f'<i style="flex:{share:.4f};background:{STYLES[role].colour}"></i>' for role, _, share in parts]
            labels = [f"<span>{escape(label)}</span> " for _, label, _ in parts]
            return element("block", element("bar", *fills), element("ends", *labels))
    table = _table(block, live)
    if block.folded and can_fold:
        return _fold(block.title, element("block", table))
    return element("block", element("heading", escape(block.title)) if block.title else "", table)


def _table(table: TableBlock, live: bool) -> str:
    is_wide = not live and _is_too_wide_for_a_phone(table)

    def part(tag: str, classes: str, *content: str, label: str = "") -> str:
        attributes = _attributes(classes) + (f' data-label="{attribute(label)}"' if label and is_wide else "")
        if live:  # Quarto rewrites any <table> that it finds in a page's widget state, which breaks every widget there.
            tag, attributes = "div", f'role="{_ROLES[tag]}" {attributes}'
        return f"<{tag} {attributes}>{''.join(content)}</{tag}>"

    def row(cells: Iterable[str], classes: str = "") -> str:
        written = [
            part("td", f"cell {column.style} {classes} {_placing(cell, index)}", escape(cell), label=column.header)
            for index, (cell, column) in enumerate(zip(cells, table.columns))
        ]
        return part("tr", "line", *written)

    header = row(table.headers, "header") if any(table.headers) else ""
    return part("table", "table wide" if is_wide else "table", header, *map(row, table.rows))


def _is_too_wide_for_a_phone(table: TableBlock) -> bool:
    """Say whether page.css should give each row lines of its own. Text may wrap a little, and a number not at all."""
    widths = []
    for column in table.columns:
        longest = max(map(width_of, [*column.cells, *column.header.split(), ""]))
        widths.append(longest if column.aligns_right else min(longest, 30))
    return sum(widths) + len(widths) > _CHARACTERS_ON_A_PHONE


def _placing(cell: str, index: int) -> str:
    """Give the classes of a cell. Long text wraps, and a short label does not."""
    classes = ["first"] if index == 0 else []
    if len(cell) <= 20:
        classes.append("unbroken")
    return " ".join(classes)


def _swatch(mark: Mark) -> str:
    style = style_of(mark)
    glyph = "■" if isinstance(mark, Area) else "╍╍" if style.dashed else "━━"
    if isinstance(mark, Points):
        glyph = GLYPHS[style.shape].translate(str.maketrans("●■", "○□") if style.hollow else {})
    opacity = 0.35 if isinstance(mark, Area) else 1
    return f'<span style="color:{style.colour};opacity:{opacity}">{glyph}</span>'


def legend(plot: Plot) -> str:
    keys = [f"<span>{_swatch(mark)} {escape(mark.label)}</span>" for mark in plot.legend]
    note = f"<span>{escape(plot.note)}</span>" if plot.note else ""
    return element("legend", *keys, note, element("alt", escape(plot.alt), tag="span"))
