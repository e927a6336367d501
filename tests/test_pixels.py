"""The notebook's PNG, read pixel by pixel: every mark of every kind of plot is where its axes put it."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from test_snapshots import CASES

import corrmagic as cm
from corrmagic.results.base import analysis_of
from corrmagic.views.picture import page
from corrmagic.views.picture.fonts import Font
from corrmagic.views.picture.pixels import PixelSheet
from corrmagic.views.picture.png import png
from corrmagic.views.picture.surface import DPI
from corrmagic.views.plot import Area, Heatmap, Plot, Points
from corrmagic.views.show import report_of


def pixels_of(report):
    return np.asarray(Image.open(io.BytesIO(png(report)[0])).convert("RGB")).astype(int)


def with_picture(report, place, picture):
    return replace(report, pictures=[*report.pictures[:place], picture, *report.pictures[place + 1 :]])


@pytest.fixture
def boxes(monkeypatch):
    """The panels of the latest picture, in inches."""
    found = []
    make = PixelSheet.panel
    monkeypatch.setattr(PixelSheet, "panel", lambda sheet, box, *spans: found.append(box) or make(sheet, box, *spans))
    return found


def pixel_at(box, x_ends, y_ends, x, y):
    left, top, width, height = box
    across = left + width * (x - x_ends[0]) / (x_ends[1] - x_ends[0])
    down = top + height * (y_ends[1] - y) / (y_ends[1] - y_ends[0])
    return np.rint(down * DPI).astype(int), np.rint(across * DPI).astype(int)


def has_ink_near(changed, rows, columns, half_width=6):
    return [
        changed[r - half_width : r + half_width, c - half_width : c + half_width].any() for r, c in zip(rows, columns)
    ]


@pytest.mark.parametrize("name", [name for name in CASES if name not in ("matrix", "mixed-table")])
def test_each_mark_leaves_ink_where_its_axes_put_it(name, boxes):
    report = report_of(analysis_of(CASES[name][0]()))
    place, plot = next((place, one) for place, one in enumerate(report.pictures) if isinstance(one, Plot))
    bare = replace(plot, marks=(), density=None)
    blank = pixels_of(with_picture(report, place, bare))
    kinds = {(type(mark), mark.role): mark for mark in plot.marks if len(mark.x)}
    assert any(kind is Points for kind, _ in kinds)
    for mark in kinds.values():
        boxes.clear()
        alone = pixels_of(with_picture(report, place, replace(bare, marks=(replace(mark, label=""),))))
        changed = (alone != blank).any(axis=2)
        is_inside = (plot.x.low < mark.x) & (mark.x < plot.x.high) & (plot.y.low < mark.y) & (mark.y < plot.y.high)
        rows, columns = pixel_at(boxes[place], plot.x.ends, plot.y.ends, mark.x[is_inside], mark.y[is_inside])
        assert changed.any(), mark.role
        hits = has_ink_near(changed, rows, columns)
        least = 1 if isinstance(mark, Points) else 0.8  # a stroke may have no length
        assert isinstance(mark, Area) or sum(hits) >= least * len(hits), mark.role


def test_the_density_of_a_crowd_is_shaded():
    report = report_of(analysis_of(CASES["pair-engine"][0]()))
    plot = replace(report.plots[0], marks=())
    shaded, plain = (pixels_of(with_picture(report, 0, one)) for one in (plot, replace(plot, density=None)))
    assert (shaded != plain).any(axis=2).mean() > 0.03


def test_a_heat_map_is_blue_where_positive_and_red_where_negative(boxes):
    report = report_of(analysis_of(CASES["matrix"][0]()))
    heat = report.pictures[0]
    assert isinstance(heat, Heatmap)
    picture = pixels_of(report)
    clear = np.argwhere(np.triu(np.abs(heat.values) > 0.2, 1))
    assert len(clear)
    for i, j in clear:
        red, _, blue = picture[pixel_at(boxes[0], *page.heatmap_spans(heat), j - 0.35, i + 0.35)]
        assert np.sign(blue - red) == np.sign(heat.values[i, j])


def test_a_grid_draws_each_row_in_each_plot_below_the_diagonal(boxes):
    table = np.random.default_rng(0).normal(size=(12, 4))
    report = report_of(analysis_of(cm.matrix(table)))
    heat = report.pictures[0]
    red, _, blue = pixels_of(report).transpose(2, 0, 1)
    shares = ((table - table.min(axis=0)) / np.ptp(table, axis=0) - 0.5)[:, heat.keys] * 0.82
    for i, j in np.argwhere(np.tri(4, k=-1)):
        rows, columns = pixel_at(boxes[0], *page.heatmap_spans(heat), j + shares[:, j], i - shares[:, i])
        assert (blue - red)[rows, columns].min() > 80


def test_two_lists_are_joined_by_lines():
    report = report_of(analysis_of(CASES["lists"][0]()))
    slopes = report.pictures[1]
    unjoined = replace(slopes, items=tuple(replace(item, role="same") for item in slopes.items))
    assert (pixels_of(report) != pixels_of(with_picture(report, 1, unjoined))).any(axis=2).sum() > 200


@pytest.mark.parametrize(("angle", "direction"), [(0, (1, 0)), (45, (0.707, -0.707)), (90, (0, -1))])
def test_text_runs_from_its_place_in_its_direction(angle, direction):
    sheet = PixelSheet(3, 3)
    sheet.letter(100, 100, "wwwwwwww", Font(9), "left", 0, angle)
    rows, columns = np.nonzero(np.asarray(sheet.image()).min(axis=2) < 128)
    offsets = np.column_stack([columns - 100, rows - (3 * DPI - 100)])
    along, above = offsets @ direction, offsets @ (direction[1], -direction[0])
    # In DejaVu Sans, w is 0.82 of the size wide and 0.55 high. Nine points are 18 pixels.
    assert [along.min(), along.max(), above.min(), above.max()] == pytest.approx([0, 8 * 0.82 * 18, 0, 10], abs=3)
