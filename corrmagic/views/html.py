"""The parts of a report as HTML. Every piece of text passes through `escape`.

The saved copy must survive exports, whose sanitisers print a style sheet or an unknown tag as text. So it uses
only the plainest tags, and each element carries its rules of report.css in its own style attribute.
"""

import html
import re
from collections.abc import Iterable
from functools import cache

from corrmagic.views.assets import asset
from corrmagic.views.palette import GLYPHS, STYLES, style_of
from corrmagic.views.plot import Area, Mark, Plot, Points
from corrmagic.views.report import Bar, Block, Headline, Note, Report, TableBlock, marker, wording_of
from corrmagic.views.text import printable

_RULE = re.compile(r"^\.corrmagic-([\w-]+) \{ (.*) \}$", re.MULTILINE)
_ROLES = {"table": "table", "tr": "row", "td": "cell"}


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


def saved_copy(report: Report, classes: str = "", picture: str = "") -> str:
    """The findings and numbers that stand under the static picture. Or `picture`, as HTML, stands between them."""
    parts = []
    for section in report.sections:
        if section is not report or picture:
            parts.append(element("title", escape(section.title)))
        parts.append(element("verdict", escape(section.verdict)))
        for finding in section.findings:
            parts.append(element(f"finding {finding.level}", escape(f"{marker(finding)} {wording_of(finding)}")))
        if section.checked:
            parts.append(element("finding note", escape(section.checked)))
        columns = [element("column", blocks(listed)) for listed in (section.blocks, section.more) if listed]
        parts.append(picture + element("columns", *columns))
    return element("static", f'<div class="{classes}">', *parts, "</div>")


def blocks(listed: Iterable[Block], *, live: bool = False) -> str:
    return element("blocks", *(_block(block, live) for block in listed))


def _block(block: Block, live: bool) -> str:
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
    if block.folded and live:
        return f"<details>{element('note', escape(block.title), tag='summary')}{table}</details>"
    return element("block", element("heading", escape(block.title)) if block.title else "", table)


def _table(table: TableBlock, live: bool) -> str:
    def part(tag: str, classes: str, *content: str) -> str:
        if not live:
            return element(classes, *content, tag=tag)
        # Quarto rewrites any <table> that it finds in a page's widget state, which breaks every widget there.
        return f'<div role="{_ROLES[tag]}" {_attributes(classes)}>{"".join(content)}</div>'

    def row(cells: Iterable[str], classes: str = "") -> str:
        written = [
            part("td", f"cell {column.style} {classes} {_placing(cell, index)}", escape(cell))
            for index, (cell, column) in enumerate(zip(cells, table.columns))
        ]
        return part("tr", "line", *written)

    header = row(table.headers, "header") if any(table.headers) else ""
    return part("table", "table", header, *map(row, table.rows))


def _placing(cell: str, index: int) -> str:
    """Long text wraps, and a short label does not."""
    classes = ["first"] if index == 0 else []
    if len(cell) <= 20:
        classes.append("unbroken")
    return " ".join(classes)


def _swatch(mark: Mark) -> str:
    style = style_of(mark)
    glyph = "▬" if isinstance(mark, Area) else "╍╍" if style.dashed else "━━"
    if isinstance(mark, Points):
        glyph = GLYPHS[style.shape].translate(str.maketrans("●■", "○□") if style.hollow else {})
    opacity = 0.35 if isinstance(mark, Area) else 1
    return f'<span style="color:{style.colour};opacity:{opacity}">{glyph}</span>'


def legend(plot: Plot) -> str:
    keys = [f"<span>{_swatch(mark)} {escape(mark.label)}</span>" for mark in plot.legend]
    note = f"<span>{escape(plot.note)}</span>" if plot.note else ""
    return element("legend", *keys, note, element("alt", escape(plot.alt), tag="span"))
