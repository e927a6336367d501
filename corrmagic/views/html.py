"""The parts of a report as HTML. Every piece of text passes through `escape`."""

import html
import re
from collections.abc import Iterable

from corrmagic.finding import Finding
from corrmagic.views.palette import GLYPHS, STYLES, style_of
from corrmagic.views.plot import Area, Mark, Plot, Points
from corrmagic.views.report import Bar, Block, Grid, Headline, Note, marker
from corrmagic.views.text import printable

SHOWN_FINDINGS = 3


def escape(text: str) -> str:
    # MathJax pairs its delimiters only within one run of text, so a tag around each disarms them.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(printable(text)))


def tag(name: str, classes: str, text: str) -> str:
    return f'<{name} class="{classes}">{escape(text)}</{name}>'


def findings(found: Iterable[Finding], checked: str) -> str:
    items = [tag("div", f"corrmagic-finding corrmagic-{f.level}", f"{marker(f)} {f.message}") for f in found]
    first, rest = items[:SHOWN_FINDINGS], items[SHOWN_FINDINGS:]
    more = f"<details><summary>{len(rest)} more</summary>{''.join(rest)}</details>" if rest else ""
    return "".join(first) + more + (tag("div", "corrmagic-finding corrmagic-note", checked) if checked else "")


def blocks(listed: Iterable[Block]) -> str:
    return f'<div class="corrmagic-blocks">{"".join(map(_block, listed))}</div>'


def _block(block: Block) -> str:
    match block:
        case Headline(text, aside):
            return f'<div class="corrmagic-headline">{tag("span", "", text)} {tag("b", "", aside)}</div>'
        case Note(text, warns):
            return tag("div", "corrmagic-warning" if warns else "corrmagic-quiet", "⚠ " * warns + text)
        case Bar(parts):
            fills = "".join(f'<i style="flex:{share:.4f};background:{STYLES[r].colour}"></i>' for r, _, share in parts)
            labels = "".join(tag("span", "", label) for _, label, _ in parts)
            return f'<div><div class="corrmagic-bar">{fills}</div><div class="corrmagic-ends">{labels}</div></div>'
    return _grid(block)


def _grid(grid: Grid) -> str:
    def row(name: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(tag(name, f"corrmagic-{a}", cell) for cell, a in zip(cells, grid.align)) + "</tr>"

    head = row("th", grid.header) if any(grid.header) else ""
    table = f"<table>{head}{''.join(row('td', cells) for cells in grid.rows)}</table>"
    if grid.folded:
        return f"<details>{tag('summary', '', grid.title)}{table}</details>"
    return f"<div>{tag('div', 'corrmagic-heading', grid.title) if grid.title else ''}{table}</div>"


def _swatch(mark: Mark) -> str:
    style = style_of(mark)
    glyph = "▬" if isinstance(mark, Area) else "╍╍" if style.dashed else "━━"
    if isinstance(mark, Points):
        glyph = GLYPHS[style.shape].translate(str.maketrans("●■", "○□") if style.hollow else {})
    opacity = 0.35 if isinstance(mark, Area) else 1
    return f'<span style="color:{style.colour};opacity:{opacity}">{glyph}</span>'


def legend(plot: Plot) -> str:
    keys = "".join(f"<span>{_swatch(mark)} {escape(mark.label)}</span>" for mark in plot.legend)
    note = tag("span", "", plot.note) if plot.note else ""
    return f'<div class="corrmagic-legend">{keys}{note}{tag("span", "corrmagic-alt", plot.alt)}</div>'
